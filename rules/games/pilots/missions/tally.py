"""The tally card: a tap for each thing that happens, which then fills in the debrief."""

from collections.abc import Iterator

from rules.core.action import Action
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import Card, only
from rules.core.prompt import Answer, Menu
from rules.core.words.text import bold, count, listing
from rules.games.pilots.debriefs.earnings import Earnings
from rules.games.pilots.news import OUTCOME
from rules.games.pilots.refs import MissionRef
from rules.games.pilots.state import REBEL_COLOUR, Squadron

TAPS = "tally"
KILLS = "tally a kill"
JUMP = "jump"
COCKPIT = (TAPS, KILLS, JUMP)  # the pilots' menus during a mission
IN_FLIGHT = (*COCKPIT, OUTCOME)
_TAKE_BACK = "take a tap back"
_MOST_TAPS = 150
_UNDO = "undo"
_COUNTS = {"hits": "Hit", "taken": "Was hit", "friendly": "Hit a friend"}
HIGHEST_VICTIM = 12  # the best pilot card, raised by every card that adds skill


class Tap(Action[Squadron]):
    kind = "tally"
    slash = False
    secret = True  # so that the taps stay out of the channel

    what: str

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = squadron.flight
        if mission is None or ctx.seat not in mission.sorties:
            raise Refused("The tally is kept only while you are flying a mission.")
        MissionRef.still(mission, squadron, ctx)
        sortie = mission.sorties[ctx.seat]
        if self.what == _UNDO:
            if not sortie.taps:
                raise Refused("Your tally is empty.")
            last = sortie.taps.pop()
            if ctx.memory.once("tap", lambda: last) != last:
                raise Refused("That took back another tap.")
        elif len(sortie.taps) >= _MOST_TAPS:
            raise Refused(f"A tally holds at most {_MOST_TAPS} taps. Give the rest in your debrief.")
        else:
            sortie.taps.append(self.what)
        tally = sortie.tally
        earnings = Earnings(tally, squadron.pilots[ctx.seat].skill, survived=False)
        lines = [
            f"Hit an enemy in {bold(count(tally.hits, 'round'))}",
            f"Was hit in {bold(count(tally.taken, 'round'))}",
        ]
        if tally.friendly:
            lines.append(f"Hit a friend in {bold(count(tally.friendly, 'round'))}")
        victims = f" (Skill {listing(map(str, tally.kills))})" if tally.kills else ""
        lines += [
            bold(count(len(tally.kills), "kill")) + victims,
            f"In hand: {bold(f'{earnings.total} GC')}",
            "Tap Hit once a round, even with a kill.",
        ]
        card = Card(title=f"Tally: {ctx.seat}", lines=lines, colour=REBEL_COLOUR)
        ctx.tell(only(ctx.seat), card, ask=[TAPS, _TAKE_BACK, KILLS])


def menus(squadron: Squadron) -> Iterator[Menu]:
    mission = squadron.flight
    if mission is None or not mission.sorties:
        return
    seats = tuple(mission.sorties)
    taps = [Answer(label, Tap, {"what": what}) for what, label in _COUNTS.items()]
    yield Menu(TAPS, answers=taps, seats=seats, about=mission.id, order=9)
    kills = [Answer(f"Kill: Pilot Skill {skill}", Tap, {"what": str(skill)}) for skill in range(1, HIGHEST_VICTIM + 1)]
    yield Menu(KILLS, answers=kills, seats=seats, menu="Kill: the victim's Pilot Skill", about=mission.id, order=9)
    if tapped := tuple(seat for seat, sortie in mission.sorties.items() if sortie.taps):
        take_back = [Answer("Take back", Tap, {"what": _UNDO})]
        yield Menu(_TAKE_BACK, answers=take_back, seats=tapped, secret=True, about=mission.id, order=9)
