"""Write docs/commands.md from the command tree: `python -m scripts.list_commands`."""

import asyncio
from itertools import groupby
from pathlib import Path

from discord import app_commands

from bot import cogs
from bot.client import Adjutant, create_bot
from rules.campaigns.registry import RULESETS
from rules.core.engine import CORE_ACTIONS

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
INTRODUCTION = """# Commands

Options in brackets can be left out. `for` lets the GM act for a player, and `dice` takes the faces thrown on the table.
This page is written by `python -m scripts.list_commands`.
"""


def page(bot: Adjutant) -> str:
    games = {action.kind: rules for rules in RULESETS.values() for action in rules.actions if action.slash}
    actions = (*CORE_ACTIONS, *(action for rules in RULESETS.values() for action in rules.actions))
    gm_only = {action.kind for action in actions if action.by == "gm"} - {"campaign create"} | {"campaign delete"}
    order = [None, *RULESETS.values()]
    commands = [each for each in bot.tree.walk_commands() if isinstance(each, app_commands.Command)]
    commands.sort(key=lambda each: (order.index(games.get(each.qualified_name)), each.qualified_name))
    lines = [INTRODUCTION]
    for rules, group in groupby(commands, key=lambda each: games.get(each.qualified_name)):
        lines += [
            f"## [{rules.title}]({rules.key}.md)" if rules else "## In every game",
            "",
            "| Command | Does |",
            "|---|---|",
        ]
        for command in group:
            options = (each.display_name if each.required else f"[{each.display_name}]" for each in command.parameters)
            does = command.description + " (GM)" * (command.qualified_name in gm_only)
            lines.append(f"| `{' '.join((f'/{command.qualified_name}', *options))}` | {does} |")
        lines.append("")
    return "\n".join(lines)


async def main() -> None:
    bot = create_bot(Path("unopened.db"))
    await cogs.add_all(bot)
    PAGE.write_text(page(bot), "utf-8")


if __name__ == "__main__":
    asyncio.run(main())
