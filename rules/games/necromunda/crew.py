"""Picking out fighters by name, whether or not the gang lists them here."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from rules.core.action import Suggest
from rules.core.model import Refused
from rules.core.pins import Pinned
from rules.core.ref import Choice
from rules.core.words.names import fold, match
from rules.core.words.text import bold, command, shorten
from rules.games.necromunda.state import Condition, Fighter, Gang, Hive

MOST_FIGHTERS, MOST_DEAD, MOST_INJURIES, NAME_LENGTH = 100, 30, 20, 60
STATES = {"fit": "fit", "recovery": "in recovery", "critical": "critically injured", "dead": "dead"}


class NamesFighters(Pinned[Hive]):
    # Set by buttons. A form's menu would shut out the fighters that a gang keeps elsewhere, so those gangs type.
    form: bool = False


def describe(fighter: Fighter, *, flesh_wound: bool = False) -> str:
    facts = [bold(fighter.name), fighter.role, f"{fighter.cost} credits" * fighter.listed]
    notes = [f"{fighter.xp} XP" * bool(fighter.xp), *fighter.injuries, "flesh wound" * flesh_wound]
    notes.append(bold(STATES[fighter.state]) * (fighter.state != "fit"))
    return "\n↳ ".join(filter(None, (" · ".join(filter(None, each)) for each in (facts, notes))))


def ids(fighters: Iterable[Fighter]) -> str:
    return " ".join(each.id or each.name for each in fighters)


def suggest(*states: Condition) -> Suggest:
    def fighters(hive: Hive, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
        gang = hive.gangs.get(seat or "")
        if gang is None or (filled.get("form") and not gang.lists_all):
            return []
        found = (each for each in gang.fighters if each.state in states)
        return [Choice(each.name, f"{each.name} · {each.role}" if each.role else each.name) for each in found]

    return fighters


def known(gang: Gang, typed: str) -> Fighter:
    if not gang.fighters:
        raise Refused(f"You list no fighters here. Add them with {command('gang import')} or {command('gang hire')}.")
    names = [fighter.name for fighter in gang.fighters]
    return gang.fighters[names.index(match(typed, names, "fighter of yours"))]


def named(gang: Gang, typed: str) -> Fighter:
    """A listed fighter, or a note of one that the gang keeps elsewhere."""
    if gang.lists_all or gang.fighter(typed):
        return known(gang, typed)
    return add(gang, Fighter(name=typed, listed=False))


def fit(gang: Gang, typed: str) -> Fighter:
    fighter = named(gang, typed)
    if fighter.state != "fit":
        until = " until the downtime of your next main battle" * (fighter.state == "recovery")
        raise Refused(f"{fighter.name} is {STATES[fighter.state]}{until}. Choose a fighter who is fit.")
    return fighter


def several(gang: Gang, typed: str) -> list[Fighter]:
    """Fit fighters, with commas between them. A name may itself hold commas."""
    pieces, found = [piece.strip() for piece in typed.split(",") if piece.strip()], []
    while pieces:
        size = next((n for n in range(min(len(pieces), 4), 1, -1) if gang.fighter(",".join(pieces[:n]))), 1)
        found.append(fit(gang, ", ".join(pieces[:size])))
        del pieces[:size]
    if not found:
        raise Refused("Name a fighter.")
    return found


def unnamed(gang: Gang) -> str:
    """What to call a fighter whom the gang has not named."""
    names = ("Unnamed fighter", *(f"Unnamed fighter {number}" for number in range(2, len(gang.fighters) + 2)))
    return next(each for each in names if not gang.fighter(each))


def add(gang: Gang, fighter: Fighter) -> Fighter:
    if len(fighter.name) > NAME_LENGTH:
        raise Refused(f"A fighter's name may be at most {NAME_LENGTH} characters.")
    check_size(len(gang.living) + 1)
    gang.fighters = [*without_long_dead(gang.fighters), fighter]
    return fighter


def check_size(living: int) -> None:
    if living > MOST_FIGHTERS:
        raise Refused(f"A gang has at most {MOST_FIGHTERS} living fighters.")


def without_long_dead(fighters: Iterable[Fighter]) -> list[Fighter]:
    kept = list(fighters)
    forgotten = {each.name for each in [each for each in kept if each.state == "dead"][:-MOST_DEAD]}
    return [each for each in kept if each.name not in forgotten]


def read_injuries(typed: str) -> list[str]:
    parts = (part.strip() for part in re.split("[,;]", typed))
    return [shorten(part, NAME_LENGTH) for part in parts if fold(part) not in ("", "-", "none", "na")][-MOST_INJURIES:]
