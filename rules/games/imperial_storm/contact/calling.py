"""Calling the others. The bot can't ping anyone about a contact without showing it, but those in it may choose to."""

from rules.core.context import Context
from rules.core.decision import answer
from rules.core.notice import Card
from rules.games.imperial_storm import turns
from rules.games.imperial_storm.contact.asking import OfSide
from rules.games.imperial_storm.orders.replies import all_buttons, reply
from rules.games.imperial_storm.state import War


def call_everyone(war: War, ctx: Context) -> Card:
    """Returns the caller's receipt."""
    turns.ping_everyone(war, "still halted", ["Someone is waiting."], ctx)
    return Card(title="Everyone has been pinged", lines=["Nobody was told who asked."])


class MayCall(OfSide):
    """A team that has chosen has one call for each contact."""

    @answer(closes=False)
    def call(self, war: War, ctx: Context) -> None:
        self.side(war).called = True
        receipt = call_everyone(war, ctx)
        reply(ctx, receipt.title, receipt.lines, *all_buttons(ctx.seat))
