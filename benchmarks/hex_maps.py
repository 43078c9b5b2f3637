"""How soon Planetary Empires armies meet on maps of each size: `python -m benchmarks.hex_maps [hexes an army...]`.

It plays the real rules with the armies that are slowest to meet: each takes a random unclaimed hex for as long as it
has one in reach, and only then attacks a neighbour. Each side wins half its battles, and nobody is wiped out.
"""

import random
import sys
from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import Any

from rules.core import engine
from rules.core.action import Action
from rules.core.battles.results import Rule
from rules.core.lifecycle import Create, Start
from rules.core.seats.seating import Join
from rules.core.settings import Set
from rules.core.time.clock import Tick
from rules.games.planetary_empires import RULESET
from rules.games.planetary_empires.armies.lists import Import
from rules.games.planetary_empires.rounds import targets
from rules.games.planetary_empires.rounds.declarations import AttackHex
from rules.games.planetary_empires.rounds.sequence import EndRound
from rules.games.planetary_empires.state import Planet

GM = 0
ARMIES_EACH_ROW = 48  # so that a row for two armies rests on as much play as one for twelve


class Campaign:
    def __init__(self, armies: int, hexes_each: int, seed: int) -> None:
        self.now = datetime(2027, 1, 1, tzinfo=UTC)
        self.secret = f"{armies} {seed}".encode()
        self.position = engine.create(RULESET, Create.parse({"name": "Trial"}), GM, self.now, self.secret).position
        if hexes_each != self.planet.settings.hexes_each:
            self.do(GM, Set.parse({"setting": "hexes_each", "value": str(hexes_each)}))
        for member in range(1, armies + 1):
            self.do(member, Join.parse({"name": f"Army {member}"}))
            self.do(member, Import.parse({"lines": "Host, 2500, Elites"}))
        self.do(GM, Start())

    @property
    def planet(self) -> Planet:
        assert isinstance(self.position.state, Planet)
        return self.position.state

    def do(self, member: int | None, action: Action[Any]) -> None:
        self.position = engine.play(self.position, engine.Move(action, self.now, member), self.secret).position

    def play_round(self, rng: random.Random, tally: Counter[str]) -> None:
        number = self.planet.round.number
        self.now += timedelta(days=1)
        self.do(None, Tick.at(self.planet, self.now))
        while self.planet.phase == "live" and self.planet.round.number == number and self.planet.round.to_declare:
            seat = self.planet.round.to_declare[0]
            legal = targets.legal(self.planet, seat)
            unclaimed = [name for name in legal if name not in self.planet.owners]
            self.do(self.planet.seats[seat].members[0], AttackHex(name=rng.choice(unclaimed or legal)))
        while self.planet.fights:
            id_, fight = next(iter(self.planet.fights.items()))
            # A battle between players is a game for each of them.
            tally["v players" if fight.defender else "v locals"] += 2 if fight.defender else 1
            winner = rng.choice(list(self.planet.battles[id_].sides))
            self.do(GM, Rule.parse({"winner": winner, "battle": id_}))
        if self.planet.phase == "live" and self.planet.round.number == number:
            self.do(GM, EndRound())


def simulate(armies: int, hexes_each: int, campaigns: int) -> Counter[str]:
    tally: Counter[str] = Counter()
    for seed in range(campaigns):
        rng = random.Random(seed)
        campaign = Campaign(armies, hexes_each, seed)
        tally["armies"] += armies
        while campaign.planet.phase == "live":
            planet = campaign.planet
            if planet.round.number == 2:
                frontiers = (targets.frontier(planet, seat) for seat in planet.armies)
                tally["in reach"] += sum(not planet.owners.keys().isdisjoint(each) for each in frontiers)
            campaign.play_round(rng, tally)
    return tally


def main() -> None:
    print("| Hexes an army | Armies | A rival in reach in round 2 | An army's games v players | Share of its games |")
    print("|---|---|---|---|---|")
    for hexes_each in map(int, sys.argv[1:] or ["4"]):
        for armies in range(2, 13):
            tally = simulate(armies, hexes_each, ARMIES_EACH_ROW // armies)
            reach = tally["in reach"] / tally["armies"]
            games = tally["v players"] / tally["armies"]
            share = tally["v players"] / (tally["v players"] + tally["v locals"])
            print(f"| {hexes_each} | {armies} | {reach:.0%} | {games:.1f} | {share:.0%} |")


if __name__ == "__main__":
    main()
