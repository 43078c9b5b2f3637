"""What a battle pays: the scenario's rewards, and Giant Killer for a worthy defeat."""

from typing import Annotated

from pydantic import Field

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import Section
from rules.core.prompt import Answer
from rules.games.necromunda import giant_killer, stash
from rules.games.necromunda.downtime import receipts, sequence
from rules.games.necromunda.downtime.sequence import EARLIER, DowntimeRef, ImpliedStep
from rules.games.necromunda.state import MOST_CREDITS, Gang, Hive, ReceiptLine


class WorthyDefeat(ImpliedStep):
    """Asked until income is rolled. The claim outlasts the question, so it is a plain action."""

    kind = "gang worthy defeat"
    order = 1
    summary = "worthy defeat to claim"

    @classmethod
    def applies(cls, gang: Gang) -> bool:
        return gang.downtime.fresh and gang.downtime.worthy_gap > 0

    def question(self, hive: Hive) -> str:
        pays = giant_killer.row(hive.gangs[self.seat].downtime.worthy_gap).worthy
        return f"claim a worthy defeat for {stash.amounts(*pays, sign='')}, or not"

    def guidance(self, hive: Hive) -> list[Section]:
        return [giant_killer.WORTHY]

    def buttons(self, hive: Hive) -> list[Answer]:
        return [
            Answer("Worthy defeat", Worthy, {"worthy": True}, style="success"),
            Answer("Not worthy", Worthy, {"worthy": False}),
        ]


class Worthy(Action[Hive]):
    kind = "gang worthy"
    slash = False

    worthy: bool
    battle: DowntimeRef | None = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = sequence.in_downtime(hive, ctx, self.battle)
        gap = gang.downtime.worthy_gap
        if not gap:
            raise Refused("You have no defeat left to claim Giant Killer for.")
        gang.downtime.worthy_gap = 0
        if self.worthy:
            stash.earn(gang, f"Worthy defeat (gap {gap})", ctx, *giant_killer.row(gap).worthy)
        else:
            gang.downtime.note("Not a worthy defeat")
        receipts.report(hive, "Giant Killer", ctx)


class Rewards(Action[Hive]):
    """Enter what the scenario paid. Entering it again corrects it."""

    kind = "gang rewards"

    credits: Annotated[int | None, Option("Credits from the scenario"), Field(ge=0, le=MOST_CREDITS)] = None
    reputation: Annotated[int | None, Option("Reputation from it; negative if lost"), Field(ge=-99, le=99)] = None
    battle: Annotated[DowntimeRef | None, EARLIER] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = sequence.after_battle(hive, ctx, self.battle)
        correcting = gang.downtime.rewards is not None
        earlier = gang.downtime.rewards or ReceiptLine(what="")
        credits = earlier.credits if self.credits is None else self.credits
        reputation = earlier.reputation if self.reputation is None else self.reputation
        credits_back = earlier.credits - credits
        reputation_back = earlier.reputation - max(reputation, 0)
        if credits_back > max(0, gang.credits.balance) or reputation_back > max(0, gang.reputation.balance):
            ctx.forbid("Those rewards have been spent, so they can't be taken back.")
            ctx.overdrawn = True
        # A gang can't lose more reputation than it has.
        most_lost = max(0, gang.reputation.balance - earlier.reputation)
        reputation = max(reputation, -most_lost)
        if not correcting:
            what = "Scenario rewards" if credits or reputation else "No scenario rewards"
        elif (credits, reputation) == (earlier.credits, earlier.reputation):
            raise Refused(f"Your rewards for this battle already stand at {stash.amounts(credits, reputation)}.")
        else:
            what = f"Scenario rewards, corrected to {stash.amounts(credits, reputation)}"
        gang.downtime.rewards = ReceiptLine(what=what, credits=credits, reputation=reputation)
        stash.earn(gang, what, ctx, credits - earlier.credits, reputation - earlier.reputation)
        receipts.report(hive, "Scenario rewards", ctx)
