"""The lobby: the scenario, the teams, and the start."""

from typing import Annotated

from rules.core.action import Action, Option, Query
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, File
from rules.core.seats.seating import Application
from rules.core.state import ANY_PHASE, Seat
from rules.core.upload import Upload
from rules.core.words.reports import line_up
from rules.core.words.text import command, count, listing
from rules.games.imperial_storm import intelligence, scenario_file, shipyard, turns, units
from rules.games.imperial_storm.scenario import TEAMS
from rules.games.imperial_storm.state import Settings, Team, War

_REFIT = "A fleet that no longer fits is sold back in full, and its team's report says so."


def set_up(war: War, file: Upload | None) -> None:
    _use(war, scenario_file.uploaded(file) if file else scenario_file.built_in())


def _use(war: War, text: str) -> None:
    war.put_table("scenario", text)
    if war.settings.teams not in war.scenario.starts:
        war.settings.teams = next(iter(war.scenario.starts))
    _lay_out(war)


def _lay_out(war: War) -> None:
    starts, seats = war.scenario.starts, TEAMS[: war.settings.teams]
    if war.settings.teams not in starts:
        raise Refused(f"This scenario is for {listing(map(str, starts), 'or')} teams.")
    for name, seat in war.seats.items():
        if name not in seats and (seat.members or any(each.seat == name for each in Application.open_in(war))):
            raise Refused(f"A game of two has no {name}. First reseat its players, with {command('gm seat')}.")
    war.seats = {name: war.seats.get(name, Seat(id=name)) for name in seats}
    war.scores = dict.fromkeys(seats, 0)
    war.control = {planet: name for name in seats for planet in starts[war.settings.teams][name]}
    war.teams = {name: _refit(war, name, war.teams.get(name, Team())) for name in seats}


def _refit(war: War, seat: str, team: Team) -> Team:
    """Keep what a team has bought, at today's prices, if it is still legal and affordable."""
    # In the lobby, all that a team has earned is a handicap from the GM.
    team.earned = max(team.earned, -war.settings.budget)
    scenario, budget = war.scenario, war.settings.budget + team.earned
    listed = all(each.kind in scenario.ships for each in team.ships.values())
    if listed and all(each.kind in scenario.fighters for each in team.squadrons.values()):
        probes = sum(ship.probes for ship in team.ships.values())
        team.funds = budget - units.fleet_value(scenario, team) - probes * scenario.probe
        team.bombers_bought = sum(scenario.fighters[each.kind].bomber for each in team.squadrons.values())
        if min([team.funds, *shipyard.room(scenario, team, "").values()]) >= 0 and shipyard.within_quota(team):
            for force in team.forces.values():
                force.region = force.region if force.region in war.planets(seat) else war.home(seat)
            return team
    news = ["The GM changed the scenario or the budget, and your fleet no longer fitted. It was sold back in full."]
    return Team(funds=budget, earned=team.earned, officers=team.officers, news=news)


def setting_changed(war: War, setting: str, ctx: Context) -> None:
    if setting in Settings.fixed_at_start:
        _lay_out(war)
        ctx.told[-1][0].card.lines += line_up(war) if setting == "teams" else [_REFIT]
    if setting == "turns" and war.settings.turns < war.turn:
        raise Refused(f"This is turn {war.turn} already, so turns must be at least that.")


def start(war: War, ctx: Context) -> None:
    fleet, forces = next(iter(war.scenario.fleets.items()))
    for seat, team in war.teams.items():
        team.marks = {}
        if team.ships:
            team.news = []
            continue
        shipyard.ready_made(war, team, forces, war.home(seat))
        team.news = [f"You bought nothing, so you start with the {fleet}. {command('roster')} lists it."]
        if not team.ships:
            raise Refused(
                f"{seat}'s {team.funds} resource points buy no ship of the {fleet}. Raise the budget, then start."
            )
    intelligence.look_around(war)
    lines = [
        *line_up(war),
        "Orders are secret. They are carried out together when every team is ready, or at the deadline.",
    ]
    ctx.tell(EVERYONE, Card(title=f"{war.name} begins", lines=lines))
    turns.begin(war, [], ctx, with_map=True)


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

    file: Annotated[Upload, Option("The scenario, as TOML")]

    def apply(self, war: War, ctx: Context) -> None:
        _use(war, scenario_file.uploaded(self.file))
        size = f"{count(len(war.scenario.regions), 'region')} and {count(len(war.schedule), 'convoy')}"
        lines = [f"{war.scenario.name}: {size}, for {war.settings.teams} teams.", _REFIT]
        ctx.tell(EVERYONE, Card(title=f"Now playing with {self.file.name}", lines=lines))
