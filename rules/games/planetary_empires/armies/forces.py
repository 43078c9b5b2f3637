"""Which of an army's units can fight, what they cost, and taking them out of the line. Units go by id."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from rules.core.context import Context
from rules.core.ref import Filled, Named, Ref
from rules.core.words.names import find, match
from rules.core.words.text import listing
from rules.games.planetary_empires import pool
from rules.games.planetary_empires.charts import LARGEST, REVERED_HERO, SMALLEST, TACTICAL_GENIUS, per_cent
from rules.games.planetary_empires.decisions import CAPTURED, Ordeal, captives
from rules.games.planetary_empires.pool import BEARER, Unit
from rules.games.planetary_empires.state import Absence, Army, Planet, Warlord

_MOST_COMMAS = 4  # in one name


def missing(planet: Planet, seat: str, at: str | None = None) -> dict[str, str]:
    """The units that can't be fielded now, and why. Builders can be, `at` their own hex."""
    away: dict[str, str] = {}
    for name, project in planet.round.projects.items():
        if project.seat == seat and name != at:
            away |= dict.fromkeys(project.builders, f"building at {name}")
    for unit, absence in planet.armies[seat].absences.items():
        if absence.since <= planet.round.number < absence.back:
            away[unit] = f"{absence.why}, back for round {absence.back}"
    return away | dict.fromkeys(captives(planet, seat), CAPTURED)


def available(planet: Planet, seat: str, at: str | None = None) -> dict[str, Unit]:
    away = missing(planet, seat, at)
    return {id_: unit for id_, unit in planet.pool(seat).items() if id_ not in away}


def strength(planet: Planet, seat: str, at: str | None = None) -> int:
    return pool.total(available(planet, seat, at).values()) + sum(hire.points for hire in planet.armies[seat].hires)


def largest_battle(planet: Planet, chooser: str, at: str) -> int:
    """House: no more than the available pool of whoever sets the size, but at least 500."""
    return max(SMALLEST, min(LARGEST, strength(planet, chooser, at)))


def heroes_with(planet: Planet, seat: str, advance: str, at: str | None = None) -> list[str]:
    """The heroes with this advance who can be fielded."""
    heroes = (unit for unit, has in planet.armies[seat].advances.items() if advance in has)
    return [unit for unit in heroes if unit not in missing(planet, seat, at)]


def cost(army: Army, unit: Unit) -> str:
    """What the unit costs in a battle, with the working if its advances change that."""
    has = army.advances.get(unit.id, ())
    share = 110 if REVERED_HERO in has else 100
    text = f"{per_cent(unit.points, share)} points"
    if REVERED_HERO in has:
        text += f" = {unit.points} + 10%"
    if TACTICAL_GENIUS in has:
        text += f", or {per_cent(unit.points, share + 20)} with the asset"
    return text


def advances_of(army: Army, unit: str) -> list[str]:
    return [f"{each} ({detail})" if detail else each for each, detail in army.advances.get(unit, {}).items()]


def wounds_of(army: Army, hero: str) -> list[str]:
    return [
        f"-{wound.lost} {attribute}" + ("" if wound.printed is None else f" (now {wound.printed - wound.lost})")
        for attribute, wound in army.wounds.get(hero, {}).items()
    ]


def bearers(army: Army, heroes: Collection[str]) -> list[str]:
    """The banner bearer, if one of these heroes has him. He has an id like a unit's, but is none of the pool's."""
    advances = army.advances if army.revered == "taken" else {}
    return [unit + BEARER for unit, has in advances.items() if REVERED_HERO in has and unit in heroes]


def stand_down(planet: Planet, seat: str, unit: str, absence: Absence) -> None:
    army = planet.armies[seat]
    earlier = army.absences.get(unit)
    if earlier is None or (absence.back, -absence.since) >= (earlier.back, -earlier.since):
        army.absences[unit] = absence
        # A duty next round does not bring back a unit that is out now.
        if earlier and earlier.since <= planet.round.number < earlier.back:
            absence.since = min(absence.since, earlier.since)


def forget(planet: Planet, seat: str, gone: Collection[str]) -> None:
    """Drop the wounds and the ordeals of heroes who are no more."""
    army = planet.armies[seat]
    army.wounds = {hero: wounds for hero, wounds in army.wounds.items() if hero not in gone}
    for ordeal in Ordeal.open_in(planet, seat=seat):
        if ordeal.unit in gone:
            ordeal.close(planet)


def strike_off(planet: Planet, seat: str, gone: Collection[str]) -> None:
    """Drop the records of units that are to leave the pool."""
    army = planet.armies[seat]
    for id_ in (*gone, *bearers(army, gone)):
        army.advances.pop(id_, None)
        army.absences.pop(id_, None)
        army.wounds.pop(id_, None)
    army.shaken = [hero for hero in army.shaken if hero not in gone]


def destroy(planet: Planet, seat: str, unit: str, round_: int) -> str:
    """Destroy a unit or kill a hero, and say what follows."""
    army = planet.armies[seat]
    pooled = planet.pool(seat).get(unit)
    forget(planet, seat, [unit, *bearers(army, [unit])])
    if pooled is None:
        army.revered = "bearer lost"
        return "He is never replaced."
    stand_down(planet, seat, unit, Absence(why="dead" if pooled.hero else "destroyed", since=round_, back=round_ + 2))
    text = f"{'Replaced' if pooled.hero else 'Back'} for round {round_ + 2}"
    if lost := army.advances.pop(unit, None):
        text += f", without {listing(lost)}"
    if army.warlord.unit == unit:
        army.warlord = Warlord(unit=unit)
        text += ", and with a new warlord trait to roll"
    return f"{text}."


def split(typed: str, names: Collection[str]) -> list[str]:
    """The parts of a list with commas between them, though a name may have commas of its own."""
    parts = [part for part in typed.split(",") if part.strip()]
    found = []
    while parts:
        sizes = range(min(len(parts), _MOST_COMMAS + 1), 1, -1)
        size = next((size for size in sizes if find(",".join(parts[:size]), names)), 1)
        found.append(",".join(parts[:size]).strip())
        del parts[:size]
    return found


def named(typed: str, names: Collection[str], noun: str) -> list[str]:
    return list(dict.fromkeys(match(part, names, noun) for part in split(typed, names)))


def priced(units: Iterable[Unit]) -> dict[str, str]:
    return {unit.id: f"{unit.name}: {unit.points} points" for unit in units}


class UnitRef(Ref[Planet, str]):
    """One of an army's units, found as its id. Any is found, so that the rule against a wrong one can be given."""

    noun = "unit of yours"

    @classmethod
    def on_offer(cls, planet: Planet, seat: str) -> dict[str, str]:
        """The right ones, each with its label if the name is not enough."""
        return priced(planet.pool(seat).values())

    @classmethod
    def known(cls, planet: Planet, seat: str) -> Iterable[str]:
        return planet.pool(seat)

    @classmethod
    def among(cls, planet: Planet, seat: str | None, filled: Filled) -> Iterator[Named[str]]:
        if seat is None or seat not in planet.armies:
            return
        labels = cls.on_offer(planet, seat)
        for id_ in cls.known(planet, seat):
            yield Named(id_, planet.name_of(seat, id_), id_, labels.get(id_, ""), offered=id_ in labels)

    def split_among(self, names: Sequence[str]) -> list[str]:
        return split(self, names)

    def resolve_each(self, planet: Planet, ctx: Context, /, **filled: object) -> list[str]:
        return list(dict.fromkeys(super().resolve_each(planet, ctx, **filled)))


class FreeUnit(UnitRef):
    @classmethod
    def on_offer(cls, planet: Planet, seat: str) -> dict[str, str]:
        return priced(available(planet, seat).values())


def fielded(planet: Planet, seat: str, ids: Sequence[str], ctx: Context) -> list[Unit]:
    """Those units, provided that they can all be fielded."""
    units = planet.pool(seat)
    away = missing(planet, seat)
    for id_ in ids:
        if id_ in away:
            free = listing((unit.name for unit in available(planet, seat).values()), "or")
            ctx.forbid(f"{units[id_].name} is not available: {away[id_]}. Choose from {free}.")
    return [units[id_] for id_ in ids]
