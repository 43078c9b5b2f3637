"""Whole messages: a card's pages with their pictures, files and controls."""

import io
import logging
from base64 import b64decode
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import discord

from bot import pictures
from bot.ui import cards, controls
from bot.ui.markup import Markup
from rules.campaigns import heavy
from rules.core.notice import Card, File, Notice, Picture, Section
from rules.core.words.text import shorten

log = logging.getLogger(__name__)


class _File(discord.File):
    def close(self) -> None:
        """discord.py leaves the buffer in a reference cycle, where megabytes would wait for a full collection."""
        super().close()
        self.fp.close()


class Attachment(NamedTuple):
    name: str
    data: bytes
    alt: str = ""

    def file(self) -> discord.File:
        return _File(io.BytesIO(self.data), self.name, description=shorten(self.alt, 1024) or None)


@dataclass
class Message:
    embed: discord.Embed | None = None
    rows: controls.Rows = field(default_factory=list)
    pings: list[int] = field(default_factory=list)  # user ids
    picture: Picture | None = None
    file: File | None = None
    small_print: str = ""
    # These two are for what has been made already.
    image: Attachment | None = None
    attachment: Attachment | None = None

    async def parts(self, *, attach: bool = True) -> dict[str, Any]:
        """The arguments to send it with. Only its `pings` can be mentioned."""
        parts: dict[str, Any] = {}
        files = []
        if self.embed is not None:
            parts["embed"] = self.embed
            image = await _draw(self.picture) if self.picture else self.image
            if image:
                self.embed.set_image(url=f"attachment://{image.name}")
                files.append(image.file())
        if self.attachment:
            files.append(self.attachment.file())
        if self.file:
            data = b64decode(self.file.text) if self.file.base64 else self.file.text.encode()
            files.append(Attachment(self.file.name, data).file())
        if files and attach:
            parts["files"] = files
        elif files and self.embed is not None:
            parts["embed"] = _in_words(self.embed)
        if self.rows:
            parts["view"] = controls.Layout(self.rows)
        content = []
        if pings := self.pings[:80]:
            content.append(" ".join(f"<@{user}>" for user in pings))
            parts["allowed_mentions"] = discord.AllowedMentions(users=[discord.Object(user) for user in pings])
        if self.small_print:
            content.append(f"-# ||{self.small_print}||")
        if content:
            parts["content"] = "\n".join(content)
        return parts

    async def changes(self, *, attach: bool = True) -> dict[str, Any]:
        """The arguments that turn another message into this one."""
        parts = await self.parts(attach=attach)
        parts["attachments"] = parts.pop("files", [])
        return {"content": None, "view": None, **parts}

    async def put(
        self, channel: discord.PartialMessageable, over: int | None, nonce: str | None = None, *, attach: bool
    ) -> int:
        """Edit the message `over`, or send a new one if there is none or it has been deleted. Returns the id."""
        if over is not None:
            with suppress(discord.NotFound):
                await channel.get_partial_message(over).edit(**await self.changes(attach=attach))
                return over
        parts = await self.parts(attach=attach)
        if nonce:
            parts["nonce"] = nonce
        return (await channel.send(**parts)).id


def _in_words(embed: discord.Embed) -> discord.Embed:
    bare = deepcopy(embed).set_image(url=None)
    return bare.add_field(name="Left out", value="I need the Attach Files permission here for pictures and files.")


async def _draw(picture: Picture) -> Attachment | None:
    try:
        png = await heavy.run_brief(pictures.draw, picture)
    except Exception:
        # The card says the same in words, and must not hold up the posts behind it.
        log.exception("Could not draw a %s picture", picture.kind)
        return None
    return Attachment(pictures.filename(picture), png, picture.alt)


def of_card(
    card: Card, markup: Markup, next_up: Sequence[str] = (), footer: str = "", most: int = cards.PAGE
) -> list[Message]:
    if card.picture and (key := pictures.key_lines(card.picture)):
        card = card.model_copy(update={"sections": [*card.sections, Section(title="In the picture", lines=key)]})
    messages = [Message(embed) for embed in cards.embeds(card, markup, next_up, footer, most)]
    messages[-1].picture = card.picture
    messages[-1].file = card.file
    return messages


def of_notice(
    notice: Notice, campaign: int, markup: Markup, *, public: bool, last: controls.Control | None = None
) -> list[Message]:
    """A private card's rows run on to further messages, and end with `last`."""
    lines = [ask.line for ask in notice.asks if ask.line]
    messages = of_card(notice.card, markup, lines, cards.byline(notice, markup))
    messages[-1].small_print = notice.small_print
    if public:
        messages[-1].rows = controls.public_rows(campaign, notice.asks, notice.write_up)
        return messages
    rows = controls.with_write_up(controls.ask_rows(campaign, notice.asks), campaign, notice.write_up)
    if last is not None:
        rows = controls.ending_with(rows, last)
    messages[-1].rows = rows[: controls.ROWS]
    rest = range(controls.ROWS, len(rows), controls.ROWS)
    return messages + [Message(discord.Embed(title="More"), rows[start : start + controls.ROWS]) for start in rest]
