"""What the war shows when it is asked. Each report is made from a view, and shows whatever that view holds."""

from rules.core.words.reports import Reports
from rules.games.imperial_storm.reports import help, map, roster, standings, status
from rules.games.imperial_storm.state import War


class StormReports(Reports[War]):
    ranked_by = ("fleet value",)
    credit = "Rules: Imperial Storm II, from Exercise Imperial Storm by FA Kessler of the Emperor's Hammer."
    topics = help.TOPICS
    status = staticmethod(status.lines)
    roster = staticmethod(roster.card)
    honours = staticmethod(standings.honours)
    standings = staticmethod(standings.table)
    map = staticmethod(map.card)
    settling = ("fleet publish",)
