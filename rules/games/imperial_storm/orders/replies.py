"""Answering a team in private, and the buttons that go with the answer."""

from rules.core.context import Context
from rules.core.notice import Card, only
from rules.core.prompt import Topic
from rules.games.imperial_storm.contact.asking import OfSide
from rules.games.imperial_storm.state import COLOURS, GIVE_ORDERS

# The names of a team's menus. They suit any turn, so their buttons never go stale.
DESK = "fleet desk"
MORE = "fleet more"
NEW_BASE = "fleet new base"
# The names of the GM's.
SCENARIO = "fleet scenario"
LATEST = "fleet results"
EARLIER = "fleet earlier results"


def all_buttons(seat: str) -> list[Topic]:
    """Whatever the team can press just now."""
    return [Topic(each, seat=seat) for each in (DESK, GIVE_ORDERS, MORE, NEW_BASE, OfSide)]


def reply(ctx: Context, title: str, lines: list[str], *ask: Topic) -> None:
    """Answer the acting team alone, with its order buttons and Ready if it may give orders."""
    usual = [Topic(each, seat=ctx.seat) for each in (DESK, GIVE_ORDERS, MORE)]
    ctx.tell(only(ctx.seat), Card(title=title, lines=lines, colour=COLOURS[ctx.seat]), [*usual, *ask])
