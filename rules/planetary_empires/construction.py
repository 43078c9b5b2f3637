"""The opening of a round: setting units to build structures."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from rules.core.actions import Choice, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notices import Card, only
from rules.core.prompts import Answer, Prompt
from rules.core.text import bold, command, listing
from rules.planetary_empires import atlas, forces, hexes, muster, pool
from rules.planetary_empires.charts import BUILDERS, SMALLEST, Structure
from rules.planetary_empires.orders import Order, announce, hex_named, note
from rules.planetary_empires.state import CONSTRUCTION, Planet, Project


def why_not(planet: Planet, seat: str, name: str, structure: str | None) -> str | None:
    standing = {**planet.structures, **atlas.building(planet)}
    if planet.owners.get(name) != seat:
        return f"You build only on your own hexes, and {name} is not yours."
    if name in standing:
        return f"{name} already has a {standing[name]}, and a hex takes one structure (house rule)."
    if twin := next((each for each in hexes.around(name) if structure and standing.get(each) == structure), None):
        return f"Two of a kind may not be neighbours, and there is a {structure} at {twin}."
    return None


def _sites(planet: Planet, seat: str, structure: str | None) -> list[str]:
    return [name for name in planet.held_by(seat) if not why_not(planet, seat, name, structure)]


def _suggest_sites(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    return [atlas.choice(planet, name, owner=False) for name in _sites(planet, seat or "", filled.get("structure"))]


def _suggest_builders(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    return forces.offer(forces.available(planet, seat).values()) if seat else []


def _check_stage(planet: Planet) -> None:
    if planet.round.stage != "construction":
        raise Refused("Construction is settled as a round opens, and has closed. It opens again with the next round.")


class Build(Order):
    """Set units worth 300 points or more to build a structure."""

    kind = "army build"

    hex: Annotated[str, Option("Where to build", _suggest_sites)]
    structure: Annotated[Structure, Option("What to build")]
    units: Annotated[
        str | None,
        Option(f"Builders worth {BUILDERS} points or more", _suggest_builders, label="Builders", many=True),
    ] = None

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        _check_stage(planet)
        army, legal = planet.armies[ctx.seat], f"Hexes where you may build a {self.structure}"
        sites = _sites(planet, ctx.seat, self.structure)
        name = hex_named(planet, self.hex, legal, sites)
        if why := why_not(planet, ctx.seat, name, self.structure):
            raise Refused(f"{why} {legal}: {listing(sites)}.")
        free = forces.available(planet, ctx.seat).values()
        if pool.total(free) < BUILDERS:
            raise Refused(f"A structure takes {BUILDERS} points of units, and you have {pool.total(free)} free.")
        if self.units is None:
            army.plan = (name, self.structure)
            ctx.tell(only(ctx.seat), Card(title=f"A {self.structure} at {name}"), ask=[_plan_id(planet, ctx.seat)])
            return
        builders = forces.fielded(planet, ctx.seat, self.units)
        working = " + ".join(f"{unit.points} {unit.name}" for unit in builders)
        if (points := pool.total(builders)) < BUILDERS:
            others = listing((f"{unit.name} ({unit.points})" for unit in free if unit not in builders), "or")
            raise Refused(f"A structure takes {BUILDERS} points of whole units, and that is {points}. Add {others}.")
        project = Project(seat=ctx.seat, structure=self.structure, builders=[unit.name for unit in builders])
        planet.round.projects[name], army.plan = project, None
        muster.fix_pool(planet, ctx.seat)
        left = forces.strength(planet, ctx.seat)
        lines = [
            f"Builders: {bold(points)} = {working}.",
            f"It is ready when the round ends. Until then they fight only for {name}: "
            f"{bold(left)} points are free, and {forces.strength(planet, ctx.seat, name)} can defend {name}.",
        ]
        if left < SMALLEST:
            lines.append(f"⚠️ Under {SMALLEST} points can't attack. {command('army unbuild')} takes this back.")
        announce(planet, ctx.seat, f"{ctx.seat} builds a {self.structure} at {name}", lines, ctx)


def _projects(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    return [name for name, project in planet.round.projects.items() if project.seat == seat]


class Unbuild(Order):
    """Call off a structure, while construction is still open."""

    kind = "army unbuild"

    hex: Annotated[str, Option("Where you are building", _projects)]

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        _check_stage(planet)
        name, own = hexes.read(self.hex), _projects(planet, ctx.seat, {})
        if name is None or name not in own:
            raise Refused(f"You are not building there. You are building at: {listing(own)}.")
        project = planet.round.projects.pop(name)
        lines = [f"Free again: {listing(project.builders)}."]
        announce(planet, ctx.seat, f"{ctx.seat} calls off the {project.structure} at {name}", lines, ctx)


class Ready(Order):
    """Say that you have finished building for this round."""

    kind = "army ready"

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        _check_stage(planet)
        unready = planet.round.unready
        if ctx.seat not in unready:
            raise Refused(f"Nobody is waiting for you. Still to press Ready: {listing(unready)}.")
        unready.remove(ctx.seat)
        planet.armies[ctx.seat].plan = None
        if unready:
            note(f"{ctx.seat} is ready", ctx, f"Declarations open after {listing(unready)}.")


def _plan_id(planet: Planet, seat: str) -> str:
    return f"builders-{planet.round.number}-{seat}-{planet.armies[seat].plan}"


def prompts(planet: Planet) -> Iterator[Prompt]:
    now = planet.round
    if now.stage != "construction":
        return
    for seat, army in planet.armies.items():
        if army.plan:
            values = {"hex": army.plan[0], "structure": army.plan[1]}
            answers = [Answer("Choose the builders", Build, values, ("units",), "primary")]
            text = f"choose units worth {BUILDERS} points or more"
            yield Prompt(_plan_id(planet, seat), text, answers, (seat,), timer=CONSTRUCTION, optional=True, secret=True)
    if now.unready:
        answers = [Answer("Ready", Ready, style="success"), Answer("Build", Build, ask=("hex", "structure", "units"))]
        text = "build if you wish, then press Ready"
        yield Prompt(f"ready-{now.number}", text, answers, tuple(now.unready), timer=CONSTRUCTION)
