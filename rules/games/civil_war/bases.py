"""Moving a base after a failed assault."""

from typing import Annotated

from rules.core.action import Option
from rules.core.context import Context
from rules.core.decision import Decision, answer
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.ref import Filled
from rules.core.time.timers import DEADLINE
from rules.core.words.text import listing
from rules.games.civil_war.state import COLOURS, SystemRef, War


def refuges(war: War, side: str) -> list[str]:
    base = war.sides[side].base
    neutral = [name for name in war.open_systems if name not in war.under_attack]
    return neutral or [name for name in war.held_by(side) if name != base] or [base]


def can_shelter(war: War, side: str, system: str) -> bool:
    """Whether the side's base could be there at all."""
    return war.owners.get(system) == side or (system in war.open_systems and system not in war.under_attack)


def leave_hideout(war: War, system: str) -> list[str]:
    """Send a base that is hiding there home, or to another system of its side's if its home is out of play."""
    lines = []
    for name, side in war.sides.items():
        if side.base == system and system in war.neutral:
            held = war.held_by(name)
            side.base = held[0] if held and war.home(name) not in held else war.home(name)
            lines.append(f"the {war.base_name(name)} returns to {side.base}")
    return lines


def must_move(war: War, side: str, ctx: Context) -> None:
    first, *others = refuges(war, side)
    if others:
        ctx.open(Relocation(), side)
    else:
        war.sides[side].base = first
        ctx.add_lines(f"The {war.base_name(side)} goes to {first}, its only refuge.")


class Refuge(SystemRef):
    @classmethod
    def on_offer(cls, war: War, seat: str | None, filled: Filled) -> dict[str, str]:
        return dict.fromkeys(refuges(war, seat) if seat else (), "")


class Relocation(Decision[War]):
    kind = "war relocation"
    once = True
    timer = DEADLINE

    def question(self, war: War) -> str:
        return f"move the {war.base_name(self.seats[0])}"

    @classmethod
    def not_owed(cls, war: War, seat: str | None) -> str:
        return f"The {war.base_name(seat or war.attacker)} moves only after it has survived an assault."

    @answer("Move the base", style="primary", kind="war relocate", slash=True)
    def move(self, war: War, ctx: Context, system: Annotated[Refuge, Option("Where the base goes")]) -> None:
        """Move your base after it has survived an assault."""
        base = war.base_name(ctx.seat)
        name = system.resolve(war, ctx)
        choices = refuges(war, ctx.seat)
        if name not in choices:
            rule = (
                "another system of yours, as none is neutral" if choices[0] in war.owners else "another neutral system"
            )
            why = f"The {base} must move to {rule}: {listing(choices, 'or')}."
            if not can_shelter(war, ctx.seat, name):
                raise Refused(why)
            ctx.forbid(why)
        war.sides[ctx.seat].base = name
        ctx.tell(EVERYONE, Card(title=f"The {base} moves to {name}", colour=COLOURS[ctx.seat]))
        if name not in war.owners:
            ctx.add_lines(f"{name} stays neutral, and is no ordinary target while the base is there.")
