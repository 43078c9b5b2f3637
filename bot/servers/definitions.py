"""Which commands Discord lists where. The tree holds them all, so that it can answer any, and is never synced whole."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

from discord import app_commands

from rules.games.registry import RULESETS

T = TypeVar("T")
Definition = dict[str, Any]
_GROUPS = {group for rules in RULESETS.values() for group in rules.command_groups}
_GAME_OF = {action.kind: key for key, rules in RULESETS.items() for action in rules.all_actions}


def also_in_dms(command: T) -> T:
    """Marks a command that works in a DM with the bot, as well as in its servers."""
    return app_commands.allowed_contexts(guilds=True, dms=True)(command)


def anywhere(command: T) -> T:
    """Marks a command that needs no campaign, so that a member can add it to their own account."""
    app_commands.allowed_installs(guilds=True, users=True)(command)
    return app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)(command)


def shared(tree: app_commands.CommandTree[Any]) -> list[Definition]:
    """The global commands."""
    return _definitions(tree, lambda name: name not in _GROUPS)


def of_games(tree: app_commands.CommandTree[Any], games: Collection[str]) -> list[Definition]:
    """The commands of a server that plays these rulesets."""
    if not games:
        return []
    definitions = _definitions(tree, lambda name: name in _GROUPS)
    for each in definitions:
        # A game's group may hold a command that every game has. Listing that globally too would show it twice.
        each["options"] = [
            command
            for command in each["options"]
            if _GAME_OF.get(f"{each['name']} {command['name']}") in (None, *games)
        ]
        # Only global commands have these.
        del each["contexts"]
        del each["integration_types"]
    return [each for each in definitions if each["options"]]


def _definitions(tree: app_commands.CommandTree[Any], wanted: Callable[[str], bool]) -> list[Definition]:
    definitions = [command.to_dict(tree) for command in tree.get_commands() if wanted(command.name)]
    for each in definitions:
        # discord.py still writes it, though Discord has replaced it with `contexts`.
        del each["dm_permission"]
    return definitions
