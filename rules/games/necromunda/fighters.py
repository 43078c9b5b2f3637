"""A gang's own bookkeeping: hiring, buying, selling, and keeping its list and rating true."""

from typing import Annotated, Literal

from pydantic import Field

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.words.text import bold, command
from rules.games.necromunda import books, crew, receipts, steps
from rules.games.necromunda.state import MOST_CREDITS, Fighter, Gang, Hive

AMOUNT = Field(ge=0, le=MOST_CREDITS)
PRICE = Field(ge=1, le=MOST_CREDITS)
_ALIVE = crew.suggest("fit", "recovery", "critical")


class Bookkeeping(crew.NamesFighters):
    def tell(self, hive: Hive, title: str, lines: list[str], before: int, ctx: Context) -> None:
        """`before` is the rating that the gang had."""
        gang = hive.gangs[ctx.seat]
        if change := gang.rating - before:
            lines.append(f"Rating {bold(gang.rating)} = {before} {'+' if change > 0 else '−'} {abs(change)}")
            for fight in hive.fights_of(ctx.seat):
                lines.append(f"The open battle with {fight.enemy(ctx.seat)} stays at {fight.crews[ctx.seat].rating}.")
        card = Card(title=title, lines=lines, colour=books.colour(hive, ctx.seat))
        ctx.tell(EVERYONE, card, ask=[steps.resume_id(gang)])
        if self.form and not gang.downtime.over:
            # One purchase is seldom the last, so the card that had the menu keeps it.
            receipts.show(hive, ctx.seat, "Downtime", ctx)


def _owner(gang: Gang, typed: str) -> Fighter | None:
    """The listed fighter that gear is for. With none, the gear counts in the part of the rating kept elsewhere."""
    fighter = crew.known(gang, typed) if gang.lists_all else gang.fighter(typed)
    if fighter and fighter.state == "dead":
        raise Refused(f"{fighter.name} is dead. Choose a living fighter.")
    return fighter if fighter and fighter.listed else None


class Hire(Bookkeeping):
    """Hire a fighter, paying from your stash."""

    kind = "gang hire"
    phases = ("lobby", "live")

    name: Annotated[str, Option("The fighter's name", most=crew.NAME_LENGTH)]
    cost: Annotated[int, Option("Their cost, with gear"), AMOUNT]
    role: Annotated[str, Option("Such as Leader, Champion, Ganger or Juve", most=crew.NAME_LENGTH)] = ""
    already: Annotated[bool, Option("They are in your rating already: list them, and pay nothing")] = False

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = hive.gang(ctx.seat)
        before, fighter, lines = gang.rating, gang.fighter(self.name), []
        if fighter and fighter.state == "dead":
            gang.fighters.remove(fighter)
            fighter = None
        if fighter and (fighter.listed or not self.already):
            raise Refused(f"You have a fighter called {fighter.name}. {command('gang fighter')} changes them.")
        if self.already:
            gang.unlisted = max(0, gang.unlisted - self.cost)
        else:
            hint = "To list a fighter who is in your rating already, add the option “already”." * bool(gang.unlisted)
            lines.append(books.pay(hive, gang, self.cost, adds_to_rating=True, hint=hint))
        fighter = fighter or crew.add(gang, Fighter(name=self.name))
        fighter.id, fighter.role, fighter.cost, fighter.listed = ctx.entry, self.role, self.cost, True
        title = f"{ctx.seat} {'list' if self.already else 'hire'} {fighter.name}"
        self.tell(hive, title, [crew.describe(fighter), *lines], before, ctx)


class EditFighter(Bookkeeping):
    """Change a fighter, as after an advance, with no credits paid."""

    kind = "gang fighter"
    phases = ("lobby", "live")

    name: Annotated[str, Option("Which fighter", crew.suggest("fit", "recovery", "critical", "dead"))]
    role: Annotated[str | None, Option("Their role", most=crew.NAME_LENGTH)] = None
    cost: Annotated[int | None, Option("Their whole cost now"), AMOUNT] = None
    advance: Annotated[int | None, Option("What an advance adds to their cost"), PRICE] = None
    xp: Annotated[int | None, Option("Their XP now", label="XP"), Field(ge=0, le=9999)] = None
    injuries: Annotated[str | None, Option("All their injuries, with commas between, or none", most=400)] = None
    state: Annotated[
        Literal["fit", "recovery", "dead", "retired"] | None, Option("Retired takes them off the list")
    ] = None
    rename: Annotated[str | None, Option("A new name", most=crew.NAME_LENGTH)] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = hive.gang(ctx.seat)
        before, fighter = gang.rating, crew.known(gang, self.name)
        self.pin(fighter=crew.ids([fighter]))
        was = crew.describe(fighter)
        if fighter.state == "critical" or any(wound.fighter == fighter.name for wound in gang.downtime.wounds):
            raise Refused(f"First settle the injury to {fighter.name}: {command('gang downtime')}.")
        if self.state == "retired":
            gang.fighters.remove(fighter)
            self.tell(hive, f"{fighter.name} leaves {ctx.seat}", [was], before, ctx)
            return
        if self.cost is not None and self.advance:
            raise Refused("Give their whole cost or what the advance adds, but not both.")
        if (self.cost is not None or self.advance) and not fighter.listed:
            raise Refused(f"{fighter.name} is kept elsewhere. List them with {command('gang hire')} and “already”.")
        if self.rename:
            _rename(gang, fighter, self.rename)
        if self.injuries:
            fighter.injuries = crew.read_injuries(self.injuries)
        fighter.role, fighter.state = self.role or fighter.role, self.state or fighter.state
        fighter.cost = fighter.cost + (self.advance or 0) if self.cost is None else self.cost
        fighter.xp = fighter.xp if self.xp is None else self.xp
        crew.check_size(len(gang.living))
        if crew.describe(fighter) == was:
            raise Refused(f"That changes nothing. Add an option, such as xp or cost. Now: {was}")
        self.tell(hive, f"{ctx.seat}: {fighter.name}", [f"Was: {was}", f"Now: {crew.describe(fighter)}"], before, ctx)


def _rename(gang: Gang, fighter: Fighter, name: str) -> None:
    if gang.fighter(name) not in (None, fighter):
        raise Refused(f"You have a fighter called {name} already.")
    for names in (gang.flesh_wounds, gang.downtime.hurt, gang.downtime.fallen, gang.downtime.pit_fighters):
        names[:] = [name if each == fighter.name else each for each in names]
    fighter.name = name


class SetRating(Bookkeeping):
    """Set your rating, if you keep your list elsewhere."""

    kind = "gang rating"
    phases = ("lobby", "live")

    value: Annotated[int, Option("Your gang's rating"), AMOUNT]
    credits: Annotated[int | None, Option("Before your first battle only: correct your stash"), AMOUNT] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang, lines = hive.gang(ctx.seat), []
        before, listed = gang.rating, gang.rating - gang.unlisted
        if self.value < listed:
            raise Refused(
                f"Your listed fighters alone cost {listed}. To go lower, change them with {command('gang fighter')}."
            )
        if self.credits is not None:
            if gang.downtimes:
                raise Refused(f"Since your first battle the bot has kept your credits. Use {command('gang spend')}.")
            change, gang.credits = self.credits - gang.credits, self.credits
            lines.append(books.moved(gang, change))
        gang.unlisted = self.value - listed
        lines += [f"Rating {bold(before)}, as it was"] * (self.value == before)
        self.tell(hive, f"{ctx.seat} set their rating", lines, before, ctx)


class Spend(Bookkeeping):
    """Spend credits, on gear or anything else."""

    kind = "gang spend"
    phases = ("lobby", "live")

    amount: Annotated[int, Option("How many credits"), PRICE]
    item: Annotated[str | None, Option("On what")] = None
    fighter: Annotated[str | None, Option("Who gets it, adding to your rating; leave empty for the stash", _ALIVE)] = (
        None
    )

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = hive.gang(ctx.seat)
        before, owner = gang.rating, _owner(gang, self.fighter) if self.fighter else None
        self.pin(fighter=crew.ids([owner] if owner else []))
        # Rebuilding credits can't buy for the stash, and a gang that lists nobody has no name to give.
        equipped = bool(self.fighter) or (not gang.lists_all and books.usable_purse(hive, gang) > 0)
        paid = books.pay(hive, gang, self.amount, adds_to_rating=equipped)
        if owner:
            owner.cost += self.amount
        elif equipped:
            gang.unlisted += self.amount
        for_ = f"For {owner.name if owner else self.fighter or 'a fighter'}." if equipped else "For the stash."
        title = f"{ctx.seat} buy {self.item}" if self.item else f"{ctx.seat} spend {self.amount} credits"
        self.tell(hive, title, [for_, paid], before, ctx)


class Sell(Bookkeeping):
    """Add the credits from selling gear."""

    kind = "gang sell"

    amount: Annotated[int, Option("How many credits it fetched"), PRICE]
    item: Annotated[str, Option("What you sold")]

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = hive.gang(ctx.seat)
        gang.credits += self.amount
        self.tell(hive, f"{ctx.seat} sell {self.item}", [books.moved(gang, self.amount)], gang.rating, ctx)
