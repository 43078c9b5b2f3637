"""Looking up the territory table."""

from rules.core.action import Query
from rules.core.context import Context
from rules.core.notice import EVERYONE, Card
from rules.core.state import ANY_PHASE
from rules.games.necromunda.state import Hive


class ShowTable(Query[Hive]):
    """Show the territory table."""

    kind = "gang territories"
    by = "anyone"
    phases = ANY_PHASE

    def apply(self, hive: Hive, ctx: Context) -> None:
        lines = []
        for each in hive.territories.values():
            rolls = f"{each.first}–{each.last}" if each.last > each.first else str(each.first)
            lines.append(f"{rolls} {each.described('rare' if each.rare else '')}")
        ctx.tell(EVERYONE, Card(title="The territory table", lines=lines))
