"""A campaign on a small fixed map, which a test can put into any position."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from rules.core import engine
from rules.core.battles.results import Rule
from rules.core.lifecycle import Start
from rules.core.model import Refused
from rules.core.upload import Upload
from rules.games.planetary_empires import RULESET
from rules.games.planetary_empires.armies import forces
from rules.games.planetary_empires.armies.lists import Import
from rules.games.planetary_empires.rounds.construction import Construction, unready
from rules.games.planetary_empires.rounds.declarations import AttackHex
from rules.games.planetary_empires.rounds.sequence import EndRound
from rules.games.planetary_empires.state import GlobalPoints
from tests.harness.table import GM, Table, plain, words

POOL = """Captain, 200, HQ
Priest, 100, HQ
Line, 180, Troops
Scouts, 130, Troops
Veterans, 295, Elites
Tank, 595, Heavy Support, vehicle
Guard, 1000, Elites
Guns, 1000, Heavy Support"""
# Six columns of eight. Whatever is not named here is a plain.
TERRAIN = {"A2": "town", "B1": "jungle", "C3": "city", "D4": "outpost"}
HOMES = {"Red": "A1", "Blue": "F8", "Green": "F1", "Gold": "A8"}


def board(terrain=TERRAIN, columns="ABCDEF", rows=8):
    names = [f"{column}{row}" for column in columns for row in range(1, rows + 1)]
    homes = {name: seat for seat, name in HOMES.items()}
    lines = [f"{name},{terrain.get(name, 'plain')},{homes.get(name, '')}" for name in names]
    return Upload(name="board.csv", data="\n".join(["hex,terrain,start", *lines]).encode())


@contextmanager
def refused(*phrases):
    with pytest.raises(Refused) as refusal:
        yield
    for phrase in phrases:
        assert phrase in plain(refusal.value)


class Front(Table):
    """Round 1 opens with initiative in the order of `seats`. `land` gives armies more hexes, as `Red="B2 C2"`."""

    def __init__(self, seats="Red Blue", seed=0, file=None, start=True, **land):
        seats = seats.split()
        super().__init__(RULESET, *seats, seed=seed, start=False, file=file or board())
        for seat in seats:
            self.do(seat, Import, lines=POOL)
        if start:
            self.do(GM, Start, dice=" ".join("6543"[: len(seats)]))
            with self.edit() as planet:
                planet.owners |= {name: seat for seat, names in land.items() for name in names.split()}

    @contextmanager
    def edit(self):
        old = self.last.position
        state = engine.Position.load(self.rules, old.snapshot, old.state.texts, old.numbers).state
        yield state
        position = engine.Position.load(self.rules, state.model_dump_json().encode(), state.texts, old.numbers)
        self.last = replace(self.last, position=position)

    def army(self, seat):
        return self.state.armies[seat]

    def give(self, seat, **values):
        with self.edit() as planet:
            for name, value in values.items():
                setattr(planet.armies[seat], name, GlobalPoints(balance=value) if name == "gp" else value)

    def out(self, seat):
        return set(forces.missing(self.state, seat))

    def roster(self, seat):
        return words(self.rules.reports.roster(self.state, seat))

    def ready(self):
        for seat in unready(self.state):
            self.do(seat, Construction.ready)
        return self

    def attack(self, seat, name, **options):
        self.ready().do(seat, AttackHex, name=name, **options)
        return self

    def result(self, winner, **options):
        self.do(GM, Rule, winner=winner, **options)
        return self

    def end_round(self, **options):
        self.do(GM, EndRound, **options)
        return self

    def first(self, seat):
        """Put a seat at the head of this round's initiative."""
        with self.edit() as planet:
            for order in (planet.round.initiative, planet.round.to_declare):
                order.sort(key=lambda each: each != seat)
        return self


def duel(winner="Red", seats="Red Blue", **army):
    """Red has attacked Blue at C2, where Blue also holds D2 and F8."""
    front = Front(seats, Red="B2", Blue="C2 D2")
    front.give("Red", **army)
    return front.attack("Red", "C2").result(winner)
