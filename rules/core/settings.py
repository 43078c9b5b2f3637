"""House rules: showing and changing a campaign's settings."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import ValidationError

from rules.core.action import Action, Option, Query
from rules.core.context import Context
from rules.core.model import Refused, first_fault
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Menu
from rules.core.ref import Choice
from rules.core.state import ANY_PHASE, Settings, State
from rules.core.time.periods import zones
from rules.core.words.names import find, match
from rules.core.words.rewording import reworded
from rules.core.words.text import bold, command

CHANGE = "Change a setting…"


def shown(settings: Settings, name: str) -> str:
    value = getattr(settings, name)
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value)


def _choices(settings: Settings, name: str) -> list[str]:
    kind = type(settings).model_fields[name].annotation
    if kind is bool:
        return ["on", "off"]
    return [str(choice) for choice in get_args(kind)] if get_origin(kind) is Literal else []


def change(state: State, name: str, typed: str) -> None:
    value = find(typed, _choices(state.settings, name)) or typed
    try:
        state.settings = type(state.settings).model_validate(state.settings.model_dump() | {name: value})
    except ValidationError as error:
        why = first_fault(error)[1]
        raise Refused(f"{name} can't be “{typed}”: {why}{'' if why.endswith('?') else '.'}") from None


def _suggest_settings(view: State, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    fields = type(view.settings).model_fields
    return [Choice(name, f"{name} ({shown(view.settings, name)}): {fields[name].description}") for name in fields]


def _suggest_values(view: State, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    name = find(str(filled.get("setting")), type(view.settings).model_fields)
    if name is None:
        return []
    if name == "timezone":
        return zones()
    return _choices(view.settings, name) or [shown(view.settings, name)]


class ShowSettings(Query[State]):
    """Show the campaign's house rules."""

    kind = "campaign settings"
    by = "anyone"
    phases = ANY_PHASE

    def apply(self, state: State, ctx: Context) -> None:
        fields = type(state.settings).model_fields
        lines = [f"{bold(name)}: {shown(state.settings, name)}\n{fields[name].description}." for name in fields]
        lines.append(f"The GM changes one with {command('campaign set')}.")
        ctx.tell(EVERYONE, Card(title=f"Settings: {state.name}", lines=lines))


class Set(Action[State]):
    """Change a house rule, from now on."""

    kind = "campaign set"
    by = "gm"
    phases = ("lobby", "live")

    setting: Annotated[str, Option("Which setting", _suggest_settings)]
    value: Annotated[str, Option("Its new value; for a time zone, a city such as Paris", _suggest_values, free=True)]

    def apply(self, state: State, ctx: Context) -> None:
        name = match(self.setting, type(state.settings).model_fields, "setting")
        if name in state.settings.fixed_at_start and state.phase != "lobby":
            raise Refused(f"{name} is fixed once the campaign has started.")
        before = shown(state.settings, name)
        change(state, name, self.value)
        after = shown(state.settings, name)
        if after == before:
            raise Refused(f"{name} is already {after}.")
        for timer in state.timers.values():
            # Never retroactive: a reminder time that is already past is not sent.
            if name == "reminders" and timer.reminded:
                timer.reminded = ctx.now
        lines = [f"{type(state.settings).model_fields[name].description}.", f"It was {before}."]
        ctx.tell(EVERYONE, Card(title=f"House rule: {name} is now {after}", lines=lines))
        ctx.rules.setting_changed(state, name, ctx)


def changes(state: State) -> list[Answer]:
    """A form for each setting that can be changed now, the game's own first. No label has a value, as cards stay."""
    fields = type(state.settings).model_fields
    fixed = () if state.phase == "lobby" else state.settings.fixed_at_start
    answers = []
    for name in sorted(fields, key=lambda name: name in Settings.model_fields):
        if name in fixed:
            continue
        free = not _choices(state.settings, name)
        meaning = str(fields[name].description)
        action = reworded(Set, "value", label=name, help=meaning, free=free)
        values = {"setting": name, "value": shown(state.settings, name)}
        answers.append(Answer(f"Change {name}: {meaning}", action, values, ask=("value",)))
    return answers


def menu(state: State) -> Menu:
    """For a lobby that has room for it. /status leads the GM of any game to the same forms."""
    return Menu("settings", answers=changes(state), gm=True, menu=CHANGE)


ACTIONS = (ShowSettings, Set)
