"""An admiral's orders for the turn. Each can be replaced until the turn locks."""

from typing import Annotated

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.words.names import find, match
from rules.core.words.text import bold, command, count, listing
from rules.games.imperial_storm import lines, marks, suggestions, typed, units
from rules.games.imperial_storm.bridge import Order, reply
from rules.games.imperial_storm.lines import HOUSE
from rules.games.imperial_storm.state import Probe, Team, War


class Move(Order):
    """Send a task force towards a region, one region a turn. In the lobby, deploy it."""

    kind = "fleet move"
    phases = ("lobby", "live")

    force: Annotated[str, Option("Which task force", suggestions.forces)]
    to: Annotated[str, Option("It goes one region a turn until it is there", suggestions.regions)]

    def give(self, known: War, team: Team, ctx: Context) -> None:
        if not find(self.force, team.forces) and (ship := find(self.force, team.ships)):
            force = team.ships[ship].force
            raise Refused(f"{ship} sails with {force}. Move that, or split it with {command('fleet organise')}.")
        name, to = match(self.force, team.forces, "task force"), match(self.to, known.scenario.regions, "region")
        if known.phase == "lobby":
            if to not in (planets := known.planets(ctx.seat)):
                raise Refused(f"The war has not started. Until it does, deploy at {listing(planets, 'or')}.")
            team.forces[name].region = to
            reply(known, ctx, f"Deployed: {name}", [f"{bold(name)} starts at {to}."])
            return
        if until := units.immobile_until(known, team, name):
            raise Refused(f"{name} is damaged, and can't move until turn {until + 1}.")
        if to == team.forces[name].region:
            raise Refused(f"{name} is already at {to}. {command('fleet hold')} keeps it there.")
        team.forces[name].to = to
        reply(known, ctx, f"Turn {known.turn}: {name} to {to}", [lines.move(known, team, name)])


class Strike(Order):
    """Send starfighters against their own region or the next, to rejoin their mothership afterwards."""

    kind = "fleet strike"
    naming = ("force", "squadrons")

    force: Annotated[str, Option("A task force, a ship or a wing", suggestions.strikers)]
    to: Annotated[str, Option("The target", suggestions.targets)]
    squadrons: Annotated[str | None, Option("Only these; all if left out", suggestions.squadrons, many=True)] = None

    def give(self, known: War, team: Team, ctx: Context) -> None:
        name = match(self.force, units.commands(team), "task force, ship or wing")
        to, base = match(self.to, known.scenario.regions, "region"), units.region_of(team, name)
        if not (wings := units.wings_under(team, name)):
            raise Refused(f"{name} has no starfighters.")
        if known.scenario.distance[base][to] > 1:
            reach = listing([base, *known.scenario.regions[base].lanes], "or")
            raise Refused(f"A strike reaches its own region or the next {HOUSE}. From {base}, that is {reach}.")
        flying = [each for each, squadron in team.squadrons.items() if squadron.wing in wings]
        if self.squadrons:
            flying = typed.read_names(self.squadrons, flying, f"squadron of {name}")
        wings = list(dict.fromkeys(team.squadrons[each].wing for each in flying))
        for wing in wings:
            team.wings[wing].target = to
            for each, squadron in units.squadrons_of(team, wing).items():
                squadron.striking = each in flying
        told = [*(lines.strike(team, wing) for wing in wings), "Survivors rejoin their base, wherever it has moved."]
        reply(known, ctx, f"Turn {known.turn}: {name} strikes {to}", told)


class Launch(Order):
    """Launch a probe droid, which reports the first enemy force on its route."""

    kind = "fleet probe"

    to: Annotated[str, Option("Where to", suggestions.regions)]
    force: Annotated[str | None, Option("Its ship or task force; the nearest if left out", suggestions.launchers)] = (
        None
    )

    def give(self, known: War, team: Team, ctx: Context) -> None:
        to = match(self.to, known.scenario.regions, "region")
        name = self.force and match(self.force, [*team.forces, *team.ships], "ship or task force")
        ships = [each for each in (units.ships_under(team, name) if name else team.ships) if team.ships[each].probes]
        if not ships:
            raise Refused(f"{name or 'Your fleet'} has no probe aboard. Buy one with {command('fleet buy')}.")
        away = known.scenario.distance[to]
        ship = min(ships, key=lambda each: away[units.region_of(team, each)] or len(away))
        if units.region_of(team, ship) == to:
            raise Refused(f"{ship} is at {to}, and can see it already. Send the probe elsewhere.")
        # A replay launches it from the same ship.
        self.force, self.pinned = ship, marks.pin(team, [ship])
        team.ships[ship].probes -= 1
        team.probes.append(Probe(ship=ship, region=units.region_of(team, ship), to=to))
        told = [lines.probe(known, team.probes[-1]), f"{ship} has {count(team.ships[ship].probes, 'probe')} left."]
        reply(known, ctx, f"Turn {known.turn}: a probe to {to}", told)


def stand_down(team: Team, wing: str) -> None:
    team.wings[wing].target, team.wings[wing].flight = "", "aboard"
    for squadron in units.squadrons_of(team, wing).values():
        squadron.striking = False


def call_off(known: War, team: Team, name: str) -> list[str]:
    told = []
    if name in team.forces:
        team.forces[name].to = ""
        told.append(lines.move(known, team, name))
    for wing in units.wings_under(team, name):
        if team.wings[wing].target:
            stand_down(team, wing)
            told.append(f"{wing} stands down.")
    for probe in [each for each in team.probes if not each.launched and each.ship in units.ships_under(team, name)]:
        team.probes.remove(probe)
        team.ships[probe.ship].probes += 1
        told.append(f"The probe for {probe.to} stays aboard {probe.ship}.")
    return told


class Hold(Order):
    """Call off a task force's move, strikes and probes; or those of one ship or wing."""

    kind = "fleet hold"

    force: Annotated[str, Option("A task force, a ship or a wing", suggestions.holders)]

    def give(self, known: War, team: Team, ctx: Context) -> None:
        name = match(self.force, units.commands(team), "task force, ship or wing")
        if not (told := call_off(known, team, name)):
            raise Refused(f"{name} has no strike or probe to call off. To stop a move, name the task force.")
        reply(known, ctx, f"Turn {known.turn}: {name} holds", told)
