"""Critical injuries: the chirurgeon, the rogue doc, or neither."""

from typing import Annotated, Literal

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import Section
from rules.core.prompt import Answer
from rules.core.words.text import bold, command, listing
from rules.games.necromunda import stash
from rules.games.necromunda.downtime import injuries, injury_table, receipts, sequence
from rules.games.necromunda.downtime.earnings import DIED
from rules.games.necromunda.downtime.sequence import ImpliedStep
from rules.games.necromunda.fighters import STATES, FighterRef
from rules.games.necromunda.state import Fighter, Gang, Hive


class Patient(FighterRef):
    suggested = ("critical",)


class FindDoctor(ImpliedStep):
    """It follows income, so that the battle's pay can save a fighter."""

    kind = "gang find doctor"
    order = 9
    menu = "Choose a doctor…"
    summary = "doctor to find"

    @classmethod
    def applies(cls, gang: Gang) -> bool:
        return bool(gang.those("critical"))

    def question(self, hive: Hive) -> str:
        return f"find {hive.gangs[self.seat].who_are('critical')[0]} a doctor"

    def guidance(self, hive: Hive) -> list[Section]:
        fee = hive.gangs[self.seat].those("critical")[0].fee or "2D6×10"
        lines = [
            f"{bold('Chirurgeon')} · {fee} credits\n↳ Kills on a 1 (house rule)\n↳ At half the fee, on 1 or 2",
            f"{bold('Rogue doc')} · free\n↳ Kills on 1 to 3",
        ]
        return [Section(title="Doctors", lines=lines)]

    def buttons(self, hive: Hive) -> list[Answer]:
        return treatments(hive.gangs[self.seat])


def treatments(gang: Gang) -> list[Answer]:
    """For the first fighter who is critical. The command can name any."""
    fighter = gang.those("critical")[0]
    fee = fighter.fee
    patient = {"fighter": Patient.to(fighter.id)}
    chirurgeon = {**patient, "doctor": "chirurgeon"}
    answers = []
    if not fee:
        answers.append(Answer("Ask the chirurgeon's fee", AskFee, patient, style="primary"))
    if 0 < fee <= gang.credits.balance:
        answers.append(Answer(f"Pay {fee} credits", Operation, chirurgeon, style="primary"))
    if 0 < fee // 2 <= gang.credits.balance and gang.reputation.balance > 0:
        answers.append(Answer(f"Pay {fee // 2} and 1 reputation", Operation, {**chirurgeon, "halve": True}))
    answers.append(Answer("Use the rogue doc", RogueDoc, {**patient, "doctor": "rogue"}))
    answers.append(Answer("Let them die", Doctor, {**patient, "doctor": "none"}, style="danger", rolls=False))
    return answers


class Doctor(Action[Hive]):
    """Take a critically injured fighter to the chirurgeon or the rogue doc."""

    kind = "gang doctor"
    rolls = True
    dice_help = "The doctor's D6, then a D6 for any injury. A chirurgeon with no fee yet takes its 2D6 first"

    doctor: Annotated[
        Literal["chirurgeon", "rogue", "none"],
        Option("The chirurgeon costs 2D6×10; the rogue doc is free; none is death"),
    ]
    fighter: Annotated[Patient | None, Option("Who, if several are critical")] = None
    halve: Annotated[bool, Option("Spend 1 reputation: half the chirurgeon's fee, at -1 to the roll")] = False

    def apply(self, hive: Hive, ctx: Context) -> None:
        fighter = _patient(hive, self.fighter, ctx)
        if self.doctor == "chirurgeon":
            _chirurgeon(hive, fighter, self.halve, ctx)
        elif self.halve:
            raise Refused("Only the chirurgeon has a fee to halve.")
        elif self.doctor == "rogue":
            _rogue_doc(hive, fighter, ctx)
        else:
            hive.gangs[ctx.seat].downtime.note(f"{bold(fighter.name)} dies without a doctor")
            _dies(hive, fighter, ctx)
        receipts.report(hive, "Doctor", ctx)


class Operation(Doctor):
    """The chirurgeon's button, once the fee is known."""

    kind = "gang operation"
    slash = False
    dice_help = "The operation's D6. If it scores 2 to 5, add a D6 for the injury"


class RogueDoc(Doctor):
    kind = "gang rogue-doc"
    slash = False
    dice_help = "The rogue doc's D6. If it is 4 to 6, add a D6 for the injury"


class AskFee(Action[Hive]):
    kind = "gang ask-fee"
    slash = False
    rolls = True
    dice_help = "2D6 for the fee, such as 3 5"

    fighter: Patient

    def apply(self, hive: Hive, ctx: Context) -> None:
        fighter = _patient(hive, self.fighter, ctx)
        if not fighter.fee:
            _quote(hive.gangs[ctx.seat], fighter, ctx)
        receipts.report(hive, "Chirurgeon", ctx)


def _patient(hive: Hive, named: Patient | None, ctx: Context) -> Fighter:
    gang = sequence.in_downtime(hive, ctx)
    critical = gang.those("critical")
    choices = listing(gang.who_are("critical"), "or")
    if not critical:
        raise Refused("Doctors are for critical injuries, and you have none.")

    def only_one() -> str:
        if len(critical) > 1:
            raise Refused(f"Say which fighter: {choices}.")
        return critical[0].id

    fighter = named.resolve(hive, ctx) if named else Patient.assume(hive, ctx, only_one)
    if fighter.state != "critical":
        raise Refused(f"{fighter.name} is {STATES[fighter.state]}. A doctor can see {choices}.")
    return fighter


def _quote(gang: Gang, fighter: Fighter, ctx: Context) -> None:
    first, second = ctx.dice.roll("the chirurgeon's fee", ctx.seat, number=2)
    fighter.fee = (first + second) * 10
    gang.downtime.note(f"Fee for {fighter.name}: {fighter.fee} credits = ({first} + {second}) × 10")


def _chirurgeon(hive: Hive, fighter: Fighter, halved: bool, ctx: Context) -> None:
    gang = hive.gangs[ctx.seat]
    quoted_before = fighter.fee > 0
    if not quoted_before:
        _quote(gang, fighter, ctx)
    fee = fighter.fee // 2 if halved else fighter.fee
    credits = gang.credits.balance
    # A fee that the bot has just rolled must stand, and a refusal would forget it. With no operation then, a replay
    # makes none either, however rich the gang has become.
    if ctx.memory.once("fee alone", lambda: fee > credits and not quoted_before and not ctx.dice.thrown):
        if fee > credits:
            gang.downtime.note(f"With {credits} credits you can't pay {fee}")
        return
    refusal = f"That costs {fee} credits, and you have {credits}. "
    if gang.downtime.main and not gang.downtime.banked:
        refusal += f"You can collect {command('gang income')} first. "
    refusal += "1 reputation halves the full fee, and the rogue doc is free."
    gang.credits.pay(fee, f"The chirurgeon, for {fighter.name}", ctx, refusal)
    if halved:
        stash.spend_reputation(gang, "Half the fee, at -1 to the operation", ctx)
    (die,) = ctx.dice.roll("the operation", ctx.seat)
    score = die - 1 if halved else die
    working = f"{die} − 1" if halved else str(die)
    outcome = "dies" if score <= 1 else "goes into recovery"
    gang.downtime.note(f"Chirurgeon ({working}), {bold(fighter.name)} {outcome}", credits=-fee)
    if score <= 1:
        stash.earn(gang, "Half the fee back", ctx, fee // 2)
        _dies(hive, fighter, ctx)
    else:
        _recovers(hive, fighter, ctx, maimed=score < 6)


def _rogue_doc(hive: Hive, fighter: Fighter, ctx: Context) -> None:
    downtime = hive.gangs[ctx.seat].downtime
    (die,) = ctx.dice.roll("the rogue doc", ctx.seat)
    if die <= 3:
        downtime.note(f"Rogue doc ({die}): {bold(fighter.name)} dies")
        _dies(hive, fighter, ctx)
    else:
        downtime.note(f"Rogue doc ({die}): {bold(fighter.name)} goes into recovery")
        _recovers(hive, fighter, ctx, maimed=True)


def _dies(hive: Hive, fighter: Fighter, ctx: Context) -> None:
    injuries.kill(hive.gangs[ctx.seat], fighter)
    injuries.count_casualty(hive, ctx.seat, DIED, ctx)


def _recovers(hive: Hive, fighter: Fighter, ctx: Context, *, maimed: bool) -> None:
    fighter.state = "recovery"
    fighter.fee = 0
    if maimed:
        (die,) = ctx.dice.roll("the permanent injury", ctx.seat)
        injuries.suffer(hive, ctx.seat, fighter, injury_table.from_a_doctor(hive, die), ctx, in_battle=True)
