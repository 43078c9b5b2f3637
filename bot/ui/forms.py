"""The form behind a button, made from the fields of its action, and what is read back from it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, Literal, get_args, get_origin

import discord

from bot.ui import drafts, fields, long_lists
from bot.ui.controls import MENU
from bot.ui.drafts import Draft
from bot.ui.fields import Field, Question
from bot.ui.inputs import choices
from bot.ui.replies import Interaction
from rules.core.action import field_type, options
from rules.core.model import Refused
from rules.core.prompt import DICE, Answer
from rules.core.ref import Choice
from rules.core.state import State
from rules.core.upload import Upload
from rules.core.words.names import find
from rules.core.words.text import count, listing, shorten

_MOST_FIELDS = 5
_LONGEST_TITLE = 45


class Form:
    def __init__(self, answer: Answer, view: State | None = None, seat: str | None = None) -> None:
        self._answer = answer
        self._view = view
        self._seat = seat
        self._options = options(answer.action)
        self._names = [name for name in answer.ask if name != DICE]

    def modal(self, id_: str, draft: Draft, first: Sequence[Field] = ()) -> discord.ui.Modal:
        """Filled in from the draft, and otherwise with the present values."""
        modal = discord.ui.Modal(title=_title(self._answer.label), custom_id=id_)
        for field in first:
            modal.add_item(field)
        spare = max(_MOST_FIELDS - len(first) - len(self._answer.ask), 0)
        for name in self._names:
            made = self._fields(name, draft, room=1 + spare)
            spare -= len(made) - 1
            for field in made:
                modal.add_item(field)
        if DICE in self._answer.ask and len(self._names) < _MOST_FIELDS:
            label = "Table dice (optional)" if self._names else "Table dice"
            dice = Question(DICE, label, self._dice_help(), required=not self._names, max_length=400)
            modal.add_item(fields.text_box(dice, "".join(draft.get(DICE, ()))))
        # As with buttons, the id alone routes the reply, so a form left open survives a restart.
        modal.stop()
        return modal

    def _dice_help(self) -> str:
        if self._answer.dice_help and self._seat:
            return self._answer.dice_help(self._view, self._seat)
        return self._answer.action.dice_help

    def filled(self, interaction: Interaction) -> dict[str, Any]:
        """What was entered, by field."""
        draft = drafts.entered(interaction)
        values: dict[str, Any] = _uploads(interaction)
        for name in self._answer.ask:
            chosen = _given(draft, name) or []
            given = chosen + [each for each in self._typed_names(name, draft) if not find(each, chosen)]
            if len(given) > 1 and not self._options[name].many:
                raise Refused(f"Choose just one: you gave {listing(given)}.")
            if given:
                values[name] = ", ".join(given)
        return values

    def _typed_names(self, name: str, draft: Draft) -> list[str]:
        """Those typed above a long list. Part of a name is a search, and is never taken for the whole."""
        typed = "".join(draft.get(long_lists.box_id(name), ()))
        if not typed:
            return []
        result = long_lists.search(typed, self._offered(name), many=self._options[name].many)
        if result.terms:
            names = listing([each.value for each in result.found], most=5)
            found = f"{count(len(result.found), 'choice')} for {result.quoted}"
            raise Refused(f"I found {found}: {names}. Open the form again to choose.")
        return result.names

    def _offered(self, name: str) -> Sequence[Choice]:
        option = self._options[name]
        kind = field_type(self._answer.action, name)
        if kind is bool:
            return [Choice("yes", "Yes"), Choice("no", "No")]
        if get_origin(kind) is Literal:
            return choices(map(str, get_args(kind)))
        if option.suggest and not option.free:
            return choices(option.suggest(self._view, self._seat, self._answer.values))
        return []

    def _present(self, name: str) -> list[str]:
        """What a field of a fresh form holds."""
        info = self._answer.action.model_fields[name]
        starts = {**self._answer.values, **self._answer.starts.get(self._seat or "", {})}
        start = starts.get(name, None if info.is_required() else info.default)
        if start is None:
            return []
        if isinstance(start, bool):
            return ["yes" if start else "no"]
        return str(start).split(", ") if self._options[name].many else [str(start)]

    def _fields(self, name: str, draft: Draft, room: int) -> list[Field]:
        option = self._options[name]
        kind = field_type(self._answer.action, name)
        required = self._answer.action.model_fields[name].is_required()
        label = option.label or name.replace("_", " ").capitalize()
        question = Question(name, label, option.help, required, option.many, option.max_length)
        if kind is Upload:
            return [fields.upload(question)]
        present = self._present(name)
        chosen = _given(draft, name)
        if chosen is None:
            chosen = present
        if kind is bool and present:
            return [fields.checkbox(question, ticked=chosen == ["yes"])]
        offered = self._offered(name)
        if not offered:
            hint = "There is nothing to choose from just now" if option.suggest and not option.free else ""
            return [fields.text_box(question, ", ".join(chosen), long=option.long, hint=hint)]
        if kind is datetime:
            return _time_fields(question, offered, draft)
        if len(offered) > MENU:
            typed = "".join(draft.get(long_lists.box_id(name), ()))
            return long_lists.controls(question, offered, chosen, typed, room)
        if required and len(offered) == 1 and not option.many:
            return [fields.menu(question, offered, [offered[0].value])]
        if option.many and len(offered) <= fields.MOST_CHECKBOXES:
            return [fields.checkboxes(question, offered, chosen)]
        # A radio button can't be unticked by a second tap, so a field that may be left empty keeps its menu.
        if (required or present) and not option.many and 2 <= len(offered) <= fields.MOST_RADIO_BUTTONS:
            return [fields.radio_buttons(question, offered, chosen[:1])]
        return [fields.menu(question, offered, chosen)]


def _title(label: str) -> str:
    """A label that is too long loses what follows its colon, before it is cut."""
    if len(label) > _LONGEST_TITLE:
        label = label.partition(": ")[0]
    return shorten(label, _LONGEST_TITLE)


def _time_fields(question: Question, offered: Sequence[Choice], draft: Draft) -> list[Field]:
    """The usual times to pick from, and a box for any other."""
    usual = replace(question, help="In the campaign's time zone", required=False)
    other = replace(question, id=f"{question.id}:other", label="Or type a date and time", required=False)
    picked = draft.get(usual.id, ())
    return [fields.menu(usual, offered, picked), fields.text_box(other, "".join(draft.get(other.id, ())))]


def _given(draft: Draft, name: str) -> list[str] | None:
    """From all of a field's controls but a long list's box. None if the draft does not have the field."""
    ids = [id_ for id_ in draft if id_.partition(":")[0] == name]
    if not ids:
        return None
    return [value for id_ in ids if id_ != long_lists.box_id(name) for value in draft[id_]]


def _uploads(interaction: Interaction) -> dict[str, discord.Attachment]:
    data: Any = interaction.data
    found = {}
    for control in drafts.submitted(interaction):
        if control["type"] == discord.ComponentType.file_upload.value and control.get("values"):
            file = data["resolved"]["attachments"][control["values"][0]]
            # discord.py makes attachments only for a form that it has kept in memory, and has no public way to do it.
            found[control["custom_id"]] = discord.Attachment(data=file, state=interaction._state)
    return found
