"""What a club's campaign shows when it is asked."""

from rules.core.words.reports import Reports
from rules.games.club.reports import help, map, roster, standings, status
from rules.games.club.state import Club


class ClubReports(Reports[Club]):
    credit = "Rules: your club's own."
    topics = help.TOPICS
    status = staticmethod(status.lines)
    roster = staticmethod(roster.card)
    honours = staticmethod(standings.honours)
    standings = staticmethod(standings.table)
    map = staticmethod(map.card)
