"""Buttons and menus. Each carries its whole meaning in its id, so it works after any restart."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import discord

from rules.campaigns.buttons import Press
from rules.core.notices import Ask, Style
from rules.core.text import shorten

Control = discord.ui.Button[Any] | discord.ui.Select[Any]
Rows = list[list[Control]]
ROWS, ROW, MENU = 5, 5, 25


def custom_id(handler: str, *parts: object) -> str:
    return ":".join((handler, *map(str, parts)))


def press_id(handler: str, press: Press) -> str:
    return custom_id(handler, press.campaign, press.prompt, press.answer, "" if press.seat is None else press.seat)


def button(label: str, id_: str, style: Style = "secondary", *, disabled: bool = False) -> Control:
    return discord.ui.Button(
        label=shorten(label, 80), custom_id=id_, style=discord.ButtonStyle[style], disabled=disabled
    )


def in_rows(buttons: Sequence[Control]) -> Rows:
    return [list(buttons[start : start + ROW]) for start in range(0, len(buttons), ROW)]


def ask_rows(campaign: int, asks: Sequence[Ask]) -> Rows:
    """Each prompt's controls, with neighbours sharing a row where all their buttons fit."""
    labels = Counter(each.label for ask in asks for each in ask.buttons)
    rows: Rows = []
    for ask in asks:
        if ask.menu:
            rows += [[_menu(campaign, ask, start)] for start in range(0, len(ask.buttons), MENU)]
            continue
        buttons = [
            button(
                f"{each.label} ({ask.owner})" if labels[each.label] > 1 and ask.owner else each.label,
                press_id("answer", Press(campaign, ask.prompt, each.key)),
                each.style,
            )
            for each in ask.buttons
        ]
        if rows and isinstance(rows[-1][0], discord.ui.Button) and len(rows[-1]) + len(buttons) <= ROW:
            rows[-1] += buttons
        else:
            rows += in_rows(buttons)
    return rows


def _menu(campaign: int, ask: Ask, start: int) -> Control:
    options = [
        discord.SelectOption(label=shorten(b.label, 100), value=b.key) for b in ask.buttons[start : start + MENU]
    ]
    id_ = press_id("answer", Press(campaign, ask.prompt, f"menu{start}"))
    return discord.ui.Select(custom_id=id_, options=options, placeholder=shorten(ask.menu, 150))


def public_rows(campaign: int, asks: Sequence[Ask]) -> Rows:
    """What fits on one message, and a way to reach the rest."""
    rows = ask_rows(campaign, asks)
    return rows if len(rows) <= ROWS else [*rows[: ROWS - 1], [button("What do I owe?", "status", "primary")]]


def view(rows: Iterable[Sequence[Control]]) -> discord.ui.View:
    layout = discord.ui.View(timeout=None)
    for number, row in enumerate(rows):
        for control in row:
            control.row = number
            layout.add_item(control)
    # A stopped view is only a layout: discord.py keeps no copy, and the id alone routes each press.
    layout.stop()
    return layout
