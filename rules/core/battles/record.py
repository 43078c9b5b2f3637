"""Every game that has been played. Each is a text that names the one before, so the state does not grow with them."""

from collections.abc import Iterator
from datetime import datetime

from rules.core.context import Context
from rules.core.evenings.plans import Attendee
from rules.core.model import Model
from rules.core.state import Settled, State


class Played(Model):
    result: Settled
    by: list[Attendee]
    at: datetime
    before: str = ""


def add(state: State, result: Settled, ctx: Context) -> None:
    by = []
    for name in filter(None, result.sides.values()):
        seat = state.seats[name]
        only_member = seat.members[0] if len(seat.members) == 1 else None
        by.append(Attendee(seat=seat.id, member=result.players.get(name, only_member)))
    played = Played(result=result, by=by, at=ctx.now, before=state.last_played)
    state.last_played = state.texts.put(played.model_dump_json(exclude_defaults=True))


def newest_first(state: State) -> Iterator[Played]:
    digest = state.last_played
    while digest:
        played = Played.model_validate_json(state.texts[digest])
        yield played
        digest = played.before
