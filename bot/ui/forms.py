"""The form behind a button, made from the fields of its action."""

from collections.abc import Sequence
from typing import Any, Literal, get_args, get_origin

import discord

from bot.ui.controls import MENU
from bot.ui.inputs import choices
from bot.ui.replies import Interaction
from rules.core.action import field_type, options
from rules.core.model import Refused
from rules.core.prompt import DICE, Answer
from rules.core.ref import Choice
from rules.core.state import State
from rules.core.upload import Upload
from rules.core.words.text import shorten

_CONTROLS = 5
Field = discord.ui.Label[Any]


def form(answer: Answer, id_: str, view: State | None, seat: str | None) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=shorten(answer.label, 45), custom_id=id_)
    names = [name for name in answer.ask if name != DICE]
    spare = _CONTROLS - len(answer.ask)
    for name in names:
        fields = _fields(answer, name, view, seat, 1 + max(spare, 0))
        spare -= len(fields) - 1
        for field in fields:
            modal.add_item(field)
    if DICE in answer.ask and len(names) < _CONTROLS:
        box: discord.ui.TextInput[Any] = discord.ui.TextInput(custom_id=DICE, required=not names, max_length=400)
        modal.add_item(_label("Table dice (optional)" if names else "Table dice", answer.action.dice_help, box))
    # As with buttons, the id alone routes the reply, so a form left open survives a restart.
    modal.stop()
    return modal


def _label(text: str, description: str, control: discord.ui.Item[Any]) -> Field:
    return discord.ui.Label(text=shorten(text, 45), description=shorten(description, 100), component=control)


def _fields(answer: Answer, name: str, view: State | None, seat: str | None, room: int) -> list[Field]:
    option = options(answer.action)[name]
    info = answer.action.model_fields[name]
    kind = field_type(answer.action, name)
    required = info.is_required()
    text = option.label or name.replace("_", " ").capitalize()
    start: Any = {**answer.values, **answer.starts.get(seat or "", {})}.get(name, None if required else info.default)
    if kind is Upload:
        return [_label(text, option.help, discord.ui.FileUpload(custom_id=name, required=required))]
    offered: Sequence[Choice] = []
    if kind is bool:
        offered = choices([Choice("yes", "Yes"), Choice("no", "No")])
        start = {True: "yes", False: "no"}.get(start)
    elif get_origin(kind) is Literal:
        offered = choices(map(str, get_args(kind)))
    elif option.suggest and not option.free:
        offered = choices(option.suggest(view, seat, answer.values))
    if not 0 < len(offered) <= MENU * room:
        box: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id=name,
            required=required,
            default=None if start is None else str(start),
            max_length=option.max_length,
            style=discord.TextStyle.paragraph if option.long else discord.TextStyle.short,
        )
        return [_label(text, option.help, box)]
    menus = -(-len(offered) // MENU)
    size = -(-len(offered) // menus)
    chosen = str(start).split(", ") if option.many else [str(start)]
    fields = []
    for number in range(menus):
        part = offered[number * size : (number + 1) * size]
        menu: discord.ui.Select[Any] = discord.ui.Select(
            custom_id=f"{name}:{number}" if number else name,
            options=[discord.SelectOption(label=c.label, value=c.value, default=c.value in chosen) for c in part],
            required=required and menus == 1,
            min_values=int(required and menus == 1),
            max_values=len(part) if option.many else 1,
        )
        first, last = (shorten(each.label.partition(":")[0], 15) for each in (part[0], part[-1]))
        fields.append(_label(f"{text}: {first} to {last}" if menus > 1 else text, option.help, menu))
    return fields


def filled(interaction: Interaction, answer: Answer) -> dict[str, Any]:
    """What was entered, by field."""
    data: Any = interaction.data
    entered: dict[str, list[Any]] = {}
    for control in (label["component"] for label in data.get("components", ())):
        values = control.get("values") or [control.get("value")]
        if control["type"] == discord.ComponentType.file_upload.value:
            files = data.get("resolved", {}).get("attachments", {})
            values = [discord.Attachment(data=files[id_], state=interaction._state) for id_ in values if id_]
        entered.setdefault(control["custom_id"].partition(":")[0], []).extend(filter(None, values))
    for name, option in options(answer.action).items():
        if len(entered.get(name, ())) > 1 and not option.many:
            raise Refused(f"Choose from just one of the lists: you chose {' and '.join(entered[name])}.")
    return {name: ", ".join(values) if len(values) > 1 else values[0] for name, values in entered.items() if values}
