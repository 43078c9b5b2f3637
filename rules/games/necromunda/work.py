"""Fighters at work in a main downtime: on a territory, or in the pits."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.words.names import match
from rules.core.words.text import bold, command, count
from rules.games.necromunda import books, crew, earnings, receipts
from rules.games.necromunda.state import Entry, Gang, Hive
from rules.games.necromunda.territories import CHECKS, PIT_FIGHTERS

PIT_XP, PIT_BET = 2, 5
# A profile writes most targets as 4+.
_AS_PRINTED = BeforeValidator(lambda typed: typed.removesuffix("+") if isinstance(typed, str) else typed)


def _main_downtime(gang: Gang) -> Gang:
    if not gang.downtime.main:
        raise Refused("That is for the downtime of a main battle, so it must wait until after your next one.")
    return gang


def _check(characteristic: str, target: int, seat: str, ctx: Context) -> tuple[list[int], bool, bool]:
    """The dice, whether they pass, and whether there is a mishap. Both can happen."""
    mental = characteristic in ("intelligence", "leadership")
    dice = ctx.dice.roll(f"the {characteristic.title()} check", seat, number=1 + mental)
    if characteristic == "strength":
        return dice, dice[0] <= target, dice[0] == 6
    return dice, sum(dice) >= target, dice[0] == (dice[1] if mental else 1)


def _suggest_work(hive: Hive, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    return [each.name for each in hive.held(seat) if each.effect in CHECKS] if seat and seat in hive.gangs else []


class Work(receipts.DowntimeAction, crew.NamesFighters):
    """Send a fighter to work a territory, for double income."""

    kind = "gang work"
    heading = "At work"
    rolls = True
    dice_help = "A D6; 2D6 for Intelligence or Leadership"

    territory: Annotated[str, Option("Which territory", _suggest_work)]
    fighter: Annotated[str, Option("Their gear can't be stashed first", crew.suggest("fit"))]
    target: Annotated[
        int,
        Option("From their profile. A pass doubles the income; a mishap means recovery", label="Their characteristic"),
        Field(ge=1, le=12),
        _AS_PRINTED,
    ]

    def apply(self, hive: Hive, ctx: Context) -> None:
        seat, gang = ctx.seat, _main_downtime(self.gang(hive, ctx))
        downtime = gang.downtime
        name = match(self.territory, _suggest_work(hive, seat, {}), "territory of yours that takes a worker")
        territory = hive.territories[name]
        if hive.has(seat, "slaves"):
            raise Refused(f"With slave labour {name} pays double already, and no worker is risked.")
        if downtime.stage == "fresh":
            raise Refused(f"Workers go out as income is collected. First roll it, with {command('gang income')}.")
        if territory not in earnings.workable(hive, seat):
            raise Refused(f"{name} takes one worker each time that it pays. The next is after your next main battle.")
        fighter = crew.fit(gang, self.fighter)
        self.pin(fighter=crew.ids([fighter]))
        dice, passed, mishap = _check(territory.effect, self.target, seat, ctx)
        downtime.worked.append(name)
        gang.workers[name] = fighter.name, self.target
        working = f"{territory.effect.title()} {self.target}, rolled {' + '.join(map(str, dice))}"
        what = f"{bold(fighter.name)} works {name} and {'passes' if passed else 'fails'} ({working})"
        entries = [books.earn(gang, what, earnings.single(hive, seat, territory) * passed)]
        if mishap:
            fighter.state = "recovery"
            entries.append(Entry(what=f"A mishap: {fighter.name} goes into recovery"))
        self.report(hive, entries, ctx)


class Pits(receipts.DowntimeAction, crew.NamesFighters):
    """Send up to three fighters into your Fighting pits."""

    kind = "gang pits"
    heading = "Fighting pits"
    rolls = True
    dice_help = "A D6 for each fighter, such as 3 5"

    fighter: Annotated[str, Option("Who fights; commas between several of one WS", crew.suggest("fit"), many=True)]
    target: Annotated[
        int,
        Option("4 for 4+. A pass is 2 XP; a 1 is a flesh wound", label="Their Weapon Skill"),
        Field(ge=1, le=6),
        _AS_PRINTED,
    ]

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang, entries = _main_downtime(self.gang(hive, ctx)), []
        sent = gang.downtime.pit_fighters
        if not hive.has(ctx.seat, "pits"):
            raise Refused("You hold no Fighting pits. One that you have just won opens after your next main battle.")
        fighters = crew.several(gang, self.fighter)
        self.pin(fighter=crew.ids(fighters))
        for fighter in fighters:
            if fighter.name in sent or len(sent) == PIT_FIGHTERS:
                raise Refused(
                    f"The pits take {count(PIT_FIGHTERS, 'fighter')}, once each. They open again after your next "
                    "main battle."
                )
            sent.append(fighter.name)
            (die,), passed, mishap = _check("weapon skill", self.target, ctx.seat, ctx)
            fighter.xp += PIT_XP * passed
            what = f"{bold(fighter.name)} in the pits (WS {self.target}+, rolled {die}) "
            what += f"gains {PIT_XP} XP" if passed else "loses"
            if mishap and fighter.name not in gang.flesh_wounds:
                gang.flesh_wounds.append(fighter.name)
            what += ", and starts the next battle with a flesh wound" * mishap + ", and wins you a bet" * (die == 6)
            entries.append(books.earn(gang, what, PIT_BET * (die == 6)))
        self.report(hive, entries, ctx)
