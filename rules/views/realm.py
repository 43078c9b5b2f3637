"""A club's territories, and who holds each."""

from rules.core.model import Model


class Holder(Model):
    name: str


class Place(Model):
    name: str
    holder: int | None = None
    text: str = ""
    at: tuple[float, float] | None = None  # from 0 to 100, across and down
    links: list[int] = []
    contested: bool = False
    safe: bool = False


class Realm(Model):
    title: str
    subtitle: str
    holders: list[Holder]
    places: list[Place]
