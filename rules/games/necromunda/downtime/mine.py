"""The Mine: a triple on its income injures a fighter."""

from typing import Annotated

from rules.core.action import Option
from rules.core.context import Context
from rules.core.decision import answer
from rules.core.prompt import Answer
from rules.games.necromunda import fighters
from rules.games.necromunda.downtime import injuries, receipts
from rules.games.necromunda.downtime.sequence import Step
from rules.games.necromunda.fighters import FORM, FighterRef, FitFighter
from rules.games.necromunda.state import Fighter, Hive

_MINER = Option("Who is injured; leave it empty for anyone")


class CaveIn(Step):
    kind = "gang cave-in"
    text = "roll for the fighter who is injured down the mine"
    order = 5
    summary = "mine injury to roll"

    @classmethod
    def not_owed(cls, hive: Hive, seat: str | None) -> str:
        return "Nobody is waiting to be injured down the mine."

    def buttons(self, hive: Hive) -> list[Answer]:
        return [self.button(CaveIn.roll, values=FORM)]

    @answer("Roll the mine injury", style="primary", rolls=True, dice_help="One D6, for an injury from 51 to 56")
    def roll(
        self, hive: Hive, ctx: Context, fighter: Annotated[FitFighter | None, _MINER] = None, form: bool = False
    ) -> None:
        miner = None
        if fighter:
            miner = fighter.resolve(hive, ctx)
        elif drawn := self._anyone(hive, ctx):
            miner = FighterRef.assume(hive, ctx, lambda: drawn.id)
        self._injure(hive, miner, ctx)
        receipts.report(hive, "Mine injury", ctx)

    def lapse(self, hive: Hive, ctx: Context) -> None:
        self._injure(hive, self._anyone(hive, ctx), ctx)

    def _anyone(self, hive: Hive, ctx: Context) -> Fighter | None:
        gang = hive.gangs[self.seat]
        if not gang.lists_all:
            return fighters.add(gang, fighters.kept_elsewhere(gang, fighters.unnamed(gang), ctx))
        fit = gang.those("fit")
        return fit[ctx.dice.draw("the miner", self.seat, len(fit))] if fit else None

    def _injure(self, hive: Hive, miner: Fighter | None, ctx: Context) -> None:
        downtime = hive.gangs[self.seat].downtime
        if miner is None:
            downtime.note("Nobody was fit to be down the mine, so nobody is injured")
            return
        downtime.note(f"{miner.name} is caught down the mine")
        (die,) = ctx.dice.roll("the mine injury", self.seat)
        injuries.suffer(hive, self.seat, miner, 50 + die, ctx, in_battle=False)
