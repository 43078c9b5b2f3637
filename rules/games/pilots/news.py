"""News from the admin phase, which ends with the pilot's own next step."""

from collections.abc import Sequence

from rules.core.context import Context
from rules.core.lifecycle import START
from rules.core.notice import EVERYONE, Card, Section
from rules.core.prompt import Wanted
from rules.core.seats.seating import JOIN
from rules.games.pilots.missions.briefing import NextMission
from rules.games.pilots.missions.launch import Readiness
from rules.games.pilots.missions.roll_call import RollCall
from rules.games.pilots.state import REBEL_COLOUR, Squadron

EMPORIUM = "emporium"  # the menu that opens the shop


def next_steps(squadron: Squadron, seat: str | None) -> list[Wanted]:
    """What stands between this pilot and the next launch."""
    if squadron.phase == "lobby":
        return [START, JOIN]
    if (mission := squadron.mission) is None:
        return [NextMission]
    if seat in mission.sorties or seat in mission.declined:
        return [Readiness]
    return [RollCall]


def announce(squadron: Squadron, ctx: Context, title: str, lines: list[str], sections: Sequence[Section] = ()) -> None:
    card = Card(title=title, lines=lines, sections=list(sections), colour=REBEL_COLOUR)
    ctx.tell(EVERYONE, card, ask=[*next_steps(squadron, ctx.seat), EMPORIUM])
