"""The command tree as a list, for /help and the manual."""

from typing import Any, NamedTuple

from discord import app_commands

from rules.core.engine import CORE_ACTIONS
from rules.core.ruleset import Ruleset
from rules.games.registry import RULESETS


class Listed(NamedTuple):
    command: app_commands.Command[Any, ..., Any]
    game: Ruleset[Any] | None  # None if every game has it
    gm_only: bool


def listed(tree: app_commands.CommandTree[Any]) -> list[Listed]:
    """In order of name."""
    games = {action.kind: rules for rules in RULESETS.values() for action in rules.all_actions if action.slash}
    actions = (*CORE_ACTIONS, *(action for rules in RULESETS.values() for action in rules.all_actions))
    gm_only = {action.kind for action in actions if action.by == "gm"} - {"campaign create"}
    gm_only |= {"campaign delete", "campaign move"}
    commands = {each.qualified_name: each for each in tree.walk_commands() if isinstance(each, app_commands.Command)}
    return [Listed(commands[name], games.get(name), name in gm_only) for name in sorted(commands)]
