"""The Discord-like page of `--browser`. It is simcord's, and this module holds all use of its private parts."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from simcord.preview import Preview, _markdown

from bot.demo.server import Server, SetupError

# Discord shows a command's link in a card, where simcord would print it raw.
for _part in ("embed_description", "embed_field_value"):
    _markdown._FIELD_POLICIES[_part]["commands"] = True


class Page:
    """Follows the terminal: its channel, its members and the newest posts."""

    def __init__(self, server: Server, on_open: Callable[[str], None], on_end: Callable[[], None]) -> None:
        """`on_end` is called if the session is ended from the page's own menu."""
        self._server = server
        self._on_open = on_open
        self._on_end = on_end
        self._watching: asyncio.Task[None] | None = None
        self.preview: Preview | None = None
        # simcord does one thing at a time, and a tap that it refuses for that reason freezes the page for good.
        self.turn = asyncio.Lock()

    async def show(self, viewer: str) -> None:
        """A tab that is opened from now on starts as `viewer`."""
        viewers = sorted(self._server.members.values(), key=lambda member: member.name != viewer)
        if self.preview is None or self.preview.channel is not self._server.channel:
            # simcord serves one channel, so another takes a new address.
            await self.close()
            opening = self._server.env.preview(self._server.channel, viewers=viewers, layout="channel")
            self.preview = await opening.__aenter__()
            self._queue_taps(self.preview)
            self._watching = asyncio.create_task(self._watch(self.preview))
            self._on_open(self.preview.url)
            return
        self.preview.viewers = tuple(viewers)
        for tab in self.preview._pages.values():
            if tab.viewer not in viewers:
                tab.viewer = viewers[0]
                tab.generation += 1
            # A tab scrolls to a new target. Otherwise it would stay on the posts that it last showed.
            tab.target_id = self.preview._initial_target(tab.viewer, tab.channel_id)
            tab.window_end_id = None
        async with self.turn:
            # This is refused while the page is taking a capture, or has just been closed.
            with suppress(SetupError):
                await self.preview.refresh()

    def _queue_taps(self, preview: Preview) -> None:
        act = preview._action

        async def in_turn(context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
            async with self.turn:
                return await act(context_id, body)

        preview._action = in_turn  # type: ignore[method-assign]

    async def close(self) -> None:
        if self._watching:
            self._watching.cancel()
        if self.preview:
            await self.preview.close()

    async def _watch(self, preview: Preview) -> None:
        await preview.wait_closed()
        self._on_end()
