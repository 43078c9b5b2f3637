from dataclasses import replace

from rules.core.battles.results import Result
from rules.core.engine import Position
from rules.core.lifecycle import Start
from rules.core.seats.seating import Join
from rules.core.settings import Set
from rules.core.upload import Upload
from rules.games.civil_war import RULESET
from rules.games.civil_war.attacks import AttackBase, AttackSystem
from rules.games.civil_war.squadrons.recruits import AssignRecruit
from tests.harness.table import GM, Table

R, E = "Rebels", "Empire"
WINNERS = {"R": R, "E": E, "D": "draw"}


def small_map(systems):
    rows = "".join(f"S{number},1,\n" for number in range(systems - 2))
    return Upload(name="map.csv", data=f"name,symbols,home\nA,1,Rebels\nB,1,Empire\n{rows}".encode())


class Game(Table):
    """A war in which the Rebels have the odd turns. In a `club`, each side has a second player."""

    def __init__(self, recruits=(), file=None, start=True, club=False, **settings):
        super().__init__(RULESET, R, E, start=False, file=file)
        if club:
            self.do("wingman", Join, name=R)
            self.do("ace", Join, name=E)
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

    def carry_on_from(self, war):
        """Go on from a state that a correction gave."""
        numbers = {sequence: number + 1 for sequence, number in self.last.position.numbers.items()}
        self.last = replace(
            self.last, position=Position.load(RULESET, war.model_dump_json().encode(), war.texts, numbers)
        )

    def report(self, winner, system=None):
        self.do(R, Result, winner=WINNERS[winner], battle=system and f"the battle of {system}")
        self.press(E, "Confirm")

    def fight(self, winner, system=None):
        """With no system, the first that has no recruit on it."""
        war = self.state
        quiet = [name for name in war.targets(war.attacker) if name not in war.waiting(R) | war.waiting(E)]
        self.do(war.attacker, AttackSystem, name=system or quiet[0])
        self.report(winner)

    def storm(self, winner):
        self.do(self.state.attacker, AttackBase)
        self.report(winner)

    def play(self, winners):
        for winner in winners.replace(" ", ""):
            self.fight(winner)
