"""Games to choose from: a ruleset's benchmark tour, and all that its tests play, random campaigns among them."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest.mock import patch

import pytest

from benchmarks.club import Club
from benchmarks.games import play_tour
from benchmarks.stopwatch import Stopwatch
from bot.demo.server import simulate
from rules.core import engine
from rules.core.action import Query
from rules.core.engine import Move, Outcome
from rules.core.model import Refused
from rules.games.registry import RULESETS
from tests.harness.table import Table

TESTS = Path(__file__).parents[2] / "tests"
RANDOM_CAMPAIGNS = 4


@dataclass
class Game:
    ruleset: str
    secret: bytes
    keys: dict[str, int]  # the members' keys, by name
    moves: list[Move] = field(default_factory=list)

    def play(self) -> Iterator[tuple[Move, Outcome]]:
        """Moves that leant on a state which their test had rigged are refused here, and left out."""
        first, *rest = deepcopy(self.moves)
        outcome = engine.create(RULESETS[self.ruleset], first.action, 1, first.now, self.secret)
        yield first, outcome
        for move in rest:
            try:
                outcome = engine.play(outcome.position, move, self.secret)
            except Refused:
                continue
            yield move, outcome


def from_tests(ruleset: str) -> list[Game]:
    games: dict[Table, Game] = {}
    play = Table._play

    def noting(table: Table, move: Move) -> Any:
        if table not in games:
            games[table] = Game(table.rules.key, table.secret, table.keys, [table.moves[0][0]])
        as_given = deepcopy(move)
        outcome = play(table, move)
        if not isinstance(move.action, Query):
            games[table].moves.append(as_given)
        return outcome

    folder = TESTS / ruleset.replace("-", "_")
    with patch.object(Table, "_play", noting):
        arguments = [str(folder), f"--campaigns={RANDOM_CAMPAIGNS}", "-k", "not in_discord and not undo_redo"]
        if pytest.main(arguments) != pytest.ExitCode.OK:
            raise SystemExit(f"The tests of {ruleset} fail, so its play is not fit to keep.")
    distinct = {repr((game.secret, game.moves)): game for game in games.values()}
    return list(distinct.values())


async def from_tour(ruleset: str, scratch: Path) -> Game:
    game = Game(ruleset, b"", {})
    create = engine.create
    play = engine.play

    def creating(rules: Any, action: Any, gm: int, now: Any, secret: bytes) -> Outcome:
        game.secret = secret
        game.moves.append(Move(deepcopy(action), now, gm))
        return create(rules, action, gm, now, secret)

    def playing(before: engine.Position, move: Move, secret: bytes) -> Outcome:
        as_given = deepcopy(move)
        outcome = play(before, move, secret)
        if not isinstance(move.action, Query):
            game.moves.append(as_given)
        return outcome

    async with simulate(scratch / f"tour-{ruleset}.db") as server:
        watch = Stopwatch()
        watch.watch(server.env)
        club = Club(server, watch, scratch)
        with patch.object(engine, "create", creating), patch.object(engine, "play", playing):
            await play_tour(club, ruleset, 1)
        game.keys = {member.name: key for key, member in club.campaign.members.items()}
    return game
