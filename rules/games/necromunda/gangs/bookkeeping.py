"""A gang's own bookkeeping: hiring, and keeping its list and rating true."""

from typing import Annotated, Literal

from pydantic import Field

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.words.text import bold, command
from rules.games.necromunda import fighters, stash
from rules.games.necromunda.downtime import injuries, receipts
from rules.games.necromunda.fighters import TEXTS, FighterRef, FormAction, describe, in_full
from rules.games.necromunda.state import MOST_CREDITS, Fighter, Gang, Hive
from rules.lists.roster import NAME_LENGTH, TEXT_LENGTH
from rules.lists.sheets import MOST_XP

AMOUNT = Field(ge=0, le=MOST_CREDITS)
PRICE = Field(ge=1, le=MOST_CREDITS)


class Bookkeeping(FormAction):
    def tell(self, hive: Hive, title: str, lines: list[str], before: int, ctx: Context) -> None:
        """`before` is the rating that the gang had."""
        gang = hive.gangs[ctx.seat]
        if change := gang.rating - before:
            lines.append(f"Rating {bold(gang.rating)} = {before} {'+' if change > 0 else '−'} {abs(change)}")
            for fight in hive.fights_of(ctx.seat):
                lines.append(f"The open battle with {fight.enemy(ctx.seat)} stays at {fight.crews[ctx.seat].rating}.")
        card = Card(title=title, lines=lines, colour=hive.colour(ctx.seat))
        ctx.tell(EVERYONE, card, ask=[receipts.RESUME])
        if self.form:
            # One purchase is seldom the last, so the card that had the menu keeps it.
            receipts.show(hive, "Downtime", ctx)


class Hire(Bookkeeping):
    """Hire a fighter, paying from your stash."""

    kind = "gang hire"
    phases = ("lobby", "live")

    name: Annotated[str, Option("The fighter's name", most=NAME_LENGTH)]
    cost: Annotated[int, Option("Their cost, with gear"), AMOUNT]
    role: Annotated[str, Option("Such as Leader, Champion, Ganger or Juve", most=NAME_LENGTH)] = ""
    already: Annotated[bool, Option("They are in your rating already: list them, and pay nothing")] = False

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = hive.gang(ctx.seat)
        before = gang.rating
        namesake = gang.fighter(self.name)
        if namesake and namesake.state != "dead" and (namesake.listed or not self.already):
            raise Refused(f"You have a fighter called {namesake.name}. {command('gang fighter')} changes them.")
        from_elsewhere = self.already and not gang.lists_all
        lines = []
        if self.already:
            gang.unlisted = max(0, gang.unlisted - self.cost)
        else:
            hint = "To list a fighter who is in your rating already, add the option “already”." if gang.unlisted else ""
            lines.append(stash.buy(hive, f"Hired {self.name}", self.cost, ctx, adds_to_rating=True, hint=hint))
        if namesake and namesake.state != "dead":
            fighter = namesake
        else:
            id_ = fighters.id_by_name(gang, self.name, ctx) if from_elsewhere else ctx.entry
            if namesake:
                gang.fighters.remove(namesake)
            fighter = fighters.add(gang, Fighter(id=id_, name=self.name))
        fighter.role = self.role
        fighter.cost = self.cost
        fighter.listed = True
        title = f"{ctx.seat} {'list' if self.already else 'hire'} {fighter.name}"
        self.tell(hive, title, [describe(fighter), *lines], before, ctx)


class EditFighter(Bookkeeping):
    """Change a fighter, as after an advance, with no credits paid."""

    kind = "gang fighter"
    phases = ("lobby", "live")

    name: Annotated[FighterRef, Option("Which fighter", label="Fighter")]
    role: Annotated[str | None, Option("Their role", most=NAME_LENGTH)] = None
    cost: Annotated[int | None, Option("Their whole cost now"), AMOUNT] = None
    advance: Annotated[int | None, Option("What an advance adds to their cost"), PRICE] = None
    xp: Annotated[
        int | None, Option("Their whole XP now, replacing the old figure", label="XP"), Field(ge=0, le=MOST_XP)
    ] = None
    injuries: Annotated[str | None, Option("All their injuries, with commas between, or none", most=400)] = None
    state: Annotated[
        Literal["fit", "recovery", "unavailable", "dead", "retired"] | None, Option("Retired takes them off the list")
    ] = None
    rename: Annotated[str | None, Option("A new name", label="New name", most=NAME_LENGTH)] = None
    gear: Annotated[str | None, Option("All their gear, with commas between, or none", most=TEXT_LENGTH)] = None
    skills: Annotated[str | None, Option("All their skills, or none", most=TEXT_LENGTH)] = None
    advances: Annotated[str | None, Option("All their advances, such as +1 WS, or none", most=TEXT_LENGTH)] = None
    notes: Annotated[str | None, Option("Anything else to keep, or none", most=TEXT_LENGTH)] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = hive.gang(ctx.seat)
        before = gang.rating
        fighter = self.name.resolve(hive, ctx)
        was = in_full(fighter)
        if self.state and fighter in injuries.unsettled(hive, ctx.seat):
            ctx.forbid(f"First settle the injury to {fighter.name}: {command('gang downtime')}.")
        if self.state == "retired":
            gang.fighters.remove(fighter)
            self.tell(hive, f"{fighter.name} leaves {ctx.seat}", [was], before, ctx)
            return
        if self.state:
            fighter.state = self.state
        self._change(gang, fighter)
        fighters.check_size(len(gang.living))
        if in_full(fighter) == was:
            raise Refused(f"That changes nothing. Give something new, such as their cost. Now: {was}")
        self.tell(hive, f"{ctx.seat}: {fighter.name}", [f"Was: {was}", f"Now: {in_full(fighter)}"], before, ctx)

    def _change(self, gang: Gang, fighter: Fighter) -> None:
        if self.cost is not None and self.advance:
            raise Refused("Give their whole cost or what the advance adds, but not both.")
        if (self.cost is not None or self.advance) and not fighter.listed:
            raise Refused(f"{fighter.name} is kept elsewhere. List them with {command('gang hire')} and “already”.")
        if self.rename:
            if gang.fighter(self.rename) not in (None, fighter):
                raise Refused(f"You have a fighter called {self.rename} already.")
            fighter.name = self.rename
        if self.injuries:
            fighter.injuries = fighters.read_injuries(self.injuries)
        for field in TEXTS:
            if typed := getattr(self, field):
                setattr(fighter, field, fighters.read_text(typed))
        if self.role:
            fighter.role = self.role
        if self.cost is not None:
            fighter.cost = self.cost
        if self.advance:
            fighter.cost += self.advance
        if self.xp is not None:
            fighter.xp = self.xp


class SetRating(Bookkeeping):
    """Set your rating, if you keep your list elsewhere, or correct your credits."""

    kind = "gang rating"
    phases = ("lobby", "live")

    value: Annotated[int | None, Option("Your gang's rating", label="Rating"), AMOUNT] = None
    credits: Annotated[int | None, Option("What your stash should hold. The channel sees the change"), AMOUNT] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = hive.gang(ctx.seat)
        before = gang.rating
        if self.value is None and self.credits is None:
            raise Refused("Give your rating, your credits or both.")
        lines = []
        if self.credits is not None:
            stash.correct(gang, self.credits, "Corrected by the gang", ctx)
            lines.append(stash.working(gang, ctx))
        if self.value is None:
            self.tell(hive, f"{ctx.seat} correct their credits", lines, before, ctx)
            return
        listed = gang.rating - gang.unlisted
        if self.value < listed:
            ctx.forbid(
                f"Your listed fighters alone cost {listed}. To go lower, change them with {command('gang fighter')}."
            )
        gang.unlisted = max(0, self.value - listed)
        if gang.rating == before:
            lines.append(f"Rating {bold(before)}, as it was")
        self.tell(hive, f"{ctx.seat} set their rating", lines, before, ctx)
