"""A rival's claim to the hex, when the rebellion that they led has won."""

from rules.core.context import Context
from rules.core.decision import answer
from rules.core.prompt import Answer
from rules.games.planetary_empires import territory
from rules.games.planetary_empires.armies import forces
from rules.games.planetary_empires.decisions import Listing
from rules.games.planetary_empires.orders import announce
from rules.games.planetary_empires.paperwork.debriefs import Step
from rules.games.planetary_empires.state import Planet


class Claim(Step):
    kind = "planet claim"
    task = "claim the hex or leave it"
    subject = "hex to claim"
    order = Listing.PAPERWORK + 1

    def applies(self, planet: Planet) -> bool:
        """Some of the detachment must live, though it may have fled."""
        debrief = self.debrief(planet)
        living = forces.available(planet, self.seat)
        if debrief.hex in planet.owners or planet.armies[self.seat].master:
            return False
        return any(unit in living for unit in debrief.only or ())

    def question(self, planet: Planet) -> str:
        return f"claim {self.debrief(planet).hex} (the default), or leave it"

    def buttons(self, planet: Planet) -> list[Answer]:
        return [self.button(Claim.take, f"Claim {self.debrief(planet).hex}"), self.button(Claim.leave)]

    @answer(style="primary", kind="army claim")
    def take(self, planet: Planet, ctx: Context) -> None:
        name = self.debrief(planet).hex
        lines = ["The locals swear loyalty to those who saved them.", *territory.transfer(planet, name, self.seat)]
        announce(planet, self.seat, f"{self.seat} claimed {name}", lines, ctx)

    @answer("Leave it", kind="army no-claim")
    def leave(self, planet: Planet, ctx: Context) -> None:
        announce(planet, self.seat, f"{self.seat} left {self.debrief(planet).hex} to the locals", [], ctx)

    def lapse(self, planet: Planet, ctx: Context) -> None:
        self.take(planet, ctx)
