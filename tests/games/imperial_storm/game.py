"""A war on the engine alone, on a small map whose distances can be counted by eye.

Redhome - Near - Storinal - Far - Bluehome - Rim      Goldhome - Side - Storinal
   |
 Wild (a neutral colony)
"""

import re
from datetime import timedelta

from rules.core import engine
from rules.core.lifecycle import Start
from rules.core.settings import Set
from rules.core.time.outage import Outage
from rules.core.upload import Upload
from rules.games.imperial_storm import RULESET
from rules.games.imperial_storm.battles.results import Preview, Result
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.orders.buying import Buy
from rules.games.imperial_storm.orders.moves import Move
from rules.games.imperial_storm.reports.situation import Report
from rules.games.imperial_storm.scenario.reading import built_in
from rules.games.imperial_storm.turns import Submit
from tests.harness.table import GM, Table, words

MAP = """
region = [
  { name = "Redhome", x = 0, y = 50, planet = "colony", lanes = "Near, Wild" },
  { name = "Wild", x = 0, y = 90, planet = "colony" },
  { name = "Near", x = 20, y = 50 },
  { name = "Storinal", x = 40, y = 50, planet = "industrial", lanes = "Near, Far, Side" },
  { name = "Far", x = 60, y = 50 },
  { name = "Bluehome", x = 80, y = 50, planet = "colony", lanes = "Far, Rim" },
  { name = "Rim", x = 100, y = 50 },
  { name = "Side", x = 40, y = 30 },
  { name = "Goldhome", x = 40, y = 0, planet = "colony", lanes = "Side" },
]
start = [
  { teams = 2, team = "Red", home = "Redhome" },
  { teams = 2, team = "Blue", home = "Bluehome", planets = "Storinal" },
  { teams = 3, team = "Red", home = "Redhome" },
  { teams = 3, team = "Blue", home = "Bluehome", planets = "Storinal" },
  { teams = 3, team = "Gold", home = "Goldhome" },
]
task_force = [{ fleet = "Picket", craft = "Corvette" }]
"""
SCENARIO = built_in().partition("\n# x and y")[0] + MAP


def upload(text, name="ours.toml"):
    return Upload(name=name, data=text.encode())


def by_name(units):
    return {unit.name: unit for unit in units.values()}


class Game(Table):
    """Each fleet is a shopping list. Its ships form Alpha, at home unless it begins `Storinal:`."""

    def __init__(self, red="", blue="", gold=None, *, scenario=SCENARIO, seed=0, start=True, **settings):
        super().__init__(RULESET, seed=seed, start=False, file=upload(scenario))
        fleets = {"Red": red, "Blue": blue} | ({} if gold is None else {"Gold": gold})
        for name, value in (settings | ({} if gold is None else {"teams": 3})).items():
            self.do(GM, Set, setting=name, value=str(value))
        for seat, fleet in fleets.items():
            self.press(seat, f"Join {seat}")
            at, _, items = fleet.rpartition(": ")
            for number, item in re.findall(r"(?:(\d+) )?(\w[^,]*)", items):
                self.do(seat, Buy, item=item, at=at or None, number=int(number or 1))
        if start:
            self.do(GM, Start)

    def team(self, seat):
        return self.state.teams[seat]

    def funds(self, seat):
        return self.team(seat).funds.balance

    def forces(self, seat):
        return by_name(self.team(seat).forces)

    def ships(self, seat):
        return by_name(self.team(seat).ships)

    def wings(self, seat):
        return by_name(self.team(seat).wings)

    def squadrons(self, seat):
        return by_name(self.team(seat).squadrons)

    def base(self, seat, wing="Wing 1"):
        """The name of the wing's ship or planet, if there is such a wing."""
        wing = self.wings(seat).get(wing)
        return wing and self.team(seat).name_of(wing.ship or wing.planet)

    def force_of(self, seat, ship):
        return self.team(seat).forces[self.ships(seat)[ship].force].name

    def strength(self, seat, region):
        team = self.team(seat)
        return {team.unit(id_).name: number for id_, number in units.presence(team, region).strength.items()}

    def move(self, seat, to, force="Alpha"):
        return self.do(seat, Move, force=force, to=to)

    def turn(self, times=1):
        for _ in range(times):
            for seat in self.state.seats:
                self.do(seat, Submit)

    def outage(self, **time):
        """The bot is down for that long, and then comes back."""
        since = self.now
        self.now += timedelta(**time)
        return self._play(engine.Move(Outage(since=since), self.now))

    def where(self, seat, force="Alpha"):
        return self.forces(seat)[force].region

    def worth(self, seat):
        return units.fleet_value(self.state.scenario, self.team(seat))

    def report(self, seat):
        return words(self.do(seat, Report).notices[0].card)

    def choices(self, seat):
        return [label for label in self.owed_by(seat) if label != "Ready"]

    def withdraw(self, seat):
        self.press(seat, "Withdraw")
        return self.press(seat, "Confirm withdrawal")

    def fight(self, winner, battle=None, **losses):
        """Everyone who has not chosen fights, and the GM publishes the result."""
        for seat in self.state.seats:
            if "Fight" in self.choices(seat):
                self.press(seat, "Fight")
        battle = battle or next(iter(self.state.contacts))
        self.do(GM, Result, winner=winner, battle=battle)
        self.losses(battle, **losses)
        return self.publish(battle)

    def previewed(self, battle):
        return next(each.id for each in Preview.open_in(self.state) if each.region == battle)

    def losses(self, battle, **form):
        return self.do(GM, Preview.losses, decision=self.previewed(battle), **form)

    def publish(self, battle):
        return self.do(GM, Preview.publish, decision=self.previewed(battle))

    def correct(self, label="Correct the losses", **form):
        """The GM changes those fields of the form, and publishes the correction."""
        self.press(GM, label, **form)
        return self.press(GM, "Publish correction")

    def arrange(self, change):
        """Set a position up directly, where playing to it would take a whole war."""
        position = self.last.position
        state = position.state.model_copy(deep=True)
        change(state)
        loaded = type(position).load(RULESET, state.model_dump_json().encode(), state.texts, position.numbers)
        self.last = type(self.last)(loaded, None, [])


def clash(red, blue, **options):
    """Red has come from Near to Storinal, where Blue was waiting. It is turn 2, and play is halted."""
    game = Game(red, f"Storinal: {blue}", **options)
    game.move("Red", "Storinal")
    game.turn(2)
    assert game.state.halted
    return game
