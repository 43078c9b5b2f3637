"""Who may attack what, and how large the battle may be."""

from collections.abc import Mapping
from typing import Any

from rules.core.model import Refused
from rules.core.ref import Choice
from rules.core.words.text import listing, shorten
from rules.games.planetary_empires import atlas, forces, hexes
from rules.games.planetary_empires.charts import LARGEST, SMALLEST
from rules.games.planetary_empires.state import Planet

TYPES = ("standard", "planetstrike", "cityfight")


def frontier(planet: Planet, seat: str) -> dict[str, str]:
    """Each hex next to the seat's territory as the round began, and the hex that it would be attacked from."""
    opening = planet.owners | planet.round.former
    own, land = [name for name, owner in opening.items() if owner == seat], planet.land
    # An attack comes from a hex that is still held, where there is one.
    own.sort(key=lambda name: planet.owners.get(name) == seat)
    near = {each: name for name in own for each in hexes.around(name) if each in land}
    return {
        name: near[name] for name in hexes.in_order(near) if seat not in (opening.get(name), planet.owners.get(name))
    }


def _barred(planet: Planet, seat: str, name: str) -> str | None:
    now, owner = planet.round, planet.owners.get(name)
    for earlier in now.attacks:
        if earlier.outcome == "withdrawn" and earlier.defender:
            continue  # Withdrawing opens a defender, and so that hex, again.
        if earlier.hex == name:
            return f"{earlier.attacker} declared on {name}, and a hex is declared on once a round."
        if owner and earlier.defender == owner:
            return f"{earlier.attacker} attacked {owner}, and a player is attacked once a round."
    if seat in now.passed and owner not in now.reopened:
        return "You passed, and may now attack only a player whose attacker withdrew."
    return None


def hemmed_in(planet: Planet, seat: str) -> bool:
    """Whether every hex next to the seat's territory is claimed."""
    owners, land = planet.owners, planet.land
    own = (name for name, owner in (owners | planet.round.former).items() if owner == seat)
    return not any(each in land and each not in owners for name in own for each in hexes.around(name))


def unable(planet: Planet, seat: str) -> str | None:
    if (points := forces.strength(planet, seat)) >= SMALLEST:
        return None
    reason = f"only {points} are available" if planet.pool(seat) else "there is no force pool yet"
    return f"An attack takes {SMALLEST} points, and {reason} (house rule)."


def legal(planet: Planet, seat: str) -> list[str]:
    return [] if unable(planet, seat) else [n for n in frontier(planet, seat) if not _barred(planet, seat, n)]


def named(planet: Planet, seat: str, typed: str) -> str:
    """The hex meant, provided that the seat may attack it."""
    name = hexes.read(typed) or ""
    if name not in planet.land:
        why: str | None = f"There is no hex called “{shorten(typed, 30)}” on this map."
    elif name in frontier(planet, seat):
        why = _barred(planet, seat, name)
    elif planet.owners.get(name) == seat:
        why = f"{name} is already yours."
    else:
        why = f"{name} is not next to your territory, as it stood when the round began."
    if why:
        raise Refused(f"{why} You may attack: {listing(legal(planet, seat))}.")
    return name


def check_points(points: int | None, most: int) -> None:
    if points is not None and not SMALLEST <= points <= most:
        why = "" if most == LARGEST else " It is no larger than the smaller available pool (house rule)."
        raise Refused(f"This battle may be from {SMALLEST} to {most} points.{why}")


def suggest(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    seat = seat or next(iter(planet.round.to_declare), None)
    return [atlas.choice(planet, name) for name in legal(planet, seat)] if seat else []
