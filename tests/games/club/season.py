"""A club's campaign on the engine alone."""

from rules.core.lifecycle import Start
from rules.core.settings import Set
from rules.core.upload import Upload
from rules.games.club import RULESET
from rules.games.club.battles import Pair, Played
from rules.games.club.claims import MakeClaim
from rules.games.club.rounds import Next
from tests.harness.table import GM, Table


def upload(text):
    return Upload(name="rules.toml", data=text.encode())


class Season(Table):
    """`rules` is a preset's name, or a file that may leave out its name. `teams` has a team for each player."""

    def __init__(self, rules, players="Ann Bo Cy Di", *, teams="", start=True, seed=0):
        file = upload(f'name = "Test"\n{rules}') if "=" in rules else None
        super().__init__(RULESET, *players.split(), start=False, seed=seed, file=file)
        if file is None and rules != "league":
            self.do(GM, Set, setting="preset", value=rules)
        for player, team in zip(players.split(), teams.split(), strict=False):
            self.press(player, team)
        if start:
            self.do(GM, Start)

    def report(self, one, other, result="won", **more):
        return self.do(one, Played, opponent=other, result=result, **more)

    def game(self, one, other, result="won", **more):
        self.report(one, other, result, **more)
        self.press(other, "Confirm")

    def games(self, results):
        """`Ann>Bo Cy=Di`"""
        for each in results.split():
            self.game(*each.replace("=", ">").split(">"), "draw" if "=" in each else "won")

    def pair(self, players, **more):
        self.do(GM, Pair, players=players, **more)

    def claim(self, who, name, **more):
        self.do(who, MakeClaim, name=name, **more)

    def next(self, times=1):
        for _ in range(times):
            self.do(GM, Next)

    @property
    def pairs(self):
        return [set(battle.seats) for battle in self.state.battles.values()]

    @property
    def table(self):
        """The spreadsheet's rows, without the tie-breaks at their ends."""
        table = RULESET.reports.standings(self.state)
        width = table.columns.index("territories" if self.state.book.territories else "losses") + 1
        return [" ".join(map(str, row[:width])) for row in table.rows]

    def has(self, who, counter="points"):
        return self.state.players[who].counters[counter].balance
