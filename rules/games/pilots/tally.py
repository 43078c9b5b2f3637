"""The tally card: a tap for each thing that happens, which then fills in the debrief."""

from collections.abc import Iterator

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import Card, only
from rules.core.prompt import Answer, Prompt
from rules.core.words.text import bold, count, listing
from rules.games.pilots.earnings import Earnings
from rules.games.pilots.pins import SquadronAction
from rules.games.pilots.sorties import Mission
from rules.games.pilots.state import REBEL_COLOUR, Squadron

_MOST_TAPS = 150
_UNDO = "undo"
_COUNTS = {"hits": "Hit", "taken": "Was hit", "friendly": "Hit a friend"}
HIGHEST_VICTIM = 12  # the best pilot card, raised by every card that adds skill


class Tap(SquadronAction):
    kind = "tally"
    slash = False
    secret = True  # so that the taps stay out of the channel

    what: str

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = squadron.flight
        if mission is None or ctx.seat not in mission.sorties:
            raise Refused("The tally is kept only while you are flying a mission.")
        self.pin(mission=mission.id)
        sortie = mission.sorties[ctx.seat]
        if self.what == _UNDO:
            if not sortie.taps:
                raise Refused("Your tally is empty.")
            self.pin(tap=sortie.taps.pop())
        elif len(sortie.taps) >= _MOST_TAPS:
            raise Refused(f"A tally holds at most {_MOST_TAPS} taps. Give the rest in your debrief.")
        else:
            sortie.taps.append(self.what)
        tally = sortie.tally
        earnings = Earnings(tally, squadron.pilots[ctx.seat].skill, survived=False)
        lines = [
            f"Hit an enemy in {bold(count(tally.hits, 'round'))}",
            f"Was hit in {bold(count(tally.taken, 'round'))}",
            *[f"Hit a friend in {bold(count(tally.friendly, 'round'))}"] * bool(tally.friendly),
            bold(count(len(tally.kills), "kill")) + f" (Skill {listing(map(str, tally.kills))})" * bool(tally.kills),
            f"In hand: {bold(f'{earnings.total} GC')}",
            "Tap Hit once a round, even with a kill.",
        ]
        card = Card(title=f"Tally: {ctx.seat}", lines=lines, colour=REBEL_COLOUR)
        ctx.tell(only(ctx.seat), card, ask=[mission.prompt(kind) for kind in ("tally", "untally", "kill")])


def prompt_ids(mission: Mission) -> list[str]:
    return [mission.prompt("tally"), mission.prompt("kill")]


_TAPS = [Answer(label, Tap, {"what": what}) for what, label in _COUNTS.items()]
_TAKE_BACK = [Answer("Take back", Tap, {"what": _UNDO})]
_KILLS = [Answer(f"Kill: Pilot Skill {skill}", Tap, {"what": str(skill)}) for skill in range(1, HIGHEST_VICTIM + 1)]


def prompts(squadron: Squadron) -> Iterator[Prompt]:
    if (mission := squadron.flight) and (seats := tuple(mission.sorties)):
        tally, kill = prompt_ids(mission)
        yield Prompt(tally, "", _TAPS, seats, optional=True)
        yield Prompt(kill, "", _KILLS, seats, optional=True, menu="Kill: the victim's Pilot Skill")
        if tapped := tuple(seat for seat, sortie in mission.sorties.items() if sortie.taps):
            yield Prompt(mission.prompt("untally"), "", _TAKE_BACK, tapped, optional=True, secret=True)
