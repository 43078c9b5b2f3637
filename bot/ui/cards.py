"""Cards as embeds, split into pages that fit Discord's limits and a phone's screen."""

import textwrap
from collections.abc import Iterator, Sequence

import discord

from bot.ui.markup import Markup, escape
from rules.core.notice import Card, Notice
from rules.core.words.text import shorten

COLOUR = 0x8E7CC3
PAGE = 3000  # characters in one message
SCREEN = 2000  # characters on a page that has buttons to turn it
_FIELD = 1000  # characters
_FIELDS = 20


def _blocks(lines: Sequence[str], markup: Markup, size: int) -> Iterator[str]:
    block = ""
    for line in map(markup.markdown, lines):
        for piece in [line] if len(line) <= size else textwrap.wrap(line, size, replace_whitespace=False):
            if len(block) + len(piece) > size:
                yield block.rstrip()
                block = ""
            block += piece + "\n"
    if block.strip():
        yield block.rstrip()


def _title(text: str, markup: Markup) -> str:
    return shorten(escape(markup.plain(text)), 240)


def embeds(
    card: Card, markup: Markup, next_up: Sequence[str] = (), footer: str = "", most: int = PAGE
) -> list[discord.Embed]:
    """One embed for each page."""
    title = _title(card.title, markup)
    colour = card.colour or COLOUR
    texts = list(_blocks(card.lines, markup, most)) or [""]
    pages = [discord.Embed(title=title, description=text or None, colour=colour) for text in texts]
    size = len(texts[-1])
    fields = 0
    for heading, lines in [*((section.title, section.lines) for section in card.sections), ("Next", next_up)]:
        for index, block in enumerate(_blocks(lines, markup, _FIELD)):
            if size + len(block) > most or fields == _FIELDS:
                pages.append(discord.Embed(title=title, colour=colour))
                size = 0
                fields = 0
            name = "\u200b" if index and fields else _title(heading, markup)
            pages[-1].add_field(name=name, value=block, inline=False)
            size += len(name) + len(block)
            fields += 1
    for number, page in enumerate(pages, 1):
        parts = [footer]
        if len(pages) > 1:
            parts.append(f"Page {number} of {len(pages)}")
        if text := " · ".join(filter(None, parts)):
            page.set_footer(text=shorten(text, 500))
    return pages


def byline(notice: Notice, markup: Markup) -> str:
    who = "" if notice.member is None else markup.name(notice.member)
    parts = [
        notice.entry and f"#{notice.entry}",
        f"{who} for {notice.for_seat}" if notice.for_seat else who,
        notice.table_dice and f"table dice: {notice.table_dice}",
    ]
    return " · ".join(filter(None, parts))
