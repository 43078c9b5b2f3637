"""The campaigns that are kept in memory between commands."""

from collections import OrderedDict

from rules.core.engine import Position
from rules.core.state import State
from rules.storage.campaign import Campaign

DEFAULT_MB = 100
_MOST_COPIES = 20
# Bytes of memory, rounded up from what `python -m benchmarks.sizes` finds.
_EMPTY = 20_000
_PER_STATE_BYTE = 19  # its models, its prompts and its base
_PER_TEXT = 200  # besides its characters
_PER_POST = 6_000
_PER_LINE = 500  # of the journal's contents


def weight(campaign: Campaign) -> int:
    """An estimate of the memory that it holds."""
    return (
        _EMPTY
        + _PER_STATE_BYTE * len(campaign.position.snapshot)
        + _PER_TEXT * len(campaign.state.texts.shared)
        + campaign.text_size
        + _PER_POST * len(campaign.posts)
        + _PER_LINE * len(campaign.contents.lines)
    )


class Copies:
    """A move is made on a fresh copy of the state. For those who moved last, it is made while nobody waits."""

    def __init__(self) -> None:
        self._made: OrderedDict[int, tuple[Position, State]] = OrderedDict()
        self._used: tuple[Position, State] | None = None  # freeing a large state takes time too

    def make(self, campaign: Campaign) -> None:
        copy = self.take(campaign)
        self._used = None
        self._made[campaign.id] = (campaign.position, copy)
        if len(self._made) > _MOST_COPIES:
            self._made.popitem(last=False)

    def take(self, campaign: Campaign) -> State:
        position, copy = self._made.pop(campaign.id, (None, None))
        if copy is None or position is not campaign.position:
            copy = campaign.position.fresh_copy()
        self._used = (campaign.position, copy)
        return copy


class Cache:
    """By channel. The least recently used go when it is full, but the newest stays whatever its size."""

    def __init__(self) -> None:
        self.most_bytes = DEFAULT_MB * 10**6
        self._held: OrderedDict[int, tuple[Campaign, int]] = OrderedDict()
        self._bytes = 0

    def get(self, channel: int) -> Campaign | None:
        if channel not in self._held:
            return None
        campaign, _ = self._held[channel]
        self.put(campaign)
        return campaign

    def put(self, campaign: Campaign) -> None:
        self.drop(campaign.channel)
        size = weight(campaign)
        self._held[campaign.channel] = (campaign, size)
        self._bytes += size
        while self._bytes > self.most_bytes and len(self._held) > 1:
            self.drop(next(iter(self._held)))

    def reweigh(self, campaign: Campaign) -> None:
        """It has grown."""
        self.get(campaign.channel)

    def drop(self, channel: int) -> None:
        if channel in self._held:
            _, size = self._held.pop(channel)
            self._bytes -= size
