"""Work that goes on in the background."""

import asyncio
import contextvars
import logging
from collections.abc import Coroutine
from typing import Any

from rules.campaigns import heavy
from rules.campaigns.callers import check_in_time

log = logging.getLogger(__name__)


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[None]] = set()

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        context = contextvars.copy_context()
        # The work outlives the interaction that may have set it off, so it must not expire with it.
        context.run(check_in_time.set, None)
        context.run(heavy.asker.set, None)
        task = asyncio.create_task(work, context=context)
        self._running.add(task)
        task.add_done_callback(self._finished)

    async def finish(self, seconds: float) -> None:
        """Wait that long for what is running, and cancel the rest."""
        if self._running:
            _, unfinished = await asyncio.wait(self._running, timeout=seconds)
            for task in unfinished:
                task.cancel()

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("A background task failed", exc_info=error)
