"""Where the squadron stands, for /status."""

from rules.core.words.text import bold, count
from rules.games.pilots.reports.standings import record
from rules.games.pilots.state import Squadron


def lines(squadron: Squadron, seat: str | None) -> list[str]:
    found = [record(squadron)]
    if mission := squadron.mission:
        leader = f"Leader: {mission.leader} · re-roll {'unspent' if mission.reroll else 'spent'}"
        found = [
            f"Mission {squadron.flown + 1}: {bold(mission.name)}",
            leader if mission.leader else f"{mission.bounty} GC bounty",
        ]
    if pilot := squadron.serving.get(seat or ""):
        found += [pilot.mount, f"{count(pilot.kills, 'kill')} · {pilot.bank} GC"]
    return found
