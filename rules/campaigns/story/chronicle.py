"""A campaign's story, chapter by chapter. Until the campaign has ended, it holds only what everyone knows."""

import asyncio
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby, zip_longest
from zoneinfo import ZoneInfo

from rules.campaigns.service import Campaigns
from rules.campaigns.story import digest, events, honours, milestones
from rules.campaigns.story.events import Event
from rules.core.notice import Picture
from rules.core.state import State
from rules.core.story import chapters
from rules.core.story.chapters import Chapter
from rules.core.story.telling import day
from rules.core.undo.journal import Entry, Milestone, Standing, standing
from rules.core.words.reports import Standings
from rules.storage import stories
from rules.storage.campaign import Campaign
from rules.storage.journal import Journal
from rules.storage.stories import Story
from rules.views.progress import Progress

_MOST_CHARTED = 12
Along = Sequence[tuple[Entry, Milestone]]


@dataclass(frozen=True)
class Frame:
    entry: int
    at: datetime
    picture: Picture


@dataclass
class Part:
    """A chapter as it is told."""

    title: str
    events: list[Event] = field(default_factory=list)
    closing: list[str] = field(default_factory=list)  # who rose and fell
    map: Frame | None = None


@dataclass(frozen=True)
class Chronicle:
    view: State
    game: str
    credit: str
    dates: str
    cast: list[str]
    parts: list[Part]
    sealed: bool  # its battles are secret as yet
    honours: list[str]
    fallen: list[str]
    standings: Standings
    chart: Picture | None
    frames: list[Frame]  # the map as it changed

    @property
    def stories(self) -> list[Story]:
        return [story for part in self.parts for event in part.events for story in event.stories]

    def day(self, at: datetime) -> str:
        return day(at, self.view)


async def read(campaigns: Campaigns, campaign: Campaign) -> Chronicle:
    """Its photos are not read yet."""
    journal = await campaigns.journal(campaign)
    stands = standing(journal.undos)
    turns = await asyncio.to_thread(lambda: list(chapters.newest_first(journal.position.state))[::-1])
    entries = await journal.entries(events.worth_reading(journal, turns[0].entry if turns else None, stands.struck))
    written = await stories.every(campaigns.db, campaign.id, stands.struck)
    along = await milestones.along(journal)
    return await asyncio.to_thread(_compose, journal, turns, entries, written, along, stands)


def _compose(
    journal: Journal, turns: list[Chapter], entries: list[Entry], written: list[Story], along: Along, stands: Standing
) -> Chronicle:
    rules = journal.position.rules
    state = journal.position.state
    view = rules.view(state, None, state.phase == "ended")
    battles = events.played(journal)
    happened = [
        *events.of_battles(journal, battles, written, stands),
        *events.of_entries(journal, entries, stands),
        *events.of_news(written),
    ]
    happened.sort(key=lambda event: event.entry)
    frames = [Frame(int(entry.label), entry.at, each.map) for entry, each in along if each.map]
    told = [story for event in happened for story in event.stories]
    known = events.named(journal)
    days = dict.fromkeys(day(entry.at, view) for entry, _ in (*along[:1], *along[-1:]))
    standings = rules.reports.standings(view)
    return Chronicle(
        view=view,
        game=rules.title,
        credit=rules.reports.credit,
        dates=" to ".join(days),
        cast=honours.cast(view, known),
        parts=_parts(view, turns, happened, frames, standings.score_title),
        sealed=rules.fog_of_war and state.phase != "ended",
        honours=[*honours.of_players(view, battles, told, known), *rules.reports.honours(view)],
        fallen=rules.reports.fallen(view),
        standings=standings,
        chart=_chart(journal, view, along),
        frames=frames,
    )


def _parts(view: State, turns: list[Chapter], happened: list[Event], frames: list[Frame], score: str) -> list[Part]:
    by_turn = [
        Part(began.title, closing=digest.movements(began, ended, score) if ended else [])
        for began, ended in zip_longest(turns, turns[1:])
    ]
    # What came before the first chapter goes by month: news in the lobby, and play in format 1.
    by_month: dict[tuple[int, int], Part] = {}
    beginnings = [chapter.entry for chapter in turns]
    numbered = {chapter.number: index for index, chapter in enumerate(turns)}

    def part_at(entry: int, at: datetime) -> Part:
        """The entry that begins a chapter is the last of the one before."""
        if turns and entry >= beginnings[0]:
            return by_turn[max(bisect_left(beginnings, entry) - 1, 0)]
        local = at.astimezone(ZoneInfo(view.settings.timezone))
        return by_month.setdefault((local.year, local.month), Part(f"{local:%B %Y}"))

    for event in happened:
        index = numbered.get(event.chapter or 0)
        if index is not None and beginnings[index] <= event.entry:
            part = by_turn[index]
        else:
            part = part_at(event.entry, event.at)
        part.events.append(event)
    for frame in frames[1:]:
        part_at(frame.entry, frame.at).map = frame
    parts = [*(by_month[month] for month in sorted(by_month)), *by_turn]
    return [part for part in parts if part.events or part.closing or part.map]


def _chart(journal: Journal, view: State, along: Along) -> Picture | None:
    reports = journal.position.rules.reports
    scores = list(_changes(along))
    if not scores or not scores[-1]:
        return None
    final = scores[-1]
    if len(scores) == 1:
        scores.append(final)
    leaders = sorted(final, key=lambda name: -final[name])[:_MOST_CHARTED]
    title = reports.standings(view).score_title
    # Where each seat has a colour of its own, as on a map, the chart keeps it.
    colours = {name: colour for name in leaders if name in view.seats and (colour := reports.roster(view, name).colour)}
    chart = Progress(
        title=title,
        first_day=_short_day(along[0][0], view),
        last_day=_short_day(along[-1][0], view),
        lines={name: [each.get(name) for each in scores] for name in leaders},
        colours=colours if len(set(colours.values())) == len(leaders) else {},
    )
    ending = ", ".join(f"{name} {final[name]}" for name in leaders)
    return Picture.of(chart, f"{title} over the campaign. At the end: {ending}")


def _changes(along: Along) -> Iterator[dict[str, int]]:
    """Entries that change no score would stretch a talkative turn across the chart."""
    return (scores for scores, _ in groupby(milestone.scores for _, milestone in along))


def _short_day(entry: Entry, view: State) -> str:
    local = entry.at.astimezone(ZoneInfo(view.settings.timezone))
    return f"{local.day} {local:%b %Y}"
