"""A league table."""

from rules.core.model import Model


class Row(Model):
    place: int
    name: str
    cells: list[str]
    team: int | None = None  # which emblem it has


class League(Model):
    title: str
    subtitle: str
    columns: list[str]
    teams: list[Row] = []
    players: list[Row] = []
