"""Pilot Skill, and the elite slot."""

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.words.text import command
from rules.games.pilots.fitting import ELITE_SKILL
from rules.games.pilots.ledger import Receipt
from rules.games.pilots.news import announce
from rules.games.pilots.pins import SquadronAction
from rules.games.pilots.state import TOP_SKILL, Pilot, Squadron

ELITE_SLOT_PRICE = 5


def fee(pilot: Pilot) -> int:
    """For the next level; 0 if the pilot can't train now."""
    return 2 * (pilot.skill + 1) if pilot.may_train and pilot.skill < TOP_SKILL else 0


class Train(SquadronAction):
    """Raise your Pilot Skill by one, for twice the new level."""

    kind = "pilot train"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot, receipt = self.at_base(squadron, ctx), Receipt(squadron, ctx.seat, ctx)
        if pilot.skill >= TOP_SKILL:
            raise Refused(f"Pilot Skill stops at {TOP_SKILL} (house rule).")
        if not pilot.may_train:
            raise Refused("You can train once after each mission that you fly. Fly a mission first.")
        receipt.pay(fee(pilot), f"Training to Skill {pilot.skill + 1}")
        pilot.skill, pilot.may_train = pilot.skill + 1, False
        lines = receipt.itemised
        if pilot.skill == ELITE_SKILL:
            lines.append(f"The elite slot is on sale, for {ELITE_SLOT_PRICE} GC.")
        announce(squadron, ctx, f"{ctx.seat} trains to Skill {pilot.skill}", lines)


class BuyEliteSlot(SquadronAction):
    """Buy the slot for an elite card: 5 GC, from Pilot Skill 3."""

    kind = "pilot elite-slot"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot, receipt = self.at_base(squadron, ctx), Receipt(squadron, ctx.seat, ctx)
        if pilot.elite_slot:
            raise Refused(f"You have the elite slot already. Fill it with {command('pilot buy')}.")
        if pilot.skill < ELITE_SKILL:
            raise Refused(f"The elite slot takes Pilot Skill {ELITE_SKILL}, and yours is {pilot.skill}.")
        receipt.pay(ELITE_SLOT_PRICE, "The elite slot")
        pilot.elite_slot = True
        announce(squadron, ctx, f"{ctx.seat} buys the elite slot", [*receipt.itemised, "Elite cards are now on sale."])
