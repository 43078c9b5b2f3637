"""An army or a gang as its list gives it, whatever the format."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import SerializerFunctionWrapHandler, model_serializer

from rules.core.model import Model, Refused
from rules.core.words.names import fold
from rules.core.words.text import count, listing, shorten

NAME_LENGTH = 60
TEXT_LENGTH = 1000
MOST_LIVING = 100
MOST_STASHED = 200
MOST_REMARKS = 12
OPTIONAL = (
    *("role", "hero", "vehicle", "warlord", "count", "xp"),
    *("injuries", "status", "gear", "skills", "advances", "notes"),
)
Status = Literal["fit", "recovery", "critical", "unavailable", "dead"]


@dataclass(frozen=True)
class Kind:
    """What differs between reading an army and reading a gang."""

    member: str
    price: str
    currency: str
    most_listed: int
    most_points: int
    role_length: int
    example: str
    exports: str

    @property
    def advice(self) -> str:
        return f"Write one {self.member} a line, like {self.example}. {self.exports}"


ARMY = Kind(
    member="unit",
    price="points",
    currency="points",
    most_listed=MOST_LIVING,
    most_points=9999,
    role_length=40,
    example="Tactical Squad, 170, Troops",
    exports="Or bring the text from the official app (Share, in the list's menu), the text or .rosz from New Recruit "
    "or BattleScribe (Export), or a spreadsheet with name and points, saved as CSV.",
)
GANG = Kind(
    member="fighter",
    price="cost",
    currency="credits",
    most_listed=500,
    most_points=100_000,
    role_length=60,
    example="Krag, Champion, 245",
    exports="Or bring the .rosz from New Recruit or BattleScribe (Export), YakTribe's JSON, or a spreadsheet with "
    "name and cost, saved as CSV.",
)


class Listed(Model):
    """A unit or a fighter."""

    name: str
    points: int
    role: str = ""
    hero: bool = False
    vehicle: bool = False
    warlord: bool = False
    count: int = 1  # of models, which the points already cover
    xp: int = 0
    injuries: list[str] = []
    status: Status = "fit"
    gear: str = ""
    skills: str = ""
    advances: str = ""
    notes: str = ""
    given: list[str] = []  # the optional fields that the source speaks of

    @property
    def silent_on(self) -> set[str]:
        """The fields that an import should leave as they are."""
        return set(OPTIONAL) - set(self.given)

    def give(self, **values: Any) -> None:
        for field, value in values.items():
            setattr(self, field, value)
        self.given = [field for field in OPTIONAL if field in values or field in self.given]

    @model_serializer(mode="wrap")
    def _without_blanks(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        # Most fields of most rows are blank, and the journal keeps every import.
        fields = type(self).model_fields
        return {name: value for name, value in serialize(self).items() if value != fields[name].default}


class Stashed(Model):
    name: str
    cost: int = 0


class Roster(Model):
    rows: list[Listed] = []
    stash: list[Stashed] | None = None  # None here and below means that the list does not say
    credits: int | None = None
    stated: int | None = None  # the total, or the gang's rating
    doubts: list[str] = []  # the lines that may have been misread
    unkept: list[str] = []  # the headings of the columns that were left out
    notes: list[str] = []

    @property
    def living(self) -> list[Listed]:
        return [row for row in self.rows if row.status != "dead"]

    @property
    def points(self) -> int:
        return sum(row.points for row in self.living)

    @property
    def adds_up(self) -> bool:
        # A spreadsheet's sum may well include the dead.
        return self.stated in (None, self.points, sum(row.points for row in self.rows))

    def questions(self, kind: Kind) -> list[str]:
        """What to show the player before asking whether to take the list. With none, just take it."""
        if self.adds_up:
            return list(self.doubts)
        read = f"{count(len(self.living), kind.member)}, adding up to {self.points}"
        return [f"The list gives its total as {self.stated} {kind.currency}, but I read {read}.", *self.doubts]

    def remarks(self) -> list[str]:
        """What to tell the player once the list is taken."""
        unkept = [f"Columns not kept: {listing(self.unkept, most=MOST_REMARKS)}."] if self.unkept else []
        return [*self.notes, *unkept]

    def stow(self, items: Iterable[Stashed]) -> None:
        self.stash = [*(self.stash or ()), *items]
        if len(self.stash) > MOST_STASHED:
            raise Refused(f"The list has more than {MOST_STASHED} items in its stash, which is the limit.")


def check_length(name: str, length: int, kind: Kind) -> None:
    if length > kind.most_listed:
        raise Refused(f"{name} is too long: a list has at most {MOST_LIVING} living {kind.member}s.")


def finished(name: str, roster: Roster, kind: Kind) -> Roster:
    """What every format has in common: the limits, and a name of its own for each row."""
    check_length(name, len(roster.rows), kind)
    living = len(roster.living)
    if not living:
        raise Refused(f"{name} has no {kind.member}s." if not roster.rows else f"{name} lists only the dead.")
    if living > MOST_LIVING:
        raise Refused(f"{name} lists {living} living {kind.member}s, and may have at most {MOST_LIVING}.")
    for row in roster.rows:
        if not 0 <= row.points <= kind.most_points:
            price = shorten(str(row.points), 12)
            raise Refused(f"{name}: {shorten(row.name, NAME_LENGTH)} costs {price}, not 0 to {kind.most_points}.")
        if len(row.name) > NAME_LENGTH:
            row.name = shorten(row.name, NAME_LENGTH)
            roster.notes.append(f"“{row.name}” was cut to {NAME_LENGTH} characters.")
        row.role = shorten(row.role, kind.role_length)
        if kind is ARMY and not row.role:
            row.role = "Other"
    _number_namesakes(roster.rows)
    roster.doubts = _first_few(roster.doubts)
    roster.notes = _first_few(roster.notes)
    return roster


def _number_namesakes(rows: list[Listed]) -> None:
    """Builders allow several of one name, and commands need to tell them apart."""
    taken = {fold(row.name) for row in rows}
    last_number: dict[str, int] = {}
    for row in rows:
        name = row.name
        key = fold(name)
        if key not in last_number:
            last_number[key] = 1
            continue
        while fold(row.name) in taken:
            last_number[key] += 1
            suffix = f" {last_number[key]}"
            row.name = shorten(name, NAME_LENGTH - len(suffix)) + suffix
        taken.add(fold(row.name))


def _first_few(remarks: list[str]) -> list[str]:
    if len(remarks) <= MOST_REMARKS:
        return remarks
    return [*remarks[: MOST_REMARKS - 1], f"There are {len(remarks) - MOST_REMARKS + 1} more like these."]
