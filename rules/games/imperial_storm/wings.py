"""Starfighters coming home: to their mothership, to a new base, or not at all."""

from collections.abc import Iterator

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer, Prompt
from rules.core.words.text import bold, listing
from rules.games.imperial_storm import intelligence, shipyard, units
from rules.games.imperial_storm.bridge import Order, reply
from rules.games.imperial_storm.lines import HOUSE
from rules.games.imperial_storm.orders import stand_down
from rules.games.imperial_storm.state import Team, War

ENDURANCE = 2  # how many regions a strike can fly on to a base that is not its own


def spare_carriers(war: War, team: Team, squadrons: int) -> list[str]:
    """A ship carries one wing, so only an empty one has room for another."""
    free, ships = shipyard.room(war.scenario, team, ""), war.scenario.ships
    return [name for name, ship in team.ships.items() if free[name] == ships[ship.kind].squadrons >= squadrons]


def _bases(war: War, seat: str, wing: str, origin: str, reach: int) -> list[str]:
    """Every spare carrier in reach, nearest first; else the nearest planets."""
    team, away = war.teams[seat], war.scenario.distance[origin]
    ships = spare_carriers(war, team, len(units.squadrons_of(team, wing)))
    carriers = {ship: away[units.region_of(team, ship)] for ship in ships}
    planets = {planet: away[planet] for planet in war.planets(seat) if intelligence.enemy_at(team, planet) < war.turn}
    if in_reach := [ship for ship in ships if carriers[ship] <= reach]:
        return sorted(in_reach, key=lambda ship: (carriers[ship], ship))
    nearest = min([reach, *planets.values()])
    return sorted(planet for planet, distance in planets.items() if distance == nearest)


def rebase(team: Team, name: str, base: str) -> None:
    wing = team.wings[name]
    wing.ship, wing.planet, wing.adrift = (base, "", "") if base in team.ships else ("", base, "")


def rehome(war: War, seat: str, name: str) -> None:
    team = war.teams[seat]
    wing, squadrons, distance = team.wings[name], units.squadrons_of(team, name), war.scenario.distance
    away = {key: each.craft for key, each in squadrons.items() if each.striking}
    all_away = len(away) == len(squadrons)
    origin, reach = (wing.target, ENDURANCE) if all_away else (wing.adrift, len(distance))
    if not (bases := _bases(war, seat, name, origin, reach)):
        why = f"finds no base within two regions {HOUSE}, and is missing in action" if all_away else "runs out of fuel"
        lost = units.lose(war, team, {key: each.craft for key, each in squadrons.items()})
        team.news.append(f"☠️ {bold(name)} {why}: {lost}.")
        return
    rebase(team, name, bases[0])
    wing.offers = bases if len(bases) > 1 else []
    choice = f" You may choose {listing(bases[1:], 'or')} instead." if wing.offers else ""
    team.news.append(f"{bold(name)} has lost its base, and moves to {bases[0]}.{choice}")
    if away and distance[wing.target][units.base_region(team, wing)] > ENDURANCE:
        team.news.append(f"☠️ Its strike can't fly that far, and is missing in action: {units.lose(war, team, away)}.")


def come_home(war: War, seat: str) -> None:
    """End the strikes, and find a base for each wing that has lost its mothership or its planet."""
    team = war.teams[seat]
    for name, wing in list(team.wings.items()):
        if wing.planet and war.control.get(wing.planet) != seat:
            wing.planet, wing.adrift = "", wing.planet
        if wing.adrift:
            rehome(war, seat, name)
        elif wing.target and any(each.striking for each in units.squadrons_of(team, name).values()):
            where = f"{wing.ship} at {units.base_region(team, wing)}" if wing.ship else wing.planet
            team.news.append(f"{bold(name)} returns from {wing.target} to {where}.")
        if wing.target and name in team.wings:
            stand_down(team, name)


class Rebase(Order):
    kind = "fleet rebase"
    slash = False
    naming = ("wing", "base")

    wing: str
    base: str

    def give(self, known: War, team: Team, ctx: Context) -> None:
        if self.wing not in team.wings or self.base not in _open_offers(known, ctx.seat, self.wing):
            raise Refused(f"{self.base} is no longer open to {self.wing}.")
        lines = ["Its strike is called off, since its base has changed."] * bool(team.wings[self.wing].target)
        stand_down(team, self.wing)
        rebase(team, self.wing, self.base)
        reply(
            known, ctx, f"{self.wing} is based on {self.base}", lines, *(each.id for each in prompts(known, ctx.seat))
        )


def _open_offers(war: War, seat: str, name: str) -> list[str]:
    team = war.teams[seat]
    wing = team.wings[name]
    spare = spare_carriers(war, team, len(units.squadrons_of(team, name)))
    offers = [base for base in wing.offers if base in (*spare, *war.planets(seat)) and base != wing.planet]
    overhead = [ship for ship in spare if units.region_of(team, ship) == wing.planet]
    return list(dict.fromkeys((*offers, *overhead)))


def prompts(war: War, seat: str) -> Iterator[Prompt]:
    """The choice of a base holds nothing up, since waiting for it would show in public."""
    for name, wing in war.teams[seat].wings.items():
        if (wing.offers or wing.planet) and (offers := _open_offers(war, seat, name)):
            answers = [Answer(f"{name} to {base}", Rebase, {"wing": name, "base": base}) for base in offers]
            text = f"leave {name} on {wing.ship or wing.planet}, or choose another base"
            menu = f"A new base for {name}…" * (len(offers) > 2)
            yield Prompt(f"base-{seat}-{name}", text, answers, (seat,), optional=True, secret=True, menu=menu)
