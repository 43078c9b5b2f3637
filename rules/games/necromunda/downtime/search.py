"""Searching for a territory, for 1 reputation."""

from typing import Annotated

from rules.core.action import Option
from rules.core.context import Context
from rules.core.decision import answer
from rules.core.model import Refused
from rules.core.notice import Section
from rules.core.prompt import Answer
from rules.core.ref import Choice, Filled
from rules.core.words.names import match
from rules.core.words.text import bold, listing
from rules.games.necromunda import holdings, stash
from rules.games.necromunda.downtime import receipts
from rules.games.necromunda.downtime.sequence import Step
from rules.games.necromunda.state import Hive

ROLLS = 3


def search(hive: Hive, ctx: Context) -> None:
    gang = hive.gangs[ctx.seat]
    if gang.downtime.searched:
        ctx.forbid("You may search once in a downtime, and you have. You can again after your next battle.")
    if gang.downtime.rolled:
        ctx.forbid("Your income is rolled, so first bank it with Keep or Re-roll. You can search straight after.")
    gang.downtime.searched = True
    line = stash.spend_reputation(gang, "A search", ctx)
    told = []
    finds = []
    for _ in range(ROLLS):
        roll = ctx.dice.d66("the search", ctx.seat)
        name = holdings.rolled(hive, roll).name
        told.append(f"{name} ({roll}, already yours)" if gang.owns(name) else f"{name} ({roll})")
        if not gang.owns(name) and name not in finds:
            finds.append(name)
    line.what += f" finds {listing(told)}"
    if finds:
        ctx.open(Exchange(about=gang.downtime.id, finds=finds), ctx.seat)


def _suggest_spare(hive: Hive, seat: str | None, filled: Filled) -> list[Choice]:
    spare = holdings.spare(hive, seat) if seat in hive.gangs else []
    return [hive.territories[name].choice() for name in spare]


_GIVE = Option("The territory that goes in exchange", _suggest_spare, label="Give up")
_NO_FIND = "Your search has no such find waiting."


class Exchange(Step):
    kind = "gang exchange"
    text = "exchange a territory for one that your search found, or not"
    order = 7
    once = True
    summary = "search find to choose"

    finds: list[str]

    @classmethod
    def not_owed(cls, hive: Hive, seat: str | None) -> str:
        return _NO_FIND

    def guidance(self, hive: Hive) -> list[Section]:
        return [Section(title="Your search found", lines=[hive.territories[name].described() for name in self.finds])]

    def buttons(self, hive: Hive) -> list[Answer]:
        takes = [self.button(Exchange.swap, f"Take {name}", {"take": name}) for name in self.finds]
        return [*takes, self.button(Exchange.decline)]

    @answer()
    def swap(self, hive: Hive, ctx: Context, take: str, give: Annotated[str, _GIVE]) -> None:
        gang = hive.gangs[self.seat]
        if take not in self.finds:
            raise Refused(_NO_FIND)
        if gang.owns(take):
            raise Refused(f"You have gained {take} since, and no gang holds two of a territory.")
        own = {holding.name: holding for holding in gang.holdings}
        given = match(give, own, "territory of yours")
        if hive.contested(self.seat, given):
            ctx.forbid(f"A takeover has been declared for {given}. It can't be exchanged until that is settled.")
        own[given].name = take
        gang.downtime.note(f"Exchanged {given} for {bold(take)}")
        receipts.report(hive, "Territory search", ctx)

    @answer("Take nothing")
    def decline(self, hive: Hive, ctx: Context) -> None:
        hive.gangs[self.seat].downtime.note("Took nothing from the search")
        receipts.report(hive, "Territory search", ctx)
