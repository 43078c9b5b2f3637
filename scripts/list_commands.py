"""Write docs/commands.md from the command tree: `python -m scripts.list_commands`."""

import asyncio
from pathlib import Path

from bot.client import Adjutant, create_bot
from bot.ui.catalogue import listed
from rules.games.registry import RULESETS

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
INTRODUCTION = """# Commands

Options in brackets can be left out. `for` lets the GM act for a player, and `dice` takes the faces thrown on the table.
This page is written by `python -m scripts.list_commands`.
"""


def page(bot: Adjutant) -> str:
    every = listed(bot.tree)
    lines = [INTRODUCTION]
    for rules in (None, *RULESETS.values()):
        lines += [
            f"## [{rules.title}]({rules.key}.md)" if rules else "## In every game",
            "",
            "| Command | Does |",
            "|---|---|",
        ]
        for command, _, gm_only in (each for each in every if each.game is rules):
            options = (each.display_name if each.required else f"[{each.display_name}]" for each in command.parameters)
            does = f"{command.description} (GM)" if gm_only else command.description
            lines.append(f"| `{' '.join((f'/{command.qualified_name}', *options))}` | {does} |")
        lines.append("")
    return "\n".join(lines)


async def main() -> None:
    bot = create_bot(Path("unopened.db"))
    await bot.add_cogs()
    PAGE.write_text(page(bot), "utf-8")


if __name__ == "__main__":
    asyncio.run(main())
