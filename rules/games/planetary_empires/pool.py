"""A force pool: the part of an army that never changes, kept as a table."""

import json
from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from rules.core.model import Refused
from rules.core.words.names import fold
from rules.core.words.text import shorten

MOST_UNITS, MOST_POINTS, NAME_LENGTH, ROLE_LENGTH = 100, 9999, 60, 40
ROLES = ("HQ", "Troops", "Elites", "Fast Attack", "Heavy Support", "Dedicated Transport", "Flyer", "Lord of War")
_ROLES = {fold(role).removesuffix("s"): role for role in ROLES} | {"transport": "Dedicated Transport"}
_HEROIC = {"hq", "hero", "character", "epichero", "independentcharacter", "specialcharacter"}
_CREWED = {"vehicle", "dedicatedtransport", "flyer", "warmachine"}


class Unit(NamedTuple):
    name: str
    points: int
    role: str
    hero: bool = False
    vehicle: bool = False

    @property
    def troops(self) -> bool:
        return fold(self.role) in ("troops", "battleline")


def is_role(typed: str) -> bool:
    return fold(typed).removesuffix("s") in _ROLES


def enlist(name: str, points: int, role: str, keywords: Iterable[str] = ()) -> Unit:
    """A unit, with the usual spelling of its role, and the flags that its role and keywords suggest."""
    role = _ROLES.get(fold(role).removesuffix("s"), role.title() if role.isupper() else role) or "Other"
    marks = {fold(word) for word in (role, *keywords)}
    return Unit(
        shorten(name, NAME_LENGTH), points, shorten(role, ROLE_LENGTH), bool(marks & _HEROIC), bool(marks & _CREWED)
    )


@lru_cache(maxsize=1024)
def units(table: str) -> dict[str, Unit]:
    return {row[0]: Unit(*row) for row in json.loads(table)}


@lru_cache(maxsize=1024)
def points(table: str) -> int:
    return total(units(table).values())


def table(listed: Iterable[Unit]) -> str:
    """The units as a table. A name that repeats is numbered, from its second use."""
    pool = list(listed)
    if len(pool) > MOST_UNITS:
        raise Refused(f"That is too many units: a pool holds at most {MOST_UNITS}.")
    given, seen = {fold(unit.name) for unit in pool}, set[str]()
    for index, unit in enumerate(pool):
        if fold(unit.name) in seen:
            names = (f"{unit.name} {number}" for number in count(2))
            pool[index] = unit._replace(name=next(name for name in names if fold(name) not in given | seen))
        seen.add(fold(pool[index].name))
    return json.dumps(pool)


def total(listed: Iterable[Unit]) -> int:
    return sum(unit.points for unit in listed)
