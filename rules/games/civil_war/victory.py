"""Winning the war."""

from rules.core.context import Context
from rules.core.lifecycle import finish
from rules.core.notice import EVERYONE, Card
from rules.games.civil_war.state import COLOURS, War


def win(war: War, side: str, how: str, ctx: Context) -> None:
    ctx.tell(EVERYONE, Card(title=f"🏆 Victory for {side}", lines=[how], colour=COLOURS[side]))
    finish(war, f"{side} won. {how}", ctx, winners=[side])


def win_on_majority(war: War, side: str, ctx: Context) -> bool:
    held = war.holds(side)
    if held < war.majority:
        return False
    win(war, side, f"They hold {held} of the {len(war.systems) - len(war.ruined)} systems in play.", ctx)
    return True
