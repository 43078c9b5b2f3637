"""XP for the whole crew, and a fighter's advances."""

import re
from typing import Annotated, NamedTuple

from pydantic import Field

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer
from rules.core.words.text import bold, shorten
from rules.games.necromunda import fighters
from rules.games.necromunda.fighters import FORM, LivingFighter
from rules.games.necromunda.gangs.bookkeeping import PRICE, Bookkeeping
from rules.games.necromunda.state import Fighter, Gang, Hive
from rules.lists.sheets import MOST_XP

_LINES = Option("What each gains, such as Boss 2; Runt 1. It is added to what they have", label="XP gained", long=True)
_BETWEEN = re.compile(r"[;\n]|(?<=[0-9]), +(?=[^0-9 +-])")
_AWARD = re.compile(r"(?P<name>.+?)(?P<gap>[ :,=]+|(?=\+))(?P<xp>[+-]?[0-9]{1,4}) ?(?:xp)?", re.IGNORECASE)
_LONGEST_AWARD = 100


class Award(NamedTuple):
    name: str
    xp: int


def _awards(gang: Gang, typed: str, ctx: Context) -> list[Award]:
    awards = []
    for part in map(str.strip, _BETWEEN.split(typed.replace("−", "-"))):
        # The form starts with every name, and those who gained nothing may be left blank.
        if not part or part.endswith(":"):
            continue
        found = _AWARD.fullmatch(part) if len(part) <= _LONGEST_AWARD else None
        if found is None:
            raise Refused(f"“{shorten(part, 40)}” should be a name and then the XP gained, such as Boss 2.")
        if found["gap"] == " " and found["xp"].isdigit() and gang.fighter(part):
            ctx.forbid(f"{part} is a fighter's name. Put a colon before the XP, such as “{part}: 1”.")
        if int(found["xp"]):
            awards.append(Award(found["name"], int(found["xp"])))
    return awards


class CrewXp(Bookkeeping):
    """Add the XP that your fighters gained, all at once."""

    kind = "gang xp"
    phases = ("lobby", "live")

    lines: Annotated[str, _LINES]

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = hive.gang(ctx.seat)
        awards = _awards(gang, self.lines, ctx)
        if not awards:
            raise Refused("Nobody gains any XP. Put a number after each name, such as Boss 2; Runt 1.")
        done = set()

        def award(each: Award) -> str:
            fighter = LivingFighter(each.name).resolve(hive, ctx)
            if fighter.id in done:
                raise Refused(f"{fighter.name} is named twice. Give their XP as one number.")
            done.add(fighter.id)
            return f"{bold(fighter.name)}: {fighters.add_xp(fighter, each.xp, ctx)}"

        self.tell(hive, f"XP: {ctx.seat}", ctx.for_each(awards, award), gang.rating, ctx)


class Experienced(LivingFighter):
    @classmethod
    def label(cls, fighter: Fighter) -> str:
        return f"{super().label(fighter)} · {fighter.xp} XP"


class Advance(Bookkeeping):
    """The form that adds to a fighter, where their command sets the whole figures."""

    kind = "gang advance"
    slash = False
    phases = ("lobby", "live")

    name: Annotated[Experienced, Option("Which fighter", label="Fighter")]
    xp: Annotated[int | None, Option("2 adds 2; -6 spends 6", label="XP to add"), Field(ge=-MOST_XP, le=MOST_XP)] = None
    gained: Annotated[str | None, Option("Such as +1 WS", label="New advance")] = None
    skill: Annotated[str | None, Option("Such as Dodge", label="New skill")] = None
    advance: Annotated[int | None, Option("What they add to the fighter's cost", label="Cost to add"), PRICE] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = hive.gang(ctx.seat)
        before = gang.rating
        fighter = self.name.resolve(hive, ctx)
        lines = []
        if self.xp:
            lines.append(fighters.add_xp(fighter, self.xp, ctx))
        for field, text in (("advances", self.gained), ("skills", self.skill)):
            if text:
                fighters.write_down(fighter, field, text, ctx)
                lines.append(f"Gains {bold(text)}.")
        if self.advance:
            fighters.add_cost(gang, fighter, self.advance)
            lines.append(f"The advance adds {self.advance} to their cost.")
        if not lines:
            raise Refused("Give some XP, an advance or a skill.")
        self.tell(hive, f"{ctx.seat}: {fighter.name}", lines, before, ctx)


def buttons(gang: Gang) -> list[Answer]:
    if not gang.living:
        return []
    blanks = "\n".join(f"{fighter.name}: " for fighter in gang.living)
    start = {"lines": blanks} if len(blanks) < _LINES.max_length // 2 else {}
    return [
        Answer("Add the crew's XP", CrewXp, {**FORM, **start}, ask=("lines",)),
        Answer("Add XP or an advance", Advance, FORM, ask=("name", "xp", "gained", "skill", "advance")),
    ]
