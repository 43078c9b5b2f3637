"""A campaign's entries, and which of them stand once the undos are counted."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from pydantic import Field, TypeAdapter

from rules.core.model import Model
from rules.core.notice import Notice, Picture
from rules.core.ref import Note
from rules.core.rolls import Roll
from rules.core.state import Settled
from rules.core.undo.corrections import Undo

LOST = "lost"  # the kind of an entry whose own record was damaged
_NOTICES = TypeAdapter(list[Notice])


class Retelling(Model):
    """What an entry announces and settles when it is replayed after a correction."""

    notices: list[Notice]
    results: list[Settled]


class Milestone(Model):
    """How things stood after an entry. An export keeps some, as it keeps no states but the last."""

    scores: dict[str, int]
    map: Picture | None = None


class Deed(Model):
    """Who did what, with all that a replay needs."""

    label: str  # "12", or "Red-7" for a secret
    at: datetime
    member: int | None
    seat: str | None
    kind: str
    action: dict[str, Any]
    rolls: list[Roll]
    ids: tuple[str, str]
    seat_id: str | None = None
    for_seat: bool = False
    manages_server: bool = False
    secret: bool = False  # who made it is hidden, even if it set off something public
    memory: list[Note] = []
    battles: list[str] = []  # those that it reported or settled
    seal: str = ""  # of the dice secret that it brought into use
    results: list[Settled] = []
    retold: Retelling | None = None  # where a correction has made it read differently
    milestone: Milestone | None = None


class Entry(Deed):
    told: bytes = Field(exclude=True)  # its notices as JSON, since most readers of a long history need few of them

    @property
    def notices(self) -> Sequence[Notice]:
        """As they now stand."""
        return self.retold.notices if self.retold else self.notices_as_told

    @property
    def settled(self) -> Sequence[Settled]:
        return self.retold.results if self.retold else self.results

    @cached_property
    def notices_as_told(self) -> Sequence[Notice]:
        return _NOTICES.validate_json(self.told)

    def told_as(self, retelling: Retelling) -> bool:
        """Whether that is what it said at the time."""

        def words(notices: Sequence[Notice]) -> list[object]:
            cards = ((each.audience, each.card) for each in notices if not each.reminder)
            return [(audience, card.title, card.lines, card.sections) for audience, card in cards]

        return words(self.notices_as_told) == words(retelling.notices) and self.results == retelling.results

    def retelling(self, retold: Retelling | None) -> "Entry":
        return self.model_copy(update={"retold": retold})

    @property
    def public(self) -> bool:
        return self.label.isdigit()


def check_told(told: bytes) -> None:
    _NOTICES.validate_json(told)


def as_told(notices: list[Notice]) -> bytes:
    return _NOTICES.dump_json(notices)


@dataclass
class Standing:
    """What the undos that themselves stand have done to earlier entries, by label."""

    struck: set[str] = field(default_factory=set)
    winners: dict[str, dict[str, str]] = field(default_factory=dict)  # and then by battle
    rolls: dict[str, list[Roll]] = field(default_factory=dict)


def standing(undos: Sequence[tuple[str, Undo]]) -> Standing:
    """From the journal's undos, oldest first. The newest has the last word, so they are read backwards."""
    found = Standing()
    for label, undo in reversed(undos):
        if label in found.struck:
            continue
        found.rolls = undo.thrown | found.rolls
        found.struck.update(undo.dropped)
        if undo.winner is None or undo.battle is None:
            found.struck.add(undo.target)
        else:
            found.winners.setdefault(undo.target, {}).setdefault(undo.battle, undo.winner)
    return found
