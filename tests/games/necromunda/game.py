"""A Necromunda campaign on the bare table, with short ways to reach a situation."""

import pytest

from rules.core.battles.results import Result
from rules.core.engine import Outcome, Position
from rules.core.model import Refused
from rules.core.settings import Set
from rules.games.necromunda import RULESET
from rules.games.necromunda.battles.challenges import Challenge
from rules.games.necromunda.downtime.income import Income
from rules.games.necromunda.gangs.founding import Found
from rules.games.necromunda.gangs.imports import ImportGang
from rules.games.necromunda.state import Holding
from tests.harness.table import GM, Table, plain, words

A, B, C = "Anvils", "Blades", "Crows"
# Territories of 10 credits with nothing for the bot to work out.
PLAIN = {A: "11 15 21", B: "25 35 45", C: "51 11 25"}
LIST = "Boss, Leader, 400\nKrag, Champion, 300\nZed, Ganger, 200\nRunt, Juve, 100"


class Game(Table):
    def __init__(self, a=1000, b=1000, c=1000, credits=0, dice=PLAIN, **table):
        super().__init__(RULESET, A, B, C, **table)
        for seat, rating in zip(PLAIN, (a, b, c), strict=True):
            self.do(seat, Found, rating=rating, credits=credits, dice=dice.get(seat))

    def __getitem__(self, seat):
        return self.state.gangs[seat]

    def give(self, seat, *territories, **fields):
        """Arrange a gang's affairs directly."""
        old, state = self.last.position, self.state.model_copy(deep=True)
        if territories:
            fields["holdings"] = [Holding(name=name) for name in territories]
        for purse in {"credits", "reputation"} & fields.keys():
            getattr(state.gangs[seat], purse).balance = fields.pop(purse)
        state.gangs[seat] = state.gangs[seat].model_copy(update=fields)
        position = Position.load(RULESET, state.model_dump_json().encode(), state.texts, old.numbers)
        self.last = Outcome(position, None, [])
        return self

    def listed(self, seat=A):
        self.do(seat, ImportGang, lines=LIST)
        return self

    def set(self, setting, value):
        self.do(GM, Set, setting=setting, value=str(value))

    def open(self, seat=A, opponent=B, side=False):
        self.do(seat, Challenge, opponent=opponent, side=side)
        self.do(opponent, Challenge, opponent=seat)
        return self

    def settle(self, winner=A, seat=A, opponent=B):
        (battle,) = (id_ for id_, each in self.state.battles.items() if set(each.seats) == {seat, opponent})
        for who in (seat, opponent):
            self.do(who, Result, winner=winner, battle=battle)
        return self

    def fight(self, winner=A, seat=A, opponent=B, side=False):
        return self.open(seat, opponent, side).settle(winner, seat, opponent)

    def collect(self, seat=A, dice="1"):
        """The credits that income brings."""
        before = self[seat].credits.balance
        self.do(seat, Income, dice=dice)
        self.press(seat, "Keep")
        return self[seat].credits.balance - before

    def holds(self, seat):
        return [each.name if each.status == "held" else f"{each.name} ({each.status})" for each in self[seat].holdings]

    def roster(self, seat):
        return words(RULESET.reports.roster(self.state, seat))

    def refusal(self, who, action, /, **values):
        with pytest.raises(Refused) as refused:
            self.do(who, action, **values)
        return plain(refused.value)

    def offered(self, seat):
        return [answer.label for prompt in self.prompts if seat in prompt.seats for answer in prompt.answers]


async def begin(club, *gangs):
    await club.do("gm", "/campaign create ruleset:necromunda name:Sump")
    for who, options in gangs:
        await club.do(who, f"/campaign join name:{who.title()}")
        await club.do(who, f"/gang found {options}")
    await club.do("gm", "/campaign start")


async def fight(club, winner="Goliath"):
    await club.do("goliath", "/gang battle opponent:Escher")
    await club.do("escher", "press Accept")
    await club.do("goliath", f"/result winner:{winner}")
    return await club.do("escher", "press Confirm")
