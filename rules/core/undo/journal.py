"""A campaign's entries, and which of them stand once the undos are counted."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from pydantic import Field, TypeAdapter

from rules.core.model import Model
from rules.core.notice import Notice
from rules.core.ref import Note
from rules.core.rolls import Roll
from rules.core.undo.corrections import Undo

_NOTICES = TypeAdapter(list[Notice])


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


class Entry(Deed):
    told: bytes = Field(exclude=True)  # its notices as JSON, since most readers of a long history need few of them

    @cached_property
    def notices(self) -> Sequence[Notice]:
        return _NOTICES.validate_json(self.told)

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
    winners: dict[str, dict[str | None, str]] = field(default_factory=dict)  # and then by battle
    rolls: dict[str, list[Roll]] = field(default_factory=dict)


def standing(undos: Sequence[tuple[str, Undo]]) -> Standing:
    """From the journal's undos, oldest first. The newest has the last word, so they are read backwards."""
    found = Standing()
    for label, undo in reversed(undos):
        if label in found.struck:
            continue
        found.rolls = undo.thrown | found.rolls
        found.struck.update(undo.dropped)
        if undo.winner is None:
            found.struck.add(undo.target)
        else:
            found.winners.setdefault(undo.target, {}).setdefault(undo.battle, undo.winner)
    return found
