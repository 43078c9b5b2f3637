"""Who calls the service, and what they get back."""

from dataclasses import dataclass
from datetime import datetime

from rules.core.notice import Notice
from rules.storage.campaign import Campaign, Post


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


@dataclass(frozen=True)
class Played:
    """A move's answer: what only the caller is shown, and what goes to the channel."""

    campaign: Campaign
    private: list[Notice]
    posts: list[Post]
    secret: bool = False
