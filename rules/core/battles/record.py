"""Every game that has been played. Each is a text that names the one before, so the state does not grow with them."""

from collections.abc import Iterator
from datetime import datetime

from rules.core.context import Context
from rules.core.evenings.plans import Attendee
from rules.core.model import Model
from rules.core.state import Settled, State
from rules.core.story import chapters


class Played(Model):
    result: Settled
    by: list[Attendee]
    at: datetime
    entry: int
    chapter: int
    headline: str
    corrected: bool = False  # by a later move. An undo rewrites the record by itself
    before: str = ""


def add(state: State, result: Settled, ctx: Context, headline: str) -> None:
    by = []
    players = {}
    for name in filter(None, (*result.sides.values(), *result.allies)):
        seat = state.seats[name]
        only_member = seat.members[0] if len(seat.members) == 1 else None
        member = result.players.get(name, only_member)
        by.append(Attendee(seat=seat.id, member=member))
        if member is not None:
            players[name] = member
    chapter = chapters.current(state)
    played = Played(
        result=result.model_copy(update={"players": players}),
        by=by,
        at=ctx.now,
        entry=int(ctx.entry),
        chapter=chapter.number if chapter else 0,
        headline=headline,
    )
    _put(state, played)


def correct(state: State, battle: str, winner: str | None, headline: str) -> None:
    """For a game that changes a result without a replay."""
    since = []
    for played in newest_first(state):
        since.append(played)
        if played.result.battle == battle:
            break
    else:
        return
    if (played.result.winner, played.headline) == (winner, headline):
        return
    played.result.winner = winner
    played.headline = headline
    played.corrected = True
    state.last_played = played.before
    for each in reversed(since):
        _put(state, each)


def _put(state: State, played: Played) -> None:
    played.before = state.last_played
    state.last_played = state.texts.put(played.model_dump_json(exclude_defaults=True))


def newest_first(state: State) -> Iterator[Played]:
    digest = state.last_played
    # It ends early if one has been damaged on the disk.
    while digest in state.texts:
        played = Played.model_validate_json(state.texts[digest])
        yield played
        digest = played.before
