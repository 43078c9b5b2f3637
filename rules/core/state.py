"""The part of a campaign's state that every ruleset has. A ruleset's own state extends it."""

import hashlib
from datetime import datetime
from functools import lru_cache
from typing import Annotated, ClassVar, Literal

from pydantic import AfterValidator, Field, PrivateAttr

from rules.core.model import Model
from rules.core.rolls import Roll
from rules.core.time.periods import Zone, length, read_period
from rules.core.words.names import match

Phase = Literal["lobby", "live", "ended"]
ANY_PHASE: tuple[Phase, ...] = ("lobby", "live", "ended")


@lru_cache(maxsize=64)
def _read_reminders(typed: str) -> str:
    parts = {part.strip().removesuffix(" before") for part in typed.lower().replace(" and ", ",").split(",")} - {""}
    if parts in ({"off"}, {"none"}):
        return "off"
    if not 0 < len(parts) <= 5:
        raise ValueError("give up to five times, such as 3 days, 1 day, due; or off")
    periods = sorted({read_period(part) for part in parts - {"due"}}, key=length, reverse=True)
    return ", ".join(periods + ["due"] * ("due" in parts))


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


class Settings(Model):
    fixed_at_start: ClassVar[tuple[str, ...]] = ()

    timezone: Zone = Field(default="UTC", description="The time zone that deadlines are set in")
    confirm_hours: int = Field(default=48, ge=1, le=720, description="Hours until an unanswered result stands")
    reminders: Annotated[str, AfterValidator(_read_reminders)] = Field(
        default="3 days, 1 day, due", description="How long before a deadline to remind, or off"
    )
    table_dice: bool = Field(default=True, description="Whether players may enter dice thrown on the table")


class Seat(Model):
    """A side, gang or pilot. Its name is its key in `State.seats`, and never changes."""

    members: list[int] = []
    retired: bool = False


class Applicant(Model):
    id: str
    member: int
    seat: str


class Report(Model):
    seat: str
    winner: str | None  # None is a draw


class Battle(Model):
    id: str
    title: str
    # Each possible winner, and the seat that plays it; None where only the GM can speak for it.
    sides: dict[str, str | None]
    withdrawable_by: str | None = None
    report: Report | None = None
    reported_in: str = ""
    disputed: bool = False
    counterclaim: Report | None = None
    due: bool = True  # by the deadline, and reminded of with it

    @property
    def seats(self) -> tuple[str, ...]:
        return tuple(seat for seat in self.sides.values() if seat is not None)


class Timer(Model):
    label: str
    due: datetime
    since: datetime
    reminded: datetime | None  # reminders up to this moment are dealt with; None for a timer that sends none
    lapsed: bool = False


class UndoRequest(Model):
    """An undo that waits for a second person."""

    id: str
    member: int
    target: str
    winner: str | None
    digest: str  # of the outcome that was shown
    waiting: list[str]  # the seats that must all agree, unless a GM does; if there are none, any other player may


class State(Model):
    name: str
    gm: int
    deputies: list[int] = []
    settings: Settings
    phase: Phase = "lobby"
    outcome: str = ""
    seats: dict[str, Seat] = {}
    applicants: list[Applicant] = []
    briefed: dict[int, str] = {}  # under fog of war, whose secrets each member could last read
    battles: dict[str, Battle] = {}
    timers: dict[str, Timer] = {}
    anchor: datetime | None = None  # a deadline that later ones keep in step with, such as club night
    paused_at: datetime | None = None
    undo_requests: list[UndoRequest] = []
    rolled: dict[str, int] = {}  # how often each purpose and subject has been rolled for
    freed: list[Roll] = []  # the rolls of undone actions, lowest occurrence first
    # Maps and card lists are stored once, by digest, to keep them out of every snapshot.
    tables: dict[str, str] = {}
    _texts: dict[str, str] = PrivateAttr(default_factory=dict)

    def table(self, name: str) -> str:
        return self.texts()[self.tables[name]]

    def put_table(self, name: str, text: str) -> None:
        digest = digest_of(text)
        self.tables[name] = digest
        self._texts = {**self._texts, digest: text}

    def texts(self) -> dict[str, str]:
        # Read directly: pydantic's own way to a private attribute is ten times slower, and this is on every path.
        texts: dict[str, str] = (self.__pydantic_private__ or {})["_texts"]
        return texts

    def attach(self, texts: dict[str, str]) -> None:
        self._texts = texts

    @property
    def playing(self) -> list[str]:
        return [name for name, seat in self.seats.items() if not seat.retired]

    def is_gm(self, member: int | None) -> bool:
        return member == self.gm or member in self.deputies

    def seat_of(self, member: int | None) -> str | None:
        return next((name for name, seat in self.seats.items() if member in seat.members and not seat.retired), None)

    def seat_named(self, typed: str) -> str:
        return match(typed, self.playing, "player")
