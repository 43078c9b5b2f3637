"""A team's standing buttons, with only the orders that it could give. They are built from its own secrets alone."""

from collections.abc import Iterator

from rules.core.prompt import Answer, Menu
from rules.core.words.rewording import reworded
from rules.games.imperial_storm.orders import rebasing
from rules.games.imperial_storm.orders.buying import Buy, Cancel
from rules.games.imperial_storm.orders.moves import Hold, Launch, Move, Strike
from rules.games.imperial_storm.orders.organising import Organise
from rules.games.imperial_storm.orders.replies import DESK, MORE
from rules.games.imperial_storm.reports.situation import Orders, Report
from rules.games.imperial_storm.state import Team, War
from rules.games.imperial_storm.turns import GiveOrders, Submit

_BUY = Answer("Buy", Buy, ask=("item", "at", "number"))
_DEPLOY = reworded(Move, "to", label="Starts at", help="A planet of yours")
_ORGANISING = ("force", "ships", "into", "name")


def menus(war: War) -> Iterator[Menu]:
    if war.phase == "lobby":
        yield from _lobby(war)
        return
    if war.halted:
        return
    # Ready comes between a team's everyday buttons and its rarer ones.
    before_ready = GiveOrders.order - 1
    after_ready = GiveOrders.order + 1
    for seat, team in war.teams.items():
        yield _own(DESK, seat, _everyday(war, seat, team), order=before_ready)
        yield _own(MORE, seat, _rarer(war, team), order=after_ready, menu="More…")
        yield from rebasing.menus(war, seat, order=after_ready)


def _own(name: str, seat: str, answers: list[Answer], order: int = 0, menu: str = "", text: str = "") -> Menu:
    return Menu(name, text, answers, (seat,), secret=True, about=seat, order=order, menu=menu)


def _lobby(war: War) -> Iterator[Menu]:
    text = "Build your fleet in secret, or start with a ready-made one"
    yield Menu("fleet deploy", text, [Answer("Build my fleet", Report)])
    for seat, team in war.teams.items():
        if team.ships:
            answers = [
                _BUY,
                Answer("Sell back", Cancel, ask=("item",)),
                Answer("Organise", Organise, ask=_ORGANISING),
                Answer("Deploy", _DEPLOY, ask=("force", "to")),
                Answer("Review my fleet", Report),
            ]
            yield _own(DESK, seat, answers, text="change your fleet as you like, until the GM starts the war")
        else:
            fleets = [Answer(name, Buy, {"item": name}) for name in war.scenario.fleets]
            yield _own(DESK, seat, [_BUY])
            yield _own(MORE, seat, fleets, menu="Buy a ready-made fleet…")


def _everyday(war: War, seat: str, team: Team) -> list[Answer]:
    answers = []
    if team.forces:
        answers.append(Answer("Move", Move, ask=("force", "to"), style="primary"))
    if team.wings:
        answers.append(Answer("Strike", Strike, ask=("force", "to", "squadrons")))
    if any(ship.probes for ship in team.ships.values()):
        answers.append(Answer("Probe", Launch, ask=("to", "force")))
    answers.append(_BUY)
    if seat in war.ready:
        answers.append(Answer("Not ready", Submit, {"ready": False}))
    return answers


def _rarer(war: War, team: Team) -> list[Answer]:
    answers = [Answer("Review my orders", Orders), Answer("Show my map and report", Report)]
    if team.forces or team.wings:
        answers.append(Answer("Hold: call off an order", Hold, ask=("force",)))
    if team.forces:
        answers.append(Answer("Organise task forces", Organise, ask=_ORGANISING))
    if any(each.due > war.turn for each in team.purchases):
        answers.append(Answer("Cancel a purchase", Cancel, ask=("item",)))
    return answers
