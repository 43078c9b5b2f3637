"""Ships and squadrons: where they are, what they belong to, and what they are worth."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain, count

from rules.core.words.names import find
from rules.core.words.text import listing
from rules.games.imperial_storm.scenario import NEUTRAL, Scenario
from rules.games.imperial_storm.state import Force, Ship, Squadron, Team, Unit, War, Wing

_FORCE_NAMES = ("Alpha", "Beta", "Gamma", "Delta", "Epsilon", "Zeta", "Theta", "Kappa", "Sigma", "Tau", "Omega")
Command = Force | Ship | Wing  # whatever an order can be given to


@dataclass
class Presence:
    """What one side has in one region, by id."""

    ships: dict[str, Ship] = field(default_factory=dict)
    squadrons: dict[str, Squadron] = field(default_factory=dict)

    @classmethod
    def of(cls, ships: Iterable[Ship] = (), squadrons: Iterable[Squadron] = ()) -> "Presence":
        return cls({each.id: each for each in ships}, {each.id: each for each in squadrons})

    @property
    def units(self) -> list[Ship | Squadron]:
        return [*self.ships.values(), *self.squadrons.values()]

    @property
    def strength(self) -> dict[str, int]:
        """Each ship as 1, and each squadron's craft."""
        return dict.fromkeys(self.ships, 1) | {id_: each.craft for id_, each in self.squadrons.items()}


def names(units: Iterable[Unit]) -> list[str]:
    return [each.name for each in units]


def positions(team: Team, only: str = "") -> dict[str, Presence]:
    """A side's presence in each region, or in one only. Whatever is retreating, returning or adrift is nowhere."""
    found: dict[str, Presence] = defaultdict(Presence)
    at = {}
    for ship in team.ships.values():
        force = team.forces[ship.force]
        if not force.in_transit and only in ("", force.region):
            at[ship.id] = force.region
            found[force.region].ships[ship.id] = ship
    for squadron in team.squadrons.values():
        wing = team.wings[squadron.wing]
        if squadron.striking and wing.flight != "aboard":
            region = wing.target if wing.flight == "out" else ""
        else:
            region = at.get(wing.ship, wing.planet)
        if region and only in ("", region):
            found[region].squadrons[squadron.id] = squadron
    return dict(found)


def presence(team: Team, region: str) -> Presence:
    return positions(team, region).get(region) or Presence()


def occupation(war: War, only: str = "") -> dict[str, dict[str, Presence]]:
    """Every side's presence, by region and then by side."""
    found: dict[str, dict[str, Presence]] = {}
    for side in (*war.teams, NEUTRAL):
        for region, each in positions(war.side(side), only).items():
            found.setdefault(region, {})[side] = each
    for region in war.convoys:
        found.setdefault(region, {}).setdefault(NEUTRAL, Presence())
    return found


def present(war: War, region: str) -> dict[str, Presence]:
    return occupation(war, region).get(region, {})


def sides_at(war: War, region: str) -> list[str]:
    """Those in a contact."""
    sides = list(war.contacts[region].sides)
    if region in war.convoys or positions(war.neutral, region):
        sides.append(NEUTRAL)
    return sides


def value(scenario: Scenario, team: Team, strength: Mapping[str, int]) -> int:
    total = 0
    for id_, number in strength.items():
        if id_ in team.ships:
            total += number * scenario.ships[team.ships[id_].kind].value
        else:
            total += number * scenario.fighters[team.squadrons[id_].kind].value
    return total


def strength(team: Team) -> dict[str, int]:
    return Presence(team.ships, team.squadrons).strength


def fleet_value(scenario: Scenario, team: Team) -> int:
    return value(scenario, team, strength(team))


def tally(team: Team, strength: Mapping[str, int]) -> str:
    """By class, in an order that says nothing of when they were bought."""
    kinds: Counter[tuple[bool, str]] = Counter()
    for id_, number in strength.items():
        kinds[id_ in team.squadrons, team.unit(id_).kind] += number
    return listing(f"{number} × {kind}" for (_, kind), number in sorted(kinds.items()) if number)


def ships_of(team: Team, command: Command) -> list[Ship]:
    """A task force's ships, or the ship itself."""
    return [ship for ship in team.ships.values() if command.id in (ship.force, ship.id)]


def wings_of(team: Team, command: Command) -> list[Wing]:
    """The wings that a task force or a ship carries, or the wing itself."""
    ships = {ship.id for ship in ships_of(team, command)}
    return [wing for wing in team.wings.values() if wing.id == command.id or wing.ship in ships]


def squadrons_of(team: Team, wing: Wing) -> list[Squadron]:
    return [each for each in team.squadrons.values() if each.wing == wing.id]


def by_wing(team: Team) -> dict[str, list[Squadron]]:
    wings: dict[str, list[Squadron]] = {id_: [] for id_ in team.wings}
    for squadron in team.squadrons.values():
        wings[squadron.wing].append(squadron)
    return wings


def by_force(team: Team) -> dict[str, Presence]:
    """Each task force's ships, and the squadrons that are based on them."""
    forces = {id_: Presence() for id_ in team.forces}
    for ship in team.ships.values():
        forces[ship.force].ships[ship.id] = ship
    for squadron in team.squadrons.values():
        if mothership := team.wings[squadron.wing].ship:
            forces[team.ships[mothership].force].squadrons[squadron.id] = squadron
    return forces


def carried(team: Team) -> dict[str, Wing]:
    """Each mothership's wing."""
    return {wing.ship: wing for wing in team.wings.values() if wing.ship}


def commands(team: Team) -> list[Command]:
    return [*team.forces.values(), *team.ships.values(), *team.wings.values()]


def region_of(team: Team, command: Command) -> str:
    """For a wing, the region of its base."""
    if isinstance(command, Wing):
        return region_of(team, team.ships[command.ship]) if command.ship else command.planet
    if isinstance(command, Ship):
        return team.forces[command.force].region
    return command.region


def immobile_until(war: War, team: Team, force: Force) -> int:
    """The last turn in which the force can't move, or 0 if it can move now."""
    until = max((ship.damaged_until for ship in ships_of(team, force)), default=0)
    return until if until >= max(war.turn, 1) else 0


def enter(team: Team, force: Force, region: str, turn: int) -> None:
    force.region = region
    for ship in ships_of(team, force):
        ship.arrived = turn


def new_force(team: Team, region: str, origin: str) -> Force:
    taken = names(team.forces.values())
    numbered = (f"Force {number}" for number in count(len(_FORCE_NAMES) + 1))
    name = next(each for each in chain(_FORCE_NAMES, numbered) if not find(each, taken))
    force = Force(id=team.new_id("force", origin), name=name, region=region)
    team.forces[force.id] = force
    return force


def detach(team: Team, ship: Ship, origin: str) -> None:
    """A damaged ship goes by itself, so that it does not pin the rest."""
    was = team.forces[ship.force]
    if len(ships_of(team, was)) > 1:
        alone = new_force(team, was.region, origin)
        team.forces[alone.id] = was.model_copy(update={"id": alone.id, "name": alone.name})
        ship.force = alone.id


def tidy(team: Team) -> None:
    """Strike off task forces and wings that have nothing left."""
    forces = {ship.force for ship in team.ships.values()}
    wings = {each.wing for each in team.squadrons.values()}
    team.forces = {id_: force for id_, force in team.forces.items() if id_ in forces}
    team.wings = {id_: wing for id_, wing in team.wings.items() if id_ in wings}
