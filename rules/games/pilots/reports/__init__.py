"""What the squadron shows when it is asked."""

from rules.core.words.reports import Reports
from rules.games.pilots.reports import help, map, roster, standings, status
from rules.games.pilots.state import Squadron


class SquadronReports(Reports[Squadron]):
    ranked_by = ("earned",)
    credit = (
        "Rules: Jemima Fawr's X-Wing Campaign Rules v1.18, after Yarkshiregamer's campaign. Card facts: xwing-data."
    )
    topics = help.TOPICS
    status = staticmethod(status.lines)
    roster = staticmethod(roster.card)
    fallen = staticmethod(standings.fallen)
    honours = staticmethod(standings.honours)
    standings = staticmethod(standings.table)
    map = staticmethod(map.card)
    no_winner = "flew it"
    settling = ("mission end",)
