"""The opening of a round: setting units to build structures."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, cast

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import Card, only
from rules.core.prompt import Answer, Prompt
from rules.core.ref import Choice
from rules.core.words.names import match
from rules.core.words.text import bold, listing
from rules.games.planetary_empires import atlas, forces, hexes, muster, pool
from rules.games.planetary_empires.charts import BUILDERS, PURPOSES, SMALLEST, Structure
from rules.games.planetary_empires.orders import Order, announce, hex_named
from rules.games.planetary_empires.state import CONSTRUCTION, Planet, Project


def _standing(planet: Planet) -> dict[str, str]:
    return {**planet.structures, **atlas.building(planet)}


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


def _suggest_sites(planet: Planet, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    return [atlas.choice(planet, name, owner=False) for name in _sites(planet, seat or "", filled.get("structure"))]


_KINDS = [Choice(kind, f"{kind}: {purpose}") for kind, purpose in PURPOSES.items()]


def _check_stage(planet: Planet) -> None:
    if planet.round.stage != "construction":
        raise Refused("Construction is settled as a round opens, and has closed. It opens again with the next round.")


class Build(Order):
    """Set units worth 300 points or more to build a structure."""

    kind = "army build"

    hex: Annotated[str, Option("Where to build", _suggest_sites)]
    structure: Annotated[str, Option("It helps you defend its hex, and those next to it", lambda *_: _KINDS)]
    units: Annotated[
        str | None,
        Option(f"Units worth {BUILDERS} points or more", forces.suggest_available, label="Builders", many=True),
    ] = None

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        _check_stage(planet)
        kind = cast(Structure, match(self.structure, PURPOSES, "structure"))
        army, legal = planet.armies[ctx.seat], f"Hexes where you may build a {kind}"
        sites = _sites(planet, ctx.seat, kind)
        name = hex_named(planet, self.hex, legal, sites)
        if why := why_not(planet, ctx.seat, name, kind):
            raise Refused(f"{why} {legal}: {listing(sites)}.")
        free = forces.available(planet, ctx.seat).values()
        if pool.total(free) < BUILDERS:
            raise Refused(f"A structure takes {BUILDERS} points of units, and you have {pool.total(free)} free.")
        if self.units is None:
            army.plan = (name, kind)
            ctx.tell(only(ctx.seat), Card(title=f"A {kind} at {name}"), ask=[_plan_id(planet, ctx.seat)])
            return
        builders = forces.fielded(planet, ctx.seat, self.units)
        working = " + ".join(f"{unit.points} {unit.name}" for unit in builders)
        if (points := pool.total(builders)) < BUILDERS:
            others = listing((f"{unit.name} ({unit.points})" for unit in free if unit not in builders), "or")
            raise Refused(f"A structure takes {BUILDERS} points of whole units, and that is {points}. Add {others}.")
        project = Project(seat=ctx.seat, structure=kind, builders=[unit.name for unit in builders])
        planet.round.projects[name], army.plan = project, None
        muster.fix_pool(planet, ctx.seat)
        left = forces.strength(planet, ctx.seat)
        lines = [
            f"Builders: {f'{points} = ' * (len(builders) > 1)}{working}.",
            f"They fight only for {name} until the round ends, when it is finished.",
            f"{bold(left)} points free · {forces.strength(planet, ctx.seat, name)} at {name}",
        ]
        if left < SMALLEST:
            lines.append(f"⚠️ Under {SMALLEST} points can't attack.")
        ask = [f"ready-{planet.round.number}", f"unbuild-{planet.round.number}-{ctx.seat}"]
        announce(planet, ctx.seat, f"{ctx.seat} began a {kind} at {name}", lines, ctx, ask)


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
        announce(planet, ctx.seat, f"{ctx.seat} called off the {project.structure} at {name}", lines, ctx)


class Ready(Order):
    """Say that you have finished building for this round."""

    kind = "army ready"

    ready: bool = True

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        _check_stage(planet)
        now = planet.round
        if not self.ready:
            if ctx.seat in now.unready or ctx.seat not in now.initiative:
                raise Refused("You have not pressed Ready.")
            now.unready.append(ctx.seat)
            ctx.tell(only(ctx.seat), Card(title="You are not ready"), ask=[f"ready-{now.number}"])
            return
        if ctx.seat not in now.unready:
            raise Refused(f"Nobody is waiting for you. Still to press Ready: {listing(now.unready)}.")
        now.unready.remove(ctx.seat)
        planet.armies[ctx.seat].plan = None
        if now.unready:
            card = Card(title="You are ready", lines=[f"Waiting for {listing(now.unready)}."])
            ctx.tell(only(ctx.seat), card, ask=[f"unready-{now.number}", f"queue-{now.number}"])


_READY = (Answer("Ready", Ready, style="success"), Answer("Build", Build, ask=("hex", "structure", "units")))
_NOT_READY = (Answer("Not ready", Ready, {"ready": False}),)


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
        yield Prompt(f"ready-{now.number}", "build, or press Ready", _READY, tuple(now.unready), timer=CONSTRUCTION)
    if ready := tuple(seat for seat in now.initiative if seat not in now.unready):
        yield Prompt(f"unready-{now.number}", "", _NOT_READY, ready, optional=True, secret=True)


def second_thoughts(planet: Planet) -> Iterator[Prompt]:
    now = planet.round
    if now.stage != "construction":
        return
    for seat in dict.fromkeys(project.seat for project in now.projects.values()):
        answers = [Answer(f"Stop building at {name}", Unbuild, {"hex": name}) for name in _projects(planet, seat, {})]
        menu = "Stop building…" * (len(answers) > 1)
        yield Prompt(f"unbuild-{now.number}-{seat}", "", answers, (seat,), optional=True, menu=menu)
