"""Who calls the service, and what they get back."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime

from rules.core.notice import Notice
from rules.storage.campaign import Campaign, Post


class Late(Exception):
    """The caller may no longer be waiting for an answer. Nothing has been saved, so the request can be made again."""


# Called just before a change is committed, to raise Late. It goes with the request, so that no way in can miss it.
check_in_time: ContextVar[Callable[[], None] | None] = ContextVar("check_in_time", default=None)


@dataclass(frozen=True)
class Person:
    user: int
    name: str


@dataclass(frozen=True)
class Caller(Person):
    guild: int
    channel: int  # a thread counts as its channel
    now: datetime
    manages_server: bool = False
    month_first: bool = False  # how they write a date in figures


@dataclass(frozen=True)
class Played:
    """A move's answer: what only the caller is shown, and what goes to the channel."""

    campaign: Campaign
    private: list[Notice]
    posts: list[Post]
    secret: bool = False
