"""The GM's changes to the map and the fleets. Each keeps a team's books balanced, and its orders possible."""

from rules.core.fact import whole
from rules.core.model import Refused
from rules.core.words.names import match
from rules.core.words.text import command
from rules.games.imperial_storm import contacts, marks, neutrals, orders, shipyard, units, wings
from rules.games.imperial_storm.rearguard import DAMAGED_TURNS
from rules.games.imperial_storm.scenario import PROBE, SQUADRON
from rules.games.imperial_storm.state import War

LOST, NOBODY = "lost", "neutral"
_MOST = 10_000_000


def _check_quiet(war: War) -> None:
    if war.phase == "lobby":
        raise Refused(f"That can be adjusted once the war has started. Until then, use {command('fleet buy')}.")
    if war.halted:
        raise Refused("Rearguards and battles count on the forces as they are. Adjust that once the halt is over.")


def set_funds(war: War, seat: str, typed: str) -> None:
    team = war.teams[seat]
    funds = whole(typed, "funds", team.funds, 0, _MOST)
    team.funds, team.earned = funds, team.earned + funds - team.funds


def set_score(war: War, seat: str, typed: str) -> None:
    if war.phase == "lobby":
        raise Refused("Victory points can be adjusted once the war has started.")
    war.scores[seat] = whole(typed, "victory_points", war.scores[seat], 0, _MOST)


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


def move_force(war: War, seat: str, name: str, region: str) -> None:
    _check_quiet(war)
    team = war.teams[seat]
    orders.call_off(war, team, name)
    team.forces[name].region = region
    for ship in units.ships_of(team, name):
        # It came at the end of the last turn, so a full turn there takes a planet.
        team.ships[ship].arrived = war.turn - 1


def place_ship(war: War, seat: str, name: str, typed: str) -> None:
    _check_quiet(war)
    team = war.teams[seat]
    before, ship = marks.names(team), team.ships[name]
    to = match(typed.removeprefix("in "), [LOST, *team.forces, *war.scenario.regions], "task force or region")
    orders.call_off(war, team, name)
    if to == LOST:
        wing = units.wing_of(team, name)
        units.lose(war, team, {name: 1})
        if wing:
            wings.rehome(war, seat, wing)
    elif to in team.forces:
        if until := units.immobile_until(war, team, to) or units.immobile_until(war, team, ship.force):
            raise Refused(f"A damaged ship stays by itself until turn {until + 1}. Adjust its damage first.")
        if team.forces[to].region != team.forces[ship.force].region:
            ship.arrived = war.turn - 1
        ship.force = to
    else:
        ship.force, ship.arrived = units.new_force(team, to), war.turn - 1
    units.tidy(team)
    marks.stamp(team, before, "GM")


def set_damage(war: War, seat: str, name: str, typed: str) -> None:
    _check_quiet(war)
    team = war.teams[seat]
    before, ship = marks.names(team), team.ships[name]
    turns = whole(typed, "The turns of damage", max(0, ship.damaged_until + 1 - war.turn), 0, DAMAGED_TURNS)
    ship.damaged_until = war.turn - 1 + turns
    if turns:
        contacts.detach(team, name)
        team.forces[ship.force].to = ""
    marks.stamp(team, before, "GM")


def set_probes(war: War, seat: str, name: str, typed: str) -> None:
    _check_quiet(war)
    team = war.teams[seat]
    ship = team.ships[name]
    probes = whole(typed, "probes", ship.probes, 0, ship.probes + shipyard.room(war.scenario, team, PROBE)[name])
    _book(war, seat, (probes - ship.probes) * war.scenario.probe)
    ship.probes = probes


def set_craft(war: War, seat: str, name: str, typed: str) -> None:
    _check_quiet(war)
    team = war.teams[seat]
    squadron = team.squadrons[name]
    craft = whole(typed, name, squadron.craft, 0, SQUADRON)
    _book(war, seat, units.value(war.scenario, team, {name: craft - squadron.craft}))
    squadron.craft = craft
    if not craft:
        del team.squadrons[name]
        if not any(each.striking for each in units.squadrons_of(team, squadron.wing).values()):
            orders.stand_down(team, squadron.wing)
        units.tidy(team)


def set_base(war: War, seat: str, name: str, typed: str) -> None:
    _check_quiet(war)
    team = war.teams[seat]
    spare = wings.spare_carriers(war, team, len(units.squadrons_of(team, name)))
    base = match(typed, [*spare, *war.planets(seat)], f"spare carrier or planet of {seat}")
    orders.stand_down(team, name)
    wings.rebase(team, name, base)


def add(war: War, seat: str, force: str, item: str) -> None:
    """Give a task force a ship, a squadron or a probe, free and at once. With no force, a new one forms at home."""
    _check_quiet(war)
    team, scenario = war.teams[seat], war.scenario
    before, free = marks.names(team), shipyard.room(scenario, team, item)
    if item in scenario.ships:
        if force and units.immobile_until(war, team, force):
            raise Refused(f"{force} is damaged, and stays by itself. Add the ship to another task force.")
        force = force or units.new_force(team, war.home(seat))
        at = team.forces[force].region
    elif not (at := next((ship for ship in reversed(units.ships_of(team, force)) if free[ship]), "")):
        raise Refused(f"No ship in {force} has room for that.")
    team.funds += scenario.price(item)
    _book(war, seat, scenario.price(item))
    name = shipyard.hand_over(war, team, shipyard.order(war, team, item, at), force)
    # It was not bought, so it does not count towards the share of bombers.
    units.forget_purchase(scenario, team, item)
    if name in team.ships:
        team.ships[name].arrived = war.turn - 1
    marks.stamp(team, before, "GM")


def _book(war: War, seat: str, gain: int) -> None:
    """What is taken away counts as lost. What is given makes good losses first, and beyond them counts as earned."""
    team = war.teams[seat]
    made_good = min(gain, team.lost)
    team.lost -= made_good
    team.earned += gain - made_good
