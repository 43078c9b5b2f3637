"""Looking up the territory table and the injury table."""

from rules.core.action import Query
from rules.core.context import Context
from rules.core.notice import EVERYONE, Card
from rules.core.state import ANY_PHASE
from rules.games.necromunda import d66
from rules.games.necromunda.downtime import injury_table
from rules.games.necromunda.state import Hive


class ShowTerritories(Query[Hive]):
    """Show the territory table."""

    kind = "gang territories"
    by = "anyone"
    phases = ANY_PHASE

    def apply(self, hive: Hive, ctx: Context) -> None:
        lines = []
        for each in hive.territories.values():
            lines.append(f"{d66.shown(each.first, each.last)} {each.described('rare' if each.rare else '')}")
        ctx.tell(EVERYONE, Card(title="The territory table", lines=lines))


class ShowInjuries(Query[Hive]):
    """Show the injury table."""

    kind = "gang injuries"
    by = "anyone"
    phases = ANY_PHASE

    def apply(self, hive: Hive, ctx: Context) -> None:
        lines = [each.described() for each in injury_table.of(hive)]
        ctx.tell(EVERYONE, Card(title="The injury table (house rule)", lines=lines))
