"""What the planet shows when it is asked."""

from rules.core.words.reports import Reports
from rules.games.planetary_empires.armies import lists
from rules.games.planetary_empires.reports import help, map, roster, standings, status
from rules.games.planetary_empires.state import Planet


class PlanetReports(Reports[Planet]):
    ranked_by = ("wins",)
    credit = "Rules: the Aero Warhammer 40K campaign, a forum post for Games Workshop's Planetary Empires tiles."
    topics = help.TOPICS
    status = staticmethod(status.lines)
    roster = staticmethod(roster.card)
    sheet = staticmethod(lists.sheet)
    honours = staticmethod(standings.honours)
    standings = staticmethod(standings.table)
    map = staticmethod(map.card)
