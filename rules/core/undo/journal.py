"""A campaign's entries, and which of them stand once the undos are counted."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, lru_cache
from typing import Any

from pydantic import Field, TypeAdapter

from rules.core.model import Model
from rules.core.notice import Notice
from rules.core.rolls import Roll
from rules.core.undo.corrections import Undo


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
    for_seat: bool = False
    manages_server: bool = False


class Entry(Deed):
    told: bytes = Field(exclude=True)  # its notices as JSON: parsed, a long history's would stall the collector

    @property
    def notices(self) -> Sequence[Notice]:
        return _notices(self.told)

    @property
    def public(self) -> bool:
        return self.label.isdigit()


@cache
def _adapter() -> TypeAdapter[list[Notice]]:
    return TypeAdapter(list[Notice])


@lru_cache(maxsize=128)
def _notices(told: bytes) -> list[Notice]:
    return _adapter().validate_json(told)


def as_told(notices: list[Notice]) -> bytes:
    return _adapter().dump_json(notices)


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
