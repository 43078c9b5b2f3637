"""Mustering a force pool. It is fixed when the campaign starts, but for the flags that a file can get wrong."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any

from pydantic import Field

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer, Prompt
from rules.core.ref import Choice
from rules.core.upload import Upload
from rules.core.words.names import match
from rules.core.words.text import bold, command, count, listing
from rules.games.planetary_empires import forces, pool, rosters
from rules.games.planetary_empires.charts import LARGEST, SMALLEST
from rules.games.planetary_empires.orders import MUSTER, announce
from rules.games.planetary_empires.pool import MOST_POINTS, NAME_LENGTH, ROLE_LENGTH, ROLES, Unit
from rules.games.planetary_empires.state import Planet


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
    names = {*army.advances, *army.wounds, *army.absences, *forces.missing(planet, seat)}
    names.update(each.hero for each in planet.ordeals if each.seat == seat)
    for debrief in (each for each in planet.debriefs if each.seat == seat):
        names.update(debrief.slain, (debrief.pick or ())[:1])
    for fight in planet.fights.values():
        names.update(fight.detachment if fight.rival == seat else ())
        names.update(loan.unit for loan in fight.loans if loan.owner == seat)
    return names


def keep(planet: Planet, seat: str, units: Iterable[Unit]) -> str:
    """Make these the pool, and sum it up."""
    table = pool.table(units)
    kept, limit, warlord = pool.units(table), planet.settings.pool, planet.armies[seat].warlord
    points = pool.total(kept.values())
    if points > limit:
        raise Refused(
            f"That makes {points} points: {points - limit} over the limit of {limit}. Your pool is unchanged."
        )
    recorded = _on_record(planet, seat)
    if dropped := [name for name in planet.pool(seat) if name not in kept and name in recorded]:
        raise Refused(f"{listing(dropped)} must stay in your pool, having already taken part in the campaign.")
    for name, before in planet.pool(seat).items():
        after = kept.get(name, before)
        leads = name == warlord.unit and not planet.armies[seat].mustering and not after.hero
        if (before.hero > after.hero or before.vehicle > after.vehicle) and (leads or name in recorded):
            raise Refused(f"{name} is the warlord, or has advances, wounds or duties, so that flag must stay.")
    planet.put_table(f"pool {seat}", table)
    if warlord.unit not in kept or not kept[warlord.unit].hero:
        warlord.unit = ""
    return f"{bold(f'{points} of {limit} points')} · {count(len(kept), 'unit')}"


def _described(unit: Unit) -> str:
    parts = [bold(unit.name), f"{unit.points} points", unit.role, *["hero"] * unit.hero, *["vehicle"] * unit.vehicle]
    return " · ".join(parts)


def _suggest_units(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    return forces.offer(planet.pool(seat).values()) if seat else []


ROLE = Option("Its place in the army list", lambda *_: ROLES, free=True, most=ROLE_LENGTH)
HERO = Option("Whether it is a character, or a lone model that joins no squad")
VEHICLE = Option("Whether it is a vehicle")


class Import(Action[Planet]):
    """Set your force pool, from a roster file, a spreadsheet or pasted lines."""

    kind = "army import"
    phases = ("lobby", "live")

    file: Annotated[Upload | None, Option("BattleScribe or New Recruit (.ros, .rosz, JSON), CSV or text")] = None
    lines: Annotated[
        str | None, Option("Such as: Captain, 165, HQ. One unit a line, or with ; between", label="Units", long=True)
    ] = None
    # Journalled in place of the file, which is mostly rules text and would soon fill an export.
    read: rosters.Roster | None = None

    def apply(self, planet: Planet, ctx: Context) -> None:
        _check_open(planet, ctx.seat)
        if not self.read and bool(self.file) == bool(self.lines):
            raise Refused("Give either a file or lines, such as: Captain, 150, HQ; Tactical Squad, 170, Troops.")
        roster = self.read or (rosters.read(self.file) if self.file else rosters.pasted(self.lines or ""))
        self.read, self.file, self.lines = roster, None, None
        lines = [keep(planet, ctx.seat, roster.units)]
        units, points = planet.pool(ctx.seat).values(), pool.total(roster.units)
        if roster.stated not in (None, points):
            lines.append(f"⚠️ The file gives its total as {roster.stated}, but its units add up to {points}.")
        if points < min(LARGEST, planet.settings.pool):
            lines.append(f"⚠️ A pool should be able to field a legal army of {LARGEST} points.")
        lines += [
            f"Heroes: {listing(unit.name for unit in units if unit.hero)}.",
            f"Vehicles: {listing(unit.name for unit in units if unit.vehicle)}.",
            f"{command('army edit')} corrects a unit.",
        ]
        announce(planet, ctx.seat, f"{ctx.seat} mustered", lines, ctx)


class Add(Action[Planet]):
    """Add a unit to your force pool."""

    kind = "army add"
    phases = ("lobby", "live")

    name: Annotated[str, Option("The unit's name", most=NAME_LENGTH)]
    points: Annotated[int, Field(ge=0, le=MOST_POINTS), Option("What it costs")]
    role: Annotated[str, ROLE] = ""
    hero: Annotated[bool | None, HERO] = None
    vehicle: Annotated[bool | None, VEHICLE] = None
    called: str | None = None  # its name once numbered, which later orders know it by

    def apply(self, planet: Planet, ctx: Context) -> None:
        _check_open(planet, ctx.seat)
        unit = pool.enlist(self.name, self.points, self.role)._replace(
            **self.model_dump(include={"hero", "vehicle"}, exclude_none=True)
        )
        summary = keep(
            planet, ctx.seat, [*planet.pool(ctx.seat).values(), unit._replace(name=self.called or unit.name)]
        )
        *_, added = planet.pool(ctx.seat).values()
        if self.called not in (None, added.name):
            raise Refused(f"Another unit would be called {self.called}.")
        self.called = added.name
        announce(planet, ctx.seat, f"{ctx.seat} added a unit", [_described(added), summary], ctx)


class Remove(Action[Planet]):
    """Take a unit out of your force pool."""

    kind = "army remove"
    phases = ("lobby", "live")

    name: Annotated[str, Option("The unit", _suggest_units)]

    def apply(self, planet: Planet, ctx: Context) -> None:
        _check_open(planet, ctx.seat)
        units = dict(planet.pool(ctx.seat))
        gone = units.pop(match(self.name, units, "unit of yours"))
        announce(planet, ctx.seat, f"{ctx.seat} removed {gone.name}", [keep(planet, ctx.seat, units.values())], ctx)


class Edit(Action[Planet]):
    """Correct a unit's role or flags, or its points before the start."""

    kind = "army edit"
    phases = ("lobby", "live")

    name: Annotated[str, Option("The unit", _suggest_units)]
    role: Annotated[str | None, ROLE] = None
    hero: Annotated[bool | None, HERO] = None
    vehicle: Annotated[bool | None, VEHICLE] = None
    points: Annotated[int | None, Field(ge=0, le=MOST_POINTS), Option("What it costs")] = None

    def apply(self, planet: Planet, ctx: Context) -> None:
        units = dict(planet.pool(ctx.seat))
        name = match(self.name, units, "unit of yours")
        changes = self.model_dump(exclude={"name"}, exclude_none=True)
        if not changes:
            raise Refused("Say what to change: role, hero, vehicle or points.")
        if self.points is not None:
            _check_open(planet, ctx.seat)
        if self.role:
            changes["role"] = pool.enlist(name, 0, self.role).role
        units[name] = units[name]._replace(**changes)
        summary = keep(planet, ctx.seat, units.values())
        announce(planet, ctx.seat, f"{ctx.seat} corrected a unit", [_described(units[name]), summary], ctx)


_LISTS = (
    Answer("Upload a list", Import, ask=("file",), style="primary"),
    Answer("Paste a list", Import, ask=("lines",)),
)


def prompts(planet: Planet) -> Iterator[Prompt]:
    if seats := tuple(seat for seat, army in planet.armies.items() if army.mustering and not planet.pool(seat)):
        yield Prompt(MUSTER, f"muster up to {planet.settings.pool} points", _LISTS, seats)
