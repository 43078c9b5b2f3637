"""What the round waits for, and what becomes of paperwork that is still open when it ends."""

from rules.core import decision
from rules.core.context import Context
from rules.core.notice import EVERYONE, Card
from rules.core.words.text import listing
from rules.games.planetary_empires.decisions import Ordeal, Paperwork
from rules.games.planetary_empires.paperwork import debriefs
from rules.games.planetary_empires.paperwork.debriefs import Step
from rules.games.planetary_empires.paperwork.defeats import Cession
from rules.games.planetary_empires.state import Planet


def outstanding(planet: Planet) -> bool:
    return any(each.holds_up_round(planet) for each in Paperwork.open_in(planet))


def close_pointless(planet: Planet) -> None:
    """The core does this around a move. A round that goes on by itself needs it between its steps too."""
    decision.close_pointless(planet)
    debriefs.drop_finished(planet)


def lapse(planet: Planet, ctx: Context) -> None:
    """Give every open question its default."""
    close_pointless(planet)
    if late := list(dict.fromkeys(step.seat for step in Step.open_in(planet))):
        lines = [f"Left unanswered by {listing(late)}. That means an ordinary defeat, no more losses and no advance."]
        ctx.tell(EVERYONE, Card(title="The paperwork has lapsed", lines=lines))
    for kind in (Step, Ordeal, Cession):
        while first := next((each for each in kind.open_in(planet) if each.has_default), None):
            # Closed afterwards, so that what it leads to can take its place in the list.
            first.lapse(planet, ctx)
            first.close(planet)
            close_pointless(planet)
