"""Neutral planets' fleets, and convoys."""

from collections.abc import Iterable, Mapping

from rules.core.words.text import bold
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.fleets.units import Presence
from rules.games.imperial_storm.scenario import NEUTRAL
from rules.games.imperial_storm.state import HOUSE, Force, Ship, Squadron, War, Wing

GIVES_WAY = 4


def _muster(war: War, fleet: str, region: str, kinds: Iterable[str]) -> None:
    """A garrison is named after its planet, and an escort after its convoy. Neutrals' names serve as their ids."""
    neutral = war.neutral
    neutral.forces[fleet] = Force(id=fleet, name=fleet, region=region)
    neutral.wings[fleet] = Wing(id=fleet, name=fleet, planet=region)
    for kind in kinds:
        if kind in war.scenario.ships:
            name = neutral.new_name(war.scenario.ships[kind].short)
            neutral.ships[name] = Ship(id=name, name=name, kind=kind, force=fleet)
        else:
            name = neutral.new_name(kind)
            neutral.squadrons[name] = Squadron(id=name, name=name, kind=kind, wing=fleet)
    units.tidy(neutral)


def _disband(war: War, fleet: str) -> None:
    neutral = war.neutral
    neutral.ships = {id_: ship for id_, ship in neutral.ships.items() if ship.force != fleet}
    neutral.squadrons = {id_: each for id_, each in neutral.squadrons.items() if each.wing != fleet}
    units.tidy(neutral)


def garrison_value(war: War, region: str) -> int:
    neutral = war.neutral
    ships = (ship for ship in neutral.ships.values() if ship.force == region)
    squadrons = (each for each in neutral.squadrons.values() if each.wing == region)
    return units.value(war.scenario, neutral, Presence.of(ships, squadrons).strength)


def strength(war: War, region: str) -> int:
    """The value of a planet's neutral fleet, whether or not anyone has met it yet."""
    if region in war.mustered:
        return garrison_value(war, region)
    planet = war.planet(region)
    return war.scenario.garrison(planet) if planet and region not in war.control else 0


def disperse(war: War, region: str) -> None:
    if region not in war.mustered:
        war.mustered.append(region)
    _disband(war, region)


def meet(war: War, region: str, here: Mapping[str, Presence]) -> None:
    """Teams have come to a region. Its neutral fleet, if it has one, stands or gives way."""
    planet = war.planet(region)
    if planet and region not in war.control and region not in war.mustered:
        war.mustered.append(region)
        _muster(war, region, region, planet.garrison)
    teams = {side: presence for side, presence in here.items() if side != NEUTRAL}
    strongest = max(units.value(war.scenario, war.teams[side], each.strength) for side, each in teams.items())
    worth = garrison_value(war, region)
    if 0 < GIVES_WAY * worth <= strongest:
        _disband(war, region)
        for side in teams:
            war.teams[side].seen.pop(region, None)
            war.teams[side].news.append(
                f"The neutral fleet at {bold(region)} gives way: {strongest} is at least 4 × {worth} {HOUSE}."
            )


def convoys_enter(war: War) -> None:
    for convoy in war.schedule.values():
        if convoy.turn == war.turn:
            war.convoys[convoy.region] = convoy.name
            _muster(war, convoy.name, convoy.region, convoy.escort)


def convoys_leave(war: War) -> None:
    for region, name in list(war.convoys.items()):
        if war.schedule[name].last <= war.turn:
            remove_convoy(war, region)


def remove_convoy(war: War, region: str) -> None:
    if region in war.convoys:
        _disband(war, war.convoys.pop(region))


def scatter(war: War, region: str) -> None:
    """Neutrals who lose the field have nowhere to retreat to."""
    _disband(war, region)
    remove_convoy(war, region)
