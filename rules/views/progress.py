"""A line chart of each player's score over a campaign."""

from rules.core.model import Model


class Progress(Model):
    title: str
    first_day: str
    last_day: str
    lines: dict[str, list[int | None]]  # by player, the leader first; None while they were not playing
    colours: dict[str, int] = {}
