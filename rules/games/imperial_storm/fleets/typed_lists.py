"""Reading the lists of ships and squadrons that people type."""

import re
from collections.abc import Iterable, Mapping

from rules.core.model import Refused
from rules.core.words.names import find, match

_COUNTED = re.compile(r"(.+?)(?: ?[:=×] ?| x ?| )(-?[0-9]{1,6})")


def _parts(typed: str) -> list[str]:
    return [part.strip() for part in re.split("[,;\n]", typed) if part.strip()]


def read_counts(typed: str, strength: Mapping[str, int], noun: str) -> dict[str, int | None]:
    """`Corvette 1, X-wing 2: 5` as names, each with its number if one is given."""
    counts: dict[str, int | None] = {}
    for part in _parts(typed):
        counted = _COUNTED.fullmatch(part)
        # "X-wing 1: 2" folds to the same letters as "X-wing 12", so a marked number is looked for first.
        if counted and (re.search("[:=×]", part) or (find(counted[1], strength) and not _spelt(part, strength))):
            name = match(counted[1], strength, noun)
            number = int(counted[2])
        else:
            name = match(part, strength, noun)
            number = None
        if name in counts:
            raise Refused(f"{name} is listed twice.")
        if number is not None and not 0 <= number <= strength[name]:
            raise Refused(f"{name} has {strength[name]} here, so give a number from 0 to {strength[name]}.")
        counts[name] = number
    return counts


def _spelt(typed: str, names: Iterable[str]) -> bool:
    return any(name.casefold() == typed.casefold() for name in names)
