"""What an action is given besides the state: who, when, the dice, and ways to speak and to ask."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from rules.core.model import Refused
from rules.core.notice import Audience, Card, Notice
from rules.core.ref import Memory
from rules.core.rolls import Dice
from rules.core.state import State

if TYPE_CHECKING:
    from rules.core.decision import Decision
    from rules.core.prompt import Wanted
    from rules.core.purse import Line, Purse
    from rules.core.ruleset import Ruleset

D = TypeVar("D", bound="Decision[Any]")


class Told(NamedTuple):
    notice: Notice
    ask: Sequence[Wanted]


@dataclass
class Context:
    rules: Ruleset[Any]
    state: State
    now: datetime
    dice: Dice
    memory: Memory
    # The entry's public number, to build ids from. A secret action uses it up only if it tells everyone something;
    # for ids that stay secret it has `secret_entry`, its number in its own seat's sequence.
    entry: str
    secret_entry: str
    member: int | None  # None when the clock acts
    acting: str | None  # the seat acted for, if any
    is_gm: bool = False
    manages_server: bool = False
    in_secret: bool = False  # the action is a secret one
    told: list[Told] = field(default_factory=list)
    postings: list[tuple[Purse, Line]] = field(default_factory=list)
    battles: list[str] = field(default_factory=list)  # the ids of those that the move reported or settled

    @property
    def seat(self) -> str:
        if self.acting is None:
            raise Refused("Say which player this is for, with the option “for”.")
        return self.acting

    def tell(self, audience: Audience, card: Card, ask: Sequence[Wanted] = ()) -> Notice:
        """Give notice. It carries the buttons of whatever is in `ask`; other new ones go on the last notice."""
        notice = Notice(audience=audience, card=card)
        self.told.append(Told(notice, ask))
        return notice

    def add_lines(self, *lines: str) -> None:
        """Add to the card that was told last."""
        self.told[-1].notice.card.lines += lines

    def add_buttons(self, *ask: Wanted) -> None:
        """Have the card that was told last carry these too."""
        notice, asked = self.told[-1]
        self.told[-1] = Told(notice, [*asked, *ask])

    def open(self, decision: D, *seats: str) -> D:
        """Have those seats owe a decision. With none, it is the GM's."""
        return decision.open_for(seats, self)

    def close(self, *decisions: Decision[Any]) -> None:
        """They are no longer owed, by anyone."""
        for decision in decisions:
            decision.close(self.state)
