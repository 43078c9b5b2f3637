"""The lobby: the scenario, the teams, and the start."""

from collections.abc import Iterator
from typing import Annotated

from rules.core import settings
from rules.core.action import Action, Option, Query
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, File
from rules.core.prompt import Answer, Menu
from rules.core.seats.seating import Application
from rules.core.state import ANY_PHASE, Seat
from rules.core.upload import Kept, Upload
from rules.core.words.reports import line_up
from rules.core.words.text import command, count, listing
from rules.games.imperial_storm import intelligence, turns
from rules.games.imperial_storm.fleets import shipyard, units
from rules.games.imperial_storm.orders.replies import SCENARIO
from rules.games.imperial_storm.scenario import TEAMS, Scenario, reading
from rules.games.imperial_storm.state import Settings, Team, War

_REFIT = "A fleet that no longer fits is sold back in full, and its team's report says so."
_SOLD_BACK = "The GM changed the scenario or the budget, and your fleet no longer fitted. It was sold back in full."


def set_up(war: War, file: Upload | None, ctx: Context) -> None:
    _use(war, reading.uploaded(file).read(war) if file else reading.built_in(), ctx)


def _use(war: War, text: str, ctx: Context) -> None:
    war.put_table("scenario", text)
    if war.settings.teams not in war.scenario.starts:
        war.settings.teams = next(iter(war.scenario.starts))
    _lay_out(war, ctx)


def _lay_out(war: War, ctx: Context) -> None:
    starts = war.scenario.starts
    if war.settings.teams not in starts:
        raise Refused(f"This scenario is for {listing(map(str, starts), 'or')} teams.")
    seats = TEAMS[: war.settings.teams]
    for name, seat in war.seats.items():
        if name not in seats and (seat.members or any(each.seat == name for each in Application.open_in(war))):
            raise Refused(f"A game of two has no {name}. First reseat its players, with {command('gm seat')}.")
    war.seats = {name: war.seats.get(name, Seat(id=name)) for name in seats}
    war.scores = dict.fromkeys(seats, 0)
    war.control = {planet: name for name in seats for planet in starts[war.settings.teams][name]}
    war.teams = {name: _refit(war, name, war.teams.get(name, Team()), ctx) for name in seats}


def _cost(scenario: Scenario, team: Team) -> int:
    return units.fleet_value(scenario, team) + scenario.probe * sum(ship.probes for ship in team.ships.values())


def _is_listed(scenario: Scenario, team: Team) -> bool:
    ships = {each.kind for each in team.ships.values()}
    fighters = {each.kind for each in team.squadrons.values()}
    return ships <= scenario.ships.keys() and fighters <= scenario.fighters.keys()


def _fits(scenario: Scenario, team: Team, budget: int) -> bool:
    overloaded = any(free < 0 for free in shipyard.room(scenario, team, "").values())
    too_many_bombers = any(number > 1 for number in shipyard.bombers(scenario, team).values())
    return _cost(scenario, team) <= budget and not overloaded and not too_many_bombers


def _refit(war: War, seat: str, team: Team, ctx: Context) -> Team:
    """Keep what a team has bought, at today's prices, if it is still legal and affordable."""
    scenario = war.scenario
    # In the lobby, all that a team has earned is a handicap from the GM.
    team.earned = max(team.earned, -war.settings.budget)
    budget = war.settings.budget + team.earned
    if not _is_listed(scenario, team) or not _fits(scenario, team, budget):
        team = Team(funds=team.funds, earned=team.earned, officers=team.officers, news=[_SOLD_BACK])
    for force in team.forces.values():
        if force.region not in war.planets(seat):
            force.region = war.home(seat)
    if change := budget - _cost(scenario, team) - team.funds.balance:
        team.funds.add(change, f"A budget of {war.settings.budget}, at the prices of {scenario.name}", ctx)
    return team


def setting_changed(war: War, setting: str, ctx: Context) -> None:
    if setting in Settings.fixed_at_start:
        _lay_out(war, ctx)
    if setting == "teams":
        ctx.add_lines(*line_up(war))
    if setting == "budget":
        ctx.add_lines(_REFIT)
    if setting == "turns" and war.settings.turns < war.turn:
        raise Refused(f"This is turn {war.turn} already, so turns must be at least that.")


def start(war: War, ctx: Context) -> None:
    fleet = next(iter(war.scenario.fleets))
    for seat, team in war.teams.items():
        team.news = []
        if team.ships:
            continue
        shipyard.buy_ready_made(war, team, fleet, war.home(seat), war.origin, ctx)
        team.news.append(f"You bought nothing, so you start with the {fleet}. {command('roster')} lists it.")
        if not team.ships:
            funds = f"{seat}'s {team.funds.balance} resource points"
            raise Refused(f"{funds} buy no ship of the {fleet}. Raise the budget, then start.")
    intelligence.look_around(war)
    lines = [
        *line_up(war),
        "Orders are secret. They are carried out together when every team is ready, or at the deadline.",
    ]
    ctx.tell(EVERYONE, Card(title=f"{war.name} begins", lines=lines))
    turns.begin(war, [], ctx, with_map=True)


def menus(war: War) -> Iterator[Menu]:
    if war.phase == "lobby":
        answers = [
            Answer("Download the scenario", Download),
            Answer("Upload a scenario", UploadScenario, ask=("file",)),
        ]
        yield Menu(SCENARIO, "", answers, gm=True, secret=True)
        yield settings.menu(war)


class Download(Query[War]):
    """Download this campaign's scenario: its map, prices, convoys and ready-made fleets."""

    kind = "fleet scenario"
    by = "anyone"
    phases = ANY_PHASE

    def apply(self, war: War, ctx: Context) -> None:
        lines = [f"A GM can edit this, and use it in a lobby with {command('fleet upload')}."]
        file = File(name="scenario.toml", text=war.table("scenario"))
        ctx.tell(EVERYONE, Card(title=war.scenario.name, lines=lines, file=file))


class UploadScenario(Action[War]):
    """Play your own scenario. Start from the file that /fleet scenario gives."""

    kind = "fleet upload"
    by = "gm"
    phases = ("lobby",)

    file: Annotated[Kept, Option("The scenario, as TOML", reads=reading.uploaded)]

    def apply(self, war: War, ctx: Context) -> None:
        _use(war, self.file.read(war), ctx)
        size = f"{count(len(war.scenario.regions), 'region')} and {count(len(war.schedule), 'convoy')}"
        lines = [f"{war.scenario.name}: {size}, for {war.settings.teams} teams.", _REFIT]
        ctx.tell(EVERYONE, Card(title=f"Now playing with {self.file.name}", lines=lines))
