"""Moving a base after a failed assault."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Prompt
from rules.core.time.timers import DEADLINE
from rules.core.words.names import match
from rules.core.words.text import listing
from rules.games.civil_war import turns
from rules.games.civil_war.state import COLOURS, War


def refuges(war: War, side: str) -> list[str]:
    base = war.sides[side].base
    return war.open_systems or [name for name in war.held_by(side) if name != base] or [base]


def must_move(war: War, side: str, ctx: Context) -> list[str]:
    first, *others = refuges(war, side)
    if others:
        war.sides[side].relocation_owed = ctx.entry
        return []
    war.sides[side].base = first
    return [f"The {war.base_name(side)} goes to {first}, its only refuge."]


def _suggest_refuges(war: War, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    return [name for side, each in war.sides.items() if each.relocation_owed for name in refuges(war, side)]


class Relocate(Action[War]):
    """Move your base after it has survived an assault."""

    kind = "war relocate"

    system: Annotated[str, Option("Where the base goes", _suggest_refuges)]

    def apply(self, war: War, ctx: Context) -> None:
        side, base = war.sides[ctx.seat], war.base_name(ctx.seat)
        if not side.relocation_owed:
            raise Refused(f"The {base} moves only after it has survived an assault.")
        choices = refuges(war, ctx.seat)
        name = match(self.system, war.systems, "system", offer=choices)
        if name not in choices:
            rule = "another neutral system" if war.open_systems else "another system of yours, as none is neutral"
            raise Refused(f"The {base} must move to {rule}: {listing(choices, 'or')}.")
        side.base, side.relocation_owed = name, ""
        lines = (
            [] if name in war.owners else [f"{name} stays neutral, and is no ordinary target while the base is there."]
        )
        ctx.tell(EVERYONE, Card(title=f"The {base} moves to {name}", lines=lines, colour=COLOURS[ctx.seat]))
        turns.pass_turn_when_settled(war, ctx)


def prompts(war: War) -> Iterator[Prompt]:
    for name, side in war.sides.items():
        if side.relocation_owed:
            answers = [Answer("Move the base", Relocate, ask=("system",), style="primary")]
            text = f"move the {war.base_name(name)}"
            yield Prompt(f"relocate-{side.relocation_owed}", text, answers, (name,), timer=DEADLINE)
