"""Calling off an open battle. It takes both gangs, so that nobody can walk away from one that they are losing."""

from collections.abc import Iterator

from rules.core.action import Action
from rules.core.battles.fighting import void
from rules.core.context import Context
from rules.core.decision import Allowance
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.offer import Offer
from rules.core.prompt import Prompt
from rules.games.necromunda.battles import briefing, fights
from rules.games.necromunda.battles.fights import FightRef
from rules.games.necromunda.order import BeforePlay
from rules.games.necromunda.state import Hive

_HANDED_BACK = "Slots, stakes and takeover attempts are handed back."


class AskToCallOff(Action[Hive]):
    kind = "gang call-off"
    slash = False

    battle: FightRef

    def apply(self, hive: Hive, ctx: Context) -> None:
        fight = FightRef.unplayed(self.battle, hive, ctx)
        if earlier := CallOff.open_in(hive, about=fight.id):
            raise Refused(f"{earlier[0].maker} have asked already, and {earlier[0].seats[0]} must agree.")
        ctx.open(CallOff(about=fight.id, maker=ctx.seat), fight.enemy(ctx.seat))
        lines = ["With no answer or result in time, it is called off (house rule)."]
        ctx.tell(EVERYONE, Card(title=f"Call off {fight.title}?", lines=lines))


class CallOff(Offer[Hive]):
    kind = "gang calling off"

    def question(self, hive: Hive) -> str:
        return f"say whether to call off the battle with {self.maker}"

    def prompts(self, hive: Hive) -> Iterator[Prompt]:
        marks = {"owner": "calling off", "order": BeforePlay.CALLING_OFF.of(hive, self.about)}
        yield self.prompt(hive, **marks)
        yield self.aside("withdraw", [self.button(CallOff.withdraw)], [self.maker], **marks)

    def allowance(self, hive: Hive) -> Allowance:
        return Allowance(f"Calling off {hive.fights[self.about].title}", f"{hive.settings.confirm_hours} hours")

    def stands(self, hive: Hive) -> bool:
        return fights.is_unplayed(hive, self.about)

    def accepted(self, hive: Hive, ctx: Context) -> None:
        void(hive, hive.battles[self.about], f"Both gangs agreed. {_HANDED_BACK}", ctx)

    def dropped(self, hive: Hive, ctx: Context) -> None:
        fight = hive.fights[self.about]
        ctx.tell(EVERYONE, Card(title=f"Still on: {fight.title}"), ask=briefing.buttons(fight))

    def lapse(self, hive: Hive, ctx: Context) -> None:
        """Otherwise an opponent who has gone quiet would hold a gang's slot and stake until a GM stepped in."""
        void(hive, hive.battles[self.about], f"Nobody objected in time. {_HANDED_BACK}", ctx)
