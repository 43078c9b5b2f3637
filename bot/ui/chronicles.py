"""The chronicle as messages: a card with its honours and its file, and the map as a film."""

import asyncio
from base64 import b64encode
from typing import Literal

from bot import pictures
from bot.ui import messages, pages
from bot.ui.markup import Markup
from bot.ui.messages import Attachment, Message
from rules.campaigns.service import Campaigns
from rules.campaigns.story import chronicle, reports
from rules.campaigns.story.chronicle import Chronicle
from rules.core.notice import Card, Section
from rules.core.words.text import count
from rules.storage import stories
from rules.storage.archive import MOST_BYTES
from rules.storage.campaign import Campaign

Format = Literal["html", "markdown"]
_PHOTO_TAGS = 400  # bytes around each photo in the page, at most


class Drawings:
    """Each is drawn once, for both the page and the messages."""

    def __init__(self, story: Chronicle) -> None:
        self.chart = pictures.draw(story.chart) if story.chart else b""
        frames = [frame.picture for frame in story.frames]
        self.film, stills = pictures.film(frames) if frames else (b"", [])
        self.maps = {frame.entry: png for frame, png in zip(story.frames, stills, strict=True)}
        self.chart_key = pictures.key_lines(story.chart) if story.chart else []
        self.map_key = pictures.key_lines(*frames)


async def write(campaigns: Campaigns, campaign: Campaign, markup: Markup, format_: Format) -> list[Message]:
    story = await chronicle.read(campaigns, campaign)
    drawn = await asyncio.to_thread(Drawings, story)
    photos = sum(bool(each.photo_size) for each in story.stories)
    lines = [story.view.outcome] if story.view.outcome else []
    if format_ == "markdown":
        file = await asyncio.to_thread(_file, "chronicle.md", story, drawn, markup, 0)
        if photos:
            lines.append(f"Markdown holds no pictures, so it leaves out {count(photos, 'photo')}.")
    else:
        file = await asyncio.to_thread(_file, "chronicle.html", story, drawn, markup, 0)
        if photos:
            room = (MOST_BYTES - len(file.data) - _PHOTO_TAGS * (photos + 1)) * 3 // 4
            left_out = await stories.load_photos(campaigns.db, campaign.id, story.stories, room)
            file = await asyncio.to_thread(_file, "chronicle.html", story, drawn, markup, left_out)
            if left_out:
                lines.append(f"To fit Discord's file limit, it leaves out {count(left_out, 'older photo')}.")
        lines.append("Open the file in a browser to read it or print it.")
    return _messages(story, drawn, markup, lines, file)


def _file(name: str, story: Chronicle, drawn: Drawings, markup: Markup, left_out: int) -> Attachment:
    zone = story.view.settings.timezone
    values = {"story": story, "drawn": drawn, "left_out": left_out, "caption": reports.caption, "base64": _base64}
    return Attachment(name, pages.render(name, markup, zone, **values))


def _base64(data: bytes) -> str:
    return b64encode(data).decode()


def _messages(story: Chronicle, drawn: Drawings, markup: Markup, lines: list[str], file: Attachment) -> list[Message]:
    name = story.view.name
    sections = [Section(title="Honours", lines=story.honours), Section(title="In the picture", lines=drawn.chart_key)]
    found = messages.of_card(Card(title=f"The chronicle of {name}", lines=lines, sections=sections), markup)
    found[-1].attachment = file
    if story.chart:
        found[-1].image = Attachment("progress.png", drawn.chart, story.chart.alt)
    if len(story.frames) > 1:
        key = [Section(title="In the picture", lines=drawn.map_key)]
        found += messages.of_card(Card(title=f"{name}, from start to finish", sections=key), markup)
        alt = f"The map of {name}, from start to finish. At the end: {story.frames[-1].picture.alt}"
        found[-1].image = Attachment("map.gif", drawn.film, alt)
    return found
