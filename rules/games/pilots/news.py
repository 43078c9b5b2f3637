"""News from the admin phase, which ends with the pilot's own next step."""

from collections.abc import Sequence

from rules.core.context import Context
from rules.core.lifecycle import START
from rules.core.notice import EVERYONE, Card, Section
from rules.core.prompt import Wanted
from rules.core.seats.seating import JOIN
from rules.core.words.text import bold
from rules.games.pilots.state import REBEL_COLOUR, Squadron

# The decisions and menus that the cards of other chapters carry. They go by name, as those chapters import each other.
EMPORIUM = "emporium"
NEXT_MISSION = "pilots next mission"
ROLL_CALL = "pilots roll call"
READINESS = "pilots readiness"
OUTCOME = "pilots outcome"
DEBRIEF = "pilots debrief"
ACE_FATES = "pilots ace fates"
LAUNCHING = (ACE_FATES, READINESS)  # only one of them is open at a time


def next_steps(squadron: Squadron, seat: str | None) -> list[Wanted]:
    """What stands between this pilot, or the GM, and the next launch."""
    if squadron.phase == "lobby":
        return [JOIN, START]
    if (mission := squadron.mission) is None:
        return [NEXT_MISSION]
    if seat is None or seat in mission.sorties or seat in mission.declined:
        return [*LAUNCHING]
    return [ROLL_CALL]


def in_the_emporium(label: str) -> str:
    return f"{bold(label)}, in the Emporium"


def announce(squadron: Squadron, ctx: Context, title: str, lines: list[str], sections: Sequence[Section] = ()) -> None:
    card = Card(title=title, lines=lines, sections=list(sections), colour=REBEL_COLOUR)
    ctx.tell(EVERYONE, card, ask=[EMPORIUM, *next_steps(squadron, ctx.seat)])
