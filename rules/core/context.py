"""What an action is given besides the state: who, when, the dice, and a way to speak."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any

from rules.core.model import Refused
from rules.core.notice import Audience, Card, Notice
from rules.core.rolls import Dice

if TYPE_CHECKING:
    from rules.core.ruleset import Ruleset


@dataclass
class Context:
    rules: Ruleset[Any]
    now: datetime
    dice: Dice
    # The entry's public number, to build ids from. A secret action uses it up only if it tells everyone something;
    # for ids that stay secret it has `secret_entry`, its number in its own seat's sequence.
    entry: str
    secret_entry: str
    member: int | None  # None when the clock acts
    acting: str | None  # the seat acted for, if any
    is_gm: bool = False
    manages_server: bool = False
    told: list[tuple[Notice, Sequence[str]]] = field(default_factory=list)

    @property
    def seat(self) -> str:
        if self.acting is None:
            raise Refused("Say which player this is for, with the option “for”.")
        return self.acting

    def tell(self, audience: Audience, card: Card, ask: Sequence[str] = ()) -> Notice:
        """Give notice. It carries the prompts named in `ask`; other new prompts go on the last notice."""
        notice = Notice(audience=audience, card=card)
        self.told.append((notice, ask))
        return notice
