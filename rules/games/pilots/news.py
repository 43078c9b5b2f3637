"""News from the admin phase, which ends with the pilot's own next step."""

from collections.abc import Sequence

from rules.core.context import Context
from rules.core.notice import EVERYONE, Card, Section
from rules.games.pilots.state import REBEL_COLOUR, Squadron

ENLIST, EMPORIUM = "enlist", "emporium"  # prompts that all pilots share


def next_step(squadron: Squadron, seat: str | None) -> str:
    """The prompt that stands between this pilot and the next launch."""
    if squadron.phase == "lobby":
        return "start"
    if (mission := squadron.mission) is None:
        return f"brief-{squadron.since}"
    return mission.prompt("launch" if seat in mission.sorties or seat in mission.declined else "sign-up")


def announce(squadron: Squadron, ctx: Context, title: str, lines: list[str], sections: Sequence[Section] = ()) -> None:
    card = Card(title=title, lines=lines, sections=list(sections), colour=REBEL_COLOUR)
    ctx.tell(EVERYONE, card, ask=[next_step(squadron, ctx.seat), *["join"] * (squadron.phase == "lobby"), EMPORIUM])
