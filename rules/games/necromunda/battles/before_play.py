"""What either gang may do between the opening of a battle and its result."""

from collections.abc import Iterator

from rules.core.prompt import Answer, Menu
from rules.games.necromunda.battles import bars, briefing, fights, takeovers, workshop
from rules.games.necromunda.battles.calling_off import AskToCallOff, CallOff
from rules.games.necromunda.battles.equaliser import Equalise
from rules.games.necromunda.battles.fights import FightRef
from rules.games.necromunda.order import BeforePlay
from rules.games.necromunda.state import Fight, Hive


def menus(hive: Hive) -> Iterator[Menu]:
    for fight in fights.unplayed(hive):
        this = {"battle": FightRef.to(fight.id)}
        if seats := tuple(seat for seat in fight.crews if briefing.workshop_ready(hive, fight, seat)):
            yield Menu(
                briefing.WORKSHOP,
                about=fight.id,
                answers=[Answer("Use the workshop", workshop.Workshop, this, ask=("weapon", "cost", "toxin"))],
                seats=seats,
                owner=fight.title,
                order=BeforePlay.WORKSHOP.of(hive, fight.id),
            )
        answers = [Answer("Use the Equaliser", Equalise, this, ask=("crew", "enemy_crew"))]
        placeholder = "Equaliser, or call it off…"
        if _open_to_takeover(hive, fight):
            placeholder = "Takeover, Equaliser, call off…"
            answers.append(Answer("Try a takeover", takeovers.TakeoverHere, this, ask=("territory",)))
        if not CallOff.open_in(hive, about=fight.id):
            answers.append(Answer("Ask to call it off", AskToCallOff, this))
        yield Menu(
            briefing.BEFORE_PLAY,
            about=fight.id,
            answers=answers,
            seats=tuple(fight.crews),
            menu=placeholder,
            order=BeforePlay.MENU.of(hive, fight.id),
        )


def _open_to_takeover(hive: Hive, fight: Fight) -> bool:
    """Once one is declared, the other gang is offered a counter instead."""
    if any(crew.takeover for crew in fight.crews.values()):
        return False
    return any(bars.allowed(hive, fight, seat) for seat in fight.crews)
