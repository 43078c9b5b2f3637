"""The shop: what a pilot can afford, and the buttons for the whole admin phase."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby

from rules.core.action import Query
from rules.core.context import Context
from rules.core.notice import Card, Section, only
from rules.core.prompt import Answer, Menu, Topic, Wanted
from rules.core.words.text import bold, count
from rules.games.pilots.emporium.buying import Buy, Sell
from rules.games.pilots.emporium.hangar import Fit, Fly
from rules.games.pilots.emporium.swaps import Swap
from rules.games.pilots.emporium.training import ELITE_SLOT_PRICE, BuyEliteSlot, Train
from rules.games.pilots.emporium.wares import SHIP, Ware, trade_in_value, wares
from rules.games.pilots.fitting import ELITE_SKILL, personal, slot_lines
from rules.games.pilots.ledger import ShowLedger
from rules.games.pilots.news import EMPORIUM
from rules.games.pilots.state import REBEL_COLOUR, Pilot, Squadron

_BUY_CARD = "buy a card"
_BUY_SHIP = "buy a ship"
_TRAIN = "train"
_ELITE_SLOT = "buy the elite slot"
_MORE = "more of the shop"


def _shelves(cards: list[Ware]) -> Iterator[tuple[str, list[Ware]]]:
    return ((kind, list(shelf)) for kind, shelf in groupby(cards, key=lambda ware: ware.type))


def _in_brief(kind: str, shelf: list[Ware]) -> str:
    least = shelf[0].price
    most = shelf[-1].price
    prices = f"{least}–{most}" if most > least else str(least)
    return f"{bold(kind)}: {shelf[0].name if len(shelf) == 1 else count(len(shelf), 'card')} · {prices} GC"


class Browse(Query[Squadron]):
    """See what you can afford, with buttons to buy and train."""

    kind = "pilot shop"
    phases = ("lobby", "live")

    in_full: bool = False  # naming every card can take three screens of a phone

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot = squadron.at_base(ctx.seat, ctx)
        cards = sorted(ware for ware in wares(squadron, pilot, pilot.hangar) if ware.type != SHIP)
        shown = [ware for ware in cards if ware.price <= pilot.funds]
        lines = [f"{ctx.seat} has {bold(f'{pilot.bank} GC')}."]
        lines.append(f"Your ship would fetch {trade_in_value(squadron.shop, pilot.hangar[0])} GC.")
        if squadron.can_train(pilot) and (fee := pilot.training_fee) > pilot.bank:
            lines.append(f"Training to Skill {pilot.skill + 1} costs {fee} GC.")
        if dearer := len(cards) - len(shown):
            lines.append(f"Too dear to show: {count(dearer, 'card')}.")
        if any(not personal(squadron.shop, name) for name in pilot.hangar[0].cards):
            lines.append("To free a slot, trade its card in.")
        sections = self._price_list(shown) if self.in_full else self._overview(squadron, pilot, shown)
        card = Card(title="Crazy Mark's Emporium", lines=lines, sections=sections, colour=REBEL_COLOUR)
        ask: list[Wanted] = [_BUY_CARD] if shown else []
        ask += [Topic(name, seat=ctx.seat) for name in (_BUY_SHIP, _TRAIN, _ELITE_SLOT, _MORE)]
        ctx.tell(only(ctx.seat), card, ask=ask)

    @staticmethod
    def _overview(squadron: Squadron, pilot: Pilot, cards: list[Ware]) -> list[Section]:
        flown, *spares = pilot.hangar
        return [
            Section(title=f"Flying: {flown.name}", lines=slot_lines(squadron.shop, pilot, flown)),
            Section(title="In the hangar", lines=[ship.name for ship in spares]),
            Section(title="In reserve", lines=pilot.reserve),
            Section(title="Cards that you can buy", lines=[_in_brief(kind, shelf) for kind, shelf in _shelves(cards)]),
        ]

    @staticmethod
    def _price_list(cards: list[Ware]) -> list[Section]:
        sections = []
        for kind, shelf in _shelves(cards):
            prices = groupby(shelf, key=lambda ware: ware.price)
            rows = [f"{bold(f'{price} GC')}: {', '.join(ware.name for ware in same)}" for price, same in prices]
            sections.append(Section(title=kind, lines=rows))
        return sections


def menus(squadron: Squadron) -> Iterator[Menu]:
    """Pilots who are offered the same share a menu, so that their number does not grow with the squadron."""
    serving = squadron.serving
    at_base = {seat: pilot for seat, pilot in serving.items() if not squadron.hindrance(seat)}
    if not at_base:
        return
    # Those with paperwork may press it too, and are told what comes first.
    flying = squadron.flight.sorties if squadron.flight else {}
    landed = tuple(seat for seat in serving if seat not in flying)
    yield Menu(EMPORIUM, answers=[Answer("Emporium", Browse)], seats=landed, order=16)
    yield _counter(_BUY_CARD, [Answer("Buy a card", Buy, {"shelf": "cards"}, ("item",))], at_base)
    yield _counter(_BUY_SHIP, [Answer("Buy a ship", Buy, {"shelf": "ships"}, ("item", "trade_in"))], at_base)
    yield from _training(squadron, at_base)
    yield from _more(at_base)


def _counter(name: str, answers: list[Answer], seats: Iterable[str], about: str = "", menu: str = "") -> Menu:
    # Secret only so that it stays off the channel's cards.
    return Menu(name, answers=answers, seats=tuple(seats), secret=True, about=about, menu=menu, order=16)


def _training(squadron: Squadron, at_base: dict[str, Pilot]) -> Iterator[Menu]:
    buyers: dict[tuple[str, str], list[str]] = defaultdict(list)  # by the menu's name and the button's label
    for seat, pilot in at_base.items():
        if squadron.can_train(pilot) and pilot.training_fee <= pilot.bank:
            buyers[_TRAIN, f"Train to Skill {pilot.skill + 1} ({pilot.training_fee} GC)"].append(seat)
        if pilot.skill >= ELITE_SKILL and not pilot.elite_slot and pilot.bank >= ELITE_SLOT_PRICE:
            buyers[_ELITE_SLOT, f"Buy the elite slot ({ELITE_SLOT_PRICE} GC)"].append(seat)
    for (name, label), seats in buyers.items():
        yield _counter(name, [Answer(label, Train if name == _TRAIN else BuyEliteSlot)], seats, about=label)


def _more(at_base: dict[str, Pilot]) -> Iterator[Menu]:
    owners: dict[tuple[bool, bool], list[str]] = defaultdict(list)
    for seat, pilot in at_base.items():
        spares = len(pilot.hangar) > 1
        cards = bool(pilot.reserve) or any(ship.cards for ship in pilot.hangar)
        owners[spares, cards].append(seat)
    for (spares, cards), seats in owners.items():
        answers = [Answer("See the price list", Browse, {"in_full": True})]
        if spares or cards:
            answers.append(Answer("Trade in", Sell, ask=("item",)))
        if spares:
            answers.append(Answer("Fly another ship", Fly, ask=("ship",)))
        if cards:
            answers.append(Answer("Move a card", Fit, ask=("item", "ship", "replace")))
        answers.append(Answer("Offer a swap", Swap, ask=("player", "give", "take", "pay", "charge")))
        answers.append(Answer("See the ledger", ShowLedger))
        yield _counter(_MORE, answers, seats, about=f"spares {spares}, cards {cards}", menu="Prices, trade-ins, swaps…")
