"""The turn's prompts. The public ones are built from public facts alone."""

from collections.abc import Iterator

from rules.core.calendar import DEADLINE
from rules.core.prompts import Answer, Prompt
from rules.imperial_storm import choices, results, wings
from rules.imperial_storm.bridge import desk
from rules.imperial_storm.buying import Buy, Cancel
from rules.imperial_storm.forces import Organise
from rules.imperial_storm.orders import Hold, Launch, Move, Strike
from rules.imperial_storm.reports import Orders, Report
from rules.imperial_storm.state import War
from rules.imperial_storm.turns import Submit

_READ = Answer("Read my report", Report, style="primary")
_READY = Answer("Ready", Submit, style="success")
_NOT_READY = Answer("Not ready", Submit, {"ready": False})
_BUY = Answer("Buy", Buy, ask=("item", "at", "number"))
_ORGANISE = Answer("Organise", Organise, ask=("force", "ships", "into", "name"))
_DEPLOY = (_BUY, Answer("Sell back", Cancel, ask=("item",)), _ORGANISE, Answer("Deploy", Move, ask=("force", "to")))
_ORDERS = (
    Answer("Move", Move, ask=("force", "to"), style="primary"),
    Answer("Strike", Strike, ask=("force", "to", "squadrons")),
    Answer("Probe", Launch, ask=("to", "force")),
    Answer("Hold", Hold, ask=("force",)),
    _BUY,
    _ORGANISE,
    Answer("My orders", Orders),
)


def prompts(war: War) -> Iterator[Prompt]:
    if war.phase == "lobby":
        text = "Teams may buy their fleets now, in secret. One that buys nothing gets a ready-made fleet"
        yield Prompt("deploy", text, [Answer("Build my fleet", Report)], optional=True)
        for seat, team in war.teams.items():
            yield Prompt(desk(seat), "", _DEPLOY if team.ships else [_BUY], (seat,), optional=True, secret=True)
        return
    yield Prompt(f"report-{war.posted}", "", [_READ], optional=True)
    if war.halted:
        text = "read your report, and choose if you are in contact"
        yield Prompt(f"halt-{war.posted}", text, (), tuple(war.seats), timer=DEADLINE)
        yield Prompt(f"battles-{war.posted}", "play out any battle", gm=True, timer=DEADLINE)
        yield from choices.prompts(war)
        yield from results.prompts(war)
        return
    waiting = tuple(seat for seat in war.seats if seat not in war.ready)
    yield Prompt(f"orders-{war.posted}", "give your orders, then press Ready", [_READY], waiting, timer=DEADLINE)
    for seat in war.teams:
        yield from wings.prompts(war, seat)
        answers = (*_ORDERS, _NOT_READY) if seat in war.ready else _ORDERS
        yield Prompt(desk(seat), "", answers, (seat,), optional=True, secret=True)
