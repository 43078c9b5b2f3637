"""How a battle was lost, and the extra hex that a wipe-out costs."""

from collections.abc import Iterator
from typing import Literal

from rules.core.context import Context
from rules.core.decision import answer
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Prompt
from rules.core.seats.naming import SeatName
from rules.core.words.text import count, listing
from rules.games.planetary_empires import territory
from rules.games.planetary_empires.decisions import Listing, Paperwork
from rules.games.planetary_empires.land import hexes
from rules.games.planetary_empires.orders import announce, note
from rules.games.planetary_empires.paperwork.debriefs import Step
from rules.games.planetary_empires.state import Planet

_MOST_BUTTONS = 3  # the card asks for losses too


class Defeat(Step):
    kind = "planet defeat"
    task = "say how it was lost"
    subject = "defeat to report"
    if_beaten = True
    order = Listing.PAPERWORK + 1

    def question(self, planet: Planet) -> str:
        cost = "A wipe-out costs a hex and every unit fielded"
        return f"say how {self.debrief(planet).hex} was lost (default: ordinary). {cost}"

    def buttons(self, planet: Planet) -> list[Answer]:
        answers = [self.button(Defeat.say_how, "Ordinary defeat", {"how": "ordinary"}, style="primary")]
        if left := planet.armies[self.seat].ceasefires:
            answers.append(self.button(Defeat.say_how, f"Ceasefire ({left} left)", {"how": "ceasefire"}))
        return [*answers, self.button(Defeat.say_how, "Wiped out", {"how": "wiped out"}, style="danger")]

    @answer(kind="army defeat")
    def say_how(self, planet: Planet, ctx: Context, how: Literal["ordinary", "wiped out", "ceasefire"]) -> None:
        if how == "ordinary":
            note(f"An ordinary defeat at {self.debrief(planet).hex}", ctx)
        elif how == "ceasefire":
            self._ceasefire(planet, ctx)
        else:
            self._wipe_out(planet, ctx)

    def _ceasefire(self, planet: Planet, ctx: Context) -> None:
        army = planet.armies[self.seat]
        if not army.ceasefires:
            ctx.forbid("You have used both of your ceasefire agreements.")
        army.ceasefires = max(0, army.ceasefires - 1)
        lines = [f"Now {count(army.ceasefires, 'ceasefire')} left."]
        announce(planet, self.seat, f"{self.seat} called a ceasefire at {self.debrief(planet).hex}", lines, ctx)

    def _wipe_out(self, planet: Planet, ctx: Context) -> None:
        debrief = self.debrief(planet)
        debrief.wiped_out = True
        holder = debrief.holder or self.seat
        if holder in planet.armies:
            ctx.open(Cession(about=self.about, near=debrief.hex, to=debrief.cedes_to), holder)
        lines = [f"That costs {holder} a hex next to it, and no unit advances."]
        announce(planet, self.seat, f"{self.seat}: wiped out at {debrief.hex}", lines, ctx)


class Cession(Paperwork):
    """The extra hex that a wiped-out army owes."""

    kind = "planet cession"
    order = Listing.PAPERWORK

    near: str
    to: SeatName | None
    promised: str | None = None  # the hex that was chosen, until the battle for it is over

    def choices(self, planet: Planet) -> list[str]:
        if self.to not in planet.armies and len(planet.held_by(self.seat)) < 2:
            return []  # House: the locals never take a last hex.
        near = [self.promised] if self.promised else hexes.around(self.near)
        return hexes.in_order(name for name in near if planet.owners.get(name) == self.seat)

    def waiting(self, planet: Planet) -> bool:
        return self.promised is not None and planet.under_attack(self.promised)

    def prompts(self, planet: Planet) -> Iterator[Prompt]:
        if not self.promised:
            yield self.prompt(planet, menu="Give up a hex…" if len(self.choices(planet)) > _MOST_BUTTONS else "")

    def question(self, planet: Planet) -> str:
        return f"give up a hex next to {self.near} (default: the poorest)"

    def buttons(self, planet: Planet) -> list[Answer]:
        return [
            self.button(Cession.cede, f"Give up {territory.as_own(planet, name).label}", {"hex": name})
            for name in self.choices(planet)
        ]

    @classmethod
    def not_owed(cls, planet: Planet, seat: str | None) -> str:
        return "You owe no hex."

    @answer(kind="army cede")
    def cede(self, planet: Planet, ctx: Context, hex: str) -> None:
        if hex not in (choices := self.choices(planet)):
            raise Refused(f"Give up a hex of yours next to the battle: {listing(choices, 'or')}.")
        if planet.under_attack(hex):
            ctx.open(Cession(about=self.about, near=self.near, to=self.to, promised=hex), self.seat)
            lines = ["It is under attack, and goes after that battle if they still hold it."]
            announce(planet, self.seat, f"{self.seat} will give up {hex}", lines, ctx)
            return
        # A correction may have put the winner under a master, and a subordinate holds no hex.
        to = planet.armies[self.to].master or self.to if self.to in planet.armies else None
        lines = [f"From {self.seat}, wiped out at {self.near}.", *territory.transfer(planet, hex, to)]
        ctx.tell(EVERYONE, Card(title=f"{to or 'The locals'} gained {hex}", lines=lines))

    def lapse(self, planet: Planet, ctx: Context) -> None:
        if choices := self.choices(planet):
            quiet = [name for name in choices if not planet.under_attack(name)] or choices
            poorest = min(quiet, key=lambda name: (name in planet.structures, territory.pays(planet, name)))
            self.cede(planet, ctx, poorest)
        else:
            lines = [f"They have no hex next to {self.near} that can be taken."]
            ctx.tell(EVERYONE, Card(title=f"{self.seat} lost no more ground", lines=lines))


def forced_cession(planet: Planet) -> Cession | None:
    """One that leaves its army no choice."""
    due = (each for each in Cession.open_in(planet) if not each.waiting(planet))
    return next((each for each in due if len(each.choices(planet)) < 2), None)
