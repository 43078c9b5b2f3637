"""A campaign's chronicle: its story as Markdown, a chart of the standings, and its map as a film."""

import asyncio
import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import chain, groupby
from typing import TypeVar
from zoneinfo import ZoneInfo

from rules.campaigns.history import Viewer
from rules.core.lifecycle import Create
from rules.core.notice import Card, File, Picture, Section
from rules.core.state import State
from rules.core.undo.journal import Entry, standing
from rules.core.undo.replay import ASIDES
from rules.core.words.reports import Standings
from rules.core.words.text import BOLD, MARK, bold
from rules.storage.campaign import NOBODY
from rules.storage.journal import Journal, Snapshot
from rules.views.film import Film
from rules.views.progress import Progress

SAMPLES, FRAMES = 120, 32
_PUNCTUATION = re.compile(r"[\\`*_\[\]<>|#~&!]|:(?=//)")
T = TypeVar("T")


def _spread(items: Sequence[T], most: int) -> list[T]:
    """At most that many, evenly spaced, with the first and the last."""
    return list(items) if len(items) <= most else [items[step * (len(items) - 1) // (most - 1)] for step in range(most)]


async def cards(journal: Journal) -> list[Card]:
    """Until the campaign has ended, these hold only what everyone knows."""
    ended = journal.position.state.phase == "ended"
    # The snapshots between a mistake and its undo show a game that never was.
    undos = [(label, undo) for label, undo in journal.undos if label.isdigit()]
    stale = {i for label, undo in undos for i in range(journal.index[undo.target], journal.index[label])}
    # The public entries tell the story. The secret ones are orders and drafts, and would count themselves.
    known = [i for i, line in enumerate(journal.lines[: journal.length]) if line.label.isdigit()]
    sampled = _spread([i for i in known if journal.lines[i].replayable and i not in stale], SAMPLES)
    snapshots, entries = await journal.snapshots(sampled), await journal.entries(known)
    return await asyncio.to_thread(_cards, Viewer(journal, None, ended), entries, list(filter(None, snapshots)))


def _cards(viewer: Viewer, entries: list[Entry], snapshots: list[Snapshot]) -> list[Card]:
    position = viewer.journal.position
    rules, name = position.rules, position.state.name
    tables, maps = [], []
    # One state at a time: a large campaign's, held all together, would stall the collector.
    for view in _views(viewer, snapshots):
        tables.append(rules.reports.standings(view))
        maps.append(rules.reports.map(view, None).picture)
    honours = rules.reports.honours(view)
    file = File(name="chronicle.md", text=_markdown(viewer, entries, view, honours))
    lines = [position.state.outcome] if position.state.outcome else []
    sections = [Section(title="Honours", lines=honours)]
    found = [Card(title=f"The chronicle of {name}", lines=lines, sections=sections, file=file)]
    found[0].picture = _chart(viewer, entries, view, tables)
    frames = _spread([next(same) for _, same in groupby(filter(None, maps), key=lambda picture: picture.data)], FRAMES)
    if len(frames) > 1:
        film = Picture.of(Film(frames=frames), f"The map of {name}, from start to finish. At the end: {frames[-1].alt}")
        found.append(Card(title=f"{name}, from start to finish", picture=film))
    return found


def _views(viewer: Viewer, snapshots: list[Snapshot]) -> Iterator[State]:
    """Those of the game under way, or else the present one."""
    position = viewer.journal.position
    played = (state for state in map(viewer.journal.state, snapshots) if state.phase != "lobby")
    for state in chain([next(played, position.state)], played):
        yield position.rules.view(state, None, viewer.sees_all)


def _chart(viewer: Viewer, entries: list[Entry], view: State, tables: list[Standings]) -> Picture | None:
    rules, zone = viewer.journal.position.rules, ZoneInfo(view.settings.timezone)
    if not tables[-1].rows or len(tables[-1].columns) < 2:
        return None
    column = list(tables[-1].columns).index(rules.reports.score) if rules.reports.score else 1
    scores = [{str(row[0]): int(row[column]) for row in table.rows} for table in tables]
    # Entries that change no score would stretch a talkative turn across the chart.
    scores = [each for each, _ in groupby(scores)]
    scores *= 2 if len(scores) == 1 else 1
    leaders = sorted(scores[-1], key=lambda name: -scores[-1][name])[:12]
    first, last = (
        f"{day.day} {day:%b %Y}" for day in (entries[0].at.astimezone(zone), entries[-1].at.astimezone(zone))
    )
    title = tables[-1].columns[column].replace("_", " ").capitalize()
    lines = {name: [each.get(name) for each in scores] for name in leaders}
    # Where each seat has a colour of its own, as on a map, the chart keeps it.
    colours = {
        name: colour for name in leaders if name in view.seats and (colour := rules.reports.roster(view, name).colour)
    }
    distinct = len(set(colours.values())) == len(leaders)
    chart = Progress(title=title, first_day=first, last_day=last, lines=lines, colours=colours if distinct else {})
    return Picture.of(
        chart, f"{title} over the campaign. At the end: " + ", ".join(f"{n} {scores[-1][n]}" for n in leaders)
    )


def _markdown(viewer: Viewer, entries: list[Entry], view: State, honours: list[str]) -> str:
    journal, zone = viewer.journal, ZoneInfo(view.settings.timezone)
    rules, members, struck = journal.position.rules, journal.campaign.members, standing(journal.undos).struck

    def text(marked: object) -> str:
        def unmark(mark: re.Match[str]) -> str:
            if mark[1] == "t":
                return f"{datetime.fromtimestamp(int(mark[2]), zone):%Y-%m-%d %H:%M}"
            return members.get(int(mark[2]), NOBODY).name if mark[1] == "m" else mark[2]

        return " ".join(_PUNCTUATION.sub(r"\\\g<0>", MARK.sub(unmark, str(marked))).replace(BOLD, "**").split())

    table = rules.reports.standings(view)
    out = [f"# {text(view.name)}", "", text(f"{rules.title}. {view.outcome}"), "", "## Honours", ""]
    out += [*(f"- {text(line)}" for line in honours), "", "## Standings", ""]
    out += [f"| {' | '.join(map(text, row))} |" for row in (table.columns, ["---"] * len(table.columns), *table.rows)]
    told = [entry for entry in entries if entry.label not in struck and entry.kind not in (*ASIDES, Create.kind)]
    for day, of_day in groupby(told, key=lambda entry: entry.at.astimezone(zone).date()):
        story = [
            "- " + text(f"#{entry.label} {bold(notice.card.title.replace(BOLD, ''))} {' '.join(notice.card.lines)}")
            for entry in of_day
            for notice in viewer.notices(entry)
            if not notice.reminder and (notice.audience.everyone or rules.fog_of_war)
        ]
        out += ["", f"## {day.day} {day:%B %Y}", "", *story] if story else []
    return "\n".join([*out, "", text(rules.reports.credit), ""])
