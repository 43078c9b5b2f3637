"""Lasting injuries, the Stinger Mould's re-roll, and what casualties are worth to the enemy and to Corpse farms."""

from typing import Annotated

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.words.text import bold, command
from rules.games.necromunda import books, crew, receipts
from rules.games.necromunda.injury_table import CRITICAL, LESSON, MEMORABLE, PERMANENT, SOLD
from rules.games.necromunda.state import Entry, Fighter, Hive, Wound

SLAVE_PRICE, MARKET_BONUS = 20, 15
INJURED, DIED = 2, 3  # what a Corpse farm's income is multiplied by


def suffer(hive: Hive, seat: str, fighter: Fighter, roll: int, ctx: Context, *, in_battle: bool) -> list[Entry]:
    """Apply a roll on the injury table, unless the gang has first to say whether it uses its mould."""
    downtime, wound = hive.gangs[seat].downtime, Wound(fighter=fighter.name, roll=roll, in_battle=in_battle)
    if roll in PERMANENT and hive.has(seat, "mould") and not downtime.mould_used:
        downtime.wounds.append(wound)
        return []
    return _apply(hive, seat, wound, ctx)


def _apply(hive: Hive, seat: str, wound: Wound, ctx: Context, *, rerolled: bool = False) -> list[Entry]:
    gang, roll, toll = hive.gangs[seat], wound.roll, 1
    fighter, after = gang.fighter(wound.fighter), list[Entry]()
    if fighter is None or fighter.state == "dead":
        return []
    if roll == LESSON:
        (xp,) = ctx.dice.roll("the XP", seat, 3)
        fighter.xp += xp
        result = f"learns a lesson, +{xp} XP"
    elif roll in PERMANENT:
        fighter.injuries = [*fighter.injuries, PERMANENT[roll]][-crew.MOST_INJURIES :]
        result, toll = PERMANENT[roll], INJURED
    elif roll in CRITICAL:
        fighter.state, result = "critical", "critical injury"
    elif roll in (SOLD, MEMORABLE) and not rerolled:
        result, toll = "memorable death" if roll == MEMORABLE else "a fate worse than death", DIED
        gang.downtime.fallen.append(fighter.name)
        after = kill(fighter) + (_sell(hive, seat, fighter, ctx) if roll == SOLD else [])
    else:
        result = "full recovery"
    if wound.in_battle:
        after += count_casualty(hive, seat, toll, ctx)
    return [Entry(what=f"{bold(fighter.name)} ({roll}): {result}"), *after]


def kill(fighter: Fighter) -> list[Entry]:
    fighter.state, fighter.fee = "dead", 0
    if fighter.listed:
        return [Entry(what=f"🪦 {fighter.name} takes {fighter.cost} off the rating")]
    return [Entry(what=f"🪦 {fighter.name} is kept elsewhere, so lower your own rating: {command('gang rating')}")]


def _sell(hive: Hive, seat: str, fighter: Fighter, ctx: Context) -> list[Entry]:
    enemy = hive.gangs[seat].downtime.enemy
    if enemy not in hive.gangs:
        return []
    bonus = MARKET_BONUS * hive.has(enemy, "slaves")
    what = f"Sold {fighter.name} of {seat} to slavers" + f" ({SLAVE_PRICE} + {bonus} for the market)" * bool(bonus)
    windfall(hive, enemy, what, SLAVE_PRICE + bonus, ctx)
    return [Entry(what=f"{enemy} sell {fighter.name} for {SLAVE_PRICE + bonus} credits")]


def windfall(hive: Hive, seat: str, what: str, credits: int, ctx: Context) -> None:
    """Pay a gang for what another did. It goes on the receipt if one is still to come, and is otherwise announced."""
    gang = hive.gangs[seat]
    entry = books.earn(gang, what, credits)
    if gang.downtime.stage != "banked":
        gang.downtime.receipt.append(entry)
        return
    lines = [*books.itemised([entry]), books.balance(hive, gang)]
    ctx.tell(EVERYONE, Card(title=f"Windfall: {seat}", lines=lines, colour=books.colour(hive, seat)))


def count_casualty(hive: Hive, seat: str, toll: int, ctx: Context) -> list[Entry]:
    """Raise what the battle is worth to Corpse farms, and top up those that have already paid."""
    aftermath = hive.aftermaths.get(hive.gangs[seat].downtime.id)
    if aftermath is None or toll <= aftermath.toll:
        return []
    more, aftermath.toll, own = toll - aftermath.toll, toll, []
    for farmer, single in aftermath.farms.items():
        what = f"Corpse farm, topped up to {single} × {toll}"
        if farmer == seat:
            own.append(books.earn(hive.gangs[seat], what, single * more))
        elif farmer in hive.gangs:
            windfall(hive, farmer, what, single * more, ctx)
    return own


def keep_wounds(hive: Hive, seat: str, ctx: Context) -> list[Entry]:
    downtime = hive.gangs[seat].downtime
    wounds, downtime.wounds = downtime.wounds, []
    return [entry for wound in wounds for entry in _apply(hive, seat, wound, ctx)]


def any_miner(hive: Hive, seat: str, ctx: Context) -> Fighter | None:
    """With nobody named, a Mine's injury falls on anyone who is fit."""
    gang = hive.gangs[seat]
    if not gang.lists_all:
        return crew.named(gang, crew.unnamed(gang))
    fit = gang.who_are("fit")
    return crew.known(gang, fit[ctx.dice.draw("the miner", seat, len(fit))]) if fit else None


def cave_in(hive: Hive, seat: str, fighter: Fighter | None, ctx: Context) -> list[Entry]:
    hive.gangs[seat].downtime.cave_ins -= 1
    if fighter is None:
        return [Entry(what="Nobody was fit to be down the mine, so nobody is injured")]
    (die,) = ctx.dice.roll("the mine injury", seat)
    hurt = suffer(hive, seat, fighter, 50 + die, ctx, in_battle=False)
    return [Entry(what=f"{fighter.name} is caught down the mine"), *hurt]


class Injury(receipts.DowntimeAction, crew.NamesFighters):
    """Roll lasting injuries for fighters who were taken out of action."""

    kind = "gang injury"
    heading = "Injuries"
    rolls = True
    dice_help = "A D66 for each fighter, such as 52 61. A D3 follows an 11"

    fighter: Annotated[
        str | None, Option("Who was taken out of action; commas between several", crew.suggest("fit"), many=True)
    ] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang, entries = self.after_battle(hive, ctx), []
        if self.fighter is None and gang.lists_all:
            raise Refused("Name the fighters who were taken out of action.")
        self.fighter = self.fighter or crew.unnamed(gang)
        fighters = crew.several(gang, self.fighter)
        self.pin(fighter=crew.ids(fighters))
        if not gang.downtime.hurt:
            entries.append(Entry(what="On the injury table (house rule):"))
        for fighter in fighters:
            if fighter.name in gang.downtime.hurt:
                raise Refused(f"{fighter.name} has rolled for this battle. Each fighter rolls once a battle.")
            gang.downtime.hurt.append(fighter.name)
            roll = ctx.dice.d66("the injury", ctx.seat)
            entries += suffer(hive, ctx.seat, fighter, roll, ctx, in_battle=True)
        self.report(hive, entries, ctx)


class Mould(receipts.DowntimeAction):
    kind = "gang mould"
    heading = "Stinger Mould"
    slash = False
    rolls = True
    dice_help = "The new D66, such as 34. A D3 follows an 11"

    fighter: str | None = None  # nobody keeps the injuries as rolled

    def apply(self, hive: Hive, ctx: Context) -> None:
        downtime, entries = self.gang(hive, ctx).downtime, []
        wound = next((each for each in downtime.wounds if self.fighter in (None, each.fighter)), None)
        if wound is None:
            raise Refused("No such injury is waiting for the Stinger Mould.")
        if self.fighter:
            self.pin(fighter=crew.ids([crew.known(hive.gangs[ctx.seat], wound.fighter)]))
            downtime.wounds.remove(wound)
            downtime.mould_used = True
            entries.append(Entry(what=f"Stinger Mould re-rolls the {wound.roll} for {wound.fighter}"))
            wound.roll = ctx.dice.d66("the mould reroll", ctx.seat)
            entries += _apply(hive, ctx.seat, wound, ctx, rerolled=True)
        self.report(hive, entries + keep_wounds(hive, ctx.seat, ctx), ctx)


class CaveIn(receipts.DowntimeAction, crew.NamesFighters):
    kind = "gang cave-in"
    heading = "Mine injury"
    slash = False
    rolls = True
    dice_help = "One D6, for an injury from 51 to 56"

    fighter: Annotated[str | None, Option("Who is injured; leave it empty for anyone", crew.suggest("fit"))] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = self.gang(hive, ctx)
        if not gang.downtime.cave_ins:
            raise Refused("Nobody is waiting to be injured down the mine.")
        fighter = crew.fit(gang, self.fighter) if self.fighter else any_miner(hive, ctx.seat, ctx)
        self.pin(fighter=crew.ids([fighter] if fighter else []))
        self.report(hive, cave_in(hive, ctx.seat, fighter, ctx), ctx)
