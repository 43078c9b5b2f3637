"""The opening of a round: setting units to build structures."""

from collections.abc import Iterator, Mapping
from typing import Annotated, cast

from rules.core.action import Option
from rules.core.context import Context
from rules.core.decision import answer
from rules.core.model import Refused
from rules.core.notice import Card, only
from rules.core.prompt import Answer, Menu, Topic
from rules.core.ref import Choice, Filled
from rules.core.time.timers import clear_timer
from rules.core.words.names import match
from rules.core.words.text import bold, listing
from rules.games.planetary_empires import pool, territory
from rules.games.planetary_empires.armies import forces, muster
from rules.games.planetary_empires.charts import BUILDERS, PURPOSES, SMALLEST, Structure
from rules.games.planetary_empires.decisions import Listing, Owing
from rules.games.planetary_empires.land import hexes
from rules.games.planetary_empires.orders import Order, announce, hex_named
from rules.games.planetary_empires.pool import Unit
from rules.games.planetary_empires.state import CONSTRUCTION, Planet, Project

# Menus.
QUEUE = "queue"
_NOT_READY = "not ready"
_UNBUILD = "unbuild"

_MOST_SUGGESTED = 3
_CLOSED = "Construction is settled as a round opens, and has closed. It opens again with the next round."


class Construction(Owing):
    """Each army builds what it likes, and then says that it is ready."""

    kind = "planet construction"
    text = "build, or press Ready"
    each = True
    once = True
    timer = CONSTRUCTION
    order = Listing.CONSTRUCTION + 1

    def buttons(self, planet: Planet) -> list[Answer]:
        return [self.button(Construction.ready), Answer("Build", Build, ask=("hex", "structure", "units"))]

    @classmethod
    def not_owed(cls, planet: Planet, seat: str | None) -> str:
        if planet.round.stage != "construction":
            return _CLOSED
        return f"Nobody is waiting for you. Still to press Ready: {listing(unready(planet))}."

    @answer("Ready", style="success", kind="army ready", slash=True)
    def ready(self, planet: Planet, ctx: Context) -> None:
        """Say that you have finished building for this round."""
        ctx.close(*Builders.open_in(planet, seat=ctx.seat))
        if others := unready(planet):
            card = Card(title="You are ready", lines=[f"Waiting for {listing(others)}."])
            ctx.tell(only(ctx.seat), card, ask=[_NOT_READY, QUEUE])

    def lapse(self, planet: Planet, ctx: Context) -> None:
        """Everyone counts as ready."""
        return


class Builders(Owing):
    """A structure that was asked for without its builders."""

    kind = "planet builders"
    text = f"choose units worth {BUILDERS} points or more"
    once = True
    optional = True
    secret = True
    timer = CONSTRUCTION
    order = Listing.CONSTRUCTION

    hex: str
    structure: Structure

    def buttons(self, planet: Planet) -> list[Answer]:
        site = {"hex": self.hex, "structure": self.structure}
        return [Answer("Choose the builders", Build, site, ("units",), "primary")]


def unready(planet: Planet) -> list[str]:
    return [seat for each in Construction.open_in(planet) for seat in each.seats]


def wait_for(planet: Planet, ctx: Context, *seats: str) -> None:
    ctx.open(Construction(about=str(planet.round.number)), *seats)


def excuse(planet: Planet, seat: str) -> None:
    """An army that now serves another builds nothing."""
    for owed in (*Construction.open_in(planet, seat=seat), *Builders.open_in(planet, seat=seat)):
        owed.settle(planet, seat)


def close(planet: Planet, ctx: Context) -> None:
    planet.round.stage = "declarations"
    clear_timer(planet, CONSTRUCTION)
    ctx.close(*Construction.open_in(planet), *Builders.open_in(planet))


def _standing(planet: Planet) -> dict[str, str]:
    return {**planet.structures, **territory.building(planet)}


def _obstacle(standing: Mapping[str, str], name: str, structure: str | None) -> str | None:
    if name in standing:
        return f"{name} already has a {standing[name]}, and a hex takes one structure (house rule)."
    if twin := next((each for each in hexes.around(name) if structure and standing.get(each) == structure), None):
        return f"Two of a kind may not be neighbours, and there is a {structure} at {twin}."
    return None


def why_not(planet: Planet, seat: str, name: str, structure: str) -> str | None:
    if planet.owners.get(name) != seat:
        return f"You build only on your own hexes, and {name} is not yours."
    return _obstacle(_standing(planet), name, structure)


def _sites(planet: Planet, seat: str, structure: str | None) -> list[str]:
    standing = _standing(planet)
    return [name for name in planet.held_by(seat) if not _obstacle(standing, name, structure)]


def _suggest_sites(planet: Planet, seat: str | None, filled: Filled) -> list[Choice]:
    return [territory.as_own(planet, name) for name in _sites(planet, seat or "", filled.get("structure"))]


def _check_stage(planet: Planet) -> None:
    if planet.round.stage != "construction":
        raise Refused(_CLOSED)


_KINDS = [Choice(kind, f"{kind}: {purpose}") for kind, purpose in PURPOSES.items()]
_UNITS = Option(
    f"Worth {BUILDERS} points or more together. This round they fight only for that hex", label="Builders", many=True
)


class Build(Order):
    """Set units worth 300 points or more to build a structure."""

    kind = "army build"

    hex: Annotated[str, Option("Where to build", _suggest_sites)]
    structure: Annotated[str, Option("It helps you defend its hex, and those next to it", lambda *_: _KINDS)]
    units: Annotated[forces.FreeUnit | None, _UNITS] = None

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        _check_stage(planet)
        kind = cast(Structure, match(self.structure, PURPOSES, "structure"))
        legal = f"Hexes where you may build a {kind}"
        sites = _sites(planet, ctx.seat, kind)
        name = hex_named(planet, self.hex, legal, sites)
        if why := why_not(planet, ctx.seat, name, kind):
            raise Refused(f"{why} {legal}: {listing(sites)}.")
        free = forces.available(planet, ctx.seat).values()
        if pool.total(free) < BUILDERS:
            ctx.forbid(f"A structure takes {BUILDERS} points of units, and you have {pool.total(free)} free.")
        if self.units is None:
            asked = ctx.open(Builders(hex=name, structure=kind), ctx.seat)
            ctx.tell(only(ctx.seat), Card(title=f"A {kind} at {name}"), ask=[asked])
            return
        builders = forces.fielded(planet, ctx.seat, self.units.resolve_each(planet, ctx), ctx)
        if (points := pool.total(builders)) < BUILDERS:
            more = _making_up(BUILDERS - points, [unit for unit in free if unit not in builders])
            ctx.forbid(f"A structure takes {BUILDERS} points of whole units, and that is {points}. Add {more}.")
        _begin_building(planet, name, kind, builders, ctx)


def _making_up(shortfall: int, units: list[Unit]) -> str:
    """The cheapest few that would each be enough."""
    enough = sorted((unit for unit in units if unit.points >= shortfall), key=lambda unit: unit.points)
    if not enough:
        return f"units worth {shortfall} more"
    return listing((f"{unit.name} ({unit.points})" for unit in enough[:_MOST_SUGGESTED]), "or")


def _begin_building(planet: Planet, name: str, kind: Structure, builders: list[Unit], ctx: Context) -> None:
    planet.round.projects[name] = Project(seat=ctx.seat, structure=kind, builders=[unit.id for unit in builders])
    ctx.close(*Builders.open_in(planet, seat=ctx.seat))
    muster.fix_pool(planet, ctx.seat)
    working = " + ".join(f"{unit.points} {unit.name}" for unit in builders)
    if len(builders) > 1:
        working = f"{pool.total(builders)} = {working}"
    left = forces.strength(planet, ctx.seat)
    lines = [
        f"Builders: {working}.",
        f"They fight only for {name} until the round ends, when it is finished.",
        f"{bold(left)} points free · {forces.strength(planet, ctx.seat, name)} at {name}",
    ]
    if left < SMALLEST:
        lines.append(f"⚠️ Under {SMALLEST} points can't attack.")
    if not _sites(planet, ctx.seat, None):
        lines.append("They have no other hex to build on.")
    ask = (Construction, Topic(_UNBUILD, seat=ctx.seat))
    announce(planet, ctx.seat, f"{ctx.seat} began a {kind} at {name}", lines, ctx, ask)


def _projects(planet: Planet, seat: str | None, filled: Filled) -> list[str]:
    return [name for name, project in planet.round.projects.items() if project.seat == seat]


class Unbuild(Order):
    """Call off a structure, while construction is still open."""

    kind = "army unbuild"

    hex: Annotated[str, Option("Where you are building", _projects)]

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        _check_stage(planet)
        name = hexes.read(self.hex) or ""
        if name not in (own := _projects(planet, ctx.seat, {})):
            raise Refused(f"You are not building there. You are building at: {listing(own)}.")
        project = planet.round.projects.pop(name)
        lines = [f"Free again: {listing(planet.names_of(ctx.seat, project.builders))}."]
        announce(
            planet, ctx.seat, f"{ctx.seat} called off the {project.structure} at {name}", lines, ctx, [Construction]
        )


class NotReady(Order):
    kind = "army not-ready"
    slash = False

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        _check_stage(planet)
        if ctx.seat in unready(planet) or ctx.seat not in planet.round.initiative:
            raise Refused("You have not pressed Ready.")
        wait_for(planet, ctx, ctx.seat)
        ctx.tell(only(ctx.seat), Card(title="You are not ready"), ask=[Construction])


def menus(planet: Planet) -> Iterator[Menu]:
    now = planet.round
    if now.stage != "construction":
        return
    waited_for = unready(planet)
    if ready := tuple(seat for seat in now.initiative if seat not in waited_for):
        answers = [Answer("Not ready", NotReady)]
        yield Menu(_NOT_READY, "", answers, ready, secret=True, about=str(now.number), order=Construction.order)
    for seat in dict.fromkeys(project.seat for project in now.projects.values()):
        answers = [Answer(f"Stop building at {name}", Unbuild, {"hex": name}) for name in _projects(planet, seat, {})]
        menu = "Stop building…" if len(answers) > 1 else ""
        yield Menu(
            _UNBUILD,
            "",
            answers,
            (seat,),
            menu=menu,
            about=f"{now.number} {planet.seats[seat].id}",
            order=Listing.SPENDING,
        )
