"""Work that is too slow for the event loop. It takes turns, so that it can't crowd out moves or fill the memory.

There are two queues, and each runs one job at a time. One is for long jobs, such as a chronicle or an import. The other
is for brief ones, such as a map or a page of history, which should not wait behind those.
"""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from typing import NamedTuple, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from rules.core.model import Refused

P = ParamSpec("P")
T = TypeVar("T")
# Of long jobs. Each may be holding a file while it waits.
MOST_EACH = 3
MOST_WAITING = 16
UNNOTICED = 0.5  # seconds of waiting that need no word


class Asker(NamedTuple):
    user: int
    must_wait: Callable[[], Awaitable[None]]  # tells them so


# It goes with the request. The bot's own work, such as a post's map, has none, and queues as one more member.
asker: ContextVar[Asker | None] = ContextVar("asker", default=None)


class _Queue:
    """Members take turns, and each member's jobs run in order."""

    def __init__(self) -> None:
        self.running: asyncio.Task[object] | None = None
        # The first member's first job is the one that has the turn.
        self._jobs: dict[int | None, deque[asyncio.Event]] = {}

    def check_room(self, user: int) -> None:
        if len(self._jobs.get(user, ())) >= MOST_EACH:
            raise Refused(f"I am still working on {MOST_EACH} long requests of yours. Ask again when one is done.")
        if sum(map(len, self._jobs.values())) > MOST_WAITING:
            raise Refused("Too many long requests are waiting, so I have not started this one. Try again in a minute.")

    def join(self, user: int | None) -> asyncio.Event:
        called = asyncio.Event()
        self._jobs.setdefault(user, deque()).append(called)
        self._call_next()
        return called

    def leave(self, user: int | None, called: asyncio.Event) -> None:
        jobs = self._jobs[user]
        jobs.remove(called)
        if not jobs:
            del self._jobs[user]
        elif called.is_set():
            # To the back of the queue.
            self._jobs[user] = self._jobs.pop(user)
        self._call_next()

    def _call_next(self) -> None:
        if jobs := next(iter(self._jobs.values()), None):
            jobs[0].set()


_queues: WeakKeyDictionary[asyncio.AbstractEventLoop, tuple[_Queue, _Queue]] = WeakKeyDictionary()


@asynccontextmanager
async def turn(*, brief: bool = False) -> AsyncIterator[None]:
    """For a job of several steps. Those that its own task runs meanwhile do not queue again. Hold no lock for this."""
    long_jobs, brief_jobs = _queues.setdefault(asyncio.get_running_loop(), (_Queue(), _Queue()))
    task = asyncio.current_task()
    if task in (long_jobs.running, brief_jobs.running):
        yield
        return
    queue = brief_jobs if brief else long_jobs
    who = asker.get()
    user = who.user if who else None
    if who and not brief:
        queue.check_room(who.user)
    called = queue.join(user)
    try:
        await _wait(called, who)
        queue.running = task
        yield
    finally:
        if queue.running is task:
            queue.running = None
        queue.leave(user, called)


async def _wait(called: asyncio.Event, who: Asker | None) -> None:
    if who and not called.is_set():
        try:
            async with asyncio.timeout(UNNOTICED):
                await called.wait()
        except TimeoutError:
            await who.must_wait()
    await called.wait()


async def run(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """A long job, on a thread."""
    async with turn():
        return await asyncio.to_thread(work, *args, **kwargs)


async def run_brief(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """A job of a tenth of a second or so, on a thread."""
    async with turn(brief=True):
        return await asyncio.to_thread(work, *args, **kwargs)
