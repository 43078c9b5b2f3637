"""An admiral's orders for the turn. Each can be replaced until the turn locks."""

from collections.abc import Mapping
from typing import Annotated, Any

from rules.core.actions import Choice, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.names import find, match
from rules.core.text import bold, command, count, listing
from rules.imperial_storm import pins, units
from rules.imperial_storm.bridge import HOUSE, Order, own, reply, suggest_forces
from rules.imperial_storm.state import Probe, Team, War


def _ships(team: Team, name: str) -> list[str]:
    return units.ships_of(team, name) if name in team.forces else [name] * (name in team.ships)


def _wings(team: Team, name: str) -> list[str]:
    ships = _ships(team, name)
    return [each for each, wing in team.wings.items() if each == name or wing.ship in ships]


def _named(team: Team) -> list[str]:
    return [*team.forces, *team.ships, *team.wings]


def _region_of(team: Team, name: str) -> str:
    if name in team.wings:
        return units.base_region(team, team.wings[name])
    return team.forces[name if name in team.forces else team.ships[name].force].region


def _suggest_regions(known: War, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    team, scenario = own(known, seat), known.scenario
    name = find(str(filled.get("force")), _named(team))
    away = scenario.distance.get(_region_of(team, name), {}) if name else {}
    choices, regions = [], known.planets(seat or "") if known.phase == "lobby" else scenario.regions
    for region in sorted(regions, key=lambda region: (away.get(region, 0) or 99, region)):
        planet = known.planet(region)
        what = f"{known.control.get(region, 'neutral')} {planet.name}" if planet else "deep space"
        if planet and region not in known.control:
            what += f" (fleet of {scenario.garrison(planet):,} at first)"
        choices.append(Choice(region, f"{region}: {what}" + (f", {away[region]} away" if away.get(region) else "")))
    return choices


def _suggest_targets(known: War, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    team = own(known, seat)
    name = find(str(filled.get("force")), _named(team))
    bases = {_region_of(team, each) for each in ([name] if name else team.wings)} - {""}
    reach = {region for base in bases for region in (base, *known.scenario.regions[base].lanes)}
    return [each for each in _suggest_regions(known, seat, filled) if each.value in reach]


def _suggest_strikers(known: War, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    team = own(known, seat)
    forces = [each for each in suggest_forces(known, seat, filled) if _wings(team, each.value)]
    return forces + [Choice(name, f"{name}: based on {wing.ship or wing.planet}") for name, wing in team.wings.items()]


def _suggest_squadrons(known: War, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    team = own(known, seat)
    name = find(str(filled.get("force")), _named(team))
    wings = _wings(team, name) if name else team.wings
    squadrons = team.squadrons.items()
    return [Choice(name, f"{name}: {each.craft} craft, {each.wing}") for name, each in squadrons if each.wing in wings]


def _suggest_launchers(known: War, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    team = own(known, seat)
    return [
        Choice(name, f"{name}: {count(ship.probes, 'probe')}, with {ship.force} at {_region_of(team, name)}")
        for name, ship in team.ships.items()
        if ship.probes
    ]


def move_line(known: War, team: Team, name: str) -> str:
    force = team.forces[name]
    if not force.to:
        return f"{bold(name)} holds at {force.region}."
    route = known.scenario.route(force.region, force.to)
    arrival = known.turn + len(route) - (not known.halted)
    return f"{bold(name)}: {' → '.join([force.region, *route])}, arriving in turn {arrival}."


def strike_line(team: Team, name: str) -> str:
    wing = team.wings[name]
    squadrons = listing(each for each, squadron in units.squadrons_of(team, name).items() if squadron.striking)
    return f"{bold(name)} strikes {wing.target} with {squadrons}."


def probe_line(known: War, probe: Probe) -> str:
    route = known.scenario.route(probe.region, probe.to)
    arrival = known.turn + len(route) - (not known.halted)
    return f"Probe from {probe.ship}: {' → '.join([probe.region, *route])}, arriving in turn {arrival}."


class Move(Order):
    """Send a task force towards a region, one region a turn. In the lobby, deploy it."""

    kind = "fleet move"
    phases = ("lobby", "live")

    force: Annotated[str, Option("Which task force", suggest_forces)]
    to: Annotated[str, Option("Where to; a far region makes it a standing order", _suggest_regions)]

    def give(self, known: War, team: Team, ctx: Context) -> None:
        if not find(self.force, team.forces) and (ship := find(self.force, team.ships)):
            force = team.ships[ship].force
            raise Refused(f"{ship} sails with {force}. Move that, or split it with {command('fleet organise')}.")
        name, to = match(self.force, team.forces, "task force"), match(self.to, known.scenario.regions, "region")
        if known.phase == "lobby":
            if to not in (planets := known.planets(ctx.seat)):
                raise Refused(f"The war has not started. Until it does, deploy at {listing(planets, 'or')}.")
            team.forces[name].region = to
            reply(ctx, f"Deployed: {name}", [f"{bold(name)} starts at {to}."])
            return
        if until := units.immobile_until(known, team, name):
            raise Refused(f"{name} is damaged, and can't move until turn {until + 1}.")
        if to == team.forces[name].region:
            raise Refused(f"{name} is already at {to}. {command('fleet hold')} keeps it there.")
        team.forces[name].to = to
        reply(ctx, f"Turn {known.turn}: {name} to {to}", [move_line(known, team, name)])


class Strike(Order):
    """Send starfighters against their own region or the next, to rejoin their mothership afterwards."""

    kind = "fleet strike"
    naming = ("force", "squadrons")

    force: Annotated[str, Option("A task force, a ship or a wing", _suggest_strikers)]
    to: Annotated[str, Option("The target", _suggest_targets)]
    squadrons: Annotated[str | None, Option("Only these; all if left out", _suggest_squadrons, many=True)] = None

    def give(self, known: War, team: Team, ctx: Context) -> None:
        name = match(self.force, _named(team), "task force, ship or wing")
        to, base = match(self.to, known.scenario.regions, "region"), _region_of(team, name)
        if not (wings := _wings(team, name)):
            raise Refused(f"{name} has no starfighters.")
        if known.scenario.distance[base][to] > 1:
            reach = listing([base, *known.scenario.regions[base].lanes], "or")
            raise Refused(f"A strike reaches its own region or the next {HOUSE}. From {base}, that is {reach}.")
        flying = [each for each, squadron in team.squadrons.items() if squadron.wing in wings]
        if self.squadrons:
            flying = units.read_names(self.squadrons, flying, f"squadron of {name}")
        wings = list(dict.fromkeys(team.squadrons[each].wing for each in flying))
        for wing in wings:
            team.wings[wing].target = to
            for each, squadron in units.squadrons_of(team, wing).items():
                squadron.striking = each in flying
        lines = [*(strike_line(team, wing) for wing in wings), "Survivors rejoin their base, wherever it has moved."]
        reply(ctx, f"Turn {known.turn}: {name} strikes {to}", lines)


class Launch(Order):
    """Launch a probe droid, which reports the first enemy force on its route."""

    kind = "fleet probe"

    to: Annotated[str, Option("Where to", _suggest_regions)]
    force: Annotated[str | None, Option("Its ship or task force; the nearest if left out", _suggest_launchers)] = None

    def give(self, known: War, team: Team, ctx: Context) -> None:
        to = match(self.to, known.scenario.regions, "region")
        name = self.force and match(self.force, [*team.forces, *team.ships], "ship or task force")
        ships = [each for each in (_ships(team, name) if name else team.ships) if team.ships[each].probes]
        if not ships:
            raise Refused(f"{name or 'Your fleet'} has no probe aboard. Buy one with {command('fleet buy')}.")
        away = known.scenario.distance[to]
        ship = min(ships, key=lambda each: away[_region_of(team, each)] or len(away))
        if _region_of(team, ship) == to:
            raise Refused(f"{ship} is at {to}, and can see it already. Send the probe elsewhere.")
        # A replay launches it from the same ship.
        self.force, self.pinned = ship, pins.pin(team, [ship])
        team.ships[ship].probes -= 1
        team.probes.append(Probe(ship=ship, region=_region_of(team, ship), to=to))
        lines = [probe_line(known, team.probes[-1]), f"To call it off, give {ship} {command('fleet hold')}."]
        reply(ctx, f"Turn {known.turn}: a probe to {to}", lines)


def _suggest_holders(known: War, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    team = own(known, seat)
    wings = [Choice(name, f"{name}: call off its strike") for name, wing in team.wings.items() if wing.target]
    ships = [Choice(each.ship, f"{each.ship}: call off its probes") for each in team.probes if not each.launched]
    return [*suggest_forces(known, seat, filled), *wings, *ships]


def stand_down(team: Team, wing: str) -> None:
    team.wings[wing].target, team.wings[wing].flight = "", "aboard"
    for squadron in units.squadrons_of(team, wing).values():
        squadron.striking = False


def call_off(known: War, team: Team, name: str) -> list[str]:
    lines = []
    if name in team.forces:
        team.forces[name].to = ""
        lines.append(move_line(known, team, name))
    for wing in _wings(team, name):
        if team.wings[wing].target:
            stand_down(team, wing)
            lines.append(f"{wing} stands down.")
    for probe in [each for each in team.probes if not each.launched and each.ship in _ships(team, name)]:
        team.probes.remove(probe)
        team.ships[probe.ship].probes += 1
        lines.append(f"The probe for {probe.to} stays aboard {probe.ship}.")
    return lines


class Hold(Order):
    """Call off a task force's move, strikes and probes; or those of one ship or wing."""

    kind = "fleet hold"

    force: Annotated[str, Option("A task force, a ship or a wing", _suggest_holders)]

    def give(self, known: War, team: Team, ctx: Context) -> None:
        name = match(self.force, _named(team), "task force, ship or wing")
        if not (lines := call_off(known, team, name)):
            raise Refused(f"{name} has no strike or probe to call off. To stop a move, name the task force.")
        reply(ctx, f"Turn {known.turn}: {name} holds", lines)
