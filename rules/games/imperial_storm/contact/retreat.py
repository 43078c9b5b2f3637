"""Retreating, after a withdrawal or a battle."""

from rules.core.words.text import bold
from rules.games.imperial_storm import intelligence
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.fleets.units import Presence
from rules.games.imperial_storm.state import HOUSE, Force, Team, War


def _forces(team: Team, presence: Presence) -> list[Force]:
    return [team.forces[id_] for id_ in dict.fromkeys(ship.force for ship in presence.ships.values())]


def trapped(war: War, team: Team, presence: Presence) -> list[str]:
    """The ids of the task forces that can't retreat: the damaged, and those that already have."""
    return [each.id for each in _forces(team, presence) if each.retreated or units.immobile_until(war, team, each)]


def retreat(war: War, seat: str, region: str) -> None:
    """Take everything out of the region that can leave."""
    team = war.teams[seat]
    presence = units.presence(team, region)
    stuck = trapped(war, team, presence)
    for squadron in presence.squadrons.values():
        wing = team.wings[squadron.wing]
        if squadron.striking:
            wing.flight = "returning"
        elif wing.planet:
            wing.planet = ""
            wing.adrift = region
    for force in _forces(team, presence):
        if force.id in stuck:
            continue
        units.enter(team, force, destination(war, seat, force), war.turn)
        force.to = ""
        force.retreated = True
        force.in_transit = True
        team.news.append(f"{bold(force.name)} retreats to {force.region} {HOUSE}.")


def destination(war: War, seat: str, force: Force) -> str:
    """The way it came, or else a neighbour. It is chosen by what the team knows, never by what is really there."""
    team = war.teams[seat]
    if force.came_from and not intelligence.enemy_at(team, force.came_from):
        return force.came_from
    from_home = war.scenario.distance[war.home(seat)]

    def danger(other: str) -> tuple[int, bool, int]:
        foreign = war.planet(other) is not None and war.control.get(other) != seat
        return intelligence.enemy_at(team, other), foreign, from_home[other]

    return min(war.scenario.regions[force.region].lanes, key=danger)
