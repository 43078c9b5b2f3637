"""What a battle leaves its gangs to say: the scenario's rewards, a worthy defeat and a discard."""

from typing import Annotated

from pydantic import Field

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.words.text import listing
from rules.games.necromunda import books, holdings, receipts, underdogs
from rules.games.necromunda.state import MOST_CREDITS, Entry, Hive


class Worthy(receipts.DowntimeAction):
    kind = "gang worthy"
    heading = "Giant Killer"
    slash = False

    worthy: bool

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = self.gang(hive, ctx)
        gap, gang.downtime.worthy_gap = gang.downtime.worthy_gap, 0
        if not gap:
            raise Refused("You have no defeat left to claim Giant Killer for.")
        entry = Entry(what="Not a worthy defeat")
        if self.worthy:
            entry = books.earn(gang, f"Worthy defeat (gap {gap})", *underdogs.row(gap).worthy)
        self.report(hive, [entry], ctx)


class Discard(receipts.DowntimeAction):
    kind = "gang discard"
    heading = "Discard"
    slash = False

    territory: str

    def apply(self, hive: Hive, ctx: Context) -> None:
        self.gang(hive, ctx)
        if not hive.discards(ctx.seat):
            raise Refused("You have no territory to discard.")
        if self.territory not in (spare := holdings.spare(hive, ctx.seat)):
            raise Refused(f"You can give up {listing(spare, 'or')}.")
        self.report(hive, [holdings.discard(hive, ctx.seat, self.territory)], ctx)


class Rewards(receipts.DowntimeAction):
    """Enter what the scenario paid. Entering it again corrects it."""

    kind = "gang rewards"
    heading = "Scenario rewards"

    credits: Annotated[int | None, Option("Credits from the scenario"), Field(ge=0, le=MOST_CREDITS)] = None
    reputation: Annotated[int | None, Option("Reputation from it; negative if lost"), Field(ge=-99, le=99)] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = self.after_battle(hive, ctx)
        earlier = gang.downtime.rewards or Entry(what="")
        credits = earlier.credits if self.credits is None else self.credits
        reputation = earlier.reputation if self.reputation is None else self.reputation
        without = gang.reputation - earlier.reputation
        if gang.credits + credits < earlier.credits or without + max(reputation, 0) < 0:
            raise Refused("Those rewards have been spent, so they can't be taken back.")
        # A gang can't lose more reputation than it has.
        reputation = max(reputation, -without)
        if (credits, reputation) == (earlier.credits, earlier.reputation) and earlier.what:
            raise Refused(f"Your rewards for this battle already stand at {books.amounts(credits, reputation)}.")
        what = f"Scenario rewards, corrected to {books.amounts(credits, reputation)}"
        what = what if earlier.what else "Scenario rewards" if credits or reputation else "No scenario rewards"
        gang.downtime.rewards = Entry(what=what, credits=credits, reputation=reputation)
        entry = books.earn(gang, what, credits - earlier.credits, reputation - earlier.reputation)
        self.report(hive, [entry], ctx)
