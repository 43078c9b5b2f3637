"""What the underhive shows when it is asked."""

from rules.core.words.reports import Reports
from rules.core.words.text import bold
from rules.games.necromunda.gangs import lists
from rules.games.necromunda.reports import help, honours, map, roster, standings, status
from rules.games.necromunda.state import Hive


class HiveReports(Reports[Hive]):
    ranked_by = ("main wins", "reputation earned")
    credit = "Rules: a player's “eternal” campaign, from a forum post, built on Necromunda's Dominion campaign."
    topics = help.TOPICS
    status = staticmethod(status.lines)
    roster = staticmethod(roster.card)
    sheet = staticmethod(lists.sheet)
    standings = staticmethod(standings.table)
    map = staticmethod(map.card)
    honours = staticmethod(honours.lines)

    def fallen(self, hive: Hive) -> list[str]:
        dead = {seat: gang.who_are("dead") for seat, gang in hive.gangs.items()}
        return [f"{bold(seat)}: {', '.join(names)}" for seat, names in dead.items() if names]
