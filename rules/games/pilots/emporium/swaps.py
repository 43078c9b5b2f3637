"""Horse-trading between pilots: one offers, and the other agrees."""

from typing import Annotated

from pydantic import Field

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, Section
from rules.core.offer import Offer
from rules.core.ref import Choice, Filled
from rules.core.words.names import find
from rules.core.words.text import bold, command, listing
from rules.games.pilots import fitting
from rules.games.pilots.catalogue import ELITE, Catalogue
from rules.games.pilots.news import announce
from rules.games.pilots.refs import GoodsRef, PilotRef, pilot_at_base
from rules.games.pilots.state import REBEL_COLOUR, Goods, Pilot, Ship, Squadron, id_of


def _hand_over(shop: Catalogue, pilot: Pilot, item: Goods | None) -> list[str]:
    """Take the goods from their owner. Returns the elite cards that stay behind."""
    if isinstance(item, Ship):
        pilot.hangar.remove(item)
        kept = [name for name in item.cards if shop.upgrades[name].type == ELITE]
        item.cards = [name for name in item.cards if name not in kept]
        return kept
    if item:
        if shop.upgrades[item].type == ELITE:
            raise Refused(f"{item} is an elite card, which stays with its pilot.")
        fitting.take_out(pilot, item)
    return []


def _describe(item: Goods | None, credits: int) -> str:
    parts = []
    if isinstance(item, Ship):
        parts.append(f"{item.type} (with {listing(sorted(item.cards))})" if item.cards else item.type)
    elif item:
        parts.append(item)
    if credits > 0:
        parts.append(f"{credits} GC")
    return " and ".join(parts) or "nothing"


class SwapOffer(Offer[Squadron]):
    kind = "pilots swap"
    phases = ("lobby", "live")
    order = 14

    give: str  # the id of the maker's ship or card, if any
    take: str
    credits: int  # paid by the maker; negative if they are to be paid
    terms: str = ""  # as the other pilot was shown them. Nothing else may be accepted

    def question(self, squadron: Squadron) -> str:
        return f"answer the offer.\n↳ {self.terms.removesuffix('.')}"

    def stands(self, squadron: Squadron) -> bool:
        return super().stands(squadron) and not any(squadron.mission_of(seat) for seat in (self.maker, *self.seats))

    @classmethod
    def not_owed(cls, squadron: Squadron, seat: str | None) -> str:
        return "There is no such offer for you to answer."

    def accepted(self, squadron: Squadron, ctx: Context) -> None:
        to = ctx.seat
        terms, news = self.exchange(squadron, to, ctx)
        if terms != self.terms:
            raise Refused(f"The goods have changed since the offer. It would now be: {bold(terms)} Make a new offer.")
        if self.credits:
            for seat, other, gain in ((self.maker, to, -self.credits), (to, self.maker, self.credits)):
                purse = squadron.pilots[seat].purse
                purse.add(gain, f"Swap with {other}", ctx)
                news[seat].append(purse.now)
        sections = [Section(title=seat, lines=lines) for seat, lines in news.items()]
        announce(squadron, ctx, f"{self.maker} and {to} swap", [terms], sections)

    def dropped(self, squadron: Squadron, ctx: Context) -> None:
        verb = "withdraws" if ctx.seat == self.maker else "declines"
        announce(squadron, ctx, f"{ctx.seat} {verb} the swap", [])

    def exchange(self, squadron: Squadron, to: str, ctx: Context) -> tuple[str, dict[str, list[str]]]:
        """Move the goods, or refuse. Returns the terms, and each pilot's news."""
        shop = squadron.shop
        pilots = {seat: squadron.at_base(seat) for seat in (self.maker, to)}
        flown = {seat: pilot.hangar[0] for seat, pilot in pilots.items()}
        pays = {self.maker: self.credits, to: -self.credits}
        gives = {
            seat: GoodsRef.to(id_).resolve(squadron, ctx, owner=seat) if id_ else None
            for seat, id_ in ((self.maker, self.give), (to, self.take))
        }
        loose = {seat: _hand_over(shop, pilot, gives[seat]) for seat, pilot in pilots.items()}
        terms = " ".join(f"{seat} gives {_describe(gives[seat], pays[seat])}." for seat in pilots)
        news = {}
        for seat, gets in ((self.maker, gives[to]), (to, gives[self.maker])):
            pilot = pilots[seat]
            if pays[seat] > pilot.bank:
                raise Refused(f"{seat} would pay {pays[seat]} GC, and has {pilot.bank}.")
            if isinstance(gets, Ship):
                fitting.park(pilot, gets, first=gives[seat] is flown[seat])
            elif gets:
                loose[seat].append(gets)
            if not pilot.hangar:
                raise Refused(f"That would leave {seat} with no ship.")
            news[seat], homeless = fitting.rehome(shop, pilot, loose[seat])
            if homeless:
                raise Refused(f"{seat} would have no slot for {listing(homeless)}.")
        return terms, news


def drop_offers(squadron: Squadron, seat: str) -> None:
    for offer in SwapOffer.open_in(squadron):
        if seat in (offer.maker, *offer.seats):
            offer.close(squadron)


def _others(view: Squadron, seat: str | None, filled: Filled) -> list[str]:
    return [other for other in view.serving if other != seat]


def _goods(view: Squadron, seat: str | None, filled: Filled) -> list[str]:
    if seat is None:
        return []
    cards = [name for name in view.pilots[seat].cards if view.shop.upgrades[name].type != ELITE]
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
        squadron.at_base(to)
        offer = SwapOffer(
            maker=ctx.seat,
            give=id_of(self.give.resolve(squadron, ctx)) if self.give else "",
            take=id_of(self.take.resolve(squadron, ctx, owner=to)) if self.take else "",
            credits=self.pay - self.charge,
        )
        terms, _ = offer.exchange(squadron.with_copies_of(ctx.seat, to), to, ctx)
        # A replay keeps the terms that were shown, so that a yes to them is never a yes to something else.
        offer.terms = ctx.memory.once("terms", lambda: terms)
        earlier = [each for each in SwapOffer.open_in(squadron) if each.maker == ctx.seat]
        ctx.close(*earlier)
        ctx.open(offer, to)
        lines = ["This replaces their earlier offer."] if earlier else []
        ctx.tell(EVERYONE, Card(title=f"{ctx.seat} offers {to} a swap", lines=lines, colour=REBEL_COLOUR))
