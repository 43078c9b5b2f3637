from rules.core.battles.results import Result
from rules.core.lifecycle import Start
from rules.core.settings import Set
from rules.games.civil_war import RULESET
from rules.games.civil_war.attacks import AttackBase, AttackSystem
from rules.games.civil_war.recruits import AssignRecruit
from tests.harness.table import GM, Table

R, E = "Rebels", "Empire"
WINNERS = {"R": R, "E": E, "D": "draw"}


class Game(Table):
    """A war in which the Rebels have the odd turns."""

    def __init__(self, recruits=(), file=None, start=True, **settings):
        super().__init__(RULESET, R, E, start=False, file=file)
        for setting, value in ({"first": "rebels"} | settings).items():
            self.do(GM, Set, setting=setting, value=value)
        for side, pilot, system in recruits:
            self.do(side, AssignRecruit, pilot=pilot, system=system)
        if start:
            self.do(GM, Start)

    @property
    def renown(self):
        return self.state.sides[R].renown, self.state.sides[E].renown

    @property
    def held(self):
        return len(self.state.held_by(R)), len(self.state.held_by(E))

    def report(self, winner):
        self.do(R, Result, winner=WINNERS[winner])
        self.press(E, "Confirm")

    def fight(self, winner, system=None):
        """With no system, the first that has no recruit on it."""
        war = self.state
        quiet = [name for name in war.open_systems if name not in war.waiting(R) | war.waiting(E)]
        self.do(war.attacker, AttackSystem, name=system or quiet[0])
        self.report(winner)

    def storm(self, winner):
        self.do(self.state.attacker, AttackBase)
        self.report(winner)

    def play(self, winners):
        for winner in winners.replace(" ", ""):
            self.fight(winner)
