"""Giant Killer: what the gang with the lower rating earns."""

from typing import NamedTuple

from rules.core.notice import Section
from rules.games.necromunda import stash
from rules.games.necromunda.state import Fight

WORTHY = Section(
    title="A defeat is worthy with any of these",
    lines=[
        "• You did not bottle out by choice at the first chance.",
        "• You injured or took out an enemy.",
        "• You came within 3″ of an objective outside your deployment zone.",
        "• You carried an objective off.",
    ],
)


class Row(NamedTuple):
    gap: int  # each row runs up to the next one's
    win: tuple[int, int]  # credits and reputation
    worthy: tuple[int, int]


TABLE = (
    Row(0, (0, 0), (0, 0)),
    Row(100, (10, 0), (0, 0)),
    Row(150, (20, 1), (10, 0)),
    Row(200, (30, 1), (15, 1)),
    Row(250, (50, 1), (25, 1)),
    Row(300, (60, 2), (30, 1)),
    Row(350, (70, 2), (35, 1)),
    Row(400, (80, 2), (40, 2)),
    Row(450, (90, 3), (45, 2)),
    Row(500, (100, 3), (50, 2)),
)


def row(gap: int) -> Row:
    return next(each for each in reversed(TABLE) if gap >= each.gap)


def gap_below(fight: Fight, seat: str) -> int:
    return max(0, fight.crews[fight.enemy(seat)].rating - fight.crews[seat].rating)


def on_offer(fight: Fight) -> Section:
    """Empty, where the ratings are too close."""
    seat = max(fight.crews, key=lambda seat: gap_below(fight, seat))
    pays = row(gap_below(fight, seat))
    rewards = {"Win": pays.win, "Worthy": pays.worthy}
    lines = [f"{what}: {stash.amounts(*reward)}" for what, reward in rewards.items() if any(reward)]
    return Section(title=f"Giant Killer for {seat}", lines=lines)
