"""Slash commands generated from actions, so that each command is written once."""

import inspect
from collections.abc import Callable, Coroutine, Mapping
from typing import TYPE_CHECKING, Any

import discord
from discord import app_commands

from bot.cogs import standalone
from bot.ui import inputs, replies
from bot.ui.replies import Interaction
from rules.core.action import Action, Standalone, Suggest, field_type, options, seat_names
from rules.core.engine import CORE_ACTIONS, seat_for
from rules.core.model import Refused
from rules.core.prompt import DICE
from rules.core.upload import Upload
from rules.games.registry import RULESETS
from rules.storage.files import Unreadable

if TYPE_CHECKING:
    from bot.client import Adjutant

FOR_HELP = "GM only: the player to act for"
_GROUPS = {"attack": "Declare an attack"}
Autocomplete = Callable[[Interaction, str], Coroutine[Any, Any, list[app_commands.Choice[str]]]]


async def perform(interaction: Interaction, action: type[Action[Any]], values: Mapping[str, Any]) -> None:
    bot: Adjutant = interaction.client
    if issubclass(action, Standalone) and await standalone.answered(interaction, action, values):
        return
    values = await inputs.plain_values(interaction, values)
    await bot.delivery.answer(interaction, await bot.campaigns.act(inputs.caller(interaction), action, values))


def autocomplete(suggest: Suggest, action: type[Action[Any]] | None = None) -> Autocomplete:
    """Suggestions from the caller's own view; none in a campaign that lacks the action."""

    async def complete(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        bot: Adjutant = interaction.client
        filled, user = dict(iter(interaction.namespace)), interaction.user.id
        try:
            campaign = await bot.campaign_here(interaction)
            if action is not None and action not in CORE_ACTIONS and action not in campaign.rules.all_actions:
                return []
            for_ = None if suggest is seat_names else filled.get("for")
            seat = seat_for(campaign.state, campaign.key_of(user), for_)
            return inputs.narrow(suggest(campaign.view(user), seat, filled), typed)
        except (Refused, Unreadable):
            return []

    # discord.py takes a function whose name has a dot in it for a method.
    complete.__qualname__ = "complete"
    return complete


def add_commands(bot: "Adjutant") -> None:
    """Add a command for every action that wants one and has none written by hand."""
    groups = _GROUPS | {name: text for rules in RULESETS.values() for name, text in rules.command_groups.items()}
    bot.handlers[standalone.HANDLER] = standalone.Buttons().press
    written = {command.qualified_name for command in bot.tree.walk_commands()}
    for action in (*CORE_ACTIONS, *(each for rules in RULESETS.values() for each in rules.all_actions)):
        if not action.slash or action.kind in written:
            continue
        root, _, leaf = action.kind.partition(" ")
        if not leaf:
            command = _command(root, action)
            bot.tree.add_command(command if issubclass(action, Standalone) else app_commands.guild_only(command))
            continue
        group = bot.tree.get_command(root)
        if not isinstance(group, app_commands.Group):
            group = app_commands.Group(name=root, description=groups[root], guild_only=True)
            bot.tree.add_command(group)
        group.add_command(_command(leaf, action))


def _annotation(action: type[Action[Any]], name: str) -> Any:
    option, kind = options(action)[name], field_type(action, name)
    if option.member:
        return discord.User
    if kind is Upload:
        return discord.Attachment
    return app_commands.Range[str, None, option.max_length] if kind is str else kind


def _command(name: str, action: type[Action[Any]]) -> app_commands.Command[Any, ..., None]:
    @replies.answering
    async def callback(interaction: Interaction, **values: Any) -> None:
        await perform(interaction, action, {key.removesuffix("_"): value for key, value in values.items()})

    fields, marks = action.model_fields, options(action)
    kinds = {field: _annotation(action, field) for field in marks}
    helps = {field: option.help for field, option in marks.items()}
    completers = {field: autocomplete(option.suggest, action) for field, option in marks.items() if option.suggest}
    if action.rolls:
        kinds[DICE], helps[DICE] = app_commands.Range[str, None, 400], action.dice_help
    if action.by in ("seat", "seat or gm"):
        kinds["for_"], helps["for_"], completers["for_"] = str, FOR_HELP, autocomplete(seat_names)
        app_commands.rename(for_="for")(callback)
    keyword, empty = inspect.Parameter.KEYWORD_ONLY, inspect.Parameter.empty
    parameters = [inspect.Parameter("interaction", inspect.Parameter.POSITIONAL_ONLY)]
    for field, kind in kinds.items():
        default = empty if field in fields and fields[field].is_required() else None
        parameters.append(inspect.Parameter(field, keyword, annotation=kind, default=default))
    callback.__dict__["__signature__"] = inspect.Signature(parameters)
    callback.__qualname__ = "callback"
    app_commands.describe(**helps)(callback)
    app_commands.autocomplete(**completers)(callback)
    return app_commands.Command(name=name, description=action.summary(), callback=callback)
