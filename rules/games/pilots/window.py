"""The shop window: what a pilot can afford, and the buttons for the whole admin phase."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby

from rules.core.action import Query
from rules.core.context import Context
from rules.core.notice import Card, Section, only
from rules.core.prompt import Answer, Prompt
from rules.core.words.text import bold, count
from rules.games.pilots import training
from rules.games.pilots.emporium import Buy, Sell
from rules.games.pilots.fitting import ELITE_SKILL
from rules.games.pilots.hangar import Fit, Fly
from rules.games.pilots.ledger import ShowLedger
from rules.games.pilots.news import EMPORIUM
from rules.games.pilots.state import REBEL_COLOUR, Pilot, Squadron
from rules.games.pilots.swaps import Swap
from rules.games.pilots.training import ELITE_SLOT_PRICE
from rules.games.pilots.wares import SHIP, trade_in_value, wares


class Browse(Query[Squadron]):
    """See what you can afford, with buttons to buy and train."""

    kind = "pilot shop"
    phases = ("lobby", "live")

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot = squadron.at_base(ctx.seat)
        cards = sorted(ware for ware in wares(squadron, pilot, pilot.hangar) if ware.type != SHIP)
        shown = [ware for ware in cards if ware.price <= pilot.bank]
        lines = [f"{ctx.seat} has {bold(f'{pilot.bank} GC')}."]
        lines.append(f"Your ship would fetch {trade_in_value(squadron.shop, pilot.hangar[0])} GC.")
        if (fee := training.fee(pilot)) > pilot.bank:
            lines.append(f"Training to Skill {pilot.skill + 1} costs {fee} GC.")
        if dearer := len(cards) - len(shown):
            lines.append(f"Too dear to show: {count(dearer, 'card')}.")
        if pilot.hangar[0].cards:
            lines.append("To free a slot, trade its card in.")
        sections = []
        for kind, shelf in groupby(shown, key=lambda ware: ware.type):
            prices = groupby(shelf, key=lambda ware: ware.price)
            rows = [f"{bold(f'{price} GC')}: {', '.join(ware.name for ware in same)}" for price, same in prices]
            sections.append(Section(title=kind, lines=rows))
        card = Card(title="Crazy Mark's Emporium", lines=lines, sections=sections, colour=REBEL_COLOUR)
        ctx.tell(only(ctx.seat), card, ask=[*["buy-card"] * bool(shown), "buy-ship", *_extras(pilot)])


_OPEN = [Answer("Emporium", Browse)]
_BUYS = {
    "buy-card": [Answer("Buy a card", Buy, {"shelf": "cards"}, ("item",))],
    "buy-ship": [Answer("Buy a ship", Buy, {"shelf": "ships"}, ("item", "trade_in"))],
}
_ELITE_SLOT = [Answer(f"Buy the elite slot ({ELITE_SLOT_PRICE} GC)", training.BuyEliteSlot)]
_MORE = "shop-more"


@cache
def _train(fee: int, skill: int) -> list[Answer]:
    return [Answer(f"Train to Skill {skill} ({fee} GC)", training.Train)]


@cache
def _more(spares: bool, cards: bool) -> list[Answer]:
    return [
        *[Answer("Trade in", Sell, ask=("item",))] * (spares or cards),
        *[Answer("Fly another ship", Fly, ask=("ship",))] * spares,
        *[Answer("Move a card", Fit, ask=("item", "ship", "replace"))] * cards,
        Answer("Offer a swap", Swap, ask=("player", "give", "take", "pay", "charge")),
        Answer("See the ledger", ShowLedger),
    ]


def _extras(pilot: Pilot) -> dict[str, list[Answer]]:
    """By prompt: what is on offer to this pilot, but not to all."""
    extras = {}
    if 0 < (fee := training.fee(pilot)) <= pilot.bank:
        extras[f"train-{pilot.skill + 1}"] = _train(fee, pilot.skill + 1)
    if pilot.skill >= ELITE_SKILL and not pilot.elite_slot and pilot.bank >= ELITE_SLOT_PRICE:
        extras["elite-slot"] = _ELITE_SLOT
    spares = len(pilot.hangar) > 1
    cards = bool(pilot.reserve or pilot.hangar[0].cards or (spares and any(ship.cards for ship in pilot.hangar)))
    extras[f"{_MORE}-{spares}-{cards}"] = _more(spares, cards)
    return extras


def prompts(squadron: Squadron) -> Iterator[Prompt]:
    """Pilots share these, so that their number does not grow with the squadron."""
    serving, flight = squadron.serving, squadron.flight
    away = {seat for mission in squadron.missions if mission.stage != "briefed" for seat in mission.sorties}
    at_base = [seat for seat, pilot in serving.items() if seat not in away and not pilot.lost]
    if not at_base:
        return
    # Those with paperwork may press it too, and are told what comes first.
    landed = tuple(seat for seat in serving if not (flight and seat in flight.sorties))
    yield Prompt(EMPORIUM, "", _OPEN, landed, optional=True)
    offers = {id_: (answers, at_base) for id_, answers in _BUYS.items()}
    for seat in at_base:
        for id_, answers in _extras(serving[seat]).items():
            offers.setdefault(id_, (answers, []))[1].append(seat)
    for id_, (answers, seats) in sorted(offers.items(), key=lambda offer: offer[0].startswith(_MORE)):
        # Secret only so that they stay off the channel's cards.
        yield Prompt(id_, "", answers, tuple(seats), optional=True, secret=True, menu="More…" * id_.startswith(_MORE))
