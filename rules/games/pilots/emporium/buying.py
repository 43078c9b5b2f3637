"""Buying ships and cards, and trading them in."""

from typing import Annotated, Literal

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.words.names import match
from rules.core.words.text import command, listing
from rules.games.pilots import fitting
from rules.games.pilots.as_played import check_stock
from rules.games.pilots.catalogue import Catalogue, ShipType
from rules.games.pilots.emporium.wares import elite_fault, give_up, suggest_trade_ins, suggest_wares, trade_in_value
from rules.games.pilots.fitting import Bay
from rules.games.pilots.news import announce, in_the_emporium
from rules.games.pilots.refs import GoodsRef, ShipRef, pilot_at_base
from rules.games.pilots.state import Goods, Pilot, Ship, Squadron, name_of
from rules.games.pilots.stock import Stock

_TRADE_IN = "A ship or upgrade, for half its price. Cards that then fit none of your ships are sold too"


def _trade_in(shop: Catalogue, pilot: Pilot, item: Goods, ctx: Context) -> list[str]:
    """Returns the cards that it leaves loose."""
    pilot.purse.add(trade_in_value(shop, item), f"Traded in {name_of(item)}", ctx)
    return give_up(shop, pilot, item)


def _rehome_or_sell(shop: Catalogue, pilot: Pilot, loose: list[str], first: Ship | None, ctx: Context) -> list[str]:
    news, left = fitting.rehome(shop, pilot, loose, first)
    for name in left:
        pilot.purse.add(trade_in_value(shop, name), f"Traded in {name}, which no longer fits", ctx)
    return news


def _misfits(shop: Catalogue, name: str, bays: list[Bay]) -> str:
    card = shop.upgrades[name]
    reasons = " ".join(f"{name} does not fit your {bay.ship.name}: {bay.misfit(card)}." for bay in bays)
    if not any(bay.is_full(card.type) for bay in bays):
        return reasons
    if fitting.personal(shop, name):
        return f"{reasons} To make room, {command('pilot fit')} can leave crew in reserve."
    return f"{reasons} To make room, trade a card in."


def _check_keeps_a_ship(pilot: Pilot) -> None:
    if not pilot.hangar:
        raise Refused(f"Your last ship can only go as the trade-in for another, with {command('pilot buy')}.")


class Buy(Action[Squadron]):
    """Buy a ship, an upgrade, crew or an elite card."""

    kind = "pilot buy"
    phases = ("lobby", "live")

    item: Annotated[str, Option("What to buy", suggest_wares)]
    trade_in: Annotated[GoodsRef | None, Option(_TRADE_IN, suggest_trade_ins, "Trade-in")] = None
    ship: Annotated[ShipRef | None, Option("Which of your ships to fit it to")] = None
    shelf: Literal["all", "cards", "ships"] = "all"  # what a form offers

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot = pilot_at_base(squadron, ctx)
        shop = squadron.shop
        kind = shop.find_ship(self.item)
        if not (kind or shop.namesakes(self.item)):
            match(self.item, [*shop.ships, *shop.upgrades], "ship or card", [f"the list in {command('pilot shop')}"])
        flown = pilot.hangar[0]
        old = self._old(squadron, ctx)
        loose = _trade_in(shop, pilot, old, ctx) if old else []
        if kind:
            name = kind.name
            price = kind.cost
            to_fly = ctx.memory.once("to fly", lambda: old is flown)
            ship, news = self._ship(squadron, pilot, kind, ctx, to_fly=to_fly)
        else:
            _check_keeps_a_ship(pilot)
            name, ship, news = self._card(squadron, pilot, ctx)
            price = shop.price_on(name, ship.type, pilot.skill)
        news += _rehome_or_sell(shop, pilot, loose, ship, ctx)
        price = ctx.memory.once("price", lambda: price)
        refusal = ""
        if kind and not old:
            fetches = f"As a trade-in, your {flown.name} would fetch {trade_in_value(shop, flown)} GC."
            refusal = f"That costs {price} GC, and you have {pilot.bank}. {fetches}"
        pilot.purse.pay(price, name, ctx, refusal)
        announce(squadron, ctx, f"{ctx.seat} buys: {name}", news + pilot.purse.working(ctx))

    def _old(self, squadron: Squadron, ctx: Context) -> Goods | None:
        try:
            return self.trade_in.resolve(squadron, ctx) if self.trade_in else None
        except Refused as refusal:
            ctx.forbid(str(refusal))
            ctx.remark("Its trade-in is not there, so it is bought at the full price.")
            return None

    @staticmethod
    def _ship(
        squadron: Squadron, pilot: Pilot, kind: ShipType, ctx: Context, *, to_fly: bool
    ) -> tuple[Ship, list[str]]:
        check_stock(Stock(squadron).ship_fault(kind), ctx)
        ship = fitting.add_ship(pilot, kind.name, ctx.entry, first=to_fly)
        return ship, [] if to_fly else [f"It waits in the hangar, for {in_the_emporium('Fly another ship')}."]

    def _card(self, squadron: Squadron, pilot: Pilot, ctx: Context) -> tuple[str, Ship, list[str]]:
        shop = squadron.shop
        ships = [self.ship.resolve(squadron, ctx)] if self.ship else pilot.hangar
        bays = [Bay(shop, ship, pilot.skill) for ship in ships]
        # R2-D2 is an astromech on an X-Wing, and crew on a freighter. A replay buys the one that was bought.
        names = shop.namesakes(self.item)
        fitting_names = (name for bay in bays for name in names if bay.fits(shop.upgrades[name]))
        name = shop.upgrade(ctx.memory.once("card", lambda: next(fitting_names, names[0])))
        card = shop.upgrades[name]
        bay = next((bay for bay in bays if bay.fits(card)), None)
        if card.type == shop.elite and (why := elite_fault(shop, pilot, name, ships[0])):
            raise Refused(f"You can't take {name}: {why}.")
        if bay is None and card.type != shop.elite:
            raise Refused(_misfits(shop, name, bays))
        check_stock(Stock(squadron).card_fault(name), ctx)
        if bay is None or (card.type == shop.elite and not pilot.elite):
            old = pilot.elite
            pilot.elite = name
            return name, ships[0], [f"It replaces {old}, which is lost."] if old else []
        bay.ship.cards.append(name)
        news = [f"Fitted to the {bay.ship.name}."]
        if card.grants:
            news.append(f"The bar gains: {listing(card.grants)}.")
        return name, bay.ship, news


class Sell(Action[Squadron]):
    """Trade in a ship or an upgrade, for half its price."""

    kind = "pilot sell"
    phases = ("lobby", "live")

    item: Annotated[GoodsRef, Option(_TRADE_IN, suggest_trade_ins)]

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot = pilot_at_base(squadron, ctx)
        item = self.item.resolve(squadron, ctx)
        loose = _trade_in(squadron.shop, pilot, item, ctx)
        _check_keeps_a_ship(pilot)
        news = _rehome_or_sell(squadron.shop, pilot, loose, None, ctx)
        announce(squadron, ctx, f"{ctx.seat} trades in: {name_of(item)}", news + pilot.purse.working(ctx))
