"""Fighters at work in a main downtime: on a territory, or in the pits."""

from typing import Annotated, NamedTuple

from pydantic import BeforeValidator, Field

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.ref import Filled
from rules.core.words.names import match
from rules.core.words.text import bold, command, count
from rules.games.necromunda import stash
from rules.games.necromunda.downtime import earnings, receipts, sequence
from rules.games.necromunda.fighters import FitFighter, FormAction
from rules.games.necromunda.state import Fighter, Gang, Hive
from rules.games.necromunda.territories import CHECKS, PIT_FIGHTERS

PIT_XP = 2
PIT_BET = 5
# A profile writes most targets as 4+.
_AS_PRINTED = BeforeValidator(lambda typed: typed.removesuffix("+") if isinstance(typed, str) else typed)


class Check(NamedTuple):
    """A fighter can both pass and have a mishap."""

    dice: list[int]
    passed: bool
    mishap: bool


def _check(characteristic: str, target: int, ctx: Context) -> Check:
    purpose = f"the {characteristic.title()} check"
    if characteristic in ("intelligence", "leadership"):
        first, second = ctx.dice.roll(purpose, ctx.seat, number=2)
        return Check([first, second], passed=first + second >= target, mishap=first == second)
    (die,) = ctx.dice.roll(purpose, ctx.seat)
    if characteristic == "strength":
        return Check([die], passed=die <= target, mishap=die == 6)
    return Check([die], passed=die >= target, mishap=die == 1)


def _in_main_downtime(hive: Hive, ctx: Context) -> Gang:
    gang = sequence.in_downtime(hive, ctx)
    if not gang.downtime.main:
        raise Refused("That is for the downtime of a main battle, so it must wait until after your next one.")
    sequence.check_in_time(gang, ctx)
    return gang


def _workplaces(hive: Hive, seat: str | None, filled: Filled) -> list[str]:
    return [each.name for each in hive.held(seat) if each.effect in CHECKS] if seat in hive.gangs else []


class Work(FormAction):
    """Send a fighter to work a territory, for double income."""

    kind = "gang work"
    rolls = True
    dice_help = "A D6; 2D6 for Intelligence or Leadership"

    territory: Annotated[str, Option("Which territory", _workplaces)]
    fighter: Annotated[FitFighter, Option("Who works it, with all their gear")]
    target: Annotated[
        int,
        Option(
            "From their profile, such as 3 or 7+. A pass doubles the income; a mishap means recovery",
            label="Their characteristic",
        ),
        Field(ge=1, le=12),
        _AS_PRINTED,
    ]

    def apply(self, hive: Hive, ctx: Context) -> None:
        seat = ctx.seat
        gang = _in_main_downtime(hive, ctx)
        name = match(self.territory, _workplaces(hive, seat, {}), "territory of yours that takes a worker")
        territory = hive.territories[name]
        if hive.has(seat, "slaves"):
            raise Refused(f"With slave labour {name} pays double already, and no worker is risked.")
        if gang.downtime.fresh:
            raise Refused(f"Workers go out as income is collected. First roll it, with {command('gang income')}.")
        if territory not in earnings.workable(hive, seat):
            raise Refused(f"{name} takes one worker each time that it pays. The next is after your next main battle.")
        fighter = self.fighter.resolve(hive, ctx)
        check = _check(territory.effect, self.target, ctx)
        gang.downtime.worked.append(name)
        gang.workers[name] = (fighter.name, self.target)
        working = f"{territory.effect.title()} {self.target}, rolled {' + '.join(map(str, check.dice))}"
        what = f"{bold(fighter.name)} works {name} and {'passes' if check.passed else 'fails'} ({working})"
        stash.earn(gang, what, ctx, earnings.single(hive, seat, territory) if check.passed else 0)
        if check.mishap:
            fighter.state = "recovery"
            gang.downtime.note(f"A mishap: {fighter.name} goes into recovery")
        receipts.report(hive, "At work", ctx)


class Pits(FormAction):
    """Send up to three fighters into your Fighting pits."""

    kind = "gang pits"
    rolls = True
    dice_help = "A D6 each, in the order typed, or top to bottom if ticked: 3 5"

    fighter: Annotated[
        FitFighter,
        Option("Up to three of one Weapon Skill. If you type several, put commas between", label="Fighters", many=True),
    ]
    target: Annotated[
        int,
        Option("4 for 4+. A pass is 2 XP; a 1 is a flesh wound", label="Their Weapon Skill"),
        Field(ge=1, le=6),
        _AS_PRINTED,
    ]

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = _in_main_downtime(hive, ctx)
        if not hive.has(ctx.seat, "pits"):
            ctx.forbid("You hold no Fighting pits. One that you have just won opens after your next main battle.")
        sent = gang.downtime.pit_fighters
        for fighter in self.fighter.in_turn(hive, ctx, ticked=self.form):
            if fighter is None:
                _check("weapon skill", self.target, ctx)
                continue
            if fighter.id in sent or len(sent) >= PIT_FIGHTERS:
                ctx.forbid(
                    f"The pits take {count(PIT_FIGHTERS, 'fighter')}, once each. They open again after your next "
                    "main battle."
                )
            sent.append(fighter.id)
            self._bout(gang, fighter, ctx)
        receipts.report(hive, "Fighting pits", ctx)

    def _bout(self, gang: Gang, fighter: Fighter, ctx: Context) -> None:
        check = _check("weapon skill", self.target, ctx)
        (die,) = check.dice
        what = f"{bold(fighter.name)} in the pits (WS {self.target}+, rolled {die}) "
        if check.passed:
            fighter.xp += PIT_XP
            what += f"gains {PIT_XP} XP"
        else:
            what += "loses"
        if check.mishap:
            what += ", and starts the next battle with a flesh wound"
            if fighter.id not in gang.flesh_wounds:
                gang.flesh_wounds.append(fighter.id)
        if die == 6:
            stash.earn(gang, f"{what}, and wins you a bet", ctx, PIT_BET)
        else:
            gang.downtime.note(what)
