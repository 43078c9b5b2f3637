"""Pilot Skill, and the elite slot."""

from rules.core.action import Action
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.words.text import command
from rules.games.pilots.fitting import ELITE_SKILL
from rules.games.pilots.news import announce
from rules.games.pilots.refs import pilot_at_base
from rules.games.pilots.state import Squadron

ELITE_SLOT_PRICE = 5


class Train(Action[Squadron]):
    """Raise your Pilot Skill by one, for twice the new level."""

    kind = "pilot train"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot = pilot_at_base(squadron, ctx)
        if pilot.skill >= squadron.shop.top_skill:
            raise Refused(f"Pilot Skill stops at {squadron.shop.top_skill} (house rule).")
        if not pilot.may_train:
            ctx.forbid("You can train once after each mission that you fly. Fly a mission first.")
        pilot.purse.pay(pilot.training_fee, f"Training to Skill {pilot.skill + 1}", ctx)
        pilot.skill += 1
        pilot.may_train = False
        for mission in squadron.missions_of(ctx.seat):
            mission.sorties[ctx.seat].trained = True
        lines = pilot.purse.working(ctx)
        if pilot.skill == ELITE_SKILL:
            lines.append(f"The elite slot is on sale, for {ELITE_SLOT_PRICE} GC.")
        announce(squadron, ctx, f"{ctx.seat} trains to Skill {pilot.skill}", lines)


class BuyEliteSlot(Action[Squadron]):
    """Buy the slot for an elite card: 5 GC, from Pilot Skill 3."""

    kind = "pilot elite-slot"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot = pilot_at_base(squadron, ctx)
        if pilot.elite_slot:
            raise Refused(f"You have the elite slot already. Fill it with {command('pilot buy')}.")
        if pilot.skill < ELITE_SKILL:
            raise Refused(f"The elite slot takes Pilot Skill {ELITE_SKILL}, and yours is {pilot.skill}.")
        pilot.purse.pay(ELITE_SLOT_PRICE, "The elite slot", ctx)
        pilot.elite_slot = True
        lines = [*pilot.purse.working(ctx), "Elite cards are now on sale."]
        announce(squadron, ctx, f"{ctx.seat} buys the elite slot", lines)
