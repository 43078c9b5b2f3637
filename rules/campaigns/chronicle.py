"""A campaign's chronicle: its story as Markdown, a chart of the standings, and its map as a film."""

import asyncio
import re
from datetime import datetime
from itertools import groupby
from zoneinfo import ZoneInfo

from rules.campaigns import history, milestones
from rules.campaigns.history import Viewer
from rules.core.lifecycle import Create
from rules.core.notice import Card, File, Picture, Section
from rules.core.state import State
from rules.core.undo.journal import Entry, Milestone, standing
from rules.core.undo.replay import ASIDES
from rules.core.words.text import BOLD, MARK, bold
from rules.storage.campaign import NOBODY
from rules.storage.journal import Journal
from rules.views.film import Film
from rules.views.progress import Progress

_PUNCTUATION = re.compile(r"[\\`*_\[\]<>|#~&!]|:(?=//)")
_MOST_CHARTED = 12


async def cards(journal: Journal) -> list[Card]:
    """Until the campaign has ended, these hold only what everyone knows."""
    public = [index for index, line in enumerate(journal.lines[: journal.length]) if line.label.isdigit()]
    entries = await journal.entries(public)
    along = await milestones.along(journal, entries)
    viewer = Viewer(journal, None, journal.position.state.phase == "ended")
    return await asyncio.to_thread(_cards, viewer, entries, along)


def _cards(viewer: Viewer, entries: list[Entry], along: dict[str, Milestone]) -> list[Card]:
    position = viewer.journal.position
    state = position.state
    view = position.rules.view(state, None, viewer.sees_all)
    along = along or {entries[-1].label: milestones.milestone(viewer.journal, state)}
    honours = position.rules.reports.honours(view)
    story = Card(
        title=f"The chronicle of {state.name}",
        lines=[state.outcome] if state.outcome else [],
        sections=[Section(title="Honours", lines=honours)],
        picture=_chart(viewer, entries, view, along),
        file=File(name="chronicle.md", text=_markdown(viewer, entries, view, honours)),
    )
    frames = [each.map for each in along.values() if each.map]
    if len(frames) < 2:
        return [story]
    film = Picture.of(
        Film(frames=frames), f"The map of {state.name}, from start to finish. At the end: {frames[-1].alt}"
    )
    return [story, Card(title=f"{state.name}, from start to finish", picture=film)]


def _chart(viewer: Viewer, entries: list[Entry], view: State, along: dict[str, Milestone]) -> Picture | None:
    reports = viewer.journal.position.rules.reports
    # Entries that change no score would stretch a talkative turn across the chart.
    scores = [each for each, _ in groupby(milestone.scores for milestone in along.values())]
    final = scores[-1]
    if not final:
        return None
    if len(scores) == 1:
        scores.append(final)
    leaders = sorted(final, key=lambda name: -final[name])[:_MOST_CHARTED]
    title = (reports.score or reports.standings(view).columns[1]).replace("_", " ").capitalize()
    # Where each seat has a colour of its own, as on a map, the chart keeps it.
    colours = {name: colour for name in leaders if name in view.seats and (colour := reports.roster(view, name).colour)}
    chart = Progress(
        title=title,
        first_day=_day(next(entry for entry in entries if entry.label in along), view),
        last_day=_day(entries[-1], view),
        lines={name: [each.get(name) for each in scores] for name in leaders},
        colours=colours if len(set(colours.values())) == len(leaders) else {},
    )
    ending = ", ".join(f"{name} {final[name]}" for name in leaders)
    return Picture.of(chart, f"{title} over the campaign. At the end: {ending}")


def _day(entry: Entry, view: State) -> str:
    day = entry.at.astimezone(ZoneInfo(view.settings.timezone))
    return f"{day.day} {day:%b %Y}"


def _markdown(viewer: Viewer, entries: list[Entry], view: State, honours: list[str]) -> str:
    journal = viewer.journal
    zone = ZoneInfo(view.settings.timezone)
    rules = journal.position.rules
    members = journal.campaign.members
    struck = standing(journal.undos).struck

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
            "- "
            + text(f"#{entry.label} {bold(notice.card.title.replace(BOLD, ''))} {' '.join(notice.card.lines)}")
            + history.mark(viewer, entry, struck)
            for entry in of_day
            for notice in viewer.notices(entry)
            if not notice.reminder and (notice.audience.everyone or rules.fog_of_war)
        ]
        out += ["", f"## {day.day} {day:%B %Y}", "", *story] if story else []
    return "\n".join([*out, "", text(rules.reports.credit), ""])
