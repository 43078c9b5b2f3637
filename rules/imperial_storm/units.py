"""Ships and squadrons: where they are, what they are worth, and losing them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count

from rules.core.model import Refused
from rules.core.names import find, match
from rules.core.text import listing
from rules.imperial_storm.scenario import NEUTRAL, Scenario
from rules.imperial_storm.state import Force, Ship, Squadron, Team, War, Wing

_FORCE_NAMES = ("Alpha", "Beta", "Gamma", "Delta", "Epsilon", "Zeta", "Theta", "Kappa", "Sigma", "Tau", "Omega")
_COUNTED = re.compile(r"(.+?)(?: ?[:=×] ?| x ?| )(-?[0-9]{1,6})")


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


def positions(team: Team) -> dict[str, Presence]:
    """A side's presence by region. Whatever is retreating, returning or adrift is nowhere."""
    found: dict[str, Presence] = defaultdict(Presence)
    at = {}
    for name, ship in team.ships.items():
        if not (force := team.forces[ship.force]).in_transit:
            at[name] = force.region
            found[force.region].ships[name] = ship
    for name, squadron in team.squadrons.items():
        wing = team.wings[squadron.wing]
        if squadron.striking and wing.flight != "aboard":
            region = wing.target if wing.flight == "out" else ""
        else:
            region = at.get(wing.ship, wing.planet)
        if region:
            found[region].squadrons[name] = squadron
    return dict(found)


def occupation(war: War) -> dict[str, dict[str, Presence]]:
    """Every side's presence, by region and then by side."""
    found: dict[str, dict[str, Presence]] = {}
    for side in (*war.teams, NEUTRAL):
        for region, presence in positions(war.side(side)).items():
            found.setdefault(region, {})[side] = presence
    for region in war.convoys:
        found.setdefault(region, {}).setdefault(NEUTRAL, Presence())
    return found


def present(war: War, region: str) -> dict[str, Presence]:
    return occupation(war).get(region, {})


def unit_value(scenario: Scenario, team: Team, name: str) -> int:
    """A ship's value, or that of one of a squadron's craft."""
    if name in team.ships:
        return scenario.ships[team.ships[name].kind].value
    return scenario.fighters[team.squadrons[name].kind].value


def value(scenario: Scenario, team: Team, strength: Mapping[str, int]) -> int:
    return sum(number * unit_value(scenario, team, name) for name, number in strength.items())


def fleet_value(scenario: Scenario, team: Team) -> int:
    return value(scenario, team, Presence(team.ships, team.squadrons).strength)


def ships_of(team: Team, force: str) -> list[str]:
    return [name for name, ship in team.ships.items() if ship.force == force]


def squadrons_of(team: Team, wing: str) -> dict[str, Squadron]:
    return {name: each for name, each in team.squadrons.items() if each.wing == wing}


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
    words = f"{tally(team, losses)} ({worth:,} points)" if worth else "nothing"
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
            team.news.append(f"What was on order for {name} is refunded: {refund:,} points.")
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


def parts(typed: str) -> list[str]:
    return [part.strip() for part in re.split("[,;\n]", typed) if part.strip()]


def read_names(typed: str, names: Iterable[str], noun: str) -> list[str]:
    names = list(names)
    if not (found := list(dict.fromkeys(match(part, names, noun) for part in parts(typed)))):
        raise Refused(f"Name a {noun}: {listing(names, 'or')}.")
    return found


def read_counts(typed: str, strength: Mapping[str, int], noun: str) -> dict[str, int | None]:
    """`Corvette 1, X-wing 2: 5` as names, each with its number if one is given."""
    counts: dict[str, int | None] = {}
    for part in parts(typed):
        counted = _COUNTED.fullmatch(part)
        # "X-wing 1: 2" folds to the same letters as "X-wing 12", so a marked number is looked for first.
        if counted and (re.search("[:=×]", part) or (find(counted[1], strength) and not _spelt(part, strength))):
            name, number = match(counted[1], strength, noun), int(counted[2])
        else:
            name, number = match(part, strength, noun), None
        if name in counts:
            raise Refused(f"{name} is listed twice.")
        if number is not None and not 0 <= number <= strength[name]:
            raise Refused(f"{name} has {strength[name]} here, so give a number from 0 to {strength[name]}.")
        counts[name] = number
    return counts


def _spelt(typed: str, names: Iterable[str]) -> bool:
    return any(name.casefold() == typed.casefold() for name in names)
