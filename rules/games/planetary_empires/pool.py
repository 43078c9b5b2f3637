"""A force pool: the part of an army that seldom changes, kept as a table."""

import json
from collections.abc import Iterable
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from rules.core.model import Refused
from rules.core.words.names import fold
from rules.core.words.text import shorten
from rules.lists import vocabulary
from rules.lists.roster import ARMY, Listed

MOST_UNITS = ARMY.most_listed
MOST_POINTS = ARMY.most_points
BEARER = "'s banner bearer"  # after a Revered Hero's name, or his id, this gives his bearer's


class Unit(NamedTuple):
    name: str
    points: int
    role: str
    hero: bool
    vehicle: bool
    added_in: str = ""  # the entry, for a unit that was added on its own

    @property
    def id(self) -> str:
        """A listed unit goes by its name, as it is the same unit in the army's next list. No name has a line break."""
        return f"added\n{self.added_in}" if self.added_in else self.name

    @property
    def troops(self) -> bool:
        return fold(self.role) in ("troops", "battleline")

    @property
    def flags(self) -> list[str]:
        return [flag for flag, has in (("hero", self.hero), ("vehicle", self.vehicle)) if has]


def enlisted(name: str, points: int, role: str, keywords: Iterable[str] = ()) -> Unit:
    """A unit that was typed, with its role and flags as a list would give them."""
    row = Listed(name=name, points=points, role="Other")
    vocabulary.cast(row, shorten(role, ARMY.role_length), ARMY, keywords)
    return Unit(name, points, row.role, row.hero, row.vehicle)


@lru_cache(maxsize=1024)
def units(table: str) -> dict[str, Unit]:
    """Cached, since a move looks into each army's pool many times."""
    listed = (Unit(*row) for row in json.loads(table))
    return {unit.id: unit for unit in listed}


def numbered(listed: Iterable[Unit]) -> list[Unit]:
    """A name that repeats is numbered, from its second use."""
    pool = list(listed)
    if len(pool) > MOST_UNITS:
        raise Refused(f"That is too many units: a pool holds at most {MOST_UNITS}.")
    given = {fold(unit.name) for unit in pool}
    seen: set[str] = set()
    for index, unit in enumerate(pool):
        if fold(unit.name) in seen:
            names = (f"{unit.name} {number}" for number in count(2))
            pool[index] = unit._replace(name=next(name for name in names if fold(name) not in given | seen))
        seen.add(fold(pool[index].name))
    return pool


def table(listed: Iterable[Unit]) -> str:
    return json.dumps(numbered(listed))


def total(listed: Iterable[Unit]) -> int:
    return sum(unit.points for unit in listed)
