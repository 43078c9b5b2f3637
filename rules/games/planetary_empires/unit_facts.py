"""What the GM can adjust of a force pool: its units, their records and the warlord."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from typing import Literal

from rules.core.fact import Fact, flag, number, one_of, status, whole
from rules.core.model import Refused
from rules.core.words.names import find, fold, match
from rules.core.words.text import listing, shorten
from rules.games.planetary_empires import pool, roll_tables
from rules.games.planetary_empires.armies import forces, muster
from rules.games.planetary_empires.charts import ATTRIBUTES, REVERED_HERO, TRUSTED_ALLY
from rules.games.planetary_empires.decisions import CAPTURED, Ordeal
from rules.games.planetary_empires.paperwork import advances
from rules.games.planetary_empires.paperwork.wounds import MOST_PRINTED
from rules.games.planetary_empires.pool import MOST_POINTS, Unit
from rules.games.planetary_empires.state import Absence, Planet, Wound
from rules.lists.vocabulary import ROLES

NONE = "none"
_READY = "ready"
_STATUSES = (_READY, "destroyed", "withdrew", "hunting rebels")
_POOL = {"open": True, "fixed": False}
_REVERED: dict[str, Literal["never", "taken", "bearer lost"]] = {
    "not yet": "never",
    "taken": "taken",
    "bearer lost": "bearer lost",
}
_WOUND_CHOICES = (NONE, *(f"{each} -1" for each in ATTRIBUTES))


def names(seat: str | None, what: str, held: list[str], among: Collection[str], noun: str) -> Fact:
    """A list, typed whole with commas between."""

    def set_(typed: str) -> None:
        held[:] = [] if fold(typed) == NONE else forces.named(typed, among, noun)

    return Fact(seat, what, ", ".join(held) or NONE, set_, (NONE, *among))


def facts(planet: Planet, seat: str, other: Planet | None) -> Iterator[Fact]:
    """Without those that `other` has alike."""
    army = planet.armies[seat]
    units = planet.pool(seat)
    twin = other.armies[seat] if other and seat in other.armies and other.pool(seat) == units else None
    if other and twin == army and Ordeal.open_in(other, seat=seat) == Ordeal.open_in(planet, seat=seat):
        return
    heroes = {unit.name: id_ for id_, unit in units.items() if unit.hero}
    yield Fact(seat, "pool points", planet.pool_points(seat))
    if planet.round.number:
        if twin is None or (twin.absences, twin.advances) != (army.absences, army.advances):
            yield from _records(planet, seat)
        yield from _heroics(planet, seat, heroes)
        yield status(seat, "pool", army, "mustering", _POOL)

    def set_warlord(name: str) -> None:
        army.warlord.unit = heroes[name]

    yield one_of(seat, "warlord", planet.name_of(seat, army.warlord.unit) or NONE, list(heroes), set_warlord)
    traits = [*roll_tables.results(planet.roll_tables.traits), army.warlord.trait]
    yield status(seat, "warlord trait", army.warlord, "trait", {NONE: ""} | {each: each for each in traits if each})
    yield flag(seat, "warlord re-roll", army.warlord, "may_reroll").internal()
    if twin is not None:
        return
    for id_, unit in units.items():
        role = ", ".join([unit.role, *unit.flags])
        yield Fact(seat, f"points of {unit.name}", unit.points, partial(_set_points, planet, seat, unit)).of(
            id_, "points"
        )
        yield Fact(seat, f"role of {unit.name}", role, partial(_set_role, planet, seat, unit), ROLES).of(id_, "role")


def _records(planet: Planet, seat: str) -> Iterator[Fact]:
    army = planet.armies[seat]
    absences = {id_: f"{each.why}, back for round {each.back}" for id_, each in army.absences.items()}
    choices = (NONE, *roll_tables.results(planet.roll_tables.advances))
    gained = {id_: ", ".join(forces.advances_of(army, id_)) for id_ in army.advances}
    for id_, unit in planet.pool(seat).items():
        setter = partial(_set_status, planet, seat, id_)
        yield Fact(seat, f"status of {unit.name}", absences.get(id_, _READY), setter, _STATUSES, _READY).of(
            id_, "status"
        )
        setter = partial(_set_advances, planet, seat, unit)
        yield Fact(seat, f"advances of {unit.name}", gained.get(id_, NONE), setter, choices).of(id_, "advances")


def _heroics(planet: Planet, seat: str, pooled: Mapping[str, str]) -> Iterator[Fact]:
    """`pooled` has the ids of the pool's heroes, by name."""
    army = planet.armies[seat]
    heroes = {**pooled, **{planet.name_of(seat, id_): id_ for id_ in forces.bearers(army, pooled.values())}}
    for id_, fate in {each.unit: each.fate for each in Ordeal.open_in(planet, seat=seat)}.items():
        yield Fact(seat, f"fate of {planet.name_of(seat, id_)}", fate, absent="settled").of(id_, "fate")
    for name, id_ in heroes.items():
        wounds = army.wounds.get(id_, {})
        shown = ", ".join(f"{attribute} -{wound.lost}" for attribute, wound in wounds.items()) or NONE
        setter = partial(_set_wounds, planet, seat, id_)
        yield Fact(seat, f"wounds of {name}", shown, setter, _WOUND_CHOICES).of(id_, "wounds")
        for attribute, wound in wounds.items():
            if wound.printed is not None:
                aspect = f"printed {attribute}"
                yield number(seat, f"{aspect} of {name}", wound, "printed", wound.lost + 1, MOST_PRINTED).of(
                    id_, aspect
                )

    def set_shaken(typed: str) -> None:
        army.shaken = [] if fold(typed) == NONE else [heroes[name] for name in forces.named(typed, heroes, "hero")]

    shaken = ", ".join(planet.names_of(seat, army.shaken)) or NONE
    yield Fact(seat, "heroes with no advance this round", shaken, set_shaken, (NONE, *heroes))
    revered = next(name for name, each in _REVERED.items() if each == army.revered)
    yield Fact(seat, REVERED_HERO, revered, partial(_set_revered, planet, seat), list(_REVERED), "not yet")


def _replace(planet: Planet, seat: str, unit: Unit) -> None:
    muster.keep(planet, seat, (planet.pool(seat) | {unit.id: unit}).values())


def _set_points(planet: Planet, seat: str, unit: Unit, typed: str) -> None:
    _replace(planet, seat, unit._replace(points=whole(typed, f"points of {unit.name}", unit.points, 0, MOST_POINTS)))


def _set_role(planet: Planet, seat: str, unit: Unit, typed: str) -> None:
    role, *flags = (part.strip() for part in typed.split(","))
    listed = pool.enlisted(unit.name, unit.points, role, [match(each, ("hero", "vehicle"), "flag") for each in flags])
    _replace(planet, seat, unit._replace(role=listed.role, hero=listed.hero, vehicle=listed.vehicle))


def _set_status(planet: Planet, seat: str, unit: str, typed: str) -> None:
    """A status, as if it had come about this round; or, for a unit that is out, the round that it is back for."""
    absences = planet.armies[seat].absences
    now = planet.round.number
    if unit in absences and typed.lstrip("+-").isdigit():
        absence = absences[unit]
        earliest = max(now, absence.since) + 1
        absence.back = whole(typed, "The round that it is back for", absence.back, earliest, now + 10)
        return
    why = "destroyed" if fold(typed) == "dead" else match(typed, _STATUSES, "status")
    absences.pop(unit, None)
    if why == "destroyed":
        forces.destroy(planet, seat, unit, now)
    elif why != _READY:
        absences[unit] = Absence(why="withdrew" if why == "withdrew" else "hunting rebels", since=now + 1, back=now + 2)


def _typed_advances(typed: str, known: Collection[str]) -> dict[str, str]:
    """Each advance, with the codex or asset in brackets after it. A GM's own may have brackets in its name."""
    wanted = {}
    for part in [] if fold(typed) == NONE else forces.split(typed, known):
        name, _, detail = (part, "", "") if find(part, known) else part.partition("(")
        wanted[match(name, known, "advance")] = detail.strip(" )")
    return wanted


def _set_advances(planet: Planet, seat: str, unit: Unit, typed: str) -> None:
    army = planet.armies[seat]
    bearers = forces.bearers(army, [unit.id])
    revered = army.revered
    before = army.advances.pop(unit.id, {})
    if REVERED_HERO in before:
        army.revered = "never"
    tables = planet.roll_tables.advances
    # A unit may keep an advance from a table that has since been replaced.
    known = list(dict.fromkeys([*roll_tables.results(tables), *before]))
    wanted = _typed_advances(typed, known)
    # Trusted Ally needs Iron Diplomat first, and Revered Hero comes last of all.
    for advance in sorted(wanted, key=lambda each: (each == REVERED_HERO, each == TRUSTED_ALLY, known.index(each))):
        suits = advance in before or any(advance in advances.legal(army, unit, table) for table in tables.values())
        why = advances.why_not(army, unit, advance)
        if why or not suits:
            raise Refused(f"{unit.name} can't have {advance}, which is {why or 'for another kind of unit'}.")
        detail = shorten(wanted[advance], 40) or before.get(advance, "")
        army.advances.setdefault(unit.id, {})[advance] = detail if advance in advances.DETAILS else ""
    if REVERED_HERO in wanted:
        army.revered = revered if REVERED_HERO in before else "taken"
    else:
        forces.forget(planet, seat, bearers)


def _set_revered(planet: Planet, seat: str, typed: str) -> None:
    army = planet.armies[seat]
    choice = match(typed, _REVERED, f"value for {REVERED_HERO}")
    if choice == "not yet" and (living := [unit for unit, has in army.advances.items() if REVERED_HERO in has]):
        raise Refused(f"{listing(planet.names_of(seat, living))} is the Revered Hero. Adjust his advances instead.")
    if choice != "taken":
        forces.forget(planet, seat, forces.bearers(army, army.advances))
    army.revered = _REVERED[choice]


def _set_wounds(planet: Planet, seat: str, hero: str, typed: str) -> None:
    army = planet.armies[seat]
    name = planet.name_of(seat, hero)
    if any(each.unit == hero and each.fate != CAPTURED for each in Ordeal.open_in(planet, seat=seat)):
        raise Refused(f"First settle the wound that {name} has just taken. You can answer for the player.")
    before = army.wounds.pop(hero, {})
    wounds: dict[str, Wound] = {}
    for part in [] if fold(typed) == NONE else typed.split(","):
        found = re.fullmatch(r" *([A-Za-z]+) *[-−]? *([1-9])? *", part)
        if not found or not (attribute := find(found[1], ATTRIBUTES)):
            raise Refused(f"Give wounds as in WS -1, T -2; or none. The attributes are {listing(ATTRIBUTES)}.")
        wound = wounds.setdefault(attribute, Wound(printed=before.get(attribute, Wound()).printed))
        wound.lost += int(found[2] or 1)
        if wound.printed is not None and wound.lost >= wound.printed:
            raise Refused(f"That takes {attribute} to 0, and so {name} dies. Adjust his status instead.")
    if wounds:
        army.wounds[hero] = wounds
