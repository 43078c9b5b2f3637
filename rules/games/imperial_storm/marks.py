"""Keeping a replayed order on the ships that it was given to.

Names are dealt in order, so once ISD 1's purchase is undone, ISD 2 is replayed as ISD 1. Each name made in this turn
therefore has a mark, from the entry that made it, and an order remembers the marks of what it named.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import count

from rules.core.model import Refused
from rules.core.words.names import find
from rules.games.imperial_storm.state import Team

# Between the names of a list, and in "Probe on ISD 1" and "X-wing for ISD 1".
_BETWEEN = re.compile(r"([,;\n]| on | for )")


def names(team: Team) -> list[str]:
    return [*team.forces, *team.ships, *team.wings, *team.squadrons, *(p.name for p in team.purchases if p.name)]


def stamp(team: Team, before: Collection[str], entry: str) -> None:
    """Mark the names that are new since `before`."""
    now = dict.fromkeys(names(team))
    team.marks = {name: mark for name, mark in team.marks.items() if name in now}
    taken = set(team.marks.values())
    for name in now:
        if name not in before:
            noun = "force" if name in team.forces else name.rpartition(" ")[0]
            team.marks[name] = next(mark for number in count(1) if (mark := f"{entry} {noun} {number}") not in taken)
            taken.add(team.marks[name])


def _parts(typed: str, known: Iterable[str]) -> list[str]:
    return [typed] if find(typed, known) else _BETWEEN.split(typed)


def pin(team: Team, texts: Iterable[str]) -> dict[str, str]:
    """The mark of each name in the texts. A name from an earlier turn is its own mark."""
    known = names(team)
    found = (find(part, known) for typed in texts for part in _parts(typed, known))
    return {name: team.marks.get(name, name) for name in found if name}


def renamed(team: Team, typed: str, pins: Mapping[str, str]) -> str:
    """The text, with each pinned name as it is now."""
    now, parts = {team.marks.get(name, name): name for name in names(team)}, []
    for part in _parts(typed, pins):
        if (name := find(part, pins)) and pins[name] not in now:
            raise Refused(f"{name} would not have existed.")
        parts.append(now[pins[name]] if name else part)
    return "".join(parts)
