"""The questions that a team may ask: its situation report, and its orders."""

from rules.core.actions import Query
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notices import GM, Card, only
from rules.core.state import ANY_PHASE
from rules.core.text import command
from rules.imperial_storm import cards, intelligence, starmap
from rules.imperial_storm.state import COLOURS, War


class Report(Query[War]):
    """Your situation report and your own map. The GM's shows everything."""

    kind = "fleet report"
    by = "seat or gm"
    phases = ANY_PHASE

    def apply(self, war: War, ctx: Context) -> None:
        seat = ctx.acting
        # The GM, asking for a team, reads just what that team would.
        known = intelligence.view(war, seat, seat is None)
        card = cards.report(known, seat) if seat else cards.overview(known)
        card.picture = starmap.picture(known, seat)
        ctx.tell(only(seat) if seat else GM, card, ask=cards.prompt_ids(war, seat, ctx))


class Orders(Query[War]):
    """Review your orders for this turn."""

    kind = "fleet orders"

    def apply(self, war: War, ctx: Context) -> None:
        known = intelligence.view(war, ctx.seat, False)
        if known.halted:
            raise Refused(f"Turn {known.turn}'s orders have been carried out. See {command('fleet report')}.")
        ready = "You are marked ready" if ctx.seat in known.ready else f"When they are right, {command('fleet submit')}"
        lines = [*cards.order_lines(known, ctx.seat), f"Funds: {known.teams[ctx.seat].funds:,}. {ready}."]
        card = Card(title=f"{ctx.seat}'s orders for turn {known.turn}", lines=lines, colour=COLOURS[ctx.seat])
        ctx.tell(only(ctx.seat), card, ask=cards.prompt_ids(war, ctx.seat, ctx))
