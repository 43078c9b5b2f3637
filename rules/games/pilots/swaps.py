"""Horse-trading between pilots: one offers, and the other agrees."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import Field

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, Section
from rules.core.prompt import Answer, Prompt
from rules.core.ref import Choice
from rules.core.words.names import find
from rules.core.words.text import bold, command, listing
from rules.games.pilots import fitting
from rules.games.pilots.catalogue import ELITE, Catalogue
from rules.games.pilots.ledger import Receipt
from rules.games.pilots.news import announce
from rules.games.pilots.pins import SquadronAction
from rules.games.pilots.state import REBEL_COLOUR, Offer, Pilot, Ship, Squadron


def _hand_over(shop: Catalogue, pilot: Pilot, typed: str) -> tuple[Ship | str | None, list[str]]:
    """The goods, taken from their owner, and the elite cards that stay behind."""
    item = fitting.owned(shop, pilot, typed) if typed else None
    if isinstance(item, Ship):
        pilot.hangar.remove(item)
        kept = [name for name in item.cards if shop.upgrades[name].type == ELITE]
        item.cards = [name for name in item.cards if name not in kept]
        return item, kept
    if item:
        if shop.upgrades[item].type == ELITE:
            raise Refused(f"{item} is an elite card, which stays with its pilot.")
        fitting.take_out(pilot, item)
    return item, []


def _describe(item: Ship | str | None, credits: int) -> str:
    if isinstance(item, Ship):
        item = item.type + (f" (with {listing(sorted(item.cards))})" if item.cards else "")
    return " and ".join(filter(None, [item, f"{credits} GC" * (credits > 0)])) or "nothing"


def _exchange(shop: Catalogue, pilots: dict[str, Pilot], offer: Offer) -> tuple[str, dict[str, list[str]]]:
    """Move the goods between two pilots, the proposer first. Returns the terms, and each one's news."""
    (by, proposer), (to, other) = pilots.items()
    flown = {seat: pilot.hangar[0] for seat, pilot in pilots.items()}
    (given, kept), (taken, left_behind) = _hand_over(shop, proposer, offer.give), _hand_over(shop, other, offer.take)
    terms = f"{by} gives {_describe(given, offer.credits)}. {to} gives {_describe(taken, -offer.credits)}."
    news = {}
    for seat, out, item, loose, due in (
        (by, given, taken, kept, offer.credits),
        (to, taken, given, left_behind, -offer.credits),
    ):
        pilot = pilots[seat]
        if due > pilot.bank:
            raise Refused(f"{seat} would pay {due} GC, and has {pilot.bank}.")
        if isinstance(item, Ship):
            fitting.add_ship(pilot, item.type, item.cards, first=out is flown[seat])
        elif item:
            loose.append(item)
        if not pilot.hangar:
            raise Refused(f"That would leave {seat} with no ship.")
        news[seat], homeless = fitting.rehome(shop, pilot, loose)
        if homeless:
            raise Refused(f"{seat} would have no slot for {listing(homeless)}.")
    return terms, news


def _others(view: Squadron, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    return [other for other in view.serving if other != seat]


def _goods(view: Squadron, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    if seat is None:
        return []
    cards = [name for name in view.pilots[seat].cards if view.shop.upgrades[name].type != ELITE]
    return [*cards, *(ship.name for ship in view.pilots[seat].hangar)]


def _their_goods(view: Squadron, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    """Everyone's, until a player is named."""
    named, holders = find(str(filled.get("player", "")), view.serving), dict[str, list[str]]()
    for other in [named] if named else _others(view, seat, filled):
        for name in dict.fromkeys(_goods(view, other, filled)):
            holders.setdefault(name, []).append(other)
    return [Choice(name, f"{name} ({listing(seats, most=3)})") for name, seats in sorted(holders.items())]


class Swap(SquadronAction):
    """Offer another pilot a swap of ships, cards or credits."""

    kind = "pilot swap"
    phases = ("lobby", "live")

    player: Annotated[str, Option("The other pilot", _others)]
    give: Annotated[str, Option("A card of yours, or a ship with all that is fitted to it", _goods)] = ""
    take: Annotated[str, Option("A card or ship of theirs", _their_goods)] = ""
    pay: Annotated[int, Option("GC that you pay them"), Field(ge=0, le=9999)] = 0
    charge: Annotated[int, Option("GC that they pay you"), Field(ge=0, le=9999)] = 0

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        to = squadron.seat_named(self.player)
        if to == ctx.seat:
            raise Refused(f"Name another pilot. Cards move between your own ships with {command('pilot fit')}.")
        if not (self.give or self.take or self.pay != self.charge):
            raise Refused("Say what changes hands, with give, take, pay or charge.")
        offer = Offer(id=ctx.entry, to=to, give=self.give, take=self.take, credits=self.pay - self.charge, terms="")
        trial = {seat: squadron.at_base(seat).model_copy(deep=True) for seat in (ctx.seat, to)}
        offer.terms = _exchange(squadron.shop, trial, offer)[0]
        self.pin(pilot=[pilot.career for pilot in trial.values()], swap=offer.terms)
        lines = ["This replaces their earlier offer."] * (ctx.seat in squadron.offers)
        squadron.offers[ctx.seat] = offer
        ctx.tell(EVERYONE, Card(title=f"{ctx.seat} offers {to} a swap", lines=lines, colour=REBEL_COLOUR))


class AnswerSwap(SquadronAction):
    kind = "pilot swap answer"
    slash = False
    phases = ("lobby", "live")

    proposer: str
    agree: bool

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        offer = squadron.offers.pop(self.proposer, None)
        if offer is None or not (ctx.seat == offer.to or (ctx.seat == self.proposer and not self.agree)):
            raise Refused("There is no such offer for you to answer.")
        self.pin(offer=offer.id)
        if not self.agree:
            verb = "declines" if ctx.seat == offer.to else "withdraws"
            announce(squadron, ctx, f"{ctx.seat} {verb} the swap", [])
            return
        pilots = {seat: squadron.at_base(seat) for seat in (self.proposer, offer.to)}
        terms, news = _exchange(squadron.shop, pilots, offer)
        if terms != offer.terms:
            raise Refused(f"The goods have changed since the offer. It would now be: {bold(terms)} Make a new offer.")
        for seat, other, gain in ((self.proposer, offer.to, -offer.credits), (offer.to, self.proposer, offer.credits)):
            if gain:
                receipt = Receipt(squadron, seat, ctx)
                receipt.add(gain, f"Swap with {other}")
                news[seat].append(receipt.balance)
        sections = [Section(title=seat, lines=lines) for seat, lines in news.items()]
        announce(squadron, ctx, f"{self.proposer} and {offer.to} swap", [terms], sections)


def prompts(squadron: Squadron) -> Iterator[Prompt]:
    for by, offer in squadron.offers.items():
        yes, no = {"proposer": by, "agree": True}, {"proposer": by, "agree": False}
        answers = [Answer("Accept", AnswerSwap, yes, style="success"), Answer("Decline", AnswerSwap, no)]
        yield Prompt(f"swap-{offer.id}", f"answer the offer.\n↳ {offer.terms.removesuffix('.')}", answers, (offer.to,))
        yield Prompt(f"unswap-{offer.id}", "", [Answer("Withdraw", AnswerSwap, no)], (by,), optional=True)
