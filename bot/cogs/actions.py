"""Slash commands generated from actions, so that each command is written once."""

import inspect
from collections.abc import Callable, Coroutine, Mapping
from datetime import datetime
from typing import Any

import discord
from discord import app_commands

from bot.cogs.standalone import Standalones
from bot.lookup import Lookup
from bot.moves import Moves
from bot.servers.definitions import anywhere
from bot.ui import inputs
from bot.ui.replies import Interaction
from rules.core.action import Action, Standalone, Suggest, bounds, field_type, options, seat_names
from rules.core.engine import CORE_ACTIONS
from rules.core.prompt import DICE
from rules.core.upload import Upload
from rules.games.registry import RULESETS

FOR_HELP = "GM only: the player to act for"
_GROUPS = {"attack": "Declare an attack", "night": "Club night"}
Autocomplete = Callable[[Interaction, str], Coroutine[Any, Any, inputs.Suggestions]]
Perform = Callable[[Interaction, type[Action[Any]], Mapping[str, Any]], Coroutine[Any, Any, None]]


def add_commands(tree: app_commands.CommandTree[Any], lookup: Lookup, moves: Moves, standalones: Standalones) -> None:
    """Add a command for every action that wants one and has none written by hand."""

    async def perform(interaction: Interaction, action: type[Action[Any]], values: Mapping[str, Any]) -> None:
        if issubclass(action, Standalone) and await standalones.answered(interaction, action, values):
            return
        await moves.perform(interaction, action, values)

    groups = _GROUPS | {name: text for rules in RULESETS.values() for name, text in rules.command_groups.items()}
    written = {command.qualified_name for command in tree.walk_commands()}
    for action in (*CORE_ACTIONS, *(each for rules in RULESETS.values() for each in rules.all_actions)):
        if not action.slash or action.kind in written:
            continue
        root, _, leaf = action.kind.partition(" ")
        if not leaf:
            command = _command(root, action, lookup, perform)
            tree.add_command(anywhere(command) if issubclass(action, Standalone) else command)
            continue
        group = tree.get_command(root)
        if not isinstance(group, app_commands.Group):
            group = app_commands.Group(name=root, description=groups[root])
            tree.add_command(group)
        group.add_command(_command(leaf, action, lookup, perform))


def _annotation(action: type[Action[Any]], name: str) -> Any:
    option = options(action)[name]
    kind = field_type(action, name)
    if option.member:
        return discord.User
    if kind is Upload:
        return discord.Attachment
    if kind is int:
        least, most = bounds(action, name)
        return kind if least is None and most is None else app_commands.Range[int, least, most]
    if kind in (str, datetime):
        # A client may send a suggestion's label, which can be longer than any value.
        longest = max(option.max_length, inputs.LONGEST_LABEL) if option.suggest else option.max_length
        return app_commands.Range[str, None, longest]
    return kind


def _command(
    name: str, action: type[Action[Any]], lookup: Lookup, perform: Perform
) -> app_commands.Command[Any, ..., None]:
    async def callback(interaction: Interaction, **values: Any) -> None:
        await perform(interaction, action, {key.removesuffix("_"): value for key, value in values.items()})

    fields = action.model_fields
    marks = options(action)
    kinds = {field: _annotation(action, field) for field in marks}
    helps = {field: option.help for field, option in marks.items()}
    completers = {
        field: _autocomplete(lookup, option.suggest, action) for field, option in marks.items() if option.suggest
    }
    for field in marks:
        if field_type(action, field) is datetime:
            completers[field] = _readings(lookup, marks[field].suggest)
    if action.rolls:
        kinds[DICE] = app_commands.Range[str, None, 400]
        helps[DICE] = action.dice_help
    if action.by in ("seat", "seat or gm"):
        kinds["for_"] = str
        helps["for_"] = FOR_HELP
        completers["for_"] = _autocomplete(lookup, seat_names)
        app_commands.rename(for_="for")(callback)
    keyword = inspect.Parameter.KEYWORD_ONLY
    empty = inspect.Parameter.empty
    parameters = [inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_ONLY)]
    for field, kind in kinds.items():
        default = empty if field in fields and fields[field].is_required() else None
        parameters.append(inspect.Parameter(field, keyword, annotation=kind, default=default))
    callback.__dict__["__signature__"] = inspect.Signature(parameters)
    # discord.py takes a function whose name has a dot in it for a method.
    callback.__qualname__ = "callback"
    app_commands.describe(**helps)(callback)
    app_commands.autocomplete(**completers)(callback)
    return app_commands.Command(name=name, description=action.summary(), callback=callback)


def _autocomplete(lookup: Lookup, suggest: Suggest, action: type[Action[Any]] | None = None) -> Autocomplete:
    @inputs.suggesting
    async def complete(interaction: Interaction, typed: str) -> inputs.Suggestions:
        return await lookup.suggestions(interaction, typed, suggest, action)

    complete.__qualname__ = "complete"
    return complete


def _readings(lookup: Lookup, suggest: Suggest | None) -> Autocomplete:
    @inputs.suggesting
    async def complete(interaction: Interaction, typed: str) -> inputs.Suggestions:
        return await lookup.readings(interaction, typed, suggest)

    complete.__qualname__ = "complete"
    return complete
