"""The sequence of a debrief: skipping what has nothing to ask, and what happens when time runs out."""

from collections.abc import Iterator

from rules.core.context import Context
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Prompt
from rules.core.time.timers import DEADLINE
from rules.core.words.text import listing
from rules.games.planetary_empires import advances, debriefs, forces, heroes, losses, territory
from rules.games.planetary_empires.state import GRACE, Debrief, Planet


def outstanding(planet: Planet) -> bool:
    return bool(planet.debriefs or planet.cessions) or any(o.round == planet.round.number for o in planet.ordeals)


def _finished(planet: Planet, debrief: Debrief) -> bool:
    """Move the debrief on to its next real question, and say whether there is none."""
    if debrief.step == "losses" and not any(debriefs.unaccounted(planet, debrief)):
        debrief.step = "heroes"
    if debrief.step == "heroes":
        # One who has since died or been captured elsewhere does not roll again.
        away, units = forces.missing(planet, debrief.seat, debrief.hex), planet.pool(debrief.seat)
        living = [*units, *forces.bearers(planet.armies[debrief.seat], units)]
        debrief.slain = [name for name in debrief.slain if name in living and name not in away]
        debrief.step = "heroes" if debrief.slain else "claim"
    if debrief.step == "claim" and not debriefs.may_claim(planet, debrief):
        debrief.step = "advance"
    if debrief.step == "pick" and not advances.picks(planet, debrief):
        debrief.step, debrief.pick = "advance", None
    return debrief.step == "advance" and not any(advances.candidates(planet, debrief))


def skip_empty(planet: Planet) -> None:
    while done := [each for each in debriefs.current(planet).values() if _finished(planet, each)]:
        planet.debriefs = [each for each in planet.debriefs if each not in done]


def lapse(planet: Planet, ctx: Context) -> None:
    """Give every open question its default."""
    if late := list(dict.fromkeys(debrief.seat for debrief in planet.debriefs)):
        lines = [f"Left unanswered by {listing(late)}. That means an ordinary defeat, no more losses and no advance."]
        ctx.tell(EVERYONE, Card(title="The paperwork has lapsed", lines=lines))
    while planet.debriefs:
        debrief = planet.debriefs[0]
        if debrief.step in ("defeat", "losses"):
            debrief.step = "heroes"
        elif debrief.step == "heroes":
            heroes.roll_chart(planet, debrief, ctx, asked=False)
        elif debrief.step == "claim":
            debriefs.claim(planet, debrief, ctx)
        elif debrief.pick:
            lines = ["The pick lapsed to the first legal advance."]
            advances.grant(planet, debrief, debrief.pick[0], advances.picks(planet, debrief)[0], lines, ctx)
        else:
            planet.debriefs.remove(debrief)
        skip_empty(planet)
    heroes.lapse(planet, ctx)
    while territory.settle_cession(planet, ctx, lapsed=True):
        pass


def timer(planet: Planet) -> str:
    """The timer that paperwork is due by: the deadline, unless a late battle has earned more time."""
    grace, deadline = planet.timers.get(GRACE), planet.timers.get(DEADLINE)
    return GRACE if grace and deadline and grace.due > deadline.due else DEADLINE


def prompts(planet: Planet) -> Iterator[Prompt]:
    for subject in (territory, debriefs, losses, heroes, advances):
        yield from subject.prompts(planet, timer(planet))
