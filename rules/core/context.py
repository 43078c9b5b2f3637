"""What an action is given besides the state: who, when, the dice, and ways to speak and to ask."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from rules.core.model import Refused
from rules.core.notice import Audience, Card, Notice
from rules.core.ref import Memory
from rules.core.rolls import Dice, Loaded
from rules.core.state import Settled, State

if TYPE_CHECKING:
    from rules.core.decision import Decision
    from rules.core.prompt import Wanted
    from rules.core.purse import Line, Purse
    from rules.core.ruleset import Ruleset

D = TypeVar("D", bound="Decision[Any]")
T = TypeVar("T")
R = TypeVar("R")
SET_OFF = "set off"  # in a move's memory, a secret order that it brought into the open


class Told(NamedTuple):
    notice: Notice
    ask: Sequence[Wanted]


class Remark(NamedTuple):
    audience: Audience
    text: str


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
    results: list[Settled] = field(default_factory=list)
    # These three are for a replay.
    set_off: Collection[str] = ()  # the secret orders that real play has brought into the open
    remarks: list[Remark] = field(default_factory=list)
    overdrawn: bool = False
    _unsaid: list[str] = field(default_factory=list)

    @property
    def seat(self) -> str:
        if self.acting is None:
            raise Refused("Say which player this is for, with the option “for”.")
        return self.acting

    def tell(self, audience: Audience, card: Card, ask: Sequence[Wanted] = ()) -> Notice:
        """Give notice. It carries the buttons of whatever is in `ask`; other new ones go on the last notice."""
        notice = Notice(audience=audience, card=card)
        self.told.append(Told(notice, ask))
        self._say_remarks()
        return notice

    @property
    def last_audience(self) -> Audience:
        """Who was told the last card, and so would read a line that is added to it."""
        return self.told[-1].notice.audience

    def trial(self) -> Context:
        """A copy to try something out on, for a preview. Nothing that is done or told there is kept."""
        state = self.state.model_copy(deep=True)
        dice = Dice(Loaded(highest=False), state.rolled)
        return Context(
            self.rules,
            state,
            self.now,
            dice,
            Memory(),
            self.entry,
            self.secret_entry,
            self.member,
            self.acting,
            self.is_gm,
            in_secret=self.in_secret,
        )

    def told_by(self, hook: Callable[[], None]) -> list[Notice]:
        """Run a game's hook, and return the notices that it gives."""
        before = len(self.told)
        hook()
        return [told.notice for told in self.told[before:]]

    def add_lines(self, *lines: str) -> None:
        """Add to the card that was told last."""
        self.told[-1].notice.card.lines += lines

    def add_buttons(self, *ask: Wanted) -> None:
        """Have the card that was told last carry these too."""
        notice, asked = self.told[-1]
        self.told[-1] = Told(notice, [*asked, *ask])

    def offer_write_up(self, battle: str) -> None:
        """Give the card that was told last the button for reports of a battle."""
        self.told[-1].notice.write_up = battle

    def forbid(self, why: str) -> None:
        """Refuse a move that the rules do not allow. A replay goes on: what was played stands while it is possible."""
        if not self.memory.replaying:
            raise Refused(why)

    def remark(self, text: str) -> None:
        """In a replay, say how a move that stands differs from how it was played. The preview and history show it."""
        if self.memory.replaying:
            self._unsaid.append(text)
            self._say_remarks()

    def for_each(self, parts: Iterable[T], do: Callable[[T], R]) -> list[R]:
        """Do each part of a move. A replay leaves out a part that is refused, so `do` must refuse before it acts."""
        done = []
        refusals = []
        for part in parts:
            try:
                done.append(do(part))
            except Refused as refusal:
                if not self.memory.replaying:
                    raise
                refusals.append(refusal)
        if refusals and not done:
            raise refusals[0]
        for each in refusals:
            self.remark(f"Part of it is left out: {each}")
        return done

    def sets_off(self, order: str) -> bool:
        """Ask before acting on a secret order in public. A replay may do so only if real play did."""
        if self.memory.replaying:
            return order in self.set_off
        self.memory.once(SET_OFF, lambda: order)
        return True

    def _say_remarks(self) -> None:
        if self.told:
            notice = self.told[-1].notice
            notice.card.lines += self._unsaid
            self.remarks += [Remark(notice.audience, text) for text in self._unsaid]
            self._unsaid.clear()

    def open(self, decision: D, *seats: str) -> D:
        """Have those seats owe a decision. With none, it is the GM's."""
        return decision.open_for(seats, self)

    def close(self, *decisions: Decision[Any]) -> None:
        """They are no longer owed, by anyone."""
        for decision in decisions:
            decision.close(self.state)
