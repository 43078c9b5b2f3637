"""The turn's prompts. The public ones are built from public facts alone, and a team's from its own."""

from collections.abc import Iterator
from functools import cache
from itertools import compress

from rules.core.prompt import Answer, Prompt
from rules.core.time.timers import DEADLINE
from rules.games.imperial_storm import choices, results, wings
from rules.games.imperial_storm.bridge import desk
from rules.games.imperial_storm.buying import Buy, Cancel
from rules.games.imperial_storm.forces import Organise
from rules.games.imperial_storm.orders import Hold, Launch, Move, Strike
from rules.games.imperial_storm.situation import Orders, Report
from rules.games.imperial_storm.state import War
from rules.games.imperial_storm.turns import Submit

_BUILD = (Answer("Build my fleet", Report),)
_READ = (Answer("Read my report", Report, style="primary"),)
_READY = (Answer("Ready", Submit, style="success"),)
_BUY = Answer("Buy", Buy, ask=("item", "at", "number"))
_ORGANISE = Answer("Organise", Organise, ask=("force", "ships", "into", "name"))
_DEPLOY = (_BUY, Answer("Sell back", Cancel, ask=("item",)), _ORGANISE, Answer("Deploy", Move, ask=("force", "to")))
_EVERYDAY = (
    Answer("Move", Move, ask=("force", "to"), style="primary"),
    Answer("Strike", Strike, ask=("force", "to", "squadrons")),
    Answer("Probe", Launch, ask=("to", "force")),
    _BUY,
    Answer("Not ready", Submit, {"ready": False}),
)
_RARER = (
    Answer("Review my orders", Orders),
    Answer("Hold: call off an order", Hold, ask=("force",)),
    Answer("Organise task forces", Organise, ask=_ORGANISE.ask),
    Answer("Cancel a purchase", Cancel, ask=("item",)),
)


def _lobby(war: War) -> Iterator[Prompt]:
    yield Prompt("deploy", "Build your fleet in secret, or start with a ready-made one", _BUILD, optional=True)
    for seat, team in war.teams.items():
        buttons, menu = desk(seat)
        yield Prompt(buttons, "", _DEPLOY if team.ships else [_BUY], (seat,), optional=True, secret=True)
        if not team.ships:
            fleets = [Answer(name, Buy, {"item": name}) for name in war.scenario.fleets]
            yield Prompt(menu, "", fleets, (seat,), optional=True, secret=True, menu="Buy a ready-made fleet…")


@cache
def _desk(seat: str, *, forces: bool, fighters: bool, probes: bool, bought: bool, ready: bool) -> tuple[Prompt, Prompt]:
    """A team's buttons and its menu, with only the orders that it could give."""
    buttons, menu = desk(seat)
    everyday = tuple(compress(_EVERYDAY, (forces, fighters, probes, True, ready)))
    rarer = tuple(compress(_RARER, (True, forces or fighters, forces, bought)))
    return (
        Prompt(buttons, "", everyday, (seat,), optional=True, secret=True),
        Prompt(menu, "", rarer, (seat,), optional=True, secret=True, menu="More…"),
    )


def prompts(war: War) -> Iterator[Prompt]:
    if war.phase == "lobby":
        yield from _lobby(war)
        return
    # It waits for nobody, but has the timer so that a reminder carries it: the order buttons are on the report.
    yield Prompt(f"report-{war.posted}", "", _READ, timer=DEADLINE)
    if war.halted:
        yield Prompt(f"halt-{war.posted}", "read your report", (), tuple(war.seats), timer=DEADLINE)
        yield Prompt(f"battles-{war.posted}", "play out any battle", gm=True, timer=DEADLINE)
        yield from choices.prompts(war)
        yield from results.prompts(war)
        return
    desks = {
        seat: _desk(
            seat,
            forces=bool(team.forces),
            fighters=bool(team.wings),
            probes=any(ship.probes for ship in team.ships.values()),
            bought=any(each.due > war.turn for each in team.purchases),
            ready=seat in war.ready,
        )
        for seat, team in war.teams.items()
    }
    yield from (buttons for buttons, _ in desks.values())
    waiting = tuple(seat for seat in war.seats if seat not in war.ready)
    yield Prompt(f"orders-{war.posted}", "give orders, then press Ready", _READY, waiting, timer=DEADLINE)
    for seat, (_, menu) in desks.items():
        yield menu
        yield from wings.prompts(war, seat)
