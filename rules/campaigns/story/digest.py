"""The one post at the end of a round: its results, who rose and fell, and what is next. All of it is public."""

from collections.abc import Sequence
from itertools import islice, takewhile
from typing import Any

from rules.core.battles import record
from rules.core.notice import Card, Section
from rules.core.ruleset import Ruleset
from rules.core.state import State
from rules.core.story import chapters
from rules.core.story.chapters import Chapter
from rules.core.time.timers import DEADLINE
from rules.core.words.text import bold, listing, moment

_MOST_RESULTS = 12
_MOST_NAMED = 5


def card(rules: Ruleset[Any], before: State, after: State) -> Card | None:
    """If the move from `before` to `after` has closed a chapter in which something happened."""
    if after.last_chapter == before.last_chapter or after.phase != "live":
        return None
    opened, *earlier = islice(chapters.newest_first(after), 2)
    if not earlier or opened.before != before.last_chapter:
        return None
    (closed,) = earlier
    played = [] if rules.fog_of_war else _played(after, closed)
    # One battle between the only two sides is the whole story, and its own card has just told it.
    if len(played) == 1 and set(after.playing) == set(played[0].result.sides.values()):
        return None
    results = _results(played)
    moved = movements(closed, opened, rules.reports.standings(rules.view(after, None, False)).score_title)
    if not (results or moved):
        return None
    sections = [
        Section(title="Results", lines=results),
        Section(title="Standings", lines=moved or ["Nobody changed places."]),
        Section(title="Coming up", lines=_coming_up(after, opened)),
    ]
    return Card(title=f"{closed.title} in brief", sections=sections)


def movements(began: Chapter, ended: Chapter, score_title: str) -> list[str]:
    """Nothing, if the standings are as they were."""
    gains = {name: score - began.scores.get(name, score) for name, score in ended.scores.items()}
    climbs = {name: began.places.get(name, place) - place for name, place in ended.places.items()}
    if not any((*gains.values(), *climbs.values())):
        return []
    leaders = [bold(name) for name, place in ended.places.items() if place == 1]
    lines = []
    if len(leaders) < len(ended.places):
        lines.append(f"In the lead: {_some(leaders)}.")
    # Nobody falls from the place that everyone starts in.
    if began.number > 1 or len(set(began.places.values())) > 1:
        for way, sign in (("▲ Up", 1), ("▼ Down", -1)):
            movers = sorted((name for name in climbs if climbs[name] * sign > 0), key=lambda name: -abs(climbs[name]))
            if movers:
                lines.append(f"{way}: {_some([f'{name} to {_ordinal(ended.places[name])}' for name in movers])}.")
    if changed := [f"{name} {ended.scores[name]} ({gain:+})" for name, gain in gains.items() if gain]:
        lines.append(f"{score_title}: {_some(changed)}.")
    return lines


def _played(state: State, chapter: Chapter) -> list[record.Played]:
    return list(takewhile(lambda each: each.chapter == chapter.number, record.newest_first(state)))[::-1]


def _results(played: Sequence[record.Played]) -> list[str]:
    lines = [each.headline for each in played]
    if len(lines) > _MOST_RESULTS:
        return [*lines[:_MOST_RESULTS], f"And {len(lines) - _MOST_RESULTS} more."]
    return lines


def _coming_up(state: State, chapter: Chapter) -> list[str]:
    deadline = state.timers.get(DEADLINE)
    running = deadline and not deadline.lapsed and not state.paused_at
    lines = [bold(chapter.title) + (f", until {moment(deadline.due)}." if deadline and running else ".")]
    if unplayed := [battle.title for battle in state.battles.values() if battle.report is None]:
        lines.append(f"To play: {_some(unplayed)}.")
    if state.night:
        lines.append(f"Club night: {moment(state.night.at)}.")
    return lines


def _some(names: Sequence[str]) -> str:
    return listing(names, most=_MOST_NAMED)


def _ordinal(place: int) -> str:
    ending = "th" if place % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{ending}"
