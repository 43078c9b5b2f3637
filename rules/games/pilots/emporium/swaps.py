"""Horse-trading between pilots: one offers, and the other agrees."""

from typing import Annotated

from pydantic import Field

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Model, Refused
from rules.core.notice import EVERYONE, Card, Section
from rules.core.offer import Offer
from rules.core.ref import Choice, Filled
from rules.core.words.names import find
from rules.core.words.text import bold, command, listing
from rules.games.pilots import fitting
from rules.games.pilots.catalogue import Catalogue
from rules.games.pilots.news import announce
from rules.games.pilots.refs import GoodsRef, PilotRef, pilot_at_base
from rules.games.pilots.state import REBEL_COLOUR, Goods, Pilot, Ship, Squadron


def _hand_over(shop: Catalogue, pilot: Pilot, item: Goods | None) -> list[str]:
    """Take the goods from their owner. Returns the elite cards that stay behind."""
    if isinstance(item, Ship):
        pilot.hangar.remove(item)
        kept = [name for name in item.cards if shop.upgrades[name].type == shop.elite]
        item.cards = [name for name in item.cards if name not in kept]
        return kept
    if item:
        if shop.upgrades[item].type == shop.elite:
            raise Refused(f"{item} is an elite card, which stays with its pilot.")
        fitting.take_out(pilot, item)
    return []


class Lot(Model):
    """One side of a swap, as the other pilot is shown it."""

    id: str = ""  # of a ship or card, if there is one
    name: str = ""
    cards: list[str] = []  # those that go with a ship
    credits: int = 0

    @classmethod
    def of(cls, item: Goods | None, credits: int) -> "Lot":
        if isinstance(item, Ship):
            return cls(id=item.id, name=item.type, cards=sorted(item.cards), credits=credits)
        return cls(id=item or "", name=item or "", credits=credits)

    def __str__(self) -> str:
        goods = f"{self.name} (with {listing(self.cards)})" if self.cards else self.name
        money = f"{self.credits} GC" if self.credits else ""
        return " and ".join(filter(None, [goods, money])) or "nothing"


class SwapOffer(Offer[Squadron]):
    kind = "pilots swap"
    phases = ("lobby", "live")
    order = 14

    lots: list[Lot]  # the maker's, then the other pilot's

    def terms(self, to: str, lots: list[Lot] | None = None) -> str:
        return " ".join(f"{seat} gives {lot}." for seat, lot in zip((self.maker, to), lots or self.lots, strict=True))

    def question(self, squadron: Squadron) -> str:
        return f"answer the offer.\n↳ {self.terms(self.seats[0]).removesuffix('.')}"

    def stands(self, squadron: Squadron) -> bool:
        flying = squadron.flight.sorties if squadron.flight else {}
        return super().stands(squadron) and not any(seat in flying for seat in (self.maker, *self.seats))

    @classmethod
    def not_owed(cls, squadron: Squadron, seat: str | None) -> str:
        return "There is no such offer for you to answer."

    def accepted(self, squadron: Squadron, ctx: Context) -> None:
        to = ctx.seat
        lots, news = self.exchange(squadron, to, ctx)
        terms = self.terms(to, lots)
        if lots != self.lots:
            ctx.forbid(f"The goods have changed since the offer. It would now be: {bold(terms)} Make a new offer.")
            ctx.remark(f"What was agreed was: {self.terms(to)}")
        for lot, payer, payee in zip(lots, (self.maker, to), (to, self.maker), strict=True):
            if lot.credits:
                squadron.pilots[payer].purse.pay(lot.credits, f"Swap with {payee}", ctx)
                squadron.pilots[payee].purse.add(lot.credits, f"Swap with {payer}", ctx)
                for seat in news:
                    news[seat].append(squadron.pilots[seat].purse.now)
        sections = [Section(title=seat, lines=lines) for seat, lines in news.items()]
        announce(squadron, ctx, f"{self.maker} and {to} swap", [terms], sections)

    def dropped(self, squadron: Squadron, ctx: Context) -> None:
        verb = "withdraws" if ctx.seat == self.maker else "declines"
        announce(squadron, ctx, f"{ctx.seat} {verb} the swap", [])

    def exchange(self, squadron: Squadron, to: str, ctx: Context) -> tuple[list[Lot], dict[str, list[str]]]:
        """Move the goods, or refuse. Returns the lots as they then were, and each pilot's news."""
        shop = squadron.shop
        pilots = {seat: squadron.at_base(seat, ctx) for seat in (self.maker, to)}
        flown = {seat: pilot.hangar[0] for seat, pilot in pilots.items()}
        offered = dict(zip(pilots, self.lots, strict=True))
        gives = {
            seat: GoodsRef.to(lot.id).resolve(squadron, ctx, owner=seat) if lot.id else None
            for seat, lot in offered.items()
        }
        loose = {seat: _hand_over(shop, pilot, gives[seat]) for seat, pilot in pilots.items()}
        lots = [Lot.of(gives[seat], lot.credits) for seat, lot in offered.items()]
        news = {}
        for seat, gets in ((self.maker, gives[to]), (to, gives[self.maker])):
            pilot = pilots[seat]
            if offered[seat].credits > pilot.funds:
                ctx.forbid(f"{seat} would pay {offered[seat].credits} GC, and has {pilot.bank}.")
            if isinstance(gets, Ship):
                fitting.park(pilot, gets, first=gives[seat] is flown[seat])
            elif gets:
                loose[seat].append(gets)
            if not pilot.hangar:
                raise Refused(f"That would leave {seat} with no ship.")
            news[seat], homeless = fitting.rehome(shop, pilot, loose[seat])
            if homeless:
                raise Refused(f"{seat} would have no slot for {listing(homeless)}.")
        return lots, news


def drop_offers(squadron: Squadron, seat: str) -> None:
    for offer in SwapOffer.open_in(squadron):
        if seat in (offer.maker, *offer.seats):
            offer.close(squadron)


def _others(view: Squadron, seat: str | None, filled: Filled) -> list[str]:
    return [other for other in view.serving if other != seat]


def _goods(view: Squadron, seat: str | None, filled: Filled) -> list[str]:
    if seat is None:
        return []
    cards = [name for name in view.pilots[seat].cards if view.shop.upgrades[name].type != view.shop.elite]
    return [*cards, *(ship.name for ship in view.pilots[seat].hangar)]


def _their_goods(view: Squadron, seat: str | None, filled: Filled) -> list[Choice]:
    """Everyone's, until a player is named."""
    named = find(str(filled.get("player", "")), view.serving)
    holders: dict[str, list[str]] = {}
    for other in [named] if named else _others(view, seat, filled):
        for name in dict.fromkeys(_goods(view, other, filled)):
            holders.setdefault(name, []).append(other)
    return [Choice(name, f"{name} ({listing(seats, most=3)})") for name, seats in sorted(holders.items())]


class Swap(Action[Squadron]):
    """Offer another pilot a swap of ships, cards or credits."""

    kind = "pilot swap"
    phases = ("lobby", "live")

    player: Annotated[PilotRef, Option("The other pilot", _others)]
    give: Annotated[GoodsRef | None, Option("A card of yours, or a ship with all that is fitted to it", _goods)] = None
    take: Annotated[GoodsRef | None, Option("A card or ship of theirs", _their_goods)] = None
    pay: Annotated[int, Option("GC that you pay them"), Field(ge=0, le=9999)] = 0
    charge: Annotated[int, Option("GC that they pay you"), Field(ge=0, le=9999)] = 0

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        to = self.player.resolve(squadron, ctx)
        if to == ctx.seat:
            raise Refused(f"Name another pilot. Cards move between your own ships with {command('pilot fit')}.")
        if not (self.give or self.take or self.pay != self.charge):
            raise Refused("Say what changes hands, with give, take, pay or charge.")
        pilot_at_base(squadron, ctx)
        squadron.at_base(to, ctx)
        give = self.give.resolve(squadron, ctx) if self.give else None
        take = self.take.resolve(squadron, ctx, owner=to) if self.take else None
        net = self.pay - self.charge
        offer = SwapOffer(maker=ctx.seat, lots=[Lot.of(give, max(0, net)), Lot.of(take, max(0, -net))])
        lots, _ = offer.exchange(squadron.with_copies_of(ctx.seat, to), to, ctx)
        # A replay keeps the lots that were shown, so that a yes to them never passes for a yes to something else.
        shown = ctx.memory.once("lots", lambda: [lot.model_dump() for lot in lots])
        offer.lots = [Lot.model_validate(each) for each in shown]
        earlier = [each for each in SwapOffer.open_in(squadron) if each.maker == ctx.seat]
        ctx.close(*earlier)
        ctx.open(offer, to)
        lines = ["This replaces their earlier offer."] if earlier else []
        ctx.tell(EVERYONE, Card(title=f"{ctx.seat} offers {to} a swap", lines=lines, colour=REBEL_COLOUR))
