"""Pilot Skill and the elite slot, and the shop window that offers them."""

from collections.abc import Iterator
from itertools import groupby

from rules.core.actions import Query
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notices import EVERYONE, Card, Section, only
from rules.core.prompts import Answer, Prompt
from rules.core.text import bold, command
from rules.pilots.emporium import SHIP, Buy, wares
from rules.pilots.fitting import ELITE_SKILL
from rules.pilots.ledger import Receipt
from rules.pilots.pins import Pinned
from rules.pilots.state import REBEL_COLOUR, TOP_SKILL, Pilot, Squadron

ELITE_SLOT_PRICE = 5
EMPORIUM = "emporium"
_BUY = Answer("Buy", Buy, ask=("item", "trade_in"), style="primary")


def _fee(pilot: Pilot) -> int:
    return 2 * (pilot.skill + 1)


class Train(Pinned):
    """Raise your Pilot Skill by one, for twice the new level."""

    kind = "pilot train"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot, receipt = self.at_base(squadron, ctx), Receipt(squadron, ctx.seat, ctx)
        if pilot.skill >= TOP_SKILL:
            raise Refused(f"Pilot Skill stops at {TOP_SKILL} (house rule).")
        if not pilot.may_train:
            raise Refused("You can train once after each mission that you fly. Fly a mission first.")
        receipt.pay(_fee(pilot), f"Training to Pilot Skill {pilot.skill + 1}")
        pilot.skill, pilot.may_train = pilot.skill + 1, False
        lines = receipt.itemised
        if pilot.skill == ELITE_SKILL:
            lines.append(f"The elite slot is now on sale, for {ELITE_SLOT_PRICE} GC: {command('pilot elite-slot')}.")
        ctx.tell(
            EVERYONE, Card(title=f"{ctx.seat} trains to Pilot Skill {pilot.skill}", lines=lines, colour=REBEL_COLOUR)
        )


class BuyEliteSlot(Pinned):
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
        lines = [*receipt.itemised, f"Fill it with {command('pilot buy')}."]
        ctx.tell(EVERYONE, Card(title=f"{ctx.seat} buys the elite slot", lines=lines, colour=REBEL_COLOUR))


class Browse(Query[Squadron]):
    """See what is in stock and fits your ships, with prices."""

    kind = "pilot shop"
    phases = ("lobby", "live")

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        pilot = squadron.at_base(ctx.seat)
        goods = list(wares(squadron, pilot, pilot.hangar))
        shown = [ware for ware in goods if ware.price <= pilot.bank or ware.type == SHIP]
        shown.sort(key=lambda ware: (ware.type == SHIP, ware.type, ware.price, ware.name))
        lines = [f"{ctx.seat} has {bold(f'{pilot.bank} GC')}. Press Buy, or use {command('pilot buy')}."]
        lines.append("A trade-in fetches half its price.")
        if len(shown) < len(goods):
            lines.append(f"Cards that fit but cost more than that are left out: {len(goods) - len(shown)}.")
        if pilot.may_train and pilot.skill < TOP_SKILL:
            lines.append(f"Training to Pilot Skill {pilot.skill + 1} costs {_fee(pilot)} GC.")
        sections = []
        for kind, shelf in groupby(shown, key=lambda ware: ware.type):
            prices = groupby(shelf, key=lambda ware: ware.price)
            rows = [f"{bold(f'{price} GC')}: {', '.join(ware.name for ware in same)}" for price, same in prices]
            sections.append(Section(title=kind, lines=rows))
        card = Card(title="Crazy Mark's Emporium", lines=lines, sections=sections, colour=REBEL_COLOUR)
        ctx.tell(only(ctx.seat), card, ask=[_prompt_id(ctx.seat, pilot)])


def _prompt_id(seat: str, pilot: Pilot) -> str:
    return f"training-{seat}-{pilot.sortie_key}"


def prompts(squadron: Squadron) -> Iterator[Prompt]:
    at_base = {seat: pilot for seat, pilot in squadron.serving.items() if not squadron.hindrance(seat)}
    if at_base:
        yield Prompt(EMPORIUM, "", [Answer("Emporium", Browse)], optional=True)
    for seat, pilot in at_base.items():
        answers = [_BUY]
        if pilot.may_train and pilot.skill < TOP_SKILL and _fee(pilot) <= pilot.bank:
            answers.append(Answer(f"Train to skill {pilot.skill + 1} ({_fee(pilot)} GC)", Train))
        if pilot.skill >= ELITE_SKILL and not pilot.elite_slot and pilot.bank >= ELITE_SLOT_PRICE:
            answers.append(Answer(f"Elite slot ({ELITE_SLOT_PRICE} GC)", BuyEliteSlot))
        # Secret only so that it stays off the channel's cards.
        yield Prompt(_prompt_id(seat, pilot), "", answers, (seat,), optional=True, secret=True)
