"""Where the round stands, for /status."""

from rules.games.planetary_empires.battles import fights
from rules.games.planetary_empires.reports.standings import stage, summary
from rules.games.planetary_empires.state import Planet

_MOST_LINES = 4


def lines(planet: Planet, seat: str | None) -> list[str]:
    now = planet.round
    found = [f"{stage(planet)}: {now.stage}."]
    if seat is None:
        if now.to_declare:
            found.append(f"To declare: {' → '.join(now.to_declare)}.")
        return found
    found.append(summary(planet, seat))
    if queue := planet.armies[seat].queue:
        found.append(f"Queued: {', then '.join(queue.targets)}.")
    elif seat in now.to_declare[1:]:
        found.append(f"You declare after {now.to_declare[now.to_declare.index(seat) - 1]}.")
    elif now.stage == "construction" and seat in now.to_declare:
        found.append("You declare first.")
    for id_, fight in planet.fights.items():
        if seat in (fight.attacker, fight.defending):
            part = "Attack on" if seat == fight.attacker else "Defence of"
            found.append(f"{part} {fight.hex}: {fights.terms(planet, id_)}")
    return found[:_MOST_LINES]
