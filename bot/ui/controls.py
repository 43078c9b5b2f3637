"""Buttons and menus. Each carries its whole meaning in its id, so it works after any restart."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import discord

from rules.campaigns.buttons import Press
from rules.core.notice import Ask, Style
from rules.core.words.names import handle
from rules.core.words.text import shorten

Control = discord.ui.Button[Any] | discord.ui.Select[Any]
Rows = list[list[Control]]
ROWS = 5  # on a message
ROW = 5  # buttons
MENU = 25  # entries


def custom_id(handler: str, *parts: object) -> str:
    return ":".join((handler, *map(str, parts)))


def press_id(handler: str, press: Press) -> str:
    return custom_id(handler, press.campaign, press.prompt, press.answer, "" if press.seat is None else press.seat)


def button(label: str, id_: str, style: Style = "secondary", *, disabled: bool = False) -> Control:
    return discord.ui.Button(
        label=shorten(label, 80), custom_id=id_, style=discord.ButtonStyle[style], disabled=disabled
    )


def link(label: str, url: str) -> Control:
    return discord.ui.Button(label=shorten(label, 80), url=url)


def menu(placeholder: str, id_: str, entries: Iterable[tuple[object, str]]) -> Control:
    """Each entry is a value and its label."""
    options = [discord.SelectOption(value=str(value), label=shorten(label, 100)) for value, label in entries]
    return discord.ui.Select(custom_id=id_, placeholder=shorten(placeholder, 150), options=options)


def in_rows(buttons: Sequence[Control]) -> Rows:
    return [list(buttons[start : start + ROW]) for start in range(0, len(buttons), ROW)]


def ask_rows(campaign: int, asks: Sequence[Ask]) -> Rows:
    """Each prompt's controls, with neighbours sharing a row where all their buttons fit."""
    labels = Counter(each.label for ask in asks for each in ask.buttons)
    labels.update(ask.menu for ask in asks)

    def distinct(label: str, ask: Ask) -> str:
        return f"{label} ({ask.owner})" if labels[label] > 1 and ask.owner else label

    rows: Rows = []
    for ask in asks:
        if ask.menu:
            starts = range(0, len(ask.buttons), MENU)
            rows += [[_menu(campaign, ask, distinct(ask.menu, ask), start)] for start in starts]
            continue
        buttons = [
            button(distinct(each.label, ask), press_id("answer", Press(campaign, ask.prompt, each.key)), each.style)
            for each in ask.buttons
        ]
        if rows and isinstance(rows[-1][0], discord.ui.Button) and len(rows[-1]) + len(buttons) <= ROW:
            rows[-1] += buttons
        else:
            rows += in_rows(buttons)
    return rows


def _menu(campaign: int, ask: Ask, placeholder: str, start: int) -> Control:
    entries = ((each.key, each.label) for each in ask.buttons[start : start + MENU])
    return menu(placeholder, press_id("answer", Press(campaign, ask.prompt, f"menu{start}")), entries)


def write_up_id(campaign: int, battle: str) -> str:
    return custom_id("write", campaign, handle(battle))


def with_write_up(rows: Rows, campaign: int, battle: str) -> Rows:
    """The button is no prompt's, so it stays for good. On a crowded card it waits until others have gone."""
    if not battle or sum(map(len, rows)) >= ROW:
        return rows
    return [*rows, [button("Write it up", write_up_id(campaign, battle))]]


def ending_with(rows: Rows, control: Control) -> Rows:
    """On a row of its own, unless that would take another message and it can share one with other buttons."""
    if len(rows) % ROWS == 0 and isinstance(control, discord.ui.Button):
        for index in reversed(range(len(rows))):
            if isinstance(rows[index][0], discord.ui.Button) and len(rows[index]) < ROW:
                return [*rows[:index], [*rows[index], control], *rows[index + 1 :]]
    return [*rows, [control]]


def status_button() -> Control:
    return button("What do I owe?", "status", "primary")


def public_rows(campaign: int, asks: Sequence[Ask], write_up: str = "") -> Rows:
    """What fits on one message, and a way to reach the rest."""
    rows = ask_rows(campaign, asks)
    if sum(map(len, rows)) > ROW and (repeated := _repeated(asks)):
        # With a set for each battle or each player, everyone would have to look for their own.
        rest = [ask for ask in asks if ask not in repeated]
        return [*ask_rows(campaign, rest)[: ROWS - 1], [status_button()]]
    rows = with_write_up(rows, campaign, write_up)
    return rows if len(rows) <= ROWS else [*rows[: ROWS - 1], [status_button()]]


def _repeated(asks: Sequence[Ask]) -> list[Ask]:
    """Those that have a button which another has too."""
    labels = Counter(each.label for ask in asks for each in ask.buttons)
    return [ask for ask in asks if any(labels[each.label] > 1 for each in ask.buttons)]


class Layout(discord.ui.View):
    """Rows to send."""

    def __init__(self, rows: Rows) -> None:
        super().__init__(timeout=None)
        for number, row in enumerate(rows):
            for control in row:
                control.row = number
                self.add_item(control)
        # Presses are routed by their ids, and discord.py would keep a running view in memory for ever.
        self.stop()
