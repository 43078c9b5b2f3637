"""A squadron's pilots, best first, each with the ship that they fly."""

from rules.core.model import Model


class Flyer(Model):
    name: str
    ship: str  # empty while there is none
    skill: int
    kills: int
    credits: int
    rank: str = ""
    stars: int = 0
    leader: bool = False


class Lineup(Model):
    title: str
    subtitle: str
    flyers: list[Flyer]
    footer: str = ""
