"""/fleet buy and /fleet cancel."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.ref import Choice
from rules.core.words.names import find, match
from rules.core.words.text import command, count, listing
from rules.games.imperial_storm import lines, marks, shipyard, typed, units
from rules.games.imperial_storm.bridge import Order, reply
from rules.games.imperial_storm.lines import HOUSE
from rules.games.imperial_storm.scenario import PROBE, SQUADRON, bombers_allowed
from rules.games.imperial_storm.state import Purchase, Team, War
from rules.games.imperial_storm.suggestions import own


def _catalogue(known: War, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    scenario = known.scenario
    items = []
    for name, fleet in scenario.fleets.items() if known.phase == "lobby" else ():
        items.append(Choice(name, f"{name}: {scenario.cost(name)} · {count(len(fleet), 'task force')}"))
    for name, ship in scenario.ships.items():
        berths = f" · carries {ship.squadrons}" * bool(ship.squadrons)
        items.append(Choice(name, f"{name}: {ship.value}{berths}"))
    for name, fighter in scenario.fighters.items():
        items.append(Choice(name, f"{name}: {scenario.price(name)} for {SQUADRON}{' bombers' * fighter.bomber}"))
    return [*items, Choice(PROBE, f"{PROBE}: {scenario.probe}")]


def _destinations(known: War, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    scenario, team = known.scenario, own(known, seat)
    item = find(str(filled.get("item")), [*scenario.ships, *scenario.fleets, *scenario.fighters, PROBE])
    planets = [Choice(planet, f"{planet}: a planet") for planet in known.planets(seat or "")]
    if item in scenario.ships or item in scenario.fleets:
        return planets
    free = shipyard.room(scenario, team, item or "")
    if item:
        return [Choice(name, f"{name}: room for {free[name]}") for name in free if free[name]]
    # A form is filled in all at once, so it must list every ship: any can carry a probe.
    rooms = {name: f"room for {count(free[name], 'squadron')}" if free[name] else "probes only" for name in free}
    return planets + [Choice(name, f"{name}: {room}") for name, room in rooms.items()]


def _check_quota(team: Team) -> None:
    if not shipyard.within_quota(team):
        raise Refused(
            f"A team may buy one bomber squadron in six, rounded up {HOUSE}. That would make "
            f"{team.bombers_bought} of {team.squadrons_bought}, and the most is "
            f"{bombers_allowed(team.squadrons_bought)}."
        )


def _where(team: Team, ship: str) -> str:
    if ship in team.ships:
        return units.region_of(team, ship)
    return next(each.at for each in team.purchases if each.name == ship)


class Buy(Order):
    """Buy ships, squadrons and probes: the starting fleet, then reinforcements."""

    kind = "fleet buy"
    naming = ("at", "aboard")
    phases = ("lobby", "live")

    item: Annotated[str, Option("What to buy", _catalogue)]
    at: Annotated[str | None, Option("A planet, or the ship to carry it", _destinations)] = None
    number: Annotated[int, Field(ge=1, le=20), Option("How many; 1 if left out")] = 1
    aboard: str = ""  # the ships that it went to, filled in when it is given, so that a replay picks no others

    def give(self, known: War, team: Team, ctx: Context) -> None:
        scenario, before = known.scenario, team.funds
        shorts = {ship.short: name for name, ship in scenario.ships.items()}
        names = [*scenario.ships, *scenario.fighters, PROBE, *scenario.fleets]
        item = shorts.get(find(self.item, shorts) or "") or match(self.item, names, "item")
        if item in scenario.fleets:
            told = self._fleet(known, team, item, ctx.seat)
        else:
            shipyard.check_funds(team, self.number * scenario.price(item))
            carriers = typed.parts(self.aboard) or [""] * self.number
            told = [self._one(known, team, item, ctx.seat, carrier) for carrier in carriers]
            if item in scenario.fighters and scenario.fighters[item].bomber:
                _check_quota(team)
        # Several squadrons or probes on order for one ship read alike.
        told = [*dict.fromkeys(told), f"Paid {before - team.funds}. Now {lines.money(team.funds)}."]
        reply(known, ctx, f"Bought: {f'{self.number} × ' * (self.number > 1)}{item}", told)

    def _planet(self, known: War, seat: str) -> str:
        planets = known.planets(seat)
        if not planets:
            raise Refused("You control no planet for reinforcements to arrive at.")
        if self.at is None:
            return min(planets, key=known.scenario.distance[known.home(seat)].__getitem__)
        if (region := find(self.at, known.scenario.regions)) and region not in planets:
            raise Refused(f"You do not control {region}. Ships arrive at {listing(planets, 'or')}.")
        return match(self.at, planets, "planet of yours")

    def _carrier(self, known: War, team: Team, item: str, seat: str) -> str:
        free, planets = shipyard.room(known.scenario, team, item), known.planets(seat)
        if self.at and not find(self.at, known.scenario.regions):
            return match(self.at, free, "ship of yours")
        places = [self._planet(known, seat)] if self.at else planets
        # The newest ship first: it is the one being fitted out.
        if ship := next((name for name in reversed(free) if free[name] and _where(team, name) in places), None):
            return ship
        elsewhere = [name for name in free if free[name]]
        hint = f"Name one with “at”: {listing(elsewhere, 'or')}." if elsewhere else "Buy a ship to carry it first."
        raise Refused(f"No ship at {listing(places, 'or') if places else 'a planet of yours'} has room. {hint}")

    def _one(self, known: War, team: Team, item: str, seat: str, carrier: str) -> str:
        is_ship = item in known.scenario.ships
        at = carrier or (self._planet(known, seat) if is_ship else self._carrier(known, team, item, seat))
        if not is_ship and not carrier:
            self.aboard += f"{at},"
            self.pinned = (self.pinned or {}) | marks.pin(team, [at])
        purchase = shipyard.order(known, team, item, at)
        if known.phase != "lobby":
            return lines.due(purchase)
        if not is_ship:
            return f"{shipyard.hand_over(known, team, purchase)} goes aboard {at}."
        there = [name for name, force in team.forces.items() if force.region == at]
        force = there[-1] if there else units.new_force(team, at)
        return f"{shipyard.hand_over(known, team, purchase, force)} joins {force} at {at}."

    def _fleet(self, known: War, team: Team, item: str, seat: str) -> list[str]:
        if known.phase != "lobby":
            raise Refused("Ready-made fleets are for the lobby. Buy reinforcements by the ship and the squadron.")
        had, before, fleet = set(team.forces), team.funds, known.scenario.fleets[item]
        for _ in range(self.number):
            shipyard.ready_made(known, team, fleet, self._planet(known, seat))
        if not (new := [name for name in team.forces if name not in had]):
            raise Refused(f"Your {lines.money(before)} buy none of it. {command('fleet cancel')} sells things back.")
        short = before - team.funds < self.number * known.scenario.cost(item)
        return [*lines.forces(known, team, new), *["That is as much of it as you can afford."] * short]


def _returnable(known: War, team: Team) -> dict[str, Purchase | None]:
    if known.phase == "lobby":
        probes = [f"{PROBE} on {name}" for name, ship in team.ships.items() if ship.probes]
        return dict.fromkeys([*team.ships, *team.squadrons, *probes, *["Everything"] * bool(team.ships)])
    return {each.name or f"{each.item} for {each.at}": each for each in team.purchases if each.due > known.turn}


def _suggest_returnable(known: War, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    return list(_returnable(known, own(known, seat)))


class Cancel(Order):
    """Take back a purchase made in the lobby, or in this turn."""

    kind = "fleet cancel"
    naming = ("item",)
    phases = ("lobby", "live")

    item: Annotated[str, Option("What to give back, for its full price", _suggest_returnable)]

    def give(self, known: War, team: Team, ctx: Context) -> None:
        returnable, before, was_within = _returnable(known, team), team.funds, shipyard.within_quota(team)
        name = match(self.item, returnable, "purchase that can still be cancelled")
        if purchase := returnable[name]:
            shipyard.refund(known, team, purchase)
        elif name in team.ships or name in team.squadrons:
            shipyard.sell(known, team, name)
        elif name == "Everything":
            for ship in list(team.ships):
                shipyard.sell(known, team, ship)
            team.numbers = {}
        else:
            team.ships[name.removeprefix(f"{PROBE} on ")].probes -= 1
            team.funds += known.scenario.probe
        if was_within:
            _check_quota(team)
        told = [f"Refunded {team.funds - before}. Now {lines.money(team.funds)}."]
        reply(known, ctx, f"Cancelled: {name}", told)
