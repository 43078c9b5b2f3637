"""The four ways to spend reputation."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from rules.core.action import Action, Option, Query
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import Card, only
from rules.core.ref import Filled, Named, Ref
from rules.core.words.text import bold, listing
from rules.games.necromunda import stash
from rules.games.necromunda.downtime import receipts, sequence
from rules.games.necromunda.downtime.doctors import Doctor, Patient
from rules.games.necromunda.downtime.search import search
from rules.games.necromunda.fighters import FighterRef
from rules.games.necromunda.state import MOST_CREDITS, Fighter, Gang, Hive

REBUILD_CREDITS = 100
REBUILD_GAP = 100
_AMOUNT = Field(ge=1, le=MOST_CREDITS)
_REBUILDING = f"Each gives {REBUILD_CREDITS} credits for fighters and their gear, in this downtime only"


def salvage_limit(hive: Hive) -> int:
    return hive.settings.starting_rating * 3 // 2


def rebuild_limit(hive: Hive) -> int:
    return hive.settings.starting_rating - REBUILD_GAP


def salvageable(gang: Gang) -> list[Fighter]:
    return [each for each in gang.with_ids(*gang.downtime.fallen) if each.state == "dead"]


class Casualty(FighterRef):
    suggested = ("critical", "dead")


class Fallen(Ref[Hive, Fighter]):
    noun = "fighter to salvage from"

    @classmethod
    def among(cls, hive: Hive, seat: str | None, filled: Filled) -> Iterable[Named[Fighter]]:
        fallen = salvageable(hive.gangs[seat]) if seat in hive.gangs else []
        return [Named(each.id, each.name, each) for each in fallen]


class SpendReputation(Action[Hive]):
    """Spend reputation: on a territory search, the chirurgeon, salvage or rebuilding."""

    kind = "gang reputation"
    rolls = True
    dice_help = "For a search, three D66 such as 13 41 55"

    spend: Annotated[
        Literal["search", "chirurgeon", "salvage", "rebuild"] | None, Option("On what; leave out to see the choices")
    ] = None
    amount: Annotated[
        int | None, Option("To rebuild, how much reputation; to salvage, what the items cost"), _AMOUNT
    ] = None
    fighter: Annotated[Casualty | None, Option("For the chirurgeon or salvage")] = None

    def apply(self, hive: Hive, ctx: Context) -> None:
        if self.spend is None:
            Choices().apply(hive, ctx)
            return
        if self.spend == "chirurgeon":
            patient = Patient(self.fighter) if self.fighter else None
            Doctor(doctor="chirurgeon", fighter=patient, halve=True).apply(hive, ctx)
            return
        gang = sequence.in_downtime(hive, ctx)
        if self.spend == "search":
            search(hive, ctx)
        elif self.spend == "salvage":
            _salvage(hive, gang, self.fighter, self.amount, ctx)
        else:
            _rebuild(hive, gang, self.amount or 1, ctx)
        receipts.report(hive, "Reputation spent", ctx)


class Salvage(SpendReputation):
    """A form of its own, since the command's amount has two meanings."""

    kind = "gang salvage"
    slash = False
    rolls = False

    spend: Literal["salvage"] = "salvage"
    amount: Annotated[int, Option("You get half of it, for 1 reputation", label="What their items cost"), _AMOUNT]


class Rebuild(SpendReputation):
    kind = "gang rebuild"
    slash = False
    rolls = False

    spend: Literal["rebuild"] = "rebuild"
    amount: Annotated[int, Option(_REBUILDING, label="Reputation to spend"), _AMOUNT] = 1


def _salvage(hive: Hive, gang: Gang, named: str | None, items: int | None, ctx: Context) -> None:
    fallen = salvageable(gang)
    if gang.rating > salvage_limit(hive):
        ctx.forbid(f"Salvage is for ratings up to the start plus half, {salvage_limit(hive)}. Yours is {gang.rating}.")
    if not fallen:
        raise Refused("Salvage is for a fighter who died on the battlefield: once, in that downtime.")
    if items is None or (named is None and len(fallen) > 1):
        choices = listing((each.name for each in fallen), "or")
        raise Refused(f"Give the fighter ({choices}), and what their items cost as the amount.")
    fighter = Fallen(named).resolve(hive, ctx) if named else Fallen.assume(hive, ctx, lambda: fallen[0].id)
    if fighter.listed and items > fighter.cost:
        ctx.forbid(f"{fighter.name} cost {fighter.cost} in all, so their items can't have cost {items}.")
    gang.downtime.fallen.remove(fighter.id)
    stash.spend_reputation(gang, f"Salvage from {fighter.name}", ctx)
    stash.earn(gang, f"Half of {items} in items", ctx, items // 2)


def _rebuild(hive: Hive, gang: Gang, amount: int, ctx: Context) -> None:
    start = hive.settings.starting_rating
    if gang.rating > rebuild_limit(hive):
        ctx.forbid(
            f"Rebuilding is for gangs at least {REBUILD_GAP} below the starting rating of {start}. "
            f"Yours is {gang.rating}, and it is allowed at {rebuild_limit(hive)} or less."
        )
    stash.spend_reputation(gang, f"{amount * REBUILD_CREDITS} rebuilding credits", ctx, amount)
    gang.rebuilding.add(amount * REBUILD_CREDITS, f"For {amount} reputation", ctx)
    usable = stash.usable_rebuilding(hive, gang)
    gang.downtime.note(f"{usable} are usable: on fighters and their gear, in this downtime, up to {start}")


class Choices(Query[Hive]):
    kind = "gang choices"
    slash = False

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = sequence.in_downtime(hive, ctx)
        lines = [
            f"{bold('Search')} (1): roll three territories, rare ones too, and swap one of yours. Once a downtime.",
            f"{bold('Chirurgeon')} (1): half the fee, at -1 to the operation.",
            f"{bold('Salvage')} (1): half the cost of the items of a fighter who died on the battlefield, at a rating "
            f"of {salvage_limit(hive)} or less.",
            f"{bold('Rebuild')} (any): {REBUILD_CREDITS} credits each for this downtime, at a rating of "
            f"{rebuild_limit(hive)} or less.",
            stash.balance(hive, gang),
        ]
        card = Card(title="Spending reputation", lines=lines)
        ctx.tell(only(ctx.seat), card, ask=receipts.private_buttons(hive, ctx.seat))
