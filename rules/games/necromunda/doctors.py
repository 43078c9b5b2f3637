"""Critical injuries: the chirurgeon, the rogue doc, or neither."""

from typing import Annotated, Literal

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.words.text import bold, listing
from rules.games.necromunda import books, crew, injuries, receipts
from rules.games.necromunda.state import Entry, Fighter, Gang, Hive


def _patient(gang: Gang, typed: str | None) -> Fighter:
    critical = gang.who_are("critical")
    if not critical:
        raise Refused("Doctors are for critical injuries (61 to 64 on the injury table), and you have none.")
    if typed is None and len(critical) > 1:
        raise Refused(f"Say which fighter: {listing(critical, 'or')}.")
    fighter = crew.known(gang, typed or critical[0])
    if fighter.state != "critical":
        raise Refused(f"{fighter.name} is {crew.STATES[fighter.state]}. A doctor can see {listing(critical, 'or')}.")
    return fighter


def _quote(seat: str, fighter: Fighter, ctx: Context) -> list[Entry]:
    if fighter.fee:
        return []
    first, second = ctx.dice.roll("the chirurgeon's fee", seat, number=2)
    fighter.fee = (first + second) * 10
    return [Entry(what=f"Fee for {fighter.name}: {fighter.fee} credits = ({first} + {second}) × 10")]


def _dies(hive: Hive, seat: str, fighter: Fighter, ctx: Context) -> list[Entry]:
    return injuries.kill(fighter) + injuries.count_casualty(hive, seat, injuries.DIED, ctx)


def _maimed(hive: Hive, seat: str, fighter: Fighter, ctx: Context) -> list[Entry]:
    (die,) = ctx.dice.roll("the permanent injury", seat)
    return injuries.suffer(hive, seat, fighter, 50 + die, ctx, in_battle=True)


def _chirurgeon(hive: Hive, seat: str, fighter: Fighter, halved: bool, ctx: Context) -> list[Entry]:
    gang = hive.gangs[seat]
    entries = _quote(seat, fighter, ctx)
    fee = fighter.fee // 2 if halved else fighter.fee
    if fee > gang.credits:
        # A fee that the bot has just rolled must stand, and a refusal would forget it.
        if entries and not ctx.dice.thrown:
            return [*entries, Entry(what=f"With {gang.credits} credits you can't pay {fee}")]
        raise Refused(
            f"That costs {fee} credits, and you have {gang.credits}. Income comes after the doctors. "
            "1 reputation halves the full fee, and the rogue doc is free."
        )
    if halved:
        entries.append(books.spend_reputation(gang, "Half the fee, at -1 to the operation"))
    (die,) = ctx.dice.roll("the operation", seat)
    score, fighter.state, fighter.fee = die - halved, "recovery", 0
    outcome = "dies" if score <= 1 else "goes into recovery"
    entries.append(books.earn(gang, f"Chirurgeon ({die}{' − 1' * halved}), {bold(fighter.name)} {outcome}", -fee))
    if score <= 1:
        return [*entries, books.earn(gang, "Half the fee back", fee // 2), *_dies(hive, seat, fighter, ctx)]
    return entries + (_maimed(hive, seat, fighter, ctx) if score < 6 else [])


def _rogue_doc(hive: Hive, seat: str, fighter: Fighter, ctx: Context) -> list[Entry]:
    (die,) = ctx.dice.roll("the rogue doc", seat)
    fighter.state, fighter.fee = "recovery", 0
    entry = Entry(what=f"Rogue doc ({die}): {bold(fighter.name)} {'dies' if die <= 3 else 'goes into recovery'}")
    return [entry, *(_dies if die <= 3 else _maimed)(hive, seat, fighter, ctx)]


class Doctor(receipts.DowntimeAction):
    """Take a critically injured fighter to the chirurgeon or the rogue doc."""

    kind = "gang doctor"
    heading = "Doctor"
    rolls = True
    dice_help = "The fee's 2D6 if it is not known yet, the doctor's D6, then a D6 for any injury"

    doctor: Annotated[
        Literal["chirurgeon", "rogue", "none"],
        Option("The chirurgeon costs 2D6×10; the rogue doc is free; none is death"),
    ]
    fighter: Annotated[str | None, Option("Who, if several are critical", crew.suggest("critical"))] = None
    halve: Annotated[bool, Option("Spend 1 reputation: half the chirurgeon's fee, at -1 to the roll")] = False

    def apply(self, hive: Hive, ctx: Context) -> None:
        seat = ctx.seat
        fighter = _patient(self.gang(hive, ctx), self.fighter)
        self.pin(fighter=crew.ids([fighter]))
        if self.doctor == "chirurgeon":
            entries = _chirurgeon(hive, seat, fighter, self.halve, ctx)
            self.pin(purse="too little" if fighter.fee else "enough")
        elif self.halve:
            raise Refused("Only the chirurgeon has a fee to halve.")
        elif self.doctor == "rogue":
            entries = _rogue_doc(hive, seat, fighter, ctx)
        else:
            entries = [Entry(what=f"{bold(fighter.name)} dies without a doctor"), *_dies(hive, seat, fighter, ctx)]
        self.report(hive, entries, ctx)


class AskFee(receipts.DowntimeAction):
    kind = "gang ask-fee"
    heading = "Chirurgeon"
    slash = False
    rolls = True
    dice_help = "2D6 for the fee, such as 3 5"

    fighter: str

    def apply(self, hive: Hive, ctx: Context) -> None:
        fighter = _patient(self.gang(hive, ctx), self.fighter)
        self.pin(fighter=crew.ids([fighter]))
        self.report(hive, _quote(ctx.seat, fighter, ctx), ctx)
