"""Lasting injuries, the Stinger Mould's re-roll, and what casualties are worth to the enemy and to Corpse farms."""

from typing import Annotated

from rules.core.action import Option
from rules.core.context import Context
from rules.core.decision import answer
from rules.core.model import Model, Refused
from rules.core.notice import Section
from rules.core.prompt import Answer
from rules.core.words.text import bold, command, listing
from rules.games.necromunda import d66, fighters, stash
from rules.games.necromunda.downtime import injury_table, receipts, sequence
from rules.games.necromunda.downtime.earnings import DIED, INJURED
from rules.games.necromunda.downtime.sequence import EARLIER, DowntimeRef, Step
from rules.games.necromunda.fighters import FighterRef, FitFighter, FormAction
from rules.games.necromunda.state import Fighter, Gang, Hive
from rules.lists.sheets import MOST_INJURIES

SLAVE_PRICE = 20
MARKET_BONUS = 15
_FATAL = ("sold", "dead")
_CASUALTIES = Option(
    "Who was taken out of action. If you type several, put commas between", label="Fighters", many=True
)
_NO_WOUND = "No such injury is waiting for the Stinger Mould."


class Wound(Model):
    """A roll on the injury table."""

    fighter: str  # by id
    roll: int
    in_battle: bool


class Injury(FormAction):
    """Roll lasting injuries for fighters who were taken out of action."""

    kind = "gang injury"
    rolls = True
    dice_help = "A D66 each, in the order typed, or top to bottom if ticked: 52 61. A D3 follows an 11"

    fighter: Annotated[FitFighter | None, _CASUALTIES] = None
    battle: Annotated[DowntimeRef | None, EARLIER] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = sequence.after_battle(hive, ctx, self.battle)
        if self.fighter is None and gang.lists_all:
            raise Refused("Name the fighters who were taken out of action.")
        if self.fighter is None and self.form:
            # The command rolls for an unnamed fighter, but an empty form is more likely to mean that nobody was hurt.
            ctx.forbid("Name the fighters who were taken out of action. If nobody was, there is nothing to enter.")
        named = self.fighter or FitFighter(ctx.memory.once("unnamed fighter", lambda: fighters.unnamed(gang)))
        casualties = named.in_turn(hive, ctx, ticked=self.form)
        if not gang.downtime.hurt:
            gang.downtime.note("On the injury table (house rule):")
        for fighter in casualties:
            if fighter is None:
                if injury_table.rolled(hive, ctx.dice.d66("the injury", ctx.seat)).effect == "xp":
                    ctx.dice.roll("the XP", ctx.seat, 3)
                continue
            if fighter.id in gang.downtime.hurt:
                ctx.forbid(f"{fighter.name} has rolled for this battle. Each fighter rolls once a battle.")
            gang.downtime.hurt.append(fighter.id)
            suffer(hive, ctx.seat, fighter, ctx.dice.d66("the injury", ctx.seat), ctx, in_battle=True)
        receipts.report(hive, "Injuries", ctx)


class Mould(Step):
    """Permanent injuries wait here, unapplied, until the gang has said which one it re-rolls."""

    kind = "gang mould"
    text = "re-roll one permanent injury with your Stinger Mould, or not"
    order = 3
    once = True
    summary = "mould re-roll to choose"
    menu = "Re-roll an injury…"

    wounds: list[Wound] = []

    def wounded(self, hive: Hive) -> list[tuple[Fighter, Wound]]:
        gang = hive.gangs[self.seat]
        return [(fighter, wound) for wound in self.wounds for fighter in gang.with_ids(wound.fighter)]

    @classmethod
    def not_owed(cls, hive: Hive, seat: str | None) -> str:
        return _NO_WOUND

    def guidance(self, hive: Hive) -> list[Section]:
        lines = [
            f"{bold(each.name)} ({wound.roll}): {injury_table.rolled(hive, wound.roll).text}"
            for each, wound in self.wounded(hive)
        ]
        deaths = [d66.shown(each.first, each.last) for each in injury_table.of(hive) if each.effect in _FATAL]
        if deaths:
            lines.append(f"A re-roll of {listing(deaths, 'or')} is a full recovery.")
        return [Section(title="Stinger Mould", lines=lines)]

    def buttons(self, hive: Hive) -> list[Answer]:
        rerolls = [
            self.button(Mould.reroll, f"Re-roll for {fighter.name}", {"fighter": FighterRef.to(fighter.id)})
            for fighter, _ in self.wounded(hive)
        ]
        return [*rerolls, self.button(Mould.keep)]

    @answer(rolls=True, dice_help="The new D66, such as 34. A D3 follows an 11")
    def reroll(self, hive: Hive, ctx: Context, fighter: FighterRef) -> None:
        patient = fighter.resolve(hive, ctx)
        wound = next((each for each in self.wounds if each.fighter == patient.id), None)
        if wound is None:
            raise Refused(_NO_WOUND)
        self.wounds.remove(wound)
        downtime = hive.gangs[self.seat].downtime
        downtime.mould_used = True
        downtime.note(f"Stinger Mould re-rolls the {wound.roll} for {patient.name}")
        wound.roll = ctx.dice.d66("the mould reroll", self.seat)
        _apply(hive, self.seat, patient, wound, ctx, rerolled=True)
        self.keep(hive, ctx)

    @answer("Keep as rolled")
    def keep(self, hive: Hive, ctx: Context) -> None:
        self.lapse(hive, ctx)
        receipts.report(hive, "Stinger Mould", ctx)

    def lapse(self, hive: Hive, ctx: Context) -> None:
        for fighter, wound in self.wounded(hive):
            _apply(hive, self.seat, fighter, wound, ctx)


def unsettled(hive: Hive, seat: str) -> list[Fighter]:
    """Those who are waiting for a doctor or for the Stinger Mould."""
    wounded = [fighter for mould in Mould.open_in(hive, seat=seat) for fighter, _ in mould.wounded(hive)]
    return [*hive.gangs[seat].those("critical"), *wounded]


def suffer(hive: Hive, seat: str, fighter: Fighter, roll: int, ctx: Context, *, in_battle: bool) -> None:
    """Apply a roll on the injury table, unless the gang has first to say whether it uses its mould."""
    downtime = hive.gangs[seat].downtime
    wound = Wound(fighter=fighter.id, roll=roll, in_battle=in_battle)
    permanent = injury_table.rolled(hive, roll).effect == "permanent"
    could_reroll = permanent and not downtime.mould_used and hive.has(seat, "mould")
    # Whoever holds the mould after a correction, an injury that was taken or re-rolled stays so.
    if not ctx.memory.once(f"mould for {fighter.id}", lambda: could_reroll):
        _apply(hive, seat, fighter, wound, ctx)
    elif waiting := Mould.open_in(hive, seat=seat):
        waiting[0].wounds.append(wound)
    else:
        ctx.open(Mould(about=downtime.id, wounds=[wound]), seat)


def _apply(hive: Hive, seat: str, fighter: Fighter, wound: Wound, ctx: Context, *, rerolled: bool = False) -> None:
    if fighter.state == "dead":
        return
    gang = hive.gangs[seat]
    result = injury_table.rolled(hive, wound.roll)
    if rerolled and result.effect in _FATAL:
        result = result._replace(text="full recovery", effect="none")
    line = gang.downtime.note(f"{bold(fighter.name)} ({wound.roll}): {result.text}")
    toll = 1
    if result.effect == "xp":
        (xp,) = ctx.dice.roll("the XP", seat, 3)
        fighter.xp += xp
        line.what += f", +{xp} XP"
    elif result.effect == "permanent":
        fighter.injuries = [*fighter.injuries, result.text][-MOST_INJURIES:]
        toll = INJURED
    elif result.effect == "critical":
        fighter.state = "critical"
    elif result.effect == "unavailable":
        fighter.state = "unavailable"
        line.what += f". {command('gang fighter')} brings them back"
    elif result.effect in _FATAL:
        gang.downtime.fallen.append(fighter.id)
        kill(gang, fighter)
        if result.effect == "sold" and wound.in_battle:
            _sell(hive, seat, fighter, ctx)
        toll = DIED
    if result.recovery and fighter.state == "fit":
        fighter.state = "recovery"
        line.what += ", and goes into recovery"
    if wound.in_battle:
        count_casualty(hive, seat, toll, ctx)


def kill(gang: Gang, fighter: Fighter) -> None:
    fighter.state = "dead"
    fighter.fee = 0
    if fighter.listed:
        gang.downtime.note(f"🪦 {fighter.name} takes {fighter.cost} off the rating")
    else:
        gang.downtime.note(f"🪦 {fighter.name} is kept elsewhere, so lower your own rating: {command('gang rating')}")


def _sell(hive: Hive, seat: str, fighter: Fighter, ctx: Context) -> None:
    downtime = hive.gangs[seat].downtime
    if downtime.enemy not in hive.gangs:
        return
    price = SLAVE_PRICE
    what = f"Sold {fighter.name} of {seat} to slavers"
    if hive.has(downtime.enemy, "slaves"):
        price += MARKET_BONUS
        what += f" ({SLAVE_PRICE} + {MARKET_BONUS} for the market)"
    receipts.windfall(hive, downtime.enemy, what, price, ctx)
    downtime.note(f"{downtime.enemy} sell {fighter.name} for {price} credits")


def count_casualty(hive: Hive, seat: str, toll: int, ctx: Context) -> None:
    """Raise what the battle is worth to Corpse farms, and top up those that have already paid."""
    aftermath = hive.aftermaths.get(hive.gangs[seat].downtime.id)
    if aftermath is None or toll <= aftermath.toll:
        return
    rise = toll - aftermath.toll
    aftermath.toll = toll
    for farmer, single in aftermath.farms.items():
        what = f"Corpse farm, topped up to {single} × {toll}"
        if farmer == seat:
            stash.earn(hive.gangs[seat], what, ctx, single * rise)
        elif farmer in hive.gangs:
            receipts.windfall(hive, farmer, what, single * rise, ctx)
