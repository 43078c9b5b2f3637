"""What stands of a result that a game has corrected with a later move, and not by a replay.

It is kept in the state, so an undo of the correction takes it away too.
"""

from collections.abc import Iterator, Sequence

from rules.core.model import Model
from rules.core.notice import Audience
from rules.core.state import State


class Amendment(Model):
    audience: Audience
    lines: list[str]  # the gist first


def note(state: State, battle: str, audience: Audience, lines: list[str]) -> None:
    """`battle` is an id from `ctx.battles`. History shows `lines` under that entry, to `audience` alone."""
    amendment = Amendment(audience=audience, lines=lines)
    state.amended[battle] = state.texts.put(amendment.model_dump_json())


def of(state: State, battles: Sequence[str]) -> Iterator[Amendment]:
    for battle in battles:
        if battle in state.amended:
            yield Amendment.model_validate_json(state.texts[state.amended[battle]])
