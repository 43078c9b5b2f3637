"""Where the war stands, for /status."""

from rules.games.imperial_storm.reports import phrases
from rules.games.imperial_storm.state import War


def lines(known: War, seat: str | None) -> list[str]:
    scores = " · ".join(f"{name} {score}" for name, score in known.scores.items())
    found = [phrases.headline(known), f"Victory points: {scores}"]
    if seat and seat in known.teams:
        found += phrases.totals(known, seat)
    # Only the GM's view has results.
    if known.results and known.halted:
        found.append("Correct the losses will be here again once the halt is over.")
    return found
