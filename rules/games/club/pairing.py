"""Who plays whom in a Swiss round and in a round robin."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations

from rules.games.club.ranking import Ranking
from rules.games.club.state import Club

BYE = ""
Pair = tuple[str, str]


def _cheapest(names: Sequence[str], cost: Callable[[int, int], int | None]) -> list[Pair]:
    """As many pairs as can be, at the least total cost. `cost` takes two indices, and gives None to forbid a pair."""
    # Imported on first use, since most campaigns pair nobody.
    import rustworkx

    costs = [(a, b, each) for a, b in combinations(range(len(names)), 2) if (each := cost(a, b)) is not None]
    dearest = max((each for _, _, each in costs), default=0)
    graph: rustworkx.PyGraph[str, int] = rustworkx.PyGraph()
    graph.add_nodes_from(names)
    graph.add_edges_from([(a, b, dearest + 1 - each) for a, b, each in costs])
    matched = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
    return [(names[a], names[b]) for a, b in sorted(map(sorted, matched))]


def swiss(
    groups: Sequence[Sequence[str]],
    met: Mapping[str, Mapping[str, int]],
    byes: Mapping[str, int],
    allowed: Callable[[str, str], bool] = lambda one, other: True,
) -> list[Pair]:
    """Pair score groups, given best first.

    Each aim gives way to those before it: no second bye, no repeat, the bye to the lowest, close scores, close places.
    """
    names = [name for group in groups for name in group]
    level = [index for index, group in enumerate(groups) for _ in group]
    step = (len(names) + 1) ** 3  # more than one aim can cost over all the pairs

    def cost(a: int, b: int) -> int | None:
        if b == len(names):
            return (byes[names[a]] - min(byes[name] for name in names)) * step**4 + (b - a) * step**2
        if not allowed(names[a], names[b]):
            return None
        return met[names[a]].get(names[b], 0) * step**3 + (level[b] - level[a]) ** 2 * step + (b - a) ** 2

    return _cheapest([*names, BYE] if len(names) % 2 else names, cost)


def _may_meet(club: Club, one: str, other: str) -> bool:
    if club.now.opponents == "anyone":
        return True
    return (club.players[one].team == club.players[other].team) == (club.now.opponents == "own team")


def swiss_round(club: Club, present: Sequence[str]) -> list[Pair]:
    table = Ranking(club)
    groups: dict[object, list[str]] = {}
    for seat in table.places:
        if seat in present:
            score = seat if club.book.standings.ladder else table.figure(seat, club.book.standings.by[0])
            groups.setdefault(score, []).append(seat)
    met = {seat: dict(club.players[seat].season.met) for seat in present}
    # A game that was carried over is still to be played, so to pair it again would be a repeat.
    for battle in club.battles.values():
        for seat in set(battle.seats) & set(present):
            met[seat] |= {other: met[seat].get(other, 0) + 1 for other in battle.against(seat)}
    byes = {seat: club.players[seat].season.byes for seat in present}

    def allowed(one: str, other: str) -> bool:
        return _may_meet(club, one, other) and not (club.now.repeats == "once" and other in met[one])

    return swiss(list(groups.values()), met, byes, allowed)


def _yet_to_meet(club: Club, one: str, other: str) -> bool:
    return other not in club.players[one].drawn and _may_meet(club, one, other)


def all_have_met(club: Club) -> bool:
    return not any(_yet_to_meet(club, one, other) for one, other in combinations(club.playing, 2))


def round_robin(club: Club, present: Sequence[str]) -> list[Pair]:
    """The circle method. Those whom it leaves out, such as latecomers, are paired with anyone still to be met."""
    if not club.circle or all_have_met(club):
        club.circle = [*club.playing, BYE] if len(club.playing) % 2 else club.playing
        for player in club.players.values():
            player.drawn = []
    circle = club.circle
    facing = [(circle[index], circle[-1 - index]) for index in range(len(circle) // 2)]
    club.circle = [*circle[:1], *circle[-1:], *circle[1:-1]]
    pairs = [pair for pair in facing if set(pair) <= set(present) and _yet_to_meet(club, *pair)]
    left = [seat for seat in present if not any(seat in pair for pair in pairs)]
    if len(left) > 1:
        pairs += _cheapest(left, lambda a, b: 0 if _yet_to_meet(club, left[a], left[b]) else None)
    return pairs
