"""Buying ships, squadrons and probes, and delivering them. In the lobby a purchase is delivered at once."""

from collections.abc import Sequence
from contextlib import suppress

from rules.core.model import Refused
from rules.core.words.text import bold, count
from rules.games.imperial_storm import units
from rules.games.imperial_storm.lines import HOUSE, money
from rules.games.imperial_storm.scenario import PROBE, Scenario, bombers_allowed
from rules.games.imperial_storm.state import Purchase, Ship, Squadron, Team, War, Wing

MOST_SHIPS = 100
MOST_PROBES = 10  # on one ship


def hulls(team: Team) -> dict[str, str]:
    """The class of every ship in play or on order."""
    return {name: ship.kind for name, ship in team.ships.items()} | {
        each.name: each.item for each in team.purchases if each.name
    }


def room(scenario: Scenario, team: Team, item: str) -> dict[str, int]:
    """How many more probes, or squadrons, each ship can take."""
    if item == PROBE:
        free = {name: MOST_PROBES - (team.ships[name].probes if name in team.ships else 0) for name in hulls(team)}
        for probe in team.probes:
            if not probe.launched:
                free[probe.ship] -= 1
    else:
        free = {name: scenario.ships[kind].squadrons for name, kind in hulls(team).items()}
        for squadron in team.squadrons.values():
            if ship := team.wings[squadron.wing].ship:
                free[ship] -= 1
    for each in team.purchases:
        if not each.name and (each.item == PROBE) == (item == PROBE):
            free[each.at] -= 1
    return free


def within_quota(team: Team) -> bool:
    return team.bombers_bought <= bombers_allowed(team.squadrons_bought)


def check_funds(team: Team, cost: int) -> None:
    if cost > team.funds:
        raise Refused(f"That costs {money(cost)}, and you have {team.funds}.")


def order(war: War, team: Team, item: str, at: str) -> Purchase:
    """Pay for one item, bound for a planet if it is a ship and otherwise for a ship."""
    scenario = war.scenario
    check_funds(team, price := scenario.price(item))
    name = ""
    if item in scenario.ships:
        if len(hulls(team)) >= MOST_SHIPS:
            raise Refused(f"A team may have at most {MOST_SHIPS} capital ships.")
        name = team.number(scenario.ships[item].short)
    elif room(scenario, team, item)[at] < 1:
        berths = scenario.ships[hulls(team)[at]].squadrons
        most = count(MOST_PROBES, "probe") if item == PROBE else count(berths, "squadron")
        raise Refused(f"{at} has no room for that: it carries at most {most} {HOUSE}.")
    if item in scenario.fighters:
        team.squadrons_bought += 1
        team.bombers_bought += scenario.fighters[item].bomber
    team.funds -= price
    team.purchases.append(Purchase(item=item, name=name, at=at, due=war.turn + 1))
    return team.purchases[-1]


def hand_over(war: War, team: Team, purchase: Purchase, force: str = "") -> str:
    """Put a purchase into play, a ship into `force`, and return its name."""
    team.purchases.remove(purchase)
    if purchase.name:
        team.ships[purchase.name] = Ship(kind=purchase.item, force=force, arrived=war.turn)
        return purchase.name
    if purchase.item == PROBE:
        team.ships[purchase.at].probes += 1
        return "A probe"
    wing = units.wing_of(team, purchase.at) or team.number("Wing")
    team.wings.setdefault(wing, Wing(ship=purchase.at))
    name = team.number(purchase.item)
    team.squadrons[name] = Squadron(kind=purchase.item, wing=wing)
    return name


def refund(war: War, team: Team, purchase: Purchase) -> int:
    """Cancel a purchase, and whatever was on order for that ship."""
    cancelled = [purchase, *(each for each in team.purchases if purchase.name and each.at == purchase.name)]
    for each in cancelled:
        team.purchases.remove(each)
        units.forget_purchase(war.scenario, team, each.item)
    total = sum(war.scenario.price(each.item) for each in cancelled)
    team.funds += total
    return total


def ready_made(war: War, team: Team, fleet: Sequence[Sequence[str]], planet: str) -> None:
    """Buy as much of a ready-made fleet as the funds allow, in the order listed."""
    scenario = war.scenario
    for items in fleet:
        force, ship = units.new_force(team, planet), ""
        for item in items:
            if item in scenario.ships:
                ship = ""
                with suppress(Refused):
                    ship = hand_over(war, team, order(war, team, item, planet), force)
            elif ship:
                with suppress(Refused):
                    hand_over(war, team, order(war, team, item, ship))
        units.tidy(team)
    # A fleet that was cut short may have too few fighters for its bombers.
    for name in reversed(list(team.squadrons)):
        if not within_quota(team) and scenario.fighters[team.squadrons[name].kind].bomber:
            sell(war, team, name)


def sell(war: War, team: Team, name: str) -> None:
    """In the lobby, give back a squadron, or a ship with all that it carries."""
    scenario = war.scenario
    if name in team.ships:
        for squadron in units.squadrons_of(team, units.wing_of(team, name)):
            sell(war, team, squadron)
        ship = team.ships.pop(name)
        team.funds += scenario.price(ship.kind) + ship.probes * scenario.probe
    else:
        kind = team.squadrons.pop(name).kind
        team.funds += scenario.price(kind)
        units.forget_purchase(scenario, team, kind)
    units.tidy(team)


def deliver(war: War, seat: str) -> None:
    """The end of a turn's reinforcements. Ships come first, so that their wings can join them."""
    team, planets = war.teams[seat], war.planets(seat)
    formed: dict[str, str] = {}
    for each in [each for each in team.purchases if each.name and each.due <= war.turn]:
        if not planets:
            team.news.append(f"{each.name} has no planet to arrive at: {money(refund(war, team, each))} refunded.")
            continue
        planet = min(planets, key=lambda other: (war.scenario.distance[each.at][other], other))
        if planet not in formed:
            formed[planet] = units.new_force(team, planet)
        hand_over(war, team, each, formed[planet])
        diverted = f", since {each.at} was lost {HOUSE}" * (planet != each.at)
        team.news.append(f"🚀 {each.name} arrives at {planet} in {bold(formed[planet])}{diverted}.")
    for each in [each for each in team.purchases if each.due <= war.turn and each.at in team.ships]:
        if team.forces[team.ships[each.at].force].region in planets:
            team.news.append(f"🚀 {hand_over(war, team, each)} goes aboard {each.at}.")
