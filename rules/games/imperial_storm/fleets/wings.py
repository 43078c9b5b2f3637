"""Starfighters coming home: to their mothership, to a new base, or not at all."""

from rules.core.context import Context
from rules.core.words.text import bold, listing
from rules.games.imperial_storm import intelligence
from rules.games.imperial_storm.fleets import shipyard, units
from rules.games.imperial_storm.fleets.losses import lose
from rules.games.imperial_storm.state import HOUSE, Ship, Team, War, Wing

ENDURANCE = 2  # how many regions a strike can fly on to a base that is not its own


def stand_down(team: Team, wing: Wing) -> None:
    wing.target = ""
    wing.flight = "aboard"
    for squadron in units.squadrons_of(team, wing):
        squadron.striking = False


def spare_carriers(war: War, team: Team, wing: Wing) -> list[Ship]:
    """A ship carries one wing, so only an empty one has room for another."""
    free = shipyard.room(war.scenario, team, "")
    classes = war.scenario.ships
    squadrons = len(units.squadrons_of(team, wing))
    return [ship for ship in team.ships.values() if free[ship.id] == classes[ship.kind].squadrons >= squadrons]


def _bases(war: War, seat: str, wing: Wing, start: str, reach: int, turn: int) -> list[str]:
    """Every spare carrier in reach, nearest first; else the nearest planets."""
    team = war.teams[seat]
    away = war.scenario.distance[start]
    carriers = [ship for ship in spare_carriers(war, team, wing) if away[units.region_of(team, ship)] <= reach]
    if carriers:
        carriers.sort(key=lambda ship: (away[units.region_of(team, ship)], ship.name))
        return [ship.id for ship in carriers]
    planets = {planet: away[planet] for planet in war.planets(seat) if intelligence.enemy_at(team, planet) < turn}
    nearest = min([reach, *planets.values()])
    return sorted(planet for planet, distance in planets.items() if distance == nearest)


def rebase(team: Team, wing: Wing, base: str) -> None:
    """`base` is a ship's id, or a planet."""
    wing.ship = base if base in team.ships else ""
    wing.planet = "" if base in team.ships else base
    wing.adrift = ""


def rehome(war: War, seat: str, wing: Wing, ctx: Context, *, turn: int) -> None:
    """It avoids a planet where an enemy was seen in that turn."""
    team = war.teams[seat]
    distance = war.scenario.distance
    squadrons = units.squadrons_of(team, wing)
    away = {each.id: each.craft for each in squadrons if each.striking}
    if len(away) == len(squadrons):
        bases = _bases(war, seat, wing, wing.target, ENDURANCE, turn)
        fate = f"finds no base within two regions {HOUSE}, and is missing in action"
    else:
        bases = _bases(war, seat, wing, wing.adrift, len(distance), turn)
        fate = "runs out of fuel"
    if not bases:
        lost = _strand(war, team, {each.id: each.craft for each in squadrons}, ctx)
        team.news.append(f"☠️ {bold(wing.name)} {fate}: {lost}.")
        return
    rebase(team, wing, bases[0])
    first, *others = map(team.name_of, bases)
    wing.offers = bases if others else []
    choice = f" You may choose {listing(others, 'or')} instead." if others else ""
    team.news.append(f"{bold(wing.name)} has lost its base, and moves to {first}.{choice}")
    if away and distance[wing.target][units.region_of(team, wing)] > ENDURANCE:
        lost = _strand(war, team, away, ctx)
        team.news.append(f"☠️ Its strike can't fly that far, and is missing in action: {lost}.")


def _strand(war: War, team: Team, craft: dict[str, int], ctx: Context) -> str:
    """They come back if a correction gives them their base again."""
    team.stranded |= craft
    return lose(war, team, craft, ctx)


def come_home(war: War, seat: str, ctx: Context) -> None:
    """End the strikes, and find a base for each wing that has lost its mothership or its planet."""
    team = war.teams[seat]
    for wing in list(team.wings.values()):
        if wing.planet and war.control.get(wing.planet) != seat:
            wing.adrift = wing.planet
            wing.planet = ""
        if wing.adrift:
            rehome(war, seat, wing, ctx, turn=war.turn)
        elif wing.target and any(each.striking for each in units.squadrons_of(team, wing)):
            where = f"{team.name_of(wing.ship)} at {units.region_of(team, wing)}" if wing.ship else wing.planet
            team.news.append(f"{bold(wing.name)} returns from {wing.target} to {where}.")
        if wing.target:
            stand_down(team, wing)
