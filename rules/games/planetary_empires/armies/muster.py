"""Mustering a force pool. It is fixed when the campaign starts, but for the flags that a file can get wrong."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Self

from pydantic import Field

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.decision import Implied
from rules.core.model import Refused
from rules.core.prompt import Answer, Menu
from rules.core.words.text import bold, command, count, listing
from rules.games.planetary_empires import army_lists, pool
from rules.games.planetary_empires.armies import forces
from rules.games.planetary_empires.armies.forces import UnitRef
from rules.games.planetary_empires.army_lists import MOST_POINTS, NAME_LENGTH, ROLE_LENGTH, ROLES, Roster, enlist
from rules.games.planetary_empires.charts import LARGEST, SMALLEST
from rules.games.planetary_empires.decisions import Listing, OfUnit
from rules.games.planetary_empires.orders import announce
from rules.games.planetary_empires.pool import Unit
from rules.games.planetary_empires.state import Planet

_REPLACE = "another list"  # the menu


class Muster(Implied[Planet]):
    """Owed by every army that has no pool."""

    kind = "planet muster"
    each = True
    phases = ("lobby", "live")
    order = Listing.MUSTER

    @classmethod
    def arising(cls, planet: Planet) -> list[Self]:
        seats = [seat for seat, army in planet.armies.items() if army.mustering and not planet.pool(seat)]
        return [cls(seats=seats)] if seats else []

    def question(self, planet: Planet) -> str:
        return f"muster up to {planet.settings.pool} points"

    def buttons(self, planet: Planet) -> list[Answer]:
        return _LISTS


def menus(planet: Planet) -> Iterator[Menu]:
    """A wrong list can be replaced for as long as the pool is open."""
    if seats := tuple(seat for seat, army in planet.armies.items() if army.mustering and planet.pool(seat)):
        yield Menu(_REPLACE, "", _LISTS, seats, order=Listing.ANOTHER_LIST)


def fix_pool(planet: Planet, seat: str) -> None:
    """House: a pool too small for any battle stays open, so that nobody is shut out by an early start."""
    if planet.pool_points(seat) >= SMALLEST:
        planet.armies[seat].mustering = False


def check_limit(planet: Planet) -> None:
    for seat in planet.armies:
        if (points := planet.pool_points(seat)) > planet.settings.pool:
            raise Refused(f"{seat} already has a pool of {points} points, and must first cut it down.")


def _check_open(planet: Planet, seat: str) -> None:
    if not planet.armies[seat].mustering:
        raise Refused(
            f"Your pool is fixed for the whole campaign. {command('army hire')} adds a unit for a round, "
            f"and {command('army edit')} corrects a role or a flag."
        )


def _on_record(planet: Planet, seat: str) -> set[str]:
    """The units that the campaign has something to remember of."""
    army = planet.armies[seat]
    units = {*army.advances, *army.wounds, *army.absences, *forces.missing(planet, seat)}
    units.update(each.unit for each in OfUnit.open_in(planet, seat=seat))
    for debrief in planet.debriefs.values():
        if debrief.seat == seat:
            units.update(debrief.slain)
    for fight in planet.fights.values():
        if fight.rival == seat:
            units.update(fight.detachment)
        units.update(loan.unit for loan in fight.loans if loan.owner == seat)
    return units


def keep(planet: Planet, seat: str, units: Iterable[Unit]) -> str:
    """Make these the pool, and sum it up."""
    table = pool.table(units)
    kept = pool.units(table)
    points = pool.total(kept.values())
    limit = planet.settings.pool
    if points > limit:
        raise Refused(
            f"That makes {points} points: {points - limit} over the limit of {limit}. Your pool is unchanged."
        )
    _check_records(planet, seat, kept)
    planet.put_table(f"pool {seat}", table)
    warlord = planet.armies[seat].warlord
    if warlord.unit not in kept or not kept[warlord.unit].hero:
        warlord.unit = ""
    return f"{bold(f'{points} of {limit} points')} · {count(len(kept), 'unit')}"


def _check_records(planet: Planet, seat: str, kept: dict[str, Unit]) -> None:
    army = planet.armies[seat]
    recorded = _on_record(planet, seat)
    if dropped := [unit.name for id_, unit in planet.pool(seat).items() if id_ not in kept and id_ in recorded]:
        raise Refused(f"{listing(dropped)} must stay in your pool, having already taken part in the campaign.")
    for id_, before in planet.pool(seat).items():
        after = kept.get(id_, before)
        loses_flag = any(flag not in after.flags for flag in before.flags)
        deposed = id_ == army.warlord.unit and not army.mustering and not after.hero
        if loses_flag and (deposed or id_ in recorded):
            raise Refused(f"{before.name} is the warlord, or has advances, wounds or duties, so that flag must stay.")


def _described(unit: Unit) -> str:
    return " · ".join([bold(unit.name), f"{unit.points} points", unit.role, *unit.flags])


_ROLE = Option("Its place in the army list", lambda *_: ROLES, free=True, most=ROLE_LENGTH)
_HERO = Option("Whether it is a character, or a lone model that joins no squad")
_VEHICLE = Option("Whether it is a vehicle")
_FILE = Option("BattleScribe or New Recruit (.ros, .rosz, JSON), CSV or text", reads=army_lists.read)
_LINES = Option("Such as: Captain, 165, HQ. One unit a line, or with ; between", label="Units", long=True)


class Import(Action[Planet]):
    """Set your force pool, from a roster file, a spreadsheet or pasted lines."""

    kind = "army import"
    phases = ("lobby", "live")

    file: Annotated[Roster | None, _FILE] = None
    lines: Annotated[str | None, _LINES] = None

    def apply(self, planet: Planet, ctx: Context) -> None:
        _check_open(planet, ctx.seat)
        if bool(self.file) == bool(self.lines):
            raise Refused("Give either a file or lines, such as: Captain, 150, HQ; Tactical Squad, 170, Troops.")
        roster = self.file or army_lists.pasted(self.lines or "")
        # A unit that was added on its own is still the same unit when a new list names it.
        old = planet.pool(ctx.seat).values()
        added = ctx.memory.once("added units", lambda: {unit.name: unit.added_in for unit in old if unit.added_in})
        listed = pool.numbered(Unit(*each) for each in roster.units)
        units = [unit._replace(added_in=added.get(unit.name, "")) for unit in listed]
        lines = [keep(planet, ctx.seat, units)]
        points = pool.total(units)
        if roster.stated not in (None, points):
            lines.append(f"⚠️ The file gives its total as {roster.stated}, but its units add up to {points}.")
        if points < min(LARGEST, planet.settings.pool):
            lines.append(f"⚠️ A pool should be able to field a legal army of {LARGEST} points.")
        lines += [
            f"Heroes: {listing(unit.name for unit in units if unit.hero)}.",
            f"Vehicles: {listing(unit.name for unit in units if unit.vehicle)}.",
            f"{command('army edit')} corrects a unit.",
        ]
        announce(planet, ctx.seat, f"{ctx.seat} mustered", lines, ctx, [_REPLACE])


_LISTS = [
    Answer("Upload a list", Import, ask=("file",), style="primary"),
    Answer("Paste a list", Import, ask=("lines",)),
]


class Add(Action[Planet]):
    """Add a unit to your force pool."""

    kind = "army add"
    phases = ("lobby", "live")

    name: Annotated[str, Option("The unit's name", most=NAME_LENGTH)]
    points: Annotated[int, Field(ge=0, le=MOST_POINTS), Option("What it costs")]
    role: Annotated[str, _ROLE] = ""
    hero: Annotated[bool | None, _HERO] = None
    vehicle: Annotated[bool | None, _VEHICLE] = None

    def apply(self, planet: Planet, ctx: Context) -> None:
        _check_open(planet, ctx.seat)
        others = planet.pool(ctx.seat).values()
        flags = self.model_dump(include={"hero", "vehicle"}, exclude_none=True)
        unit = Unit(*enlist(self.name, self.points, self.role), added_in=ctx.entry)._replace(**flags)
        # A replay gives it the same number, since a hero's dice are rolled for his name.
        name = ctx.memory.once("name", lambda: pool.numbered([*others, unit])[-1].name)
        summary = keep(planet, ctx.seat, [*others, unit._replace(name=name)])
        added = planet.pool(ctx.seat)[unit.id]
        announce(planet, ctx.seat, f"{ctx.seat} added a unit", [_described(added), summary], ctx)


class Remove(Action[Planet]):
    """Take a unit out of your force pool."""

    kind = "army remove"
    phases = ("lobby", "live")

    name: Annotated[UnitRef, Option("The unit")]

    def apply(self, planet: Planet, ctx: Context) -> None:
        _check_open(planet, ctx.seat)
        units = dict(planet.pool(ctx.seat))
        gone = units.pop(self.name.resolve(planet, ctx))
        announce(planet, ctx.seat, f"{ctx.seat} removed {gone.name}", [keep(planet, ctx.seat, units.values())], ctx)


class Edit(Action[Planet]):
    """Correct a unit's role or flags, or its points before the start."""

    kind = "army edit"
    phases = ("lobby", "live")

    name: Annotated[UnitRef, Option("The unit")]
    role: Annotated[str | None, _ROLE] = None
    hero: Annotated[bool | None, _HERO] = None
    vehicle: Annotated[bool | None, _VEHICLE] = None
    points: Annotated[int | None, Field(ge=0, le=MOST_POINTS), Option("What it costs")] = None

    def apply(self, planet: Planet, ctx: Context) -> None:
        units = dict(planet.pool(ctx.seat))
        id_ = self.name.resolve(planet, ctx)
        changes = self.model_dump(exclude={"name"}, exclude_none=True)
        if not changes:
            raise Refused("Say what to change: role, hero, vehicle or points.")
        if self.points is not None:
            _check_open(planet, ctx.seat)
        if self.role:
            changes["role"] = enlist(units[id_].name, 0, self.role).role
        units[id_] = units[id_]._replace(**changes)
        summary = keep(planet, ctx.seat, units.values())
        announce(planet, ctx.seat, f"{ctx.seat} corrected a unit", [_described(units[id_]), summary], ctx)
