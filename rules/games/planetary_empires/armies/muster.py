"""Keeping a force pool, and changing it a unit at a time. After the start only roles and flags can be edited."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Topic
from rules.core.words.text import bold, command, count, listing
from rules.games.planetary_empires import pool
from rules.games.planetary_empires.armies import forces
from rules.games.planetary_empires.armies.forces import UnitRef
from rules.games.planetary_empires.charts import SMALLEST
from rules.games.planetary_empires.decisions import OfUnit
from rules.games.planetary_empires.orders import announce
from rules.games.planetary_empires.pool import MOST_POINTS, Unit
from rules.games.planetary_empires.state import Planet
from rules.lists.roster import ARMY, NAME_LENGTH
from rules.lists.vocabulary import ROLES

CHANGE_POOL = "another list"  # the menu
CHOOSE_WARLORD = "planet warlord"  # the decision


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
            f"{command('army edit')} corrects a role or a flag, and {command('army import')} brings new prices."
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


def limit(planet: Planet, seat: str) -> int:
    """A pool that the GM has let rise past the limit may stay there."""
    return max(planet.settings.pool, planet.pool_points(seat))


def keep(planet: Planet, seat: str, units: Iterable[Unit], *, over_limit: bool = False) -> str:
    """Make these the pool, and sum it up."""
    table = pool.table(units)
    kept = pool.units(table)
    points = pool.total(kept.values())
    most = planet.settings.pool
    if points > limit(planet, seat) and not over_limit:
        raise Refused(f"That makes {points} points: {points - most} over the limit of {most}. Your pool is unchanged.")
    _check_records(planet, seat, kept)
    planet.put_table(planet.pool_table(seat), table)
    warlord = planet.armies[seat].warlord
    if warlord.unit not in kept or not kept[warlord.unit].hero:
        warlord.unit = ""
    return f"{bold(f'{points} of {most} points')} · {count(len(kept), 'unit')}"


def _check_records(planet: Planet, seat: str, kept: dict[str, Unit]) -> None:
    army = planet.armies[seat]
    recorded = _on_record(planet, seat)
    if dropped := [unit.name for id_, unit in planet.pool(seat).items() if id_ not in kept and id_ in recorded]:
        raise Refused(f"{listing(dropped)} must stay in your pool for now, having a part in the campaign.")
    for id_, before in planet.pool(seat).items():
        after = kept.get(id_, before)
        loses_flag = any(flag not in after.flags for flag in before.flags)
        deposed = id_ == army.warlord.unit and not army.mustering and not after.hero
        if loses_flag and (deposed or id_ in recorded):
            raise Refused(f"{before.name} is the warlord, or has advances, wounds or duties, so that flag must stay.")


def _described(unit: Unit) -> str:
    return " · ".join([bold(unit.name), f"{unit.points} points", unit.role, *unit.flags])


def _receipt(planet: Planet, title: str, lines: list[str], ctx: Context) -> None:
    announce(planet, ctx.seat, title, lines, ctx, next_steps(ctx.seat))


def next_steps(seat: str) -> list[Topic]:
    return [Topic(CHOOSE_WARLORD, seat=seat), Topic(CHANGE_POOL, seat=seat)]


_ROLE = Option("Its place in the army list", lambda *_: ROLES, free=True, most=ARMY.role_length)
_HERO = Option("Whether it is a character, or a lone model that joins no squad")
_VEHICLE = Option("Whether it is a vehicle")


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
        unit = pool.enlisted(self.name, self.points, self.role)._replace(added_in=ctx.entry, **flags)
        # A replay gives it the same number, since a hero's dice are rolled for his name.
        name = ctx.memory.once("name", lambda: pool.numbered([*others, unit])[-1].name)
        summary = keep(planet, ctx.seat, [*others, unit._replace(name=name)])
        added = planet.pool(ctx.seat)[unit.id]
        _receipt(planet, f"{ctx.seat} added a unit", [_described(added), summary], ctx)


class Remove(Action[Planet]):
    """Take a unit out of your force pool."""

    kind = "army remove"
    phases = ("lobby", "live")

    name: Annotated[UnitRef, Option("The unit", label="Unit")]

    def apply(self, planet: Planet, ctx: Context) -> None:
        _check_open(planet, ctx.seat)
        units = dict(planet.pool(ctx.seat))
        gone = units.pop(self.name.resolve(planet, ctx))
        _receipt(planet, f"{ctx.seat} removed {gone.name}", [keep(planet, ctx.seat, units.values())], ctx)


class Edit(Action[Planet]):
    """Correct a unit's role or flags, or its points before the start."""

    kind = "army edit"
    phases = ("lobby", "live")

    name: Annotated[UnitRef, Option("The unit", label="Unit")]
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
            changes["role"] = pool.enlisted(units[id_].name, 0, self.role).role
        units[id_] = units[id_]._replace(**changes)
        summary = keep(planet, ctx.seat, units.values())
        _receipt(planet, f"{ctx.seat} corrected a unit", [_described(units[id_]), summary], ctx)
