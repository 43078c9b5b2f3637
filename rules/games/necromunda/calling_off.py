"""Calling off an open battle. It takes both gangs, so that nobody can walk away from one that they are losing."""

from datetime import timedelta

from rules.core.battles.fighting import void
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.pins import Pinned
from rules.core.time.timers import clear_timer, set_timer
from rules.games.necromunda import challenges
from rules.games.necromunda.challenges import CALL_OFF_TIMER
from rules.games.necromunda.state import Hive

_HANDED_BACK = "Slots, stakes and takeover attempts are handed back."


class CallOff(Pinned[Hive]):
    kind = "gang call-off"
    slash = False

    battle: str
    agree: bool = True

    def apply(self, hive: Hive, ctx: Context) -> None:
        fight = challenges.unplayed(hive, ctx.seat, self.battle)
        battle, timer = hive.battles[fight.id], CALL_OFF_TIMER + fight.id
        self.pin(request=fight.calling_off)
        if not self.agree:
            fight.calling_off = ""
            clear_timer(hive, timer)
            ctx.tell(EVERYONE, Card(title=f"Still on: {battle.title}"), ask=challenges.asks(fight))
        elif fight.calling_off == ctx.seat:
            raise Refused(f"You have asked already, and {fight.enemy(ctx.seat)} must agree.")
        elif fight.calling_off:
            void(hive, battle, f"Both gangs agreed. {_HANDED_BACK}", ctx)
        else:
            fight.calling_off, due = ctx.seat, ctx.now + timedelta(hours=hive.settings.confirm_hours)
            set_timer(hive, timer, f"Calling off {battle.title}", due, ctx)
            lines = ["With no answer or result in time, it is called off (house rule)."]
            ctx.tell(EVERYONE, Card(title=f"Call off {battle.title}?", lines=lines))


def by_silence(hive: Hive, timer: str, ctx: Context) -> None:
    """Or an opponent who has gone quiet would hold a gang's slot and stake until a GM stepped in."""
    battle = hive.battles[timer.removeprefix(CALL_OFF_TIMER)]
    clear_timer(hive, timer)
    if battle.report is None:
        void(hive, battle, f"Nobody objected in time. {_HANDED_BACK}", ctx)
