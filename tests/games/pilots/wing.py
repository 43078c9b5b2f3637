"""A squadron on the bare table, with short cuts through the parts that a test is not about."""

import pytest

from rules.core import engine
from rules.core.model import Refused
from rules.core.upload import Upload
from rules.games.pilots import RULESET, ledger
from rules.games.pilots.briefings import Brief, SignUp
from rules.games.pilots.debriefs import Report
from rules.games.pilots.emporium import Buy
from rules.games.pilots.enlisting import Enlist
from rules.games.pilots.fitting import add_ship
from rules.games.pilots.missions import EndMission, Launch
from rules.games.pilots.setup import UploadTable
from tests.harness.table import GM, Table, plain

SEATS = ("One", "Two", "Three", "Four", "Five", "Six")


class Wing(Table):
    def __init__(self, pilots=1, ship="B-Wing", **options):
        super().__init__(RULESET, *SEATS[:pilots], **options)
        for seat in SEATS[:pilots] if ship else ():
            self.do(seat, Enlist, ship=ship)

    def __getitem__(self, seat):
        return self.state.pilots[seat]

    def rig(self, seat="One", ships=None, **facts):
        """Put a pilot where an example starts. `ships` maps each type to its cards."""
        state = self.state.model_copy(deep=True)
        pilot = state.pilots[seat]
        pilot.ledger += f"0\t{facts.get('bank', pilot.bank) - pilot.bank}\tRigged\n"
        for name, value in facts.items():
            setattr(pilot, name, value)
        if ships:
            pilot.hangar = []
            for kind, cards in ships.items():
                add_ship(pilot, kind, cards)
        snapshot, numbers = state.model_dump_json().encode(), self.last.position.numbers
        self.last = engine.Outcome(engine.Position.load(RULESET, snapshot, state.texts, numbers), None, [])
        return self

    def launch(self, *seats, bounty=5, dice=None):
        self.do(GM, Brief, name="Patrol", bounty=bounty)
        for seat in seats or self.state.playing:
            self.do(seat, SignUp)
        self.do(GM, Launch, dice=dice)
        return self.state.flight

    def end(self, outcome="completed"):
        self.do(GM, EndMission, outcome=outcome, aces="none")

    def fly(self, seat="One", bounty=5, outcome="completed", **debrief):
        self.launch(seat, bounty=bounty)
        self.end(outcome)
        self.do(seat, Report, **debrief)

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

    def balanced(self):
        sums = {seat: sum(line.amount for line in ledger.lines(self.state, seat)) for seat in self.state.pilots}
        return all(sums[seat] == pilot.bank >= 0 for seat, pilot in self.state.pilots.items())
