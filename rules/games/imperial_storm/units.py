"""Ships and squadrons: where they are, what they are worth, and losing them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count

from rules.core.words.names import find
from rules.core.words.text import listing
from rules.games.imperial_storm.scenario import NEUTRAL, Scenario
from rules.games.imperial_storm.state import Force, Ship, Squadron, Team, War, Wing

_FORCE_NAMES = ("Alpha", "Beta", "Gamma", "Delta", "Epsilon", "Zeta", "Theta", "Kappa", "Sigma", "Tau", "Omega")


@dataclass
class Presence:
    """What one side has in one region."""

    ships: dict[str, Ship] = field(default_factory=dict)
    squadrons: dict[str, Squadron] = field(default_factory=dict)

    @property
    def strength(self) -> dict[str, int]:
        """Each ship as 1, and each squadron's craft."""
        return dict.fromkeys(self.ships, 1) | {name: each.craft for name, each in self.squadrons.items()}


def base_region(team: Team, wing: Wing) -> str:
    return team.forces[team.ships[wing.ship].force].region if wing.ship else wing.planet


def positions(team: Team, only: str = "") -> dict[str, Presence]:
    """A side's presence in each region, or in one only. Whatever is retreating, returning or adrift is nowhere."""
    found: dict[str, Presence] = defaultdict(Presence)
    at = {}
    for name, ship in team.ships.items():
        if not (force := team.forces[ship.force]).in_transit and only in ("", force.region):
            at[name] = force.region
            found[force.region].ships[name] = ship
    for name, squadron in team.squadrons.items():
        wing = team.wings[squadron.wing]
        if squadron.striking and wing.flight != "aboard":
            region = wing.target if wing.flight == "out" else ""
        else:
            region = at.get(wing.ship, wing.planet)
        if region and only in ("", region):
            found[region].squadrons[name] = squadron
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
    neutral = region in war.convoys or bool(positions(war.neutral, region))
    return [*war.contacts[region].sides, *[NEUTRAL] * neutral]


def value(scenario: Scenario, team: Team, strength: Mapping[str, int]) -> int:
    ships, squadrons, classes, fighters = team.ships, team.squadrons, scenario.ships, scenario.fighters
    return sum(
        number * (classes[ships[name].kind].value if name in ships else fighters[squadrons[name].kind].value)
        for name, number in strength.items()
    )


def fleet_value(scenario: Scenario, team: Team) -> int:
    return value(scenario, team, Presence(team.ships, team.squadrons).strength)


def ships_of(team: Team, force: str) -> list[str]:
    return [name for name, ship in team.ships.items() if ship.force == force]


def squadrons_of(team: Team, wing: str) -> dict[str, Squadron]:
    return {name: each for name, each in team.squadrons.items() if each.wing == wing}


def by_wing(team: Team) -> dict[str, dict[str, Squadron]]:
    wings: dict[str, dict[str, Squadron]] = {name: {} for name in team.wings}
    for name, squadron in team.squadrons.items():
        wings[squadron.wing][name] = squadron
    return wings


def by_force(team: Team) -> dict[str, Presence]:
    """Each task force's ships, and the squadrons that are based on them."""
    forces = {name: Presence() for name in team.forces}
    for name, ship in team.ships.items():
        forces[ship.force].ships[name] = ship
    for name, squadron in team.squadrons.items():
        if mothership := team.wings[squadron.wing].ship:
            forces[team.ships[mothership].force].squadrons[name] = squadron
    return forces


def carried(team: Team) -> dict[str, str]:
    """Each mothership's wing."""
    return {wing.ship: name for name, wing in team.wings.items() if wing.ship}


def commands(team: Team) -> list[str]:
    """Whatever an order can name: task forces, ships and wings."""
    return [*team.forces, *team.ships, *team.wings]


def ships_under(team: Team, name: str) -> list[str]:
    return ships_of(team, name) if name in team.forces else [name] * (name in team.ships)


def wings_under(team: Team, name: str) -> list[str]:
    ships = ships_under(team, name)
    return [each for each, wing in team.wings.items() if each == name or wing.ship in ships]


def region_of(team: Team, name: str) -> str:
    if name in team.wings:
        return base_region(team, team.wings[name])
    return team.forces[name if name in team.forces else team.ships[name].force].region


def wing_of(team: Team, ship: str) -> str:
    return next((name for name, wing in team.wings.items() if wing.ship == ship), "")


def immobile_until(war: War, team: Team, force: str) -> int:
    """The last turn in which the force can't move, or 0 if it can move now."""
    until = max(team.ships[name].damaged_until for name in ships_of(team, force))
    return until if until >= max(war.turn, 1) else 0


def new_force(team: Team, region: str) -> str:
    numbered = (f"Force {number}" for number in count(len(_FORCE_NAMES) + 1))
    name = next(each for names in (_FORCE_NAMES, numbered) for each in names if not find(each, team.forces))
    team.forces[name] = Force(region=region)
    return name


def tidy(team: Team) -> None:
    """Strike off task forces and wings that have nothing left."""
    forces, wings = {ship.force for ship in team.ships.values()}, {each.wing for each in team.squadrons.values()}
    team.forces = {name: force for name, force in team.forces.items() if name in forces}
    team.wings = {name: wing for name, wing in team.wings.items() if name in wings}


def tally(team: Team, strength: Mapping[str, int]) -> str:
    """By class, in an order that says nothing of when they were bought."""
    kinds: Counter[tuple[bool, str]] = Counter()
    for name, number in strength.items():
        kinds[name not in team.ships, (team.ships.get(name) or team.squadrons[name]).kind] += number
    return listing(f"{number} × {kind}" for (_, kind), number in sorted(kinds.items()) if number)


def lose(war: War, team: Team, losses: Mapping[str, int]) -> str:
    """Destroy ships and craft, and say what they were. A lost ship's wing is left adrift."""
    scenario = war.scenario
    worth = value(scenario, team, losses)
    words = f"{tally(team, losses)} ({worth} points)" if worth else "nothing"
    team.lost += worth
    for name, number in losses.items():
        if name in team.squadrons:
            team.squadrons[name].craft -= number
            if not team.squadrons[name].craft:
                del team.squadrons[name]
            continue
        if wing := team.wings.get(wing_of(team, name)):
            wing.adrift, wing.ship = base_region(team, wing), ""
        team.lost += team.ships.pop(name).probes * scenario.probe
        if refund := sum(scenario.price(each.item) for each in team.purchases if each.at == name):
            team.funds += refund
            team.news.append(f"What was on order for {name} is refunded: {refund} resource points.")
        for each in [each for each in team.purchases if each.at == name]:
            forget_purchase(scenario, team, each.item)
            team.purchases.remove(each)
    tidy(team)
    return words


def forget_purchase(scenario: Scenario, team: Team, item: str) -> None:
    """A squadron that is refunded no longer counts towards the share of bombers."""
    if item in scenario.fighters:
        team.squadrons_bought -= 1
        team.bombers_bought -= scenario.fighters[item].bomber
