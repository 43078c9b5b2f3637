"""A star map of regions and lanes, as one viewer knows it. Teams are given as indexes into `StarMap.teams`."""

from rules.core.model import Model


class Team(Model):
    name: str
    score: str


class Fleet(Model):
    team: int
    value: int
    seen: int | None = None  # the turn in which it was sighted; None for one that is known for certain


class Region(Model):
    name: str
    x: int  # per cent of the width
    y: int
    points: int | None = None  # None in deep space
    owner: int | None = None
    fleets: list[Fleet] = []
    scouted: int | None = None  # when it was last found empty
    convoy: bool = False
    contact: bool = False
    probe: bool = False


class Route(Model):
    team: int
    regions: list[int]
    strike: bool = False


class StarMap(Model):
    title: str
    subtitle: str
    teams: list[Team]
    regions: list[Region]
    lanes: list[tuple[int, int]]
    routes: list[Route] = []
