"""A campaign's entries, and which of them stand once the undos are counted."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from rules.core.corrections import Undo
from rules.core.model import Model
from rules.core.notices import Notice
from rules.core.rolls import Roll


class Entry(Model):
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
    notices: list[Notice]

    @property
    def public(self) -> bool:
        return self.label.isdigit()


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
