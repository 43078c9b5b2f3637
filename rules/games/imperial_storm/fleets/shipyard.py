"""Ordering ships, squadrons and probes, and delivering them. In the lobby a purchase is delivered at once."""

from collections import Counter
from contextlib import suppress

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.words.text import bold, count
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.scenario import PROBE, Scenario
from rules.games.imperial_storm.state import HOUSE, Force, Purchase, Ship, Squadron, Team, War, Wing, money

MOST_SHIPS = 100
MOST_PROBES = 10  # on one ship


def hulls(team: Team) -> dict[str, str]:
    """The class of every ship in play or on order, by id."""
    in_play = {ship.id: ship.kind for ship in team.ships.values()}
    return in_play | {each.id: each.item for each in team.purchases if each.id}


def room(scenario: Scenario, team: Team, item: str) -> dict[str, int]:
    """How many more of that item each ship can take. With no item, how many more squadrons."""
    if item == PROBE:
        free = dict.fromkeys(hulls(team), MOST_PROBES)
        for ship in team.ships.values():
            free[ship.id] -= ship.probes
        for probe in team.probes:
            if not probe.launched:
                free[probe.ship] -= 1
    else:
        free = {id_: scenario.ships[kind].squadrons for id_, kind in hulls(team).items()}
        for squadron in team.squadrons.values():
            if mothership := team.wings[squadron.wing].ship:
                free[mothership] -= 1
    for each in team.purchases:
        if not each.id and (each.item == PROBE) == (item == PROBE):
            free[each.at] -= 1
    if item in scenario.fighters and scenario.fighters[item].bomber:
        has_bombers = bombers(scenario, team)
        return {id_: 0 if has_bombers[id_] else min(berths, 1) for id_, berths in free.items()}
    return free


def bombers(scenario: Scenario, team: Team) -> Counter[str]:
    """The bomber squadrons that each ship has, aboard or on order. A wing may have one."""
    aboard = [(team.wings[each.wing].ship, each.kind) for each in team.squadrons.values()]
    on_order = [(each.at, each.item) for each in team.purchases if each.item in scenario.fighters]
    return Counter(ship for ship, kind in (*aboard, *on_order) if ship and scenario.fighters[kind].bomber)


def order(war: War, team: Team, item: str, at: str, origin: str) -> Purchase:
    """Order one item, bound for a planet if it is a ship and otherwise for a ship. The caller pays."""
    scenario = war.scenario
    purchase = Purchase(item=item, at=at, due=war.turn + 1)
    if item in scenario.ships:
        if len(hulls(team)) >= MOST_SHIPS:
            raise Refused(f"A team may have at most {MOST_SHIPS} capital ships.")
        purchase.id = team.new_id(scenario.ships[item].short, origin)
        purchase.name = team.new_name(scenario.ships[item].short)
    elif room(scenario, team, item)[at] < 1:
        if item != PROBE and room(scenario, team, "")[at] > 0:
            raise Refused(f"A wing has one bomber squadron, and {team.name_of(at)} has its own. Choose another ship.")
        berths = scenario.ships[hulls(team)[at]].squadrons
        most = count(MOST_PROBES, "probe") if item == PROBE else count(berths, "squadron")
        raise Refused(f"{team.name_of(at)} has no room for that: it carries at most {most} {HOUSE}.")
    team.purchases.append(purchase)
    return purchase


def commission(war: War, team: Team, purchase: Purchase, force: Force) -> Ship:
    """Put a ship that was on order into play."""
    team.purchases.remove(purchase)
    ship = Ship(id=purchase.id, name=purchase.name, kind=purchase.item, force=force.id, arrived=war.turn)
    team.ships[ship.id] = ship
    return ship


def take_aboard(team: Team, purchase: Purchase, origin: str) -> str:
    """Put a squadron or a probe that was on order aboard its ship, and return its name."""
    team.purchases.remove(purchase)
    if purchase.item == PROBE:
        team.ships[purchase.at].probes += 1
        return "A probe"
    wing = units.carried(team).get(purchase.at)
    if wing is None:
        wing = Wing(id=team.new_id("wing", origin), name=team.new_name("Wing"), ship=purchase.at)
        team.wings[wing.id] = wing
    kind = purchase.item
    squadron = Squadron(id=team.new_id(kind, origin), name=team.new_name(kind), kind=kind, wing=wing.id)
    team.squadrons[squadron.id] = squadron
    return squadron.name


def cancel(war: War, team: Team, purchase: Purchase) -> int:
    """Cancel a purchase, and whatever was on order for that ship. Returns the refund that is due."""
    team.purchases.remove(purchase)
    refund = war.scenario.price(purchase.item)
    if purchase.id:
        refund += cancel_for(war, team, purchase.id)
    return refund


def cancel_for(war: War, team: Team, ship: str) -> int:
    bound_for_it = [each for each in team.purchases if each.at == ship]
    return sum(cancel(war, team, each) for each in bound_for_it)


def sell(war: War, team: Team, unit: Ship | Squadron) -> int:
    """In the lobby, give back a squadron, or a ship with all that it carries. Returns the refund that is due."""
    scenario = war.scenario
    refund = scenario.price(unit.kind)
    if isinstance(unit, Ship):
        for wing in units.wings_of(team, unit):
            refund += sum(sell(war, team, squadron) for squadron in units.squadrons_of(team, wing))
        refund += unit.probes * scenario.probe
        del team.ships[unit.id]
    else:
        del team.squadrons[unit.id]
    units.tidy(team)
    return refund


def buy_ready_made(war: War, team: Team, fleet: str, planet: str, origin: str, ctx: Context) -> None:
    """Buy as much of a ready-made fleet as the funds allow, in the order listed."""
    scenario = war.scenario
    left = team.funds.balance
    for items in scenario.fleets[fleet]:
        force = units.new_force(team, planet, origin)
        carrier = None
        for item in items:
            if item in scenario.ships:
                carrier = None
            if scenario.price(item) > left:
                continue
            with suppress(Refused):
                if item in scenario.ships:
                    carrier = commission(war, team, order(war, team, item, planet, origin), force)
                    left -= scenario.price(item)
                elif carrier:
                    take_aboard(team, order(war, team, item, carrier.id, origin), origin)
                    left -= scenario.price(item)
        units.tidy(team)
    team.funds.pay(team.funds.balance - left, fleet, ctx)


def deliver(war: War, seat: str, ctx: Context) -> None:
    """The end of a turn's reinforcements. Ships come first, so that their wings can join them."""
    team = war.teams[seat]
    planets = war.planets(seat)
    formed: dict[str, Force] = {}
    for each in [each for each in team.purchases if each.id and each.due <= war.turn]:
        if not planets:
            refund = cancel(war, team, each)
            team.funds.add(refund, f"Refund of {each.name}", ctx)
            team.news.append(f"{each.name} has no planet to arrive at: {money(refund)} refunded.")
            continue
        planet = min(planets, key=lambda other: (war.scenario.distance[each.at][other], other))
        if planet not in formed:
            formed[planet] = units.new_force(team, planet, war.origin)
        commission(war, team, each, formed[planet])
        diverted = "" if planet == each.at else f", since {each.at} was lost {HOUSE}"
        team.news.append(f"🚀 {each.name} arrives at {planet} in {bold(formed[planet].name)}{diverted}.")
    for each in [each for each in team.purchases if each.due <= war.turn and each.at in team.ships]:
        ship = team.ships[each.at]
        if units.region_of(team, ship) in planets:
            team.news.append(f"🚀 {take_aboard(team, each, war.origin)} goes aboard {ship.name}.")
