"""Founding a gang, and the ways back for one that has nobody fit to fight."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, Section
from rules.core.pins import Pinned
from rules.core.prompt import Answer, Prompt
from rules.core.words.text import command, listing
from rules.games.necromunda import books, cycles, holdings, income, receipts, steps
from rules.games.necromunda.state import MOST_CREDITS, Downtime, Gang, Hive, Plea

STARTING_REPUTATION = 1  # house


def found(hive: Hive, seat: str, rating: int, credits: int, ctx: Context) -> Card:
    downtime = Downtime(id=ctx.entry, title="before the first battle", stage="banked")
    gang = Gang(unlisted=rating, credits=credits, reputation=STARTING_REPUTATION, downtime=downtime)
    if old := hive.gangs.get(seat):
        # Starting again wins back no main battles or attempts, and costs no place in the standings.
        gang.mains_used, gang.tried, gang.record, gang.titles = old.mains_used, old.tried, old.record, old.titles
    hive.gangs[seat] = gang
    rolled = [holdings.generate(hive, seat, ctx) for _ in range(hive.settings.territory_limit)]
    turf = [hive.territories[each.name].described(working) for each, working in rolled]
    lines = [books.balance(hive, gang), f"{STARTING_REPUTATION} reputation to start (house rule)."]
    card = Card(
        title=f"{seat} {'are founded again' if old else 'are founded'}",
        lines=lines,
        sections=[Section(title="Territories, besides the hideout", lines=turf)],
        colour=books.colour(hive, seat),
    )
    ctx.tell(EVERYONE, card, ask=["start", "join", cycles.prompt_id(hive)])
    return card


def _check_spent(hive: Hive, seat: str, what: str) -> None:
    gang = hive.gang(seat)
    if fit := [each.name for each in gang.living if each.listed and each.state == "fit"]:
        raise Refused(
            f"{seat} can {what} only with nobody fit to fight (house rule). Still fit: {listing(fit, most=5)}."
        )
    if any(seat in fight.crews for fight in (*hive.fights.values(), *hive.challenges.values())):
        raise Refused(f"{seat} has a battle or challenge open, and can {what} once it is played or called off.")
    steps.check_no_criticals(hive, seat)


def _recover(hive: Hive, seat: str, plea: Plea, ctx: Context, *, confirmed: bool) -> None:
    _check_spent(hive, seat, "take a downtime with no battle" if plea.rating is None else "be founded again")
    gang = hive.gangs[seat]
    if plea.rating is None and not hive.mains_left(seat):
        raise Refused(
            f"That takes a main battle's slot, and you have none left. More come {cycles.when(hive, 1, ctx)}."
        )
    if not confirmed:
        gang.plea = plea
        what = "a main downtime with no battle" if plea.rating is None else f"a new start at a rating of {plea.rating}"
        lines = [
            f"They ask for {what}{f', with {plea.credits} credits' * bool(plea.credits)} (house rule). "
            "Their list is kept elsewhere, so another player must confirm it."
        ]
        if plea.rating is not None:
            lines.append(
                f"Their territories, credits and reputation would go. To fix a rating: {command('gang rating')}."
            )
        ctx.tell(EVERYONE, Card(title=f"{seat} say that nobody is fit to fight", lines=lines))
    elif plea.rating is not None:
        found(hive, seat, plea.rating, plea.credits, ctx)
    else:
        income.close(hive, seat, ctx)
        gang.plea, gang.mains_used = None, gang.mains_used + 1
        steps.add_downtime(hive, seat, ctx.entry, "in place of a main battle", main=True)
        lines = ["With nobody fit to fight, they spend a main battle's slot on a downtime (house rule)."]
        receipts.announce(hive, seat, f"{seat} lie low", lines, ctx)


class Found(Action[Hive]):
    """Found your gang, and roll its territories."""

    kind = "gang found"
    phases = ("lobby", "live")
    rolls = True
    dice_help = "A D66 for each territory, such as 13 41 55. Add one for any that is rare or repeated"

    rating: Annotated[int, Option("What your fighters and their gear cost"), Field(ge=0, le=MOST_CREDITS)]
    credits: Annotated[int, Option("Credits left in the stash"), Field(ge=0, le=MOST_CREDITS)] = 0

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = hive.gangs.get(ctx.seat)
        if gang is None:
            card = found(hive, ctx.seat, self.rating, self.credits, ctx)
            card.lines.append(f"Fighters are optional: {command('gang import')}.")
        elif not gang.downtimes:
            raise Refused(
                f"{ctx.seat} is founded already, and its territories stand. {command('gang rating')} corrects the "
                "rating, and until your first battle the credits too."
            )
        else:
            plea = Plea(id=ctx.entry, rating=self.rating, credits=self.credits)
            _recover(hive, ctx.seat, plea, ctx, confirmed=gang.lists_all)


class Regroup(Action[Hive]):
    """Spend a main battle on a downtime alone, if nobody is fit to fight."""

    kind = "gang regroup"

    def apply(self, hive: Hive, ctx: Context) -> None:
        _recover(hive, ctx.seat, Plea(id=ctx.entry), ctx, confirmed=hive.gang(ctx.seat).lists_all)


class Vouch(Pinned[Hive]):
    kind = "gang vouch"
    slash = False
    by = "seat or gm"
    rolls = True
    dice_help = Found.dice_help

    gang: str
    true: bool

    def apply(self, hive: Hive, ctx: Context) -> None:
        gang = hive.gang(self.gang)
        plea, gang.plea = gang.plea, None
        if plea is None:
            raise Refused("That has already been answered.")
        self.pin(claim=plea.id)
        if not self.true:
            ctx.tell(EVERYONE, Card(title=f"{self.gang} fight on"))
        elif ctx.acting == self.gang:
            raise Refused("Another player must confirm that.")
        else:
            _recover(hive, self.gang, plea, ctx, confirmed=True)


def prompts(hive: Hive) -> Iterator[Prompt]:
    for seat, gang in hive.gangs.items():
        if gang.plea:
            yes, no = {"gang": seat, "true": True}, {"gang": seat, "true": False}
            answers = [
                Answer("Confirm", Vouch, yes, style="success", rolls=gang.plea.rating is not None),
                Answer("Dispute", Vouch, no, rolls=False),
            ]
            text, withdraw = f"confirm that {seat} have nobody fit to fight", [replace(answers[1], label="Withdraw")]
            others = tuple(other for other in hive.playing if other != seat)
            yield Prompt(f"plea-{gang.plea.id}", text, answers, others, gm=True, optional=True, owner=seat)
            yield Prompt(f"unplea-{gang.plea.id}", "", withdraw, (seat,), optional=True, owner="nobody fit")
