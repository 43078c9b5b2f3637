"""What the GM can adjust of a force pool: its units, their records and the warlord."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

from rules.core.fact import Fact, flag, number, one_of, status, whole
from rules.core.model import Refused
from rules.core.words.names import find, fold, match
from rules.core.words.text import listing, shorten
from rules.games.planetary_empires import advances, forces, muster, pool
from rules.games.planetary_empires.charts import ADVANCES, ATTRIBUTES, REVERED_HERO, TRAITS
from rules.games.planetary_empires.pool import MOST_POINTS, ROLES, Unit
from rules.games.planetary_empires.state import Absence, Planet, Wound

NONE, READY = "none", "ready"
_STATUSES = (READY, "destroyed", "withdrew", "hunting rebels")
_ADVANCES = {advance: category for category, row in ADVANCES.items() for advance in row}
_ADVANCE_CHOICES = (NONE, *_ADVANCES)
_TRAITS = {NONE: ""} | {trait: trait for row in TRAITS.values() for trait in row}
_POOL = {"open": True, "fixed": False}
_REVERED = {"not yet": "never", "taken": "taken", "bearer lost": "bearer lost"}
_WOUND_CHOICES = (NONE, *(f"{each} -1" for each in ATTRIBUTES))
_ORDEALS = {"rescue": "captured", "value": "wounded, value owed"}


def names(seat: str | None, what: str, held: list[str], among: Collection[str], noun: str) -> Fact:
    """A list, typed whole with commas between."""

    def set_(typed: str) -> None:
        held[:] = [] if fold(typed) == NONE else forces.named(typed, among, noun)

    return Fact(seat, what, ", ".join(held) or NONE, set_, (NONE, *among))


def facts(planet: Planet, seat: str) -> list[Fact]:
    army, labels = planet.armies[seat], _labels(planet.pool_table(seat))
    entries = [_Entry(planet, seat, unit) for unit in planet.pool(seat).values()]
    heroes = [entry.unit.name for entry in entries if entry.unit.hero]
    found = [Fact(seat, "pool points", planet.pool_points(seat))]
    if planet.round.number:
        absences = {name: f"{each.why}, back for round {each.back}" for name, each in army.absences.items()}
        records = {name: ", ".join(forces.advances_of(army, name)) for name in army.advances}
        for entry, label in zip(entries, labels, strict=True):
            name = entry.unit.name
            found.append(Fact(seat, label.status, absences.get(name, READY), entry.set_status, _STATUSES, READY))
            found.append(Fact(seat, label.advances, records.get(name, NONE), entry.set_advances, _ADVANCE_CHOICES))
        found += [*_heroics(planet, seat, heroes), status(seat, "pool", army, "mustering", _POOL)]
    found += [
        one_of(seat, "warlord", army.warlord.unit or NONE, heroes, partial(setattr, army.warlord, "unit")),
        status(seat, "warlord trait", army.warlord, "trait", _TRAITS),
        flag(seat, "warlord re-roll", army.warlord, "may_reroll"),
    ]
    for entry, label in zip(entries, labels, strict=True):
        found.append(Fact(seat, label.points, entry.unit.points, entry.set_points))
        found.append(Fact(seat, label.role, label.kind, entry.set_role, ROLES))
    return found


class _Label(NamedTuple):
    status: str
    advances: str
    points: str
    role: str
    kind: str


@lru_cache(maxsize=64)
def _labels(table: str) -> list[_Label]:
    """History lists every unit's facts at every entry, so whatever follows from the pool alone is worded once."""
    return [
        _Label(
            f"status of {name}",
            f"advances of {name}",
            f"points of {name}",
            f"role of {name}",
            unit.role + ", hero" * unit.hero + ", vehicle" * unit.vehicle,
        )
        for name, unit in pool.units(table).items()
    ]


def _heroics(planet: Planet, seat: str, heroes: list[str]) -> Iterator[Fact]:
    army = planet.armies[seat]
    for hero, fate in {o.hero: _ORDEALS.get(o.step, "wounded") for o in planet.ordeals if o.seat == seat}.items():
        yield Fact(seat, f"fate of {hero}", fate, absent="settled")
    for hero in (*heroes, *forces.bearers(army, heroes)):
        wounds = army.wounds.get(hero, {})
        shown = ", ".join(f"{attribute} -{wound.lost}" for attribute, wound in wounds.items()) or NONE
        yield Fact(seat, f"wounds of {hero}", shown, partial(_set_wounds, planet, seat, hero), _WOUND_CHOICES)
        for attribute, wound in wounds.items():
            if wound.printed is not None:
                yield number(seat, f"printed {attribute} of {hero}", wound, "printed", wound.lost + 1, 20)
    yield names(
        seat, "heroes with no advance this round", army.shaken, [*heroes, *forces.bearers(army, heroes)], "hero"
    )
    revered = next(name for name, each in _REVERED.items() if each == army.revered)
    yield Fact(seat, REVERED_HERO, revered, partial(_set_revered, planet, seat), list(_REVERED), "not yet")


@dataclass(slots=True)
class _Entry:
    """A unit's setters."""

    planet: Planet
    seat: str
    unit: Unit

    def _replace(self, unit: Unit) -> None:
        muster.keep(self.planet, self.seat, (self.planet.pool(self.seat) | {unit.name: unit}).values())

    def set_points(self, typed: str) -> None:
        unit = self.unit
        self._replace(unit._replace(points=whole(typed, f"points of {unit.name}", unit.points, 0, MOST_POINTS)))

    def set_role(self, typed: str) -> None:
        role, *flags = (part.strip() for part in typed.split(","))
        marks = [match(each, ("hero", "vehicle"), "flag") for each in flags]
        self._replace(pool.enlist(self.unit.name, self.unit.points, role, marks))

    def set_status(self, typed: str) -> None:
        """A status, as if it had come about this round; or, for a unit that is out, the round that it is back for."""
        planet, seat, name = self.planet, self.seat, self.unit.name
        absences, now = planet.armies[seat].absences, planet.round.number
        if name in absences and typed.lstrip("+-").isdigit():
            absence = absences[name]
            absence.back = whole(
                typed, "The round that it is back for", absence.back, max(now, absence.since) + 1, now + 10
            )
            return
        why = "destroyed" if fold(typed) == "dead" else match(typed, _STATUSES, "status")
        absences.pop(name, None)
        if why == "destroyed":
            forces.destroy(planet, seat, name, now)
        elif why != READY:
            absences[name] = Absence(
                why="withdrew" if why == "withdrew" else "hunting rebels", since=now + 1, back=now + 2
            )

    def set_advances(self, typed: str) -> None:
        planet, seat, unit = self.planet, self.seat, self.unit
        army = planet.armies[seat]
        bearers, revered = forces.bearers(army, [unit.name]), army.revered
        before = army.advances.pop(unit.name, {})
        if REVERED_HERO in before:
            army.revered = "never"
        parts = [] if fold(typed) == NONE else re.findall(r"([^,(]+)(?:\(([^)]*)\))?", typed)
        wanted = {match(name, _ADVANCES, "advance"): detail.strip() for name, detail in parts if name.strip()}
        # In the chart's order, which puts Iron Diplomat before Trusted Ally; Revered Hero comes last of all.
        for advance in sorted(wanted, key=lambda each: (each == REVERED_HERO, list(_ADVANCES).index(each))):
            if advance not in advances.legal(army, unit, _ADVANCES[advance]):
                why = advances.why_not(army, unit, advance) or "for another kind of unit"
                raise Refused(f"{unit.name} can't have {advance}, which is {why}.")
            detail = shorten(wanted[advance], 40) or before.get(advance, "")
            army.advances.setdefault(unit.name, {})[advance] = detail if advance in advances.DETAILS else ""
        if REVERED_HERO in wanted:
            army.revered = revered if REVERED_HERO in before else "taken"
        else:
            forces.forget(planet, seat, bearers)


def _set_revered(planet: Planet, seat: str, typed: str) -> None:
    army, choice = planet.armies[seat], match(typed, _REVERED, f"value for {REVERED_HERO}")
    if choice == "not yet" and (living := [unit for unit, has in army.advances.items() if REVERED_HERO in has]):
        raise Refused(f"{listing(living)} is the Revered Hero. Adjust his advances instead.")
    if choice != "taken":
        forces.forget(planet, seat, forces.bearers(army, army.advances))
    army.revered = "never" if choice == "not yet" else "taken" if choice == "taken" else "bearer lost"


def _set_wounds(planet: Planet, seat: str, hero: str, typed: str) -> None:
    army, wounds = planet.armies[seat], dict[str, Wound]()
    if any((each.seat, each.hero) == (seat, hero) and each.step != "rescue" for each in planet.ordeals):
        raise Refused(f"First settle the wound that {hero} has just taken. You can answer for the player.")
    before = army.wounds.pop(hero, {})
    for part in [] if fold(typed) == NONE else typed.split(","):
        found = re.fullmatch(r" *([A-Za-z]+) *[-−]? *([1-9])? *", part)
        if not found or not (attribute := find(found[1], ATTRIBUTES)):
            raise Refused(f"Give wounds as in WS -1, T -2; or none. The attributes are {listing(ATTRIBUTES)}.")
        wound = wounds.setdefault(attribute, Wound(printed=before.get(attribute, Wound()).printed))
        wound.lost += int(found[2] or 1)
        if wound.printed is not None and wound.lost >= wound.printed:
            raise Refused(f"That takes {attribute} to 0, and so {hero} dies. Adjust his status instead.")
    if wounds:
        army.wounds[hero] = wounds
