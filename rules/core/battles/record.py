"""Every game that has been played. Each is a text that names the one before, so the state does not grow with them."""

from collections.abc import Iterator
from datetime import datetime

from rules.core.context import Context
from rules.core.model import Model
from rules.core.state import Settled, State


class Played(Model):
    result: Settled
    at: datetime
    before: str = ""


def add(state: State, result: Settled, ctx: Context) -> None:
    played = Played(result=result, at=ctx.now, before=state.last_played)
    state.last_played = state.texts.put(played.model_dump_json(exclude_defaults=True))


def newest_first(state: State) -> Iterator[Played]:
    digest = state.last_played
    while digest:
        played = Played.model_validate_json(state.texts[digest])
        yield played
        digest = played.before
