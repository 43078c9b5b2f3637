"""/fleet buy and /fleet cancel."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, NamedTuple

from pydantic import Field

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.ref import Choice, Filled, Named, Ref
from rules.core.words.names import find, match
from rules.core.words.text import command, count, listing
from rules.games.imperial_storm.fleets import shipyard, units
from rules.games.imperial_storm.fleets.refs import HullRef, own
from rules.games.imperial_storm.orders.officers import Order
from rules.games.imperial_storm.orders.replies import reply
from rules.games.imperial_storm.reports import phrases
from rules.games.imperial_storm.scenario import PROBE, SQUADRON
from rules.games.imperial_storm.state import Ship, Team, War, money


def _catalogue(known: War, seat: str | None, filled: Filled) -> list[Choice]:
    """A form hides the card with the team's funds, so what they can't pay for is marked, and comes last."""
    scenario = known.scenario
    items = []
    if known.phase == "lobby":
        for name, fleet in scenario.fleets.items():
            price = scenario.cost(name)
            items.append((name, price, f"{name}: {price} · {count(len(fleet), 'task force')}"))
    for name, ship in scenario.ships.items():
        berths = f" · carries {count(ship.squadrons, 'squadron')}" if ship.squadrons else ""
        items.append((name, ship.value, f"{name}: {ship.value}{berths}"))
    for name, fighter in scenario.fighters.items():
        bombers = " bombers" if fighter.bomber else ""
        items.append((name, scenario.price(name), f"{name}: {scenario.price(name)} for {SQUADRON}{bombers}"))
    items.append((PROBE, scenario.probe, f"{PROBE}: {scenario.probe}"))
    funds = own(known, seat).funds.balance
    within = [Choice(name, label) for name, price, label in items if price <= funds]
    beyond = [Choice(name, f"{name}: {price} · you have {funds}") for name, price, _ in items if price > funds]
    return within + beyond


def _destinations(known: War, seat: str | None, filled: Filled) -> list[Choice]:
    scenario = known.scenario
    team = own(known, seat)
    item = find(str(filled.get("item")), [*scenario.ships, *scenario.fleets, *scenario.fighters, PROBE])
    planets = [Choice(planet, f"{planet}: a planet") for planet in known.planets(seat or "")]
    if item in scenario.ships or item in scenario.fleets:
        return planets
    free = {team.name_of(ship): room for ship, room in shipyard.room(scenario, team, item or "").items()}
    if item:
        return [Choice(name, f"{name}: room for {free[name]}") for name in free if free[name]]
    # A form is filled in all at once, so it must list every ship: any can carry a probe.
    rooms = {name: f"room for {count(free[name], 'squadron')}" if free[name] else "probes only" for name in free}
    return planets + [Choice(name, f"{name}: {room}") for name, room in rooms.items()]


def _where(team: Team, ship: str) -> str:
    if ship in team.ships:
        return units.region_of(team, team.ships[ship])
    return next(each.at for each in team.purchases if each.id == ship)


_AT = Option(
    "A planet for a ship; a ship for a squadron or a probe. If left out, home or your newest ship", _destinations
)


class Buy(Order):
    """Buy ships, squadrons and probes: the starting fleet, then reinforcements."""

    kind = "fleet buy"
    phases = ("lobby", "live")

    item: Annotated[str, Option("What to buy", _catalogue)]
    at: Annotated[HullRef | None, _AT] = None
    number: Annotated[int, Field(ge=1, le=20), Option("How many; 1 if left out")] = 1

    def give(self, known: War, team: Team, ctx: Context) -> None:
        scenario = known.scenario
        before = team.funds.balance
        shorts = {ship.short: name for name, ship in scenario.ships.items()}
        names = [*scenario.ships, *scenario.fighters, PROBE, *scenario.fleets]
        item = shorts.get(find(self.item, shorts) or "") or match(self.item, names, "item")
        bought = f"{self.number} × {item}" if self.number > 1 else item
        if item in scenario.fleets:
            lines = self._fleet(known, team, item, ctx)
        else:
            team.funds.pay(self.number * scenario.price(item), bought, ctx)
            buy_one = self._ship if item in scenario.ships else self._cargo
            lines = [buy_one(known, team, item, ctx) for _ in range(self.number)]
        # Several squadrons or probes on order for one ship read alike.
        lines = [*dict.fromkeys(lines), f"Paid {before - team.funds.balance}. Now {money(team.funds.balance)}."]
        reply(ctx, f"Bought: {bought}", lines)

    def _planet(self, known: War, seat: str) -> str:
        planets = known.planets(seat)
        if not planets:
            raise Refused("You control no planet for reinforcements to arrive at.")
        if self.at is None:
            from_home = known.scenario.distance[known.home(seat)]
            return min(planets, key=lambda planet: from_home[planet])
        if (region := find(self.at, known.scenario.regions)) and region not in planets:
            raise Refused(f"You do not control {region}. Ships arrive at {listing(planets, 'or')}.")
        return match(self.at, planets, "planet of yours")

    def _newest_with_room(self, known: War, team: Team, item: str, seat: str) -> str:
        """The newest ship is the one being fitted out."""
        places = [self._planet(known, seat)] if self.at else known.planets(seat)
        with_room = [ship for ship, free in shipyard.room(known.scenario, team, item).items() if free]
        for ship in reversed(with_room):
            if _where(team, ship) in places:
                return ship
        elsewhere = listing(map(team.name_of, with_room), "or")
        hint = f"Name one with “at”: {elsewhere}." if with_room else "Buy a ship to carry it first."
        if item in known.scenario.fighters and known.scenario.fighters[item].bomber:
            hint = f"A wing has one bomber squadron. {hint}"
        raise Refused(f"No ship at {listing(places, 'or') if places else 'a planet of yours'} has room. {hint}")

    def _ship(self, known: War, team: Team, item: str, ctx: Context) -> str:
        planet = self._planet(known, ctx.seat)
        purchase = shipyard.order(known, team, item, planet, ctx.secret_entry)
        if known.phase != "lobby":
            return phrases.due(team, purchase)
        there = [force for force in team.forces.values() if force.region == planet]
        force = there[-1] if there else units.new_force(team, planet, ctx.secret_entry)
        return f"{shipyard.commission(known, team, purchase, force).name} joins {force.name} at {planet}."

    def _cargo(self, known: War, team: Team, item: str, ctx: Context) -> str:
        """A squadron or a probe."""
        if self.at and not find(self.at, known.scenario.regions):
            ship = self.at.resolve(known, ctx)
        else:
            ship = HullRef.assume(known, ctx, lambda: self._newest_with_room(known, team, item, ctx.seat))
        purchase = shipyard.order(known, team, item, ship, ctx.secret_entry)
        if known.phase != "lobby":
            return phrases.due(team, purchase)
        return f"{shipyard.take_aboard(team, purchase, ctx.secret_entry)} goes aboard {team.name_of(ship)}."

    def _fleet(self, known: War, team: Team, fleet: str, ctx: Context) -> list[str]:
        if known.phase != "lobby":
            raise Refused("Ready-made fleets are for the lobby. Buy reinforcements by the ship and the squadron.")
        had = set(team.forces)
        before = team.funds.balance
        for _ in range(self.number):
            shipyard.buy_ready_made(known, team, fleet, self._planet(known, ctx.seat), ctx.secret_entry, ctx)
        new = team.forces.keys() - had
        if not new:
            raise Refused(f"Your {money(before)} buy none of it. {command('fleet cancel')} sells things back.")
        lines = list(phrases.forces(known, team, new))
        if before - team.funds.balance < self.number * known.scenario.cost(fleet):
            lines.append("That is as much of it as you can afford.")
        return lines


class Returnable(NamedTuple):
    name: str
    give_back: Callable[[], int]  # returns the refund that is due


def _sell_probe(known: War, ship: Ship) -> int:
    ship.probes -= 1
    return known.scenario.probe


def _sell_everything(known: War, team: Team) -> int:
    team.numbers = {}
    return sum(shipyard.sell(known, team, ship) for ship in list(team.ships.values()))


class ReturnableRef(Ref[War, Returnable]):
    noun = "purchase that can still be cancelled"

    @classmethod
    def among(cls, known: War, seat: str | None, filled: Filled) -> list[Named[Returnable]]:
        team = own(known, seat)
        found = cls._in_lobby(known, team) if known.phase == "lobby" else cls._on_order(known, team)
        return [Named(id_, each.name, each) for id_, each in found.items()]

    @staticmethod
    def _in_lobby(known: War, team: Team) -> dict[str, Returnable]:
        found = {}
        for unit in units.Presence(team.ships, team.squadrons).units:
            found[unit.id] = Returnable(unit.name, partial(shipyard.sell, known, team, unit))
        for ship in team.ships.values():
            if ship.probes:
                found[f"{PROBE} on {ship.id}"] = Returnable(
                    f"{PROBE} on {ship.name}", partial(_sell_probe, known, ship)
                )
        if team.ships:
            found["everything"] = Returnable("Everything", partial(_sell_everything, known, team))
        return found

    @staticmethod
    def _on_order(known: War, team: Team) -> dict[str, Returnable]:
        found = {}
        for each in team.purchases:
            if each.due > known.turn:
                name = each.name or f"{each.item} for {team.name_of(each.at)}"
                id_ = each.id or f"{each.item} for {each.at}"
                found[id_] = Returnable(name, partial(shipyard.cancel, known, team, each))
        return found


class Cancel(Order):
    """Take back a purchase made in the lobby, or in this turn."""

    kind = "fleet cancel"
    phases = ("lobby", "live")

    item: Annotated[ReturnableRef, Option("What to give back, for its full price")]

    def give(self, known: War, team: Team, ctx: Context) -> None:
        item = self.item.resolve(known, ctx)
        refund = item.give_back()
        team.funds.add(refund, f"Refund of {item.name}", ctx)
        reply(ctx, f"Cancelled: {item.name}", [f"Refunded {refund}. Now {money(team.funds.balance)}."])
