"""Who may attack what."""

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.ref import Choice, Filled
from rules.core.words.text import listing, shorten
from rules.games.planetary_empires import territory
from rules.games.planetary_empires.armies import forces
from rules.games.planetary_empires.charts import SMALLEST
from rules.games.planetary_empires.land import hexes
from rules.games.planetary_empires.state import Planet


def frontier(planet: Planet, seat: str) -> dict[str, str]:
    """Each hex next to the seat's territory as the round began, and the hex that it would be attacked from."""
    opening = planet.owners | planet.round.former
    land = planet.land
    own = [name for name, owner in opening.items() if owner == seat]
    # An attack comes from a hex that is still held, where there is one.
    own.sort(key=lambda name: planet.owners.get(name) == seat)
    near = {each: name for name in own for each in hexes.around(name) if each in land}
    return {
        name: near[name] for name in hexes.in_order(near) if seat not in (opening.get(name), planet.owners.get(name))
    }


def _barred(planet: Planet, seat: str, name: str) -> str | None:
    now = planet.round
    owner = planet.owners.get(name)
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
    unclaimed = planet.land.keys() - planet.owners.keys()
    own = (name for name, owner in (planet.owners | planet.round.former).items() if owner == seat)
    return all(unclaimed.isdisjoint(hexes.around(name)) for name in own)


def unable(planet: Planet, seat: str) -> str | None:
    if (points := forces.strength(planet, seat)) >= SMALLEST:
        return None
    reason = f"only {points} are available" if planet.pool(seat) else "there is no force pool yet"
    return f"An attack takes {SMALLEST} points, and {reason} (house rule)."


def legal(planet: Planet, seat: str) -> list[str]:
    if unable(planet, seat):
        return []
    return [name for name in frontier(planet, seat) if not _barred(planet, seat, name)]


def named(planet: Planet, ctx: Context, typed: str) -> str:
    """The hex meant, provided that the acting seat may attack it."""
    seat = ctx.seat
    name = hexes.read(typed) or ""

    def with_choices(why: str) -> str:
        return f"{why} You may attack: {listing(legal(planet, seat))}."

    if name not in planet.land:
        raise Refused(with_choices(f"There is no hex called “{shorten(typed, 30)}” on this map."))
    if name in frontier(planet, seat):
        why = _barred(planet, seat, name)
    elif planet.owners.get(name) == seat:
        why = f"{name} is already yours."
    else:
        why = f"{name} is not next to your territory, as it stood when the round began."
    if why:
        ctx.forbid(with_choices(why))
    return name


def suggest(planet: Planet, seat: str | None, filled: Filled) -> list[Choice]:
    seat = seat or next(iter(planet.round.to_declare), None)
    return [territory.as_target(planet, name) for name in legal(planet, seat)] if seat else []
