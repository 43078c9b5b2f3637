"""Move, strike, probe and hold: an admiral's orders for the turn. Each can be replaced until the turn locks."""

from math import inf
from typing import Annotated

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.ref import Filled, Named, Ref
from rules.core.words.names import find, match
from rules.core.words.text import bold, command, count, listing
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.fleets.refs import CommandRef, ForceRef, HullRef, SquadronsRef, named, own
from rules.games.imperial_storm.fleets.units import Command
from rules.games.imperial_storm.fleets.wings import stand_down
from rules.games.imperial_storm.orders import suggestions
from rules.games.imperial_storm.orders.officers import Order
from rules.games.imperial_storm.orders.replies import reply
from rules.games.imperial_storm.reports import phrases
from rules.games.imperial_storm.state import HOUSE, Force, Probe, Ship, Team, War


def _unmoved(team: Team) -> list[str]:
    """Each receipt takes the place of the last, so it says what is left to order."""
    idle = [each for each in team.forces.values() if not each.to]
    return [f"Not moving: {listing(units.names(idle), most=8)}."] if idle else []


class Move(Order):
    """Send a task force towards a region, one region a turn. In the lobby, deploy it."""

    kind = "fleet move"
    phases = ("lobby", "live")

    force: Annotated[ForceRef, Option("Which task force")]
    to: Annotated[str, Option("Where to", suggestions.destinations)]

    def give(self, known: War, team: Team, ctx: Context) -> None:
        self._check_not_a_ship(team)
        force = self.force.resolve(known, ctx)
        to = match(self.to, known.scenario.regions, "region")
        if known.phase == "lobby":
            if to not in (planets := known.planets(ctx.seat)):
                raise Refused(f"The war has not started. Until it does, deploy at {listing(planets, 'or')}.")
            force.region = to
            reply(ctx, f"Deployed: {force.name}", [f"{bold(force.name)} starts at {to}."])
            return
        if until := units.immobile_until(known, team, force):
            raise Refused(f"{force.name} is damaged, and can't move until turn {until + 1}.")
        if to == force.region:
            raise Refused(f"{force.name} is already at {to}. {command('fleet hold')} keeps it there.")
        force.to = to
        reply(ctx, f"Turn {known.turn}: {force.name} to {to}", [phrases.move(known, force), *_unmoved(team)])

    def _check_not_a_ship(self, team: Team) -> None:
        forces = {ship.name: team.forces[ship.force].name for ship in team.ships.values()}
        if not find(self.force, forces.values()) and (ship := find(self.force, forces)):
            raise Refused(f"{ship} sails with {forces[ship]}. Move that, or split it with {command('fleet organise')}.")


class Strike(Order):
    """Send starfighters against their own region or the next, to rejoin their mothership afterwards."""

    kind = "fleet strike"

    force: Annotated[CommandRef, Option("A task force, a ship or a wing", suggestions.strikers)]
    to: Annotated[str, Option("Its own region, or the next", suggestions.targets)]
    squadrons: Annotated[SquadronsRef | None, Option("Only these; all if left out", many=True)] = None

    def give(self, known: War, team: Team, ctx: Context) -> None:
        striker = self.force.resolve(known, ctx)
        to = match(self.to, known.scenario.regions, "region")
        base = units.region_of(team, striker)
        its_wings = {wing.id for wing in units.wings_of(team, striker)}
        if not its_wings:
            raise Refused(f"{striker.name} has no starfighters.")
        if known.scenario.distance[base][to] > 1:
            reach = listing([base, *known.scenario.regions[base].lanes], "or")
            raise Refused(f"A strike reaches its own region or the next {HOUSE}. From {base}, that is {reach}.")
        if self.squadrons:
            flying = self.squadrons.resolve_each(known, ctx, force=striker.name)
        else:
            flying = [each for each in team.squadrons.values() if each.wing in its_wings]
        if not flying:
            raise Refused("Name the squadrons that strike, or leave that out to send them all.")
        wings = [team.wings[id_] for id_ in dict.fromkeys(each.wing for each in flying)]
        for wing in wings:
            stand_down(team, wing)
            wing.target = to
        for squadron in flying:
            squadron.striking = True
        lines = [*(phrases.strike(team, wing) for wing in wings), "Survivors rejoin their base, wherever it has moved."]
        reply(ctx, f"Turn {known.turn}: {striker.name} strikes {to}", lines)


class LauncherRef(Ref[War, Force | Ship]):
    noun = "ship or task force"

    @classmethod
    def among(cls, known: War, seat: str | None, filled: Filled) -> list[Named[Force | Ship]]:
        team = own(known, seat)
        return named([*team.forces.values(), *team.ships.values()])


_LAUNCHER = Option("Its ship or task force; the nearest if left out", suggestions.launchers)


class Launch(Order):
    """Launch a probe droid, which reports the first enemy force on its route."""

    kind = "fleet probe"

    to: Annotated[str, Option("Where to", suggestions.to_probe)]
    force: Annotated[LauncherRef | None, _LAUNCHER] = None

    def give(self, known: War, team: Team, ctx: Context) -> None:
        to = match(self.to, known.scenario.regions, "region")
        ship = team.ships[HullRef.assume(known, ctx, lambda: self._nearest(known, team, to, ctx).id)]
        if not ship.probes:
            raise Refused(_no_probe(ship.name))
        region = units.region_of(team, ship)
        if region == to:
            raise Refused(f"{ship.name} is at {to}, and can see it already. Send the probe elsewhere.")
        probe = Probe(ship=ship.id, region=region, to=to)
        ship.probes -= 1
        team.probes.append(probe)
        lines = [phrases.probe(known, probe), f"{ship.name} has {count(ship.probes, 'probe')} left."]
        reply(ctx, f"Turn {known.turn}: a probe to {to}", lines)

    def _nearest(self, known: War, team: Team, to: str, ctx: Context) -> Ship:
        launcher = self.force.resolve(known, ctx) if self.force else None
        ships = units.ships_of(team, launcher) if launcher else team.ships.values()
        with_probes = [ship for ship in ships if ship.probes]
        if not with_probes:
            raise Refused(_no_probe(launcher.name if launcher else "Your fleet"))
        away = known.scenario.distance[to]
        # A ship that is there already comes last.
        return min(with_probes, key=lambda ship: away[units.region_of(team, ship)] or inf)


def _no_probe(who: str) -> str:
    return f"{who} has no probe aboard. Buy one with {command('fleet buy')}."


def call_off(known: War, team: Team, holder: Command) -> list[str]:
    lines = []
    if isinstance(holder, Force):
        holder.to = ""
        lines.append(phrases.move(known, holder))
    for wing in units.wings_of(team, holder):
        if wing.target:
            stand_down(team, wing)
            lines.append(f"{wing.name} stands down.")
    ships = {ship.id: ship for ship in units.ships_of(team, holder)}
    for probe in [each for each in team.probes if not each.launched and each.ship in ships]:
        team.probes.remove(probe)
        ships[probe.ship].probes += 1
        lines.append(f"The probe for {probe.to} stays aboard {ships[probe.ship].name}.")
    return lines


class Hold(Order):
    """Call off a task force's move, strikes and probes; or those of one ship or wing."""

    kind = "fleet hold"

    force: Annotated[CommandRef, Option("A task force, a ship or a wing", suggestions.holders)]

    def give(self, known: War, team: Team, ctx: Context) -> None:
        holder = self.force.resolve(known, ctx)
        lines = call_off(known, team, holder)
        if not lines:
            raise Refused(f"{holder.name} has no strike or probe to call off. To stop a move, name the task force.")
        reply(ctx, f"Turn {known.turn}: {holder.name} holds", lines)
