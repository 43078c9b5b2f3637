"""A campaign's turns or rounds. Like its battles, each is a text that names the one before."""

from collections.abc import Iterator
from datetime import datetime

from rules.core.context import Context
from rules.core.model import Model
from rules.core.state import State

UNTITLED = "The campaign"


class Chapter(Model):
    """How things stood, as everyone knew them, when it began."""

    number: int
    title: str
    entry: int
    at: datetime
    places: dict[str, int] = {}
    scores: dict[str, int] = {}
    before: str = ""


def newest_first(state: State) -> Iterator[Chapter]:
    renamed = state.has_renamed
    digest = state.last_chapter
    # It ends early if one has been damaged on the disk.
    while digest in state.texts:
        chapter = Chapter.model_validate_json(state.texts[digest])
        if renamed:
            chapter.places = state.by_present_name(chapter.places)
            chapter.scores = state.by_present_name(chapter.scores)
        yield chapter
        digest = chapter.before


def current(state: State) -> Chapter | None:
    return next(newest_first(state), None)


def keep_up(state: State, ctx: Context) -> None:
    """Begin a chapter, if play has gone on to another."""
    if state.phase != "live":
        return
    title = ctx.rules.chapter(state)
    chapters = newest_first(state)
    last = next(chapters, None)
    if last and title in ("", last.title):
        return
    # Late paperwork for the chapter before does not open it again.
    if (earlier := next(chapters, None)) and earlier.title == title:
        return
    table = ctx.rules.reports.standings(ctx.rules.view(state, None, False))
    chapter = Chapter(
        number=last.number + 1 if last else 1,
        title=title or UNTITLED,
        entry=int(ctx.entry),
        at=ctx.now,
        places=dict(table.places),
        scores=table.scores,
        before=state.last_chapter,
    )
    state.last_chapter = state.texts.put(chapter.model_dump_json(exclude_defaults=True))
