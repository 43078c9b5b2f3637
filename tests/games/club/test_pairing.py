import random
from collections import Counter
from functools import cache
from itertools import combinations

import pytest

from rules.core.seats.seating import Join, Leave
from rules.games.club.pairing import BYE, swiss
from rules.games.club.rounds import SitOut
from tests.games.club.season import Season
from tests.harness.table import GM


def fewest_repeats(names, met):
    """By trying every pairing."""

    @cache
    def best(left):
        if not left:
            return 0
        first, *rest = left
        return min(met[first][other] + best(tuple(each for each in rest if each != other)) for other in rest)

    return best(tuple(names))


@pytest.mark.parametrize("players", [*range(4, 13), 17, 32, 47, 63, 64])
def test_swiss_repeats_no_pairing_that_could_be_avoided(players):
    rng = random.Random(players)
    names = [f"P{number}" for number in range(players)]
    met = {name: Counter() for name in names}
    points = Counter()
    byes = Counter()
    # While everyone has met fewer than half of the others a fresh pairing exists, by Dirac's theorem.
    for _ in range(players + 2 if players <= 12 else min(players // 2 - 4, 10)):
        if len(names) > max(4, players - 3) and rng.random() < 0.2:
            names.remove(rng.choice(names))
        groups = [
            [name for name in names if points[name] == score] for score in sorted(set(map(points.__getitem__, names)))
        ]
        pairs = swiss(groups[::-1], met, byes)
        assert sorted(name for pair in pairs for name in pair if name) == sorted(names)
        games = [pair for pair in pairs if BYE not in pair]
        due = [name for name in names if byes[name] == min(map(byes.__getitem__, names))] if len(names) % 2 else [None]
        least = 0
        if players <= 12:
            least = min(fewest_repeats([name for name in names if name != out], met) for out in due)
        assert sum(met[one][other] for one, other in games) == least
        for one, other in pairs:
            points[rng.choice([one, other or one])] += 1
            if other == BYE:
                assert one in due
                byes[one] += 1
            else:
                met[one][other] += 1
                met[other][one] += 1


def test_swiss_pairs_within_score_groups_and_gives_the_bye_to_the_lowest_without_one():
    met = {name: {} for name in "ABCDE"} | {"A": {"B": 1}, "B": {"A": 1}}
    byes = {"A": 0, "B": 0, "C": 0, "D": 0, "E": 1}
    assert swiss([["A", "C"], ["B", "D", "E"]], met, byes) == [("A", "C"), ("B", "E"), ("D", BYE)]


def play_out(club):
    rounds = []
    while club.state.phase == "live":
        rounds.append(list(map(frozenset, club.pairs)))
        club.next()
        if club.state.closing:
            club.press(GM, "Draw")
    return rounds


@pytest.mark.parametrize(("players", "rounds"), [(2, 1), (5, 5), (8, 7)])
def test_a_round_robin_has_everyone_meet_once_in_the_fewest_rounds(players, rounds):
    names = "ABCDEFGH"[:players]
    played = play_out(Season("round-robin", " ".join(names)))
    assert len(played) == rounds
    assert Counter(pair for each in played for pair in each) == Counter(map(frozenset, combinations(names, 2)))


def test_a_round_robin_takes_in_a_latecomer_a_leaver_and_a_rest():
    club = Season("round-robin", "A B C D")
    club.do("E", Join, name="E")
    club.do("B", SitOut)
    club.do("D", Leave)
    played = play_out(club)
    assert not any("B" in pair for pair in played[1])
    assert Counter(pair for each in played for pair in each) == Counter(map(frozenset, combinations("ABCE", 2)))
