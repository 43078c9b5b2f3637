"""The GM's changes to the map and the fleets. Each keeps a team's books balanced, and its orders possible."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.core.context import Context
from rules.core.fact import whole
from rules.core.model import Refused
from rules.core.words.names import match
from rules.core.words.text import command
from rules.games.imperial_storm import neutrals
from rules.games.imperial_storm.contact.rearguard import DAMAGED_TURNS
from rules.games.imperial_storm.fleets import shipyard, units, wings
from rules.games.imperial_storm.fleets.losses import book, lose
from rules.games.imperial_storm.orders.moves import call_off
from rules.games.imperial_storm.scenario import PROBE, SQUADRON
from rules.games.imperial_storm.state import Force, Ship, Squadron, Team, War, Wing

LOST = "lost"
NOBODY = "neutral"
_MOST_POINTS = 10_000_000


@dataclass(frozen=True)
class Adjustment:
    """What the GM asked for, of one of a team's secret facts."""

    war: War
    seat: str
    what: str
    typed: str
    choices: Sequence[str]
    reason: str
    ctx: Context

    @property
    def team(self) -> Team:
        return self.war.teams[self.seat]

    def origin(self) -> str:
        """For ids. The entry's own number would tell the team how much other secret business the GM has had.

        The time and the team's count of news tell it nothing. An undo changes the count, so it is remembered.
        """
        return self.ctx.memory.once("origin", lambda: f"{self.ctx.now.timestamp()}.{len(self.team.news)}")

    @property
    def arrival(self) -> int:
        """What the GM moves came at the end of the last turn, so a full turn there takes a planet."""
        return self.war.turn - 1

    def chosen(self) -> str:
        return match(self.typed, self.choices, f"value for {self.what}")


def _check_quiet(war: War) -> None:
    if war.phase == "lobby":
        raise Refused(f"That can be adjusted once the war has started. Until then, use {command('fleet buy')}.")
    if war.halted:
        raise Refused("Rearguards and battles count on the forces as they are. Adjust that once the halt is over.")


def set_score(war: War, seat: str, typed: str) -> None:
    if war.phase == "lobby":
        raise Refused("Victory points can be adjusted once the war has started.")
    war.scores[seat] = whole(typed, "victory_points", war.scores[seat], 0, _MOST_POINTS)


def set_control(war: War, planet: str, owner: str) -> None:
    _check_quiet(war)
    if owner == war.control.get(planet, NOBODY):
        return
    # As if it had been taken in play: its neutral fleet is gone for good.
    neutrals.disperse(war, planet)
    war.control.pop(planet, None)
    if owner != NOBODY:
        war.control[planet] = owner


def set_garrison(war: War, planet: str, typed: str) -> None:
    _check_quiet(war)
    if typed != "0":
        raise Refused("A neutral fleet can only be taken away: give 0.")
    neutrals.disperse(war, planet)


def set_funds(asked: Adjustment) -> None:
    funds = asked.team.funds
    before = funds.balance
    funds.fact(asked.seat, asked.what).adjust(asked.typed, asked.reason, asked.ctx)
    asked.team.earned += funds.balance - before


def set_prize_points(asked: Adjustment) -> None:
    asked.team.prize_points = whole(asked.typed, asked.what, asked.team.prize_points, 0, 1000)


def move_force(force: Force, asked: Adjustment) -> None:
    region = asked.chosen()
    _check_quiet(asked.war)
    call_off(asked.war, asked.team, force)
    units.enter(asked.team, force, region, asked.arrival)


def place_ship(ship: Ship, asked: Adjustment) -> None:
    war = asked.war
    team = asked.team
    _check_quiet(war)
    to = match(asked.typed.removeprefix("in "), asked.choices, "task force or region")
    call_off(war, team, ship)
    if to == LOST:
        wing = units.carried(team).get(ship.id)
        lose(war, team, {ship.id: 1}, asked.ctx)
        if wing:
            wings.rehome(war, asked.seat, wing, asked.ctx, turn=war.turn)
        return
    was = team.forces[ship.force]
    force = next((each for each in team.forces.values() if each.name == to), None)
    if force and (until := units.immobile_until(war, team, force) or units.immobile_until(war, team, was)):
        raise Refused(f"A damaged ship stays by itself until turn {until + 1}. Adjust its damage first.")
    if force is None or force.region != was.region:
        ship.arrived = asked.arrival
    ship.force = (force or units.new_force(team, to, asked.origin())).id
    units.tidy(team)


def set_damage(ship: Ship, asked: Adjustment) -> None:
    war = asked.war
    _check_quiet(war)
    turns = whole(asked.typed, "The turns of damage", max(0, ship.damaged_until + 1 - war.turn), 0, DAMAGED_TURNS)
    ship.damaged_until = war.turn - 1 + turns
    if turns:
        units.detach(asked.team, ship, asked.origin())
        asked.team.forces[ship.force].to = ""


def set_probes(ship: Ship, asked: Adjustment) -> None:
    _check_quiet(asked.war)
    scenario = asked.war.scenario
    most = ship.probes + shipyard.room(scenario, asked.team, PROBE)[ship.id]
    probes = whole(asked.typed, "probes", ship.probes, 0, most)
    book(asked.team, (probes - ship.probes) * scenario.probe)
    ship.probes = probes


def set_craft(squadron: Squadron, asked: Adjustment) -> None:
    _check_quiet(asked.war)
    team = asked.team
    craft = whole(asked.typed, squadron.name, squadron.craft, 0, SQUADRON)
    book(team, units.value(asked.war.scenario, team, {squadron.id: craft - squadron.craft}))
    squadron.craft = craft
    if not craft:
        del team.squadrons[squadron.id]
        wing = team.wings[squadron.wing]
        if not any(each.striking for each in units.squadrons_of(team, wing)):
            wings.stand_down(team, wing)
        units.tidy(team)


def set_base(wing: Wing, asked: Adjustment) -> None:
    _check_quiet(asked.war)
    carriers = {ship.name: ship.id for ship in wings.spare_carriers(asked.war, asked.team, wing)}
    base = match(asked.typed, [*carriers, *asked.war.planets(asked.seat)], f"spare carrier or planet of {asked.seat}")
    wings.stand_down(asked.team, wing)
    wings.rebase(asked.team, wing, carriers.get(base, base))


def add(force: Force | None, asked: Adjustment) -> None:
    """Give a task force a ship, a squadron or a probe, free and at once. With no force, a new one forms at home."""
    war = asked.war
    team = asked.team
    item = asked.chosen()
    _check_quiet(war)
    origin = asked.origin()
    force = force or units.new_force(team, war.home(asked.seat), origin)
    if item in war.scenario.ships:
        if units.immobile_until(war, team, force):
            raise Refused(f"{force.name} is damaged, and stays by itself. Add the ship to another task force.")
        ship = shipyard.commission(war, team, shipyard.order(war, team, item, force.region, origin), force)
        ship.arrived = asked.arrival
    else:
        free = shipyard.room(war.scenario, team, item)
        carriers = [ship for ship in units.ships_of(team, force) if free[ship.id]]
        if not carriers:
            raise Refused(f"No ship in {force.name} has room for that.")
        shipyard.take_aboard(team, shipyard.order(war, team, item, carriers[-1].id, origin), origin)
    book(team, war.scenario.price(item))
