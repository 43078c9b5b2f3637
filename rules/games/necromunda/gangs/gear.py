"""Buying and selling gear, and moving it between the stash and the fighters."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated

from rules.core.action import Option
from rules.core.context import Context
from rules.core.prompt import Answer
from rules.core.ref import Filled, Named, Ref
from rules.core.words.names import find, fold
from rules.core.words.text import command, shorten
from rules.games.necromunda import fighters, stash
from rules.games.necromunda.fighters import FORM, AnyFighter
from rules.games.necromunda.gangs.bookkeeping import AMOUNT, PRICE, Bookkeeping
from rules.games.necromunda.state import Fighter, Gang, Hive, Item
from rules.lists.roster import MOST_STASHED

_OWNER = Option("Who gets it, adding to your rating; leave empty for the stash")


class Stashed(Ref[Hive, Item]):
    """Of several with one name, the oldest is meant."""

    noun = "item in your stash"

    @classmethod
    def among(cls, hive: Hive, seat: str | None, filled: Filled) -> Iterator[Named[Item]]:
        seen = set()
        for item in hive.gangs[seat].stash if seat in hive.gangs else []:
            yield Named(item.id, item.name, item, _priced(item.name, item.cost), offered=fold(item.name) not in seen)
            seen.add(fold(item.name))

    def choose(self, known: Sequence[Named[Item]]) -> Named[Item]:
        return super().choose([each for each in known if each.offered])


def _priced(name: str, cost: int) -> str:
    return f"{name} · {cost} credits" if cost else name


def listed(gang: Gang) -> list[str]:
    counted = Counter(_priced(item.name, item.cost) for item in gang.stash)
    return [f"{number} × {line}" if number > 1 else line for line, number in counted.items()]


def _stow(gang: Gang, name: str, cost: int, ctx: Context) -> None:
    if len(gang.stash) >= MOST_STASHED:
        ctx.forbid(f"A stash holds {MOST_STASHED} items. First sell some, with {command('gang sell')}.")
    gang.stash.append(Item(id=ctx.entry, name=name, cost=cost))


def _equip(gang: Gang, fighter: Fighter, item: str | None, cost: int, ctx: Context) -> None:
    fighters.add_cost(gang, fighter, cost)
    if item and fighter.listed:
        fighters.write_down(fighter, "gear", item, ctx)


class Spend(Bookkeeping):
    """Spend credits, on gear or anything else."""

    kind = "gang spend"
    phases = ("lobby", "live")

    amount: Annotated[int, Option("How many credits", label="Cost"), PRICE]
    item: Annotated[str | None, Option("What you buy. Leave it empty for a fee, which keeps nothing")] = None
    fighter: Annotated[AnyFighter | None, _OWNER] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = hive.gang(ctx.seat)
        before = gang.rating
        owner = self.fighter.resolve(hive, ctx) if self.fighter else None
        # Rebuilding credits can't buy for the stash, and a gang that lists nobody has no name to give.
        rebuilding = not gang.lists_all and stash.usable_rebuilding(hive, gang) > 0
        equipped = owner is not None or ctx.memory.once("for a fighter", lambda: rebuilding)
        lines = [stash.buy(hive, self.item or "Spent", self.amount, ctx, adds_to_rating=equipped)]
        if owner:
            _equip(gang, owner, self.item, self.amount, ctx)
            lines.insert(0, f"For {owner.name}.")
        elif equipped:
            gang.unlisted += self.amount
            lines.insert(0, "For a fighter.")
        elif self.item:
            _stow(gang, self.item, self.amount, ctx)
            lines.insert(0, "For the stash.")
        title = f"{ctx.seat} buy {self.item}" if self.item else f"{ctx.seat} spend {self.amount} credits"
        self.tell(hive, title, lines, before, ctx)


class Sell(Bookkeeping):
    """Sell gear, from your stash or from a list that you keep elsewhere."""

    kind = "gang sell"

    amount: Annotated[int, Option("How many credits it fetched", label="Price"), PRICE]
    item: Annotated[str, Option("What you sold", Stashed.suggest, free=True)]

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = hive.gang(ctx.seat)
        named = (each.id for each in gang.stash if find(self.item, [each.name]))
        sold = ctx.memory.once("item", lambda: next(named, None))
        gang.credits.add(self.amount, f"Sold {self.item}", ctx)
        lines = [stash.working(gang, ctx)]
        if sold:
            gang.stash = [each for each in gang.stash if each.id != sold]
            lines.append("It leaves the stash.")
        elif gang.stash or _armed(gang):
            lines.append(f"The stash has no {self.item}, so nothing was removed. Stash a fighter's gear to sell it.")
        self.tell(hive, f"{ctx.seat} sell {self.item}", lines, gang.rating, ctx)


class SellStashed(Sell):
    """The same, picked from a list."""

    kind = "gang sell-stashed"
    slash = False

    item: Annotated[str, Option("What you sold", Stashed.suggest)]


class Give(Bookkeeping):
    """Give a fighter something from your stash, adding its cost to theirs."""

    kind = "gang give"
    phases = ("lobby", "live")

    item: Annotated[Stashed, Option("What they get")]
    fighter: Annotated[AnyFighter, Option("Who gets it")]
    cost: Annotated[int | None, Option("What it adds to their cost, if not what you paid"), AMOUNT] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = hive.gang(ctx.seat)
        before = gang.rating
        item = self.item.resolve(hive, ctx)
        fighter = self.fighter.resolve(hive, ctx)
        gang.stash.remove(item)
        _equip(gang, fighter, item.name, item.cost if self.cost is None else self.cost, ctx)
        self.tell(hive, f"{ctx.seat} give {fighter.name} {item.name}", ["From the stash."], before, ctx)


def _carried(fighter: Fighter) -> list[str]:
    return [part.strip() for part in fighter.gear.replace(";", ",").split(",") if part.strip()]


def _armed(gang: Gang) -> bool:
    return any(fighter.gear for fighter in gang.living)


class Carried(Ref[Hive, tuple[Fighter, str]]):
    """One piece of a fighter's gear, which is text with commas between the pieces."""

    noun = "piece of gear"

    @classmethod
    def among(cls, hive: Hive, seat: str | None, filled: Filled) -> Iterator[Named[tuple[Fighter, str]]]:
        for fighter in hive.gangs[seat].living if seat in hive.gangs else []:
            for piece in dict.fromkeys(_carried(fighter)):
                yield Named(f"{fighter.id} {piece}", shorten(f"{fighter.name}: {piece}", 100), (fighter, piece))


class Unequip(Bookkeeping):
    kind = "gang unequip"
    slash = False
    phases = ("lobby", "live")

    item: Annotated[Carried, Option("What goes into the stash")]
    cost: Annotated[int, Option("What it is worth, which comes off the fighter's cost"), AMOUNT]

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = hive.gang(ctx.seat)
        before = gang.rating
        fighter, name = self.item.resolve(hive, ctx)
        if gang.downtime.rebuilt:
            ctx.forbid("What rebuilding credits buy can't go to the stash, so this must wait for your next downtime.")
        if self.cost > fighter.cost:
            ctx.forbid(f"{fighter.name} costs {fighter.cost} in all, so {name} can't be worth {self.cost}.")
        carried = _carried(fighter)
        carried.remove(name)
        fighter.gear = ", ".join(carried)
        fighters.add_cost(gang, fighter, -self.cost)
        _stow(gang, name, self.cost, ctx)
        self.tell(hive, f"{ctx.seat} stash {name}", [f"From {fighter.name}."], before, ctx)


def buttons(hive: Hive, gang: Gang) -> Iterator[Answer]:
    """Besides buying."""
    if hive.phase == "live":
        yield Answer("Sell gear", Sell, FORM, ask=("item", "amount"))
        if gang.stash:
            yield Answer("Sell from the stash", SellStashed, FORM, ask=("item", "amount"))
    if gang.stash:
        yield Answer("Give from the stash", Give, FORM, ask=("item", "fighter", "cost"))
    if _armed(gang):
        yield Answer("Put gear in the stash", Unequip, FORM, ask=("item", "cost"))
