"""A galaxy of systems fought over by two sides."""

from rules.core.model import Model


class Power(Model):
    name: str
    score: str


class Planet(Model):
    """Sides are given as indexes into `Galaxy.powers`."""

    name: str
    region: str
    x: int  # per cent of the width
    y: int
    points: int
    smaller: bool = False  # the attacker may choose a smaller battle
    owner: int | None = None
    base: int | None = None
    recruits: tuple[int, ...] = ()
    ruined: bool = False
    attacked: bool = False


class Galaxy(Model):
    title: str
    subtitle: str
    powers: list[Power]
    planets: list[Planet]
