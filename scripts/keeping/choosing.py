"""Choosing a few short games that between them hold the most."""

from dataclasses import dataclass

from scripts.keeping import coverage
from scripts.keeping.games import Game

# A campaign costs as much as this many entries, so that a few longer games beat many scraps.
OVERHEAD = 100
LONGEST = 450
# Tests of limits make huge files and states.
MOST_BYTES = 40_000


@dataclass
class Survey:
    game: Game
    firsts: dict[str, int]  # how many entries the game has when it first holds each item
    length: int


def survey(game: Game) -> Survey:
    firsts: dict[str, int] = {}
    length = 0
    for move, outcome in game.play():
        if max(len(outcome.position.snapshot), len(move.action.model_dump_json())) > MOST_BYTES:
            break
        length += 1
        for item in coverage.of_action(move.action) | coverage.of_position(outcome.position):
            firsts.setdefault(item, length)
        if length == LONGEST:
            break
    return Survey(game, firsts, length)


def choose(surveys: list[Survey], required: set[str]) -> list[tuple[Game, int]]:
    """Games, each with how many of its entries to keep. Greedy: the most that is new for each entry added."""
    kept: dict[int, int] = {}
    held: set[str] = set()
    while True:
        best = None
        for index, each in enumerate(surveys):
            gain = 0
            for item, length in each.firsts.items():
                if item in held:
                    continue
                gain += _worth(item, required)
                cost = length - kept[index] if index in kept else length + OVERHEAD
                if best is None or gain / cost > best[0]:
                    best = (gain / cost, index, length)
        if best is None or best[0] < 1 / 130:
            return [(surveys[index].game, length) for index, length in kept.items()]
        _, index, length = best
        kept[index] = length
        held |= {item for item, first in surveys[index].firsts.items() if first <= length}


def _worth(item: str, required: set[str]) -> float:
    if item in required or item == coverage.WON or item.endswith(".file"):
        return 10
    if item.startswith("option") or "Settings." in item:
        return 0.2
    return 1
