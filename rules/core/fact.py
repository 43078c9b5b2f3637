"""The numbers, owners and statuses that a game shows, each with a checked way to set it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.words.names import match

_WHOLE = re.compile(r"[+-]?[0-9]{1,9}")


class Weight(IntEnum):
    """How readily history and a correction's preview tell of a change."""

    LEADING = 0  # what a player asks first: who holds a place, and the score
    USUAL = 1
    INTERNAL = 2  # kept for the rules' own use. The GM can adjust it, but it is not listed


class Adjustment(NamedTuple):
    typed: str
    reason: str
    ctx: Context


@dataclass
class Fact:
    seat: str | None  # None for the map's, whose value may be the name of the seat that owns it
    what: str  # unique within its seat
    value: str | int
    # Given what was typed; raises Refused. None for a fact that follows from others, and is only shown.
    set: Callable[[str], None] | None = None
    choices: Sequence[str] = ()
    # How it reads before it exists and after it is gone, such as a fighter not yet hired.
    absent: str | int = "none"
    id: str = ""  # unique within its seat; by default, `what`
    weight: Weight = Weight.USUAL
    take: Callable[[Adjustment], None] | None = None  # in place of `set`, where more than the new value is needed

    def __post_init__(self) -> None:
        self.id = self.id or self.what

    def of(self, subject: str, aspect: str) -> "Fact":
        """The same fact, known by its subject's id. Use it wherever `what` holds a name that can change."""
        self.id = f"{aspect} {subject}"
        return self

    def leading(self) -> "Fact":
        self.weight = Weight.LEADING
        return self

    def internal(self) -> "Fact":
        self.weight = Weight.INTERNAL
        return self

    @property
    def adjustable(self) -> bool:
        return self.set is not None or self.take is not None

    def adjust(self, typed: str, reason: str, ctx: Context) -> None:
        if self.take:
            self.take(Adjustment(typed, reason, ctx))
        elif self.set:
            self.set(typed)


class Holding(NamedTuple):
    """A place that a seat may hold, with what to type for its fact so that the seat gains or loses it."""

    fact: Fact
    held: bool
    gain: str
    loss: str


class Change(NamedTuple):
    seat: str | None
    what: str
    before: str | int
    after: str | int
    weight: Weight = Weight.USUAL

    def __str__(self) -> str:
        line = f"{self.what}: {self.before} → {self.after}"
        if self.seat:
            line = f"{self.seat}, {line}"
        if isinstance(self.after, int) and isinstance(self.before, int):
            line += f" ({self.after - self.before:+})"
        return line


def whole(typed: str, what: str, now: int, least: int, most: int) -> int:
    """`12` is that number; `+3` and `-3` count from the present one."""
    typed = typed.replace("−", "-").replace(",", "").replace(" ", "")
    if not _WHOLE.fullmatch(typed):
        raise Refused(f"{what} takes a whole number, such as 12, or a change, such as +3.")
    value = int(typed)
    if typed[0] in "+-":
        value += now
    if not least <= value <= most:
        raise Refused(f"{what} must be from {least} to {most}, and that would make it {value}.")
    return value


def number(seat: str | None, what: str, holder: object, field: str, least: int = 0, most: int = 1_000_000) -> Fact:
    now = getattr(holder, field)
    return Fact(seat, what, now, lambda typed: setattr(holder, field, whole(typed, what, now, least, most)), absent=0)


def one_of(seat: str | None, what: str, value: str, choices: Sequence[str], set_: Callable[[str], None]) -> Fact:
    return Fact(seat, what, value, lambda typed: set_(match(typed, choices, f"value for {what}")), choices)


def status(seat: str | None, what: str, holder: object, field: str, choices: Mapping[str, Any]) -> Fact:
    """A field with a few values, each known by a name."""
    value = next(name for name, each in choices.items() if each == getattr(holder, field))
    return one_of(seat, what, value, list(choices), lambda name: setattr(holder, field, choices[name]))


def flag(seat: str | None, what: str, holder: object, field: str) -> Fact:
    return yes_or_no(seat, what, getattr(holder, field), lambda value: setattr(holder, field, value))


def yes_or_no(seat: str | None, what: str, value: bool, set_: Callable[[bool], None]) -> Fact:
    return one_of(seat, what, "yes" if value else "no", ["yes", "no"], lambda word: set_(word == "yes"))


def changes(before: Iterable[Fact], after: Iterable[Fact]) -> list[Change]:
    old = {(fact.seat, fact.id): fact for fact in before}
    found = []
    for fact in after:
        was = old.pop((fact.seat, fact.id), None)
        value = was.value if was else fact.absent
        if value != fact.value:
            found.append(Change(fact.seat, fact.what, value, fact.value, fact.weight))
    gone = (fact for fact in old.values() if fact.value != fact.absent)
    return found + [Change(fact.seat, fact.what, fact.value, fact.absent, fact.weight) for fact in gone]


def worth_telling(changed: Iterable[Change]) -> list[Change]:
    """The most important first. Among the rest numbers come first, so that a ledger which is cut short adds up."""
    listed = (each for each in changed if each.weight != Weight.INTERNAL)
    return sorted(listed, key=lambda each: (each.weight, each.weight == Weight.USUAL and isinstance(each.after, str)))
