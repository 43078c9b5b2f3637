"""The part of a campaign's state that every game has. A game's own state extends it."""

import hashlib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, InstanceOf, SerializeAsAny
from pydantic.json_schema import SkipJsonSchema

from rules.core.evenings.plans import Appointment, Night
from rules.core.model import M, Model, Parsed
from rules.core.rolls import Roll
from rules.core.seats.naming import Renamer, SeatName, Wording
from rules.core.time.periods import Zone, length, read_period
from rules.core.words.names import match

Phase = Literal["lobby", "live", "ended"]
ANY_PHASE: tuple[Phase, ...] = ("lobby", "live", "ended")
_DIGEST = re.compile("[0-9a-f]{24}")


@lru_cache(maxsize=64)  # every move reads the settings twice
def _read_reminders(typed: str) -> str:
    parts = {part.strip().removesuffix(" before") for part in typed.lower().replace(" and ", ",").split(",")} - {""}
    if parts in ({"off"}, {"none"}):
        return "off"
    if not 0 < len(parts) <= 5:
        raise ValueError("give up to five times, such as 3 days, 1 day, due; or off")
    times = sorted({read_period(part) for part in parts - {"due"}}, key=length, reverse=True)
    if "due" in parts:
        times.append("due")
    return ", ".join(times)


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


@dataclass
class Texts:
    """Maps, card tables and ledger pages. They never change, so each is stored once, and states hold its digest."""

    shared: dict[str, str] = field(default_factory=dict, compare=False)  # by all of the campaign's states
    added: dict[str, str] = field(default_factory=dict, compare=False)  # by this one, which may yet be thrown away

    def __getitem__(self, digest: str) -> str:
        return self.added[digest] if digest in self.added else self.shared[digest]

    def __contains__(self, digest: str) -> bool:
        return digest in self.added or digest in self.shared

    def __deepcopy__(self, memo: dict[int, Any]) -> "Texts":
        return Texts(self.shared, dict(self.added))

    def put(self, text: str) -> str:
        digest = digest_of(text)
        self.added[digest] = text
        return digest

    def needed_by(self, snapshot: bytes) -> dict[str, str]:
        """The texts whose digests are in a saved state, or in another text that it needs."""
        needed: dict[str, str] = {}
        unread = [snapshot.decode()]
        while unread:
            for digest in _DIGEST.findall(unread.pop()):
                if digest not in needed and (digest in self.added or digest in self.shared):
                    needed[digest] = self[digest]
                    unread.append(needed[digest])
        return needed


class Settings(Model):
    fixed_at_start: ClassVar[tuple[str, ...]] = ()
    period: ClassVar[str] = ""  # the setting that holds the time between deadlines, if they repeat

    timezone: Zone = Field(default="UTC", description="The time zone that deadlines are set in")
    confirm_hours: int = Field(default=48, ge=1, le=720, description="Hours until an unanswered result stands")
    reminders: Annotated[str, AfterValidator(_read_reminders)] = Field(
        default="3 days, 1 day, due", description="How long before a deadline to remind, or off"
    )
    table_dice: bool = Field(default=True, description="Whether players may enter dice thrown on the table")


class Seat(Model):
    """A side, gang or pilot. Its name is its key in `State.seats`."""

    id: str
    members: list[int] = []
    retired: bool = False
    link: str = ""  # to the site where its list is kept
    formerly: list[str] = []  # the names that it has had, oldest first


Scores = dict[str, dict[Wording, int]]  # by the score's name, and then by side
Claims = dict[SeatName, list[str]]  # by seat


class Report(Model):
    seat: SeatName
    winner: Wording | None  # None is a draw
    scores: Scores = {}
    claims: Claims = {}


class Battle(Model):
    id: str
    title: Wording
    # Each possible winner, and the seat that plays it; None where only the GM can speak for it.
    sides: dict[Wording, SeatName | None]
    players: dict[SeatName, int] = {}  # by seat, the member who plays this battle, once that is known
    allies: dict[SeatName, Wording] = {}  # in doubles, each further seat and the side that it is on
    scoring: list[str] = []  # the numbers that each side reports with the result
    claimable: dict[str, bool] = {}  # what a player may tick with the result, and whether only a winner may
    scores: Scores = {}  # these two are filled in as it is settled
    claims: Claims = {}
    withdrawable_by: SeatName | None = None
    declared_by: int | None = None  # the member whose attack it is, where their team-mates may not withdraw it
    report: Report | None = None
    disputed: bool = False
    counterclaim: Report | None = None
    date: Appointment | None = None
    due: bool = True  # by the deadline, and reminded of with it

    @property
    def seats(self) -> tuple[str, ...]:
        return (*(seat for seat in self.sides.values() if seat is not None), *self.allies)

    def side_of(self, seat: str | None) -> str | None:
        if seat is None:
            return None
        return next((side for side, each in self.sides.items() if each == seat), self.allies.get(seat))

    def against(self, seat: str) -> list[str]:
        return [each for each in self.seats if self.side_of(each) != self.side_of(seat)]


class Settled(Model):
    """A battle's result."""

    battle: str
    title: Wording
    sides: dict[Wording, SeatName | None]
    winner: Wording | None  # None is a draw
    players: dict[SeatName, int] = {}
    allies: dict[SeatName, Wording] = {}
    scores: Scores = {}
    claims: Claims = {}

    def side_of(self, seat: str) -> str | None:
        return next((side for side, each in self.sides.items() if each == seat), self.allies.get(seat))

    def among(self, results: Iterable["Settled"]) -> bool:
        return any((each.battle, each.winner) == (self.battle, self.winner) for each in results)


class HouseCounter(Model):
    start: int
    values: dict[str, int] = {}  # by seat's id, where it has changed


class Timer(Model):
    label: str
    due: datetime
    since: datetime
    reminded: datetime | None  # reminders up to this moment are dealt with; None for a timer that sends none
    lapsed: bool = False


class Silence(Model):
    """A seat has owed something at a deadline, and none of its members has made a move since."""

    missed: int = 1
    counted: datetime  # the latest deadline that counts
    seen: datetime  # the latest at all
    again: datetime | None = None  # when a deadline that stays lapsed counts once more


class Owed(Model):
    """What is stored of every decision. `rules.core.decision` has the rest."""

    kind: ClassVar[str]  # its name in the state, which no other decision of any game has
    kinds: ClassVar[dict[str, type["Owed"]]] = {}

    id: str = ""  # given by the core, and begins with the kind
    about: str = ""  # the id of its subject, such as a battle
    seats: list[SeatName] = []

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if "kind" in vars(cls) and Owed.kinds.setdefault(cls.kind, cls) is not cls:
            raise TypeError(f"Two decisions are called {cls.kind!r}")


def decision_id(kind: str, *parts: str) -> str:
    return "|".join([kind, *filter(None, parts)])


def _as_its_kind(stored: Any) -> Any:
    if not isinstance(stored, Mapping):
        return stored
    kind = str(stored.get("id")).partition("|")[0]
    if kind not in Owed.kinds:
        raise ValueError(f"there is no decision called {kind}")
    return Owed.kinds[kind].model_validate(stored)


class State(Model):
    name: str
    gm: int
    deputies: list[int] = []
    settings: Settings
    phase: Phase = "lobby"
    outcome: Wording = ""
    winners: list[Wording] = []
    seats: dict[SeatName, Seat] = {}
    briefed: dict[int, str] = {}  # under fog of war, whose secrets each member could last read
    erased: list[int] = []  # those of them who erased their id, and so could come back as anyone
    silences: dict[str, Silence] = {}  # by seat's id
    absentees: list[int] = []  # the members whom the GM has been told of
    battles: dict[str, Battle] = {}
    decisions: list[Annotated[SerializeAsAny[Owed], BeforeValidator(_as_its_kind)]] = []
    timers: dict[str, Timer] = {}
    anchor: datetime | None = None  # a deadline that later ones keep in step with, such as club night
    first_deadline: datetime | None = None  # set in the lobby, where no clock runs
    night: Night | None = None
    paused_at: datetime | None = None
    last_played: str = ""  # the digest of the newest result, which leads to those before it
    last_chapter: str = ""  # the same, for the turn or round that is being played
    amended: dict[str, str] = {}  # by battle, the digest of what a later move has corrected its result to
    rolled: dict[str, int] = {}  # how often each purpose and subject has been rolled for
    freed: list[Roll] = []  # the rolls of undone actions, lowest occurrence first
    counters: dict[str, HouseCounter] = {}  # that the GM has added, as house rules
    tables: dict[str, str] = {}  # the digest of each, by name
    texts: SkipJsonSchema[InstanceOf[Texts]] = Field(default_factory=Texts, exclude=True, repr=False)

    @classmethod
    def read(cls, snapshot: bytes, texts: Texts, beside: "Parsed[State] | None" = None) -> "Parsed[State]":
        """A state that nothing may change, as it shares what it has in common with the one `beside` it."""
        parsed: Parsed[State] = Parsed.read(cls, snapshot, beside)
        parsed.model.texts = texts
        return parsed

    def table(self, name: str) -> str:
        return self.texts[self.tables[name]]

    def put_table(self, name: str, text: str) -> None:
        self.tables[name] = self.texts.put(text)

    @property
    def playing(self) -> list[str]:
        return [name for name, seat in self.seats.items() if not seat.retired]

    @property
    def now_called(self) -> dict[str, str]:
        """Every name that a seat has had, with its present one."""
        return {each: name for name, seat in self.seats.items() for each in (*seat.formerly, name)}

    @property
    def has_renamed(self) -> bool:
        return any(seat.formerly for seat in self.seats.values())

    def present_name(self, name: str) -> str:
        """For a name in an old entry. One that is no seat's stays as it is."""
        return name if name in self.seats else self.now_called.get(name, name)

    def rename(self, now_called: Mapping[str, str]) -> None:
        for name, value in Renamer(now_called, self).changes(self).items():
            setattr(self, name, value)

    def with_present_names(self, older: M) -> M:
        """An earlier state, or something that was kept as a text, as the seats are called now."""
        if not self.has_renamed:
            return older
        if isinstance(older, State) and older.now_called.items() <= self.now_called.items():
            return older
        return Renamer(self.now_called, self).renamed(older)

    def by_present_name(self, figures: Mapping[str, int]) -> dict[str, int]:
        called = self.now_called
        return {called.get(name, name): figure for name, figure in figures.items()}

    def is_gm(self, member: int | None) -> bool:
        return member == self.gm or member in self.deputies

    def seat_of(self, member: int | None) -> str | None:
        return next((name for name, seat in self.seats.items() if member in seat.members and not seat.retired), None)

    def seat_with_id(self, id_: str | None) -> str | None:
        return next((name for name, seat in self.seats.items() if seat.id == id_), None)

    def seat_named(self, typed: str) -> str:
        return match(typed, self.playing, "player")


S = TypeVar("S", bound=State)
