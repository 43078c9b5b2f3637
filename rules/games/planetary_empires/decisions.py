"""What the campaign's decisions share."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, ClassVar

from rules.core.context import Context
from rules.core.decision import Decision
from rules.core.prompt import Prompt, Topic
from rules.core.seats.naming import SeatName
from rules.core.time.timers import DEADLINE
from rules.games.planetary_empires.orders import OrderReply
from rules.games.planetary_empires.state import GRACE, Planet


class Listing(IntEnum):
    """Where each subject's prompts are listed. The gaps leave room for its steps, or for each battle or army."""

    SET_UP = 0
    CONSTRUCTION = 20
    DECLARATIONS = 40
    DEFENCE = 60
    LOCALS = 80
    LOANS = 100
    PAPERWORK = 120
    MUSTER = 140
    WARLORDS = 160
    SPENDING = 180
    ANOTHER_LIST = 200


class Owing(Decision[Planet]):
    """Owed by an army."""

    replies = OrderReply

    @property
    def seat(self) -> str:
        return self.seats[0]


class OfUnit(Owing):
    """It concerns one of the army's units, which must stay in the pool until it is settled."""

    unit: str

    def unit_name(self, planet: Planet) -> str:
        return planet.name_of(self.seat, self.unit)


def paperwork_timer(planet: Planet) -> str:
    """The deadline, unless a late battle has earned more time."""
    grace = planet.timers.get(GRACE)
    deadline = planet.timers.get(DEADLINE)
    return GRACE if grace and deadline and grace.due > deadline.due else DEADLINE


class PaperworkReply(OrderReply):
    """An answer that leads to no new question brings back the army's other paperwork, which has scrolled away."""

    def apply(self, planet: Any, ctx: Context) -> None:
        before = {each.id for each in planet.decisions}
        super().apply(planet, ctx)
        if ctx.acting and before.issuperset(each.id for each in planet.decisions):
            ctx.add_buttons(Topic(Paperwork, seat=ctx.acting))


class Paperwork(Owing):
    """Owed after a battle. It shows when it is due, but lapses with the round, which waits for unplayed battles."""

    once = True
    replies = PaperworkReply

    def prompt(self, planet: Planet, /, **marks: Any) -> Prompt:
        return super().prompt(planet, timer=paperwork_timer(planet), **marks)

    def holds_up_round(self, planet: Planet) -> bool:
        return True

    def put_ahead(self, decision: "Paperwork", planet: Planet, ctx: Context) -> None:
        """Open another for the same army, and list it just before this one."""
        place = [each.id for each in planet.decisions].index(self.id)
        ctx.open(decision, self.seat)
        planet.decisions.insert(place, planet.decisions.pop())


class Ordeal(OfUnit, Paperwork):
    """A hero who is captured or wounded, until that is settled."""

    fate: ClassVar[str]
    order = Listing.PAPERWORK + 4

    round: int
    enemy: SeatName | None = None  # the captor, or the player across the table

    @classmethod
    def not_owed(cls, planet: Planet, seat: str | None) -> str:
        return "That is already settled, or is not yours to answer."

    def holds_up_round(self, planet: Planet) -> bool:
        return self.round == planet.round.number


CAPTURED = "captured"


def captives(planet: Planet, seat: str) -> Sequence[str]:
    ordeals = (each for each in planet.decisions if seat in each.seats and isinstance(each, Ordeal))
    return [each.unit for each in ordeals if each.fate == CAPTURED]
