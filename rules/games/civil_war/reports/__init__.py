"""What the war shows when it is asked."""

from rules.core.words.reports import Reports
from rules.core.words.text import bold
from rules.games.civil_war.reports import help, map, roster, standings, status
from rules.games.civil_war.state import War


class WarReports(Reports[War]):
    credit = "Rules: the Galactic Civil War campaign, from thebissler.blogspot.com. Card facts: xwing-data."
    topics = help.TOPICS
    status = staticmethod(status.lines)
    roster = staticmethod(roster.card)
    standings = staticmethod(standings.table)
    map = staticmethod(map.card)
    notable = ("war major-victory",)

    def fallen(self, war: War) -> list[str]:
        return [f"{bold(name)}: {', '.join(side.fallen)}" for name, side in war.sides.items() if side.fallen]
