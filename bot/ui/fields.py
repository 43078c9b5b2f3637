"""The controls that a form is made of, each under its label."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import discord

from rules.core.ref import Choice
from rules.core.words.text import shorten

Field = discord.ui.Label[Any]
MOST_CHECKBOXES = 10  # Discord's limit
MOST_RADIO_BUTTONS = 6  # more would push the next field off a phone's screen


@dataclass(frozen=True)
class Question:
    id: str
    label: str
    help: str
    required: bool = False
    many: bool = False
    max_length: int = 100


def text_box(question: Question, text: str, *, long: bool = False, hint: str = "") -> Field:
    box: discord.ui.TextInput[Any] = discord.ui.TextInput(
        custom_id=question.id,
        required=question.required,
        default=text[: question.max_length] or None,
        placeholder=shorten(hint, 100) or None,
        max_length=question.max_length,
        style=discord.TextStyle.paragraph if long else discord.TextStyle.short,
    )
    return _labelled(question, box)


def upload(question: Question) -> Field:
    return _labelled(question, discord.ui.FileUpload(custom_id=question.id, required=question.required))


def checkbox(question: Question, *, ticked: bool) -> Field:
    return _labelled(question, discord.ui.Checkbox(custom_id=question.id, default=ticked))


def checkboxes(question: Question, offered: Sequence[Choice], chosen: Collection[str]) -> Field:
    group: discord.ui.CheckboxGroup[Any] = discord.ui.CheckboxGroup(
        custom_id=question.id, required=question.required, min_values=int(question.required), max_values=len(offered)
    )
    for each in offered:
        group.add_option(label=each.label, value=each.value, default=each.value in chosen)
    return _labelled(question, group)


def radio_buttons(question: Question, offered: Sequence[Choice], chosen: Collection[str]) -> Field:
    group: discord.ui.RadioGroup[Any] = discord.ui.RadioGroup(custom_id=question.id, required=question.required)
    for each in offered:
        group.add_option(label=each.label, value=each.value, default=each.value in chosen)
    return _labelled(question, group)


def menu(question: Question, offered: Sequence[Choice], chosen: Collection[str]) -> Field:
    most = len(offered) if question.many else 1
    ticked = [each.value for each in offered if each.value in chosen][:most]
    select: discord.ui.Select[Any] = discord.ui.Select(
        custom_id=question.id, required=question.required, min_values=int(question.required), max_values=most
    )
    for each in offered:
        select.add_option(label=each.label, value=each.value, default=each.value in ticked)
    return _labelled(question, select)


def _labelled(question: Question, control: discord.ui.Item[Any]) -> Field:
    description = shorten(question.help, 100) or None
    return discord.ui.Label(text=shorten(question.label, 45), description=description, component=control)
