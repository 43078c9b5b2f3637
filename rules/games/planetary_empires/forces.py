"""Which of an army's units can fight, what they cost, and taking them out of the line."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from rules.core.model import Refused
from rules.core.ref import Choice
from rules.core.words.names import find, match
from rules.core.words.text import listing
from rules.games.planetary_empires import pool
from rules.games.planetary_empires.charts import LARGEST, REVERED_HERO, SMALLEST, TACTICAL_GENIUS, per_cent
from rules.games.planetary_empires.pool import Unit
from rules.games.planetary_empires.state import Absence, Army, Planet, Warlord

_BEARER = "'s banner bearer"


def missing(planet: Planet, seat: str, at: str | None = None) -> dict[str, str]:
    """The units that can't be fielded now, and why. Builders can be, `at` their own hex."""
    away = {
        unit: f"building at {name}"
        for name, project in planet.round.projects.items()
        if project.seat == seat and name != at
        for unit in project.builders
    }
    for unit, absence in planet.armies[seat].absences.items():
        if absence.since <= planet.round.number < absence.back:
            away[unit] = f"{absence.why}, back for round {absence.back}"
    return away | {each.hero: "captured" for each in planet.ordeals if each.seat == seat and each.step == "rescue"}


def available(planet: Planet, seat: str, at: str | None = None) -> dict[str, Unit]:
    away = missing(planet, seat, at)
    return {name: unit for name, unit in planet.pool(seat).items() if name not in away}


def strength(planet: Planet, seat: str, at: str | None = None) -> int:
    units = planet.pool(seat)
    away = pool.total(units[name] for name in missing(planet, seat, at) if name in units)
    return planet.pool_points(seat) - away + sum(hire.points for hire in planet.armies[seat].hires)


def largest_battle(planet: Planet, seats: Iterable[str | None], at: str) -> int:
    """House: no more than the smaller available pool, but at least 500."""
    return max(SMALLEST, min(LARGEST, *(strength(planet, seat, at) for seat in seats if seat)))


def heroes_with(planet: Planet, seat: str, advance: str, at: str | None = None) -> list[str]:
    """The heroes with this advance who can be fielded."""
    heroes = [unit for unit, has in planet.armies[seat].advances.items() if advance in has]
    away = missing(planet, seat, at) if heroes else ()
    return [unit for unit in heroes if unit not in away]


def cost(army: Army, unit: Unit) -> str:
    """What the unit costs in a battle, with the working if its advances change that."""
    has = army.advances.get(unit.name, ())
    extra = 10 * (REVERED_HERO in has)
    text = f"{per_cent(unit.points, 100 + extra)} points" + f" = {unit.points} + 10%" * bool(extra)
    return text + (f", or {per_cent(unit.points, 120 + extra)} with the asset" if TACTICAL_GENIUS in has else "")


def advances_of(army: Army, unit: str) -> list[str]:
    return [f"{each} ({detail})" if detail else each for each, detail in army.advances.get(unit, {}).items()]


def wounds_of(army: Army, hero: str) -> list[str]:
    return [
        f"-{wound.lost} {attribute}" + ("" if wound.printed is None else f" (now {wound.printed - wound.lost})")
        for attribute, wound in army.wounds.get(hero, {}).items()
    ]


def bearers(army: Army, heroes: Collection[str]) -> list[str]:
    """The banner bearer, if one of these heroes has him. He is named like a unit, but is none of the pool's."""
    advances = army.advances if army.revered == "taken" else {}
    return [unit + _BEARER for unit, has in advances.items() if REVERED_HERO in has and unit in heroes]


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
    planet.ordeals = [each for each in planet.ordeals if each.seat != seat or each.hero not in gone]
    army.wounds = {name: wounds for name, wounds in army.wounds.items() if name not in gone}


def destroy(planet: Planet, seat: str, unit: str, round_: int) -> str:
    """Destroy a unit or kill a hero, and say what follows."""
    army, pooled = planet.armies[seat], planet.pool(seat).get(unit)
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


def offer(units: Iterable[Unit]) -> list[Choice]:
    return [Choice(unit.name, f"{unit.name}: {unit.points} points") for unit in units]


def suggest_available(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    return offer(available(planet, seat).values()) if seat else []


def named(typed: str | None, names: Collection[str], noun: str = "unit of yours") -> list[str]:
    """The names in a list with commas between them, though a name may have commas of its own."""
    parts, found = [part for part in (typed or "").split(",") if part.strip()], []
    while parts:
        size = next((n for n in range(min(len(parts), 5), 1, -1) if find(",".join(parts[:n]), names)), 1)
        found.append(match(",".join(parts[:size]).strip(), names, noun))
        del parts[:size]
    return list(dict.fromkeys(found))


def fielded(planet: Planet, seat: str, typed: str) -> list[Unit]:
    """The units named, provided that they can all be fielded."""
    units, away = planet.pool(seat), missing(planet, seat)
    names = named(typed, units)
    if out := next((name for name in names if name in away), None):
        raise Refused(f"{out} is not available: {away[out]}. Choose from {listing(available(planet, seat), 'or')}.")
    return [units[name] for name in names]
