"""A campaign as it is held in memory: where it lives, its members, and its position."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rules.core.engine import Position
from rules.core.model import Refused
from rules.core.notice import Notice
from rules.core.prompt import Prompt
from rules.core.ruleset import Ruleset
from rules.core.state import State
from rules.core.words.names import handle
from rules.storage.contents import Contents


@dataclass(frozen=True)
class Member:
    """The only place where an account's id and name are kept. Everything else holds the member's key."""

    user: int  # 0 once erased, and for those who played before an import
    name: str
    reminders: str = "on"  # or "dm", or "mute"
    away_until: float | None = None


EVENT = "event"  # the one slot that is not a message in the channel
NOBODY = Member(0, "a former player", "mute")


@dataclass
class Post:
    """A public notice in the outbox."""

    nonce: str
    notice: Notice
    message: int | None = None


def headline(posts: list[Post]) -> str | None:
    """The title of a move's own card, which a digest may come before."""
    return next((post.notice.card.title for post in posts if not post.notice.digest), None)


class Slot(NamedTuple):
    """Something in Discord that the bot keeps up to date: a message, or a scheduled event."""

    id: int
    shown: str = ""  # tells whether what it shows has changed


class Base(NamedTuple):
    """The newest state that is stored by itself. The next few are stored as their differences from it."""

    snapshot: bytes
    followers: int = 0


@dataclass
class Campaign:
    id: int
    guild: int
    channel: int
    secret: bytes = field(repr=False)
    position: Position
    members: dict[int, Member]
    posts: list[Post]  # in order: those not yet sent, and those sent that still have buttons
    latest: str = ""  # the headline of the last public entry
    slots: dict[str, Slot] = field(default_factory=dict)
    base: Base | None = None  # none until its first move after loading
    deleted: bool = False
    contents: Contents = field(default_factory=Contents)  # of its journal, as far as that has been read
    text_size: int = field(init=False)  # a running total, as adding them up would cost more with each battle

    def __post_init__(self) -> None:
        self.text_size = sum(map(len, self.state.texts.shared.values()))

    def check_kept(self) -> None:
        """For work that began before it took the lock. Another campaign may have a deleted one's journal ids."""
        if self.deleted:
            raise Refused("This campaign has just been deleted.")

    @property
    def rules(self) -> Ruleset[Any]:
        return self.position.rules

    @property
    def state(self) -> State:
        return self.position.state

    def key_of(self, user: int) -> int | None:
        return next((key for key, member in self.members.items() if member.user == user), None)

    def seat_of(self, user: int) -> str | None:
        return self.state.seat_of(self.key_of(user))

    def seat_with(self, wanted: int) -> str:
        """The seat that a button names by its handle. An undo may have taken it away since."""
        for name, seat in self.state.now_called.items():
            if handle(name) == wanted:
                return seat
        raise Refused("That player is no longer in the campaign.")

    def is_gm(self, user: int) -> bool:
        return self.state.is_gm(self.key_of(user))

    def view(self, user: int) -> State:
        view: State = self.rules.view(self.state, self.seat_of(user), self.is_gm(user))
        return view

    def prompts(self, user: int) -> Iterator[Prompt]:
        seat = self.seat_of(user)
        gm = self.is_gm(user)
        prompts = self.position.prompts_with(self.state.seats if gm else [seat])
        return (prompt for prompt in prompts if prompt.known_to(seat, gm))
