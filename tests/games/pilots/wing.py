"""A squadron on the bare table, with short cuts through the parts that a test is not about."""

import pytest

from rules.core import engine
from rules.core.model import Refused
from rules.core.purse import Line
from rules.core.upload import Upload
from rules.games.pilots import RULESET
from rules.games.pilots.debriefs.debrief import Debrief
from rules.games.pilots.emporium.buying import Buy
from rules.games.pilots.enlisting import Enlistment
from rules.games.pilots.fitting import add_ship
from rules.games.pilots.missions.briefing import Brief
from rules.games.pilots.missions.ending import Outcome
from rules.games.pilots.missions.launch import Launch
from rules.games.pilots.missions.roll_call import SignUp
from rules.games.pilots.setup import UploadTable
from tests.harness.table import GM, Table, plain

SEATS = ("One", "Two", "Three", "Four", "Five", "Six")


class Wing(Table):
    def __init__(self, pilots=1, ship="B-Wing", **options):
        super().__init__(RULESET, *SEATS[:pilots], **options)
        for seat in SEATS[:pilots] if ship else ():
            self.do(seat, Enlistment.enlist, ship=ship)

    def __getitem__(self, seat):
        return self.state.pilots[seat]

    def rig(self, seat="One", ships=None, bank=None, **facts):
        """Put a pilot where an example starts. `ships` maps each type to its cards."""
        state = self.state.model_copy(deep=True)
        pilot = state.pilots[seat]
        if bank is not None:
            pilot.purse.lines.append(Line("0", bank - pilot.bank, "Rigged"))
            pilot.purse.balance = bank
        for name, value in facts.items():
            setattr(pilot, name, value)
        if ships:
            pilot.hangar = []
            for kind, cards in ships.items():
                add_ship(pilot, kind, f"rigged for {seat}").cards = list(cards)
        return self.resume(state)

    def resume(self, state):
        snapshot = state.model_dump_json().encode()
        numbers = self.last.position.numbers
        self.last = engine.Outcome(engine.Position.load(RULESET, snapshot, state.texts, numbers), None, [])
        return self

    def launch(self, *seats, bounty=5, dice=None):
        self.do(GM, Brief, name="Patrol", bounty=bounty)
        for seat in seats or self.state.playing:
            self.do(seat, SignUp)
        self.do(GM, Launch, dice=dice)
        return self.state.flight

    def end(self, outcome="completed"):
        self.do(GM, Outcome.end, outcome=outcome, aces="none")

    def fly(self, seat="One", bounty=5, outcome="completed", **debrief):
        self.launch(seat, bounty=bounty)
        self.end(outcome)
        self.do(seat, Debrief.report, **debrief)

    def buy(self, item, seat="One", **options):
        self.do(seat, Buy, item=item, **options)

    def upload(self, text):
        self.do(GM, UploadTable, file=Upload(name="ours.csv", data=text.encode()))

    def refusal(self, who, action, /, **values):
        with pytest.raises(Refused) as refused:
            self.do(who, action, **values)
        return plain(refused.value)

    def hangar(self, seat="One"):
        return {ship.name: sorted(ship.cards) for ship in self[seat].hangar}

    def ledger(self, seat="One"):
        return self[seat].purse.ledger(self.state)

    def balanced(self, debts=False):
        sums = {seat: sum(line.amount for line in self.ledger(seat)) for seat in self.state.pilots}
        return all(sums[seat] == pilot.bank and (debts or pilot.bank >= 0) for seat, pilot in self.state.pilots.items())
