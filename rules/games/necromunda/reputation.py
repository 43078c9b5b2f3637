"""The four ways to spend reputation."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from rules.core.action import Option, Query
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import Card, only
from rules.core.ref import Choice
from rules.core.words.names import match
from rules.core.words.text import bold, listing
from rules.games.necromunda import books, crew, holdings, receipts, steps
from rules.games.necromunda.doctors import Doctor
from rules.games.necromunda.state import MOST_CREDITS, Entry, Gang, Hive

SEARCH_ROLLS, REBUILD_CREDITS, REBUILD_GAP = 3, 100, 100


def salvage_limit(hive: Hive) -> int:
    return hive.settings.starting_rating * 3 // 2


def rebuild_limit(hive: Hive) -> int:
    return hive.settings.starting_rating - REBUILD_GAP


def _search(hive: Hive, seat: str, gang: Gang, ctx: Context) -> list[Entry]:
    downtime = gang.downtime
    if downtime.searched:
        raise Refused("You may search once in a downtime, and you have. You can again after your next battle.")
    if downtime.stage == "rolled":
        raise Refused("Your income is rolled, so first bank it with Keep or Reroll. You can search straight after.")
    entry = books.spend_reputation(gang, "")
    rolls = [ctx.dice.d66("the search", seat) for _ in range(SEARCH_ROLLS)]
    found, own = [holdings.rolled(hive, roll).name for roll in rolls], [holding.name for holding in gang.holdings]
    downtime.searched, downtime.finds = True, [name for name in dict.fromkeys(found) if name not in own]
    told = (f"{name} ({roll}{', already yours' * (name in own)})" for roll, name in zip(rolls, found, strict=True))
    entry.what = f"A search finds {listing(told)}"
    return [entry]


def _salvage(action: "Reputation", hive: Hive, gang: Gang) -> list[Entry]:
    typed, items = action.fighter, action.amount
    fallen = [name for name in gang.downtime.fallen if name in gang.who_are("dead")]
    if gang.rating > salvage_limit(hive):
        raise Refused(
            f"Salvage is for ratings up to the start plus half, {salvage_limit(hive)}. Yours is {gang.rating}."
        )
    if not fallen:
        raise Refused("Salvage is for a fighter who died on the battlefield (65 or 66): once, in that downtime.")
    if items is None or (typed is None and len(fallen) > 1):
        raise Refused(f"Give the fighter ({listing(fallen, 'or')}), and what their items cost as the amount.")
    fighter = crew.known(gang, match(typed or fallen[0], fallen, "fighter to salvage from"))
    action.pin(fighter=crew.ids([fighter]))
    if fighter.listed and items > fighter.cost:
        raise Refused(f"{fighter.name} cost {fighter.cost} in all, so their items can't have cost {items}.")
    gang.downtime.fallen.remove(fighter.name)
    spent = books.spend_reputation(gang, f"Salvage from {fighter.name}")
    return [spent, books.earn(gang, f"Half of {items} in items", items // 2)]


def _rebuild(hive: Hive, gang: Gang, amount: int) -> list[Entry]:
    start = hive.settings.starting_rating
    if gang.rating > rebuild_limit(hive):
        raise Refused(
            f"Rebuilding is for gangs at least {REBUILD_GAP} below the starting rating of {start}. "
            f"Yours is {gang.rating}, and it is allowed at {rebuild_limit(hive)} or less."
        )
    entry = books.spend_reputation(gang, f"{amount * REBUILD_CREDITS} rebuilding credits", amount)
    gang.purse += amount * REBUILD_CREDITS
    terms = f"{books.usable_purse(hive, gang)} are usable: on fighters and their gear, in this downtime, up to {start}"
    return [entry, Entry(what=terms)]


class Reputation(receipts.DowntimeAction):
    """Spend reputation: on a territory search, the chirurgeon, salvage or rebuilding."""

    kind = "gang reputation"
    heading = "Reputation spent"
    rolls = True
    dice_help = "For a search, three D66 such as 13 41 55"

    spend: Annotated[
        Literal["search", "chirurgeon", "salvage", "rebuild"] | None, Option("On what; leave out to see the choices")
    ] = None
    amount: Annotated[
        int | None,
        Option("To rebuild, how much reputation; to salvage, what the items cost"),
        Field(ge=1, le=MOST_CREDITS),
    ] = None
    fighter: Annotated[str | None, Option("For the chirurgeon or salvage", crew.suggest("critical", "dead"))] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        seat, gang = ctx.seat, self.gang(hive, ctx)
        if self.spend is None:
            Choices().apply(hive, ctx)
        elif self.spend == "chirurgeon":
            doctor = Doctor(doctor="chirurgeon", fighter=self.fighter, halve=True)
            doctor.pins = self.pins
            doctor.apply(hive, ctx)
        elif self.spend == "search":
            self.report(hive, _search(hive, seat, gang, ctx), ctx)
        elif self.spend == "salvage":
            self.report(hive, _salvage(self, hive, gang), ctx)
        else:
            self.report(hive, _rebuild(hive, gang, self.amount or 1), ctx)


class Choices(Query[Hive]):
    kind = "gang choices"
    slash = False

    def apply(self, hive: Hive, ctx: Context) -> None:
        ctx.tell(only(ctx.seat), _choices(hive, steps.in_downtime(hive, ctx.seat)), ask=steps.own_ids(hive, ctx.seat))


def _choices(hive: Hive, gang: Gang) -> Card:
    lines = [
        f"{bold('Search')} (1): roll three territories, rare ones too, and swap one of yours. Once a downtime.",
        f"{bold('Chirurgeon')} (1): half the fee, at -1 to the operation.",
        f"{bold('Salvage')} (1): half the cost of the items of a fighter who died on the battlefield, at a rating of "
        f"{salvage_limit(hive)} or less.",
        f"{bold('Rebuild')} (any): {REBUILD_CREDITS} credits each for this downtime, at a rating of "
        f"{rebuild_limit(hive)} or less.",
        books.balance(hive, gang),
    ]
    return Card(title="Spending reputation", lines=lines)


def _suggest_spare(hive: Hive, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    spare = holdings.spare(hive, seat) if seat and seat in hive.gangs else []
    return [hive.territories[name].choice() for name in spare]


class Exchange(receipts.DowntimeAction):
    kind = "gang exchange"
    heading = "Territory search"
    slash = False

    take: str | None = None
    give: Annotated[str | None, Option("The territory that goes in exchange", _suggest_spare, label="Give up")] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = self.gang(hive, ctx)
        finds, gang.downtime.finds = gang.downtime.finds, []
        if not finds or self.take not in (None, *finds):
            raise Refused("Your search has no such find waiting.")
        entry = Entry(what="Took nothing from the search")
        if self.take:
            entry = self._swap(hive, ctx.seat, self.take)
        self.report(hive, [entry], ctx)

    def _swap(self, hive: Hive, seat: str, take: str) -> Entry:
        own = {holding.name: holding for holding in hive.gangs[seat].holdings}
        if take in own:
            raise Refused(f"You have gained {take} since, and no gang holds two of a territory.")
        if self.give is None:
            raise Refused(f"Choose the territory to give up for {take}.")
        give = match(self.give, own, "territory of yours")
        if give not in holdings.spare(hive, seat):
            raise Refused(f"A takeover has been declared for {give}. It can't be exchanged until that is settled.")
        own[give].name = take
        return Entry(what=f"Exchanged {give} for {bold(take)}")
