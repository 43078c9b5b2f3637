"""Founding a gang, and the ways back for one that has nobody fit to fight."""

from collections.abc import Iterator, Mapping
from typing import Annotated

from pydantic import Field

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.decision import Decision, answer
from rules.core.lifecycle import START
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, Section
from rules.core.prompt import Answer, Prompt
from rules.core.seats.seating import JOIN
from rules.core.words.text import command, listing
from rules.games.necromunda import calendar, holdings, stash
from rules.games.necromunda.battles.challenges import MainBattles, OpenChallenge
from rules.games.necromunda.downtime import receipts, sequence
from rules.games.necromunda.downtime.sequence import Step
from rules.games.necromunda.order import PLEAS
from rules.games.necromunda.state import MOST_CREDITS, Downtime, Gang, Hive

STARTING_REPUTATION = 1  # house
_NOT_YOURS = "Another player must confirm that."


def found(hive: Hive, seat: str, rating: int, credits: int, ctx: Context) -> Card:
    """Returns the card for `announce`, which the caller may add to."""
    downtime = Downtime(id=ctx.entry, title="before the first battle", cycle=hive.cycle, banked=True)
    gang = Gang(unlisted=rating, downtime=downtime)
    gang.credits.add(credits, "To start", ctx)
    gang.reputation.add(STARTING_REPUTATION, "To start", ctx)
    if old := hive.gangs.get(seat):
        # Starting again wins back no main battles or attempts, and costs no place in the standings.
        gang.mains_used = old.mains_used
        gang.tried = old.tried
        gang.record = old.record
        gang.titles = old.titles
        ctx.close(*Step.open_in(hive, seat=seat))
    hive.gangs[seat] = gang
    rolled = [holdings.generate(hive, seat, ctx) for _ in range(hive.settings.territory_limit)]
    turf = [hive.territories[each.name].described(working) for each, working in rolled]
    return Card(
        title=f"{seat} {'are founded again' if old else 'are founded'}",
        lines=[f"{STARTING_REPUTATION} reputation to start (house rule)."],
        sections=[Section(title="Territories, besides the hideout", lines=turf)],
        colour=hive.colour(seat),
    )


def announce(hive: Hive, seat: str, card: Card, ctx: Context) -> None:
    card.lines.insert(0, stash.balance(hive, hive.gangs[seat]))
    ctx.tell(EVERYONE, card, ask=[START, JOIN, MainBattles])


def move_in(hive: Hive, seat: str, given: Mapping[str, str], ctx: Context) -> None:
    if seat not in hive.gangs:
        found(hive, seat, 0, 0, ctx)


def gang_left(hive: Hive, seat: str, ctx: Context) -> None:
    for challenge in OpenChallenge.open_in(hive):
        if seat in challenge.fight.crews:
            challenge.drop(hive, ctx)
    hive.gangs.pop(seat, None)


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
            announce(hive, ctx.seat, card, ctx)
        elif not gang.downtimes:
            raise Refused(
                f"{ctx.seat} is founded already, and its territories stand. {command('gang rating')} corrects the "
                "rating and the credits."
            )
        else:
            Plea(rating=self.rating, credits=self.credits).make(hive, ctx)


class Regroup(Action[Hive]):
    """Spend a main battle on a downtime alone, if nobody is fit to fight."""

    kind = "gang regroup"

    def apply(self, hive: Hive, ctx: Context) -> None:
        Plea().make(hive, ctx)


class Plea(Decision[Hive]):
    """A gang's claim to have nobody fit to fight. Its seat is that gang, and any other may answer."""

    kind = "gang plea"
    by = "seat or gm"
    optional = True
    order = PLEAS

    rating: int | None = None  # given when the gang is to be founded again
    credits: int = 0

    def make(self, hive: Hive, ctx: Context) -> None:
        """A gang that lists all its fighters needs nobody's word."""
        seat = ctx.seat
        self._check(hive, seat, ctx)
        ctx.close(*Plea.open_in(hive, seat=seat))
        if hive.gangs[seat].lists_all:
            self._grant(hive, seat, ctx)
            return
        ctx.open(self, seat)
        what = "a main downtime with no battle" if self.rating is None else f"a new start at a rating of {self.rating}"
        if self.credits:
            what += f", with {self.credits} credits"
        lines = [f"They ask for {what} (house rule). Their list is kept elsewhere, so another player must confirm it."]
        if self.rating is not None:
            lines.append(
                f"Their territories, credits and reputation would go. To fix a rating: {command('gang rating')}."
            )
        ctx.tell(EVERYONE, Card(title=f"{seat} say that nobody is fit to fight", lines=lines))

    def asked(self, hive: Hive) -> list[str]:
        return [seat for seat in hive.playing if seat not in self.seats]

    def stands(self, hive: Hive) -> bool:
        return not hive.fights_of(self.seats[0])

    def question(self, hive: Hive) -> str:
        return f"confirm that {self.seats[0]} have nobody fit to fight"

    @classmethod
    def not_owed(cls, hive: Hive, seat: str | None) -> str:
        return _NOT_YOURS if seat and cls.open_in(hive, seat=seat) else "That has already been answered."

    def buttons(self, hive: Hive) -> list[Answer]:
        return [self.button(Plea.confirm, rolls=self.rating is not None), self.button(Plea.dispute)]

    def prompts(self, hive: Hive) -> Iterator[Prompt]:
        yield self.prompt(hive, owner=self.seats[0])
        yield self.aside("withdraw", [self.button(Plea.withdraw)], self.seats, owner="nobody fit")

    @answer("Confirm", style="success", rolls=True, dice_help=Found.dice_help)
    def confirm(self, hive: Hive, ctx: Context) -> None:
        # A GM may answer any plea but their own gang's.
        if ctx.acting in self.seats:
            raise Refused(_NOT_YOURS)
        self._check(hive, self.seats[0], ctx)
        self._grant(hive, self.seats[0], ctx)

    @answer("Dispute")
    def dispute(self, hive: Hive, ctx: Context) -> None:
        ctx.tell(EVERYONE, Card(title=f"{self.seats[0]} fight on"))

    @answer("Withdraw", by=lambda plea: plea.seats)
    def withdraw(self, hive: Hive, ctx: Context) -> None:
        self.dispute(hive, ctx)

    def _check(self, hive: Hive, seat: str, ctx: Context) -> None:
        what = "take a downtime with no battle" if self.rating is None else "be founded again"
        if fit := [each.name for each in hive.gang(seat).those("fit") if each.listed]:
            ctx.forbid(
                f"{seat} can {what} only with nobody fit to fight (house rule). Still fit: {listing(fit, most=5)}."
            )
        if hive.engagements(seat):
            ctx.forbid(f"{seat} has a battle or challenge open, and can {what} once it is played or called off.")
        if critical := hive.gangs[seat].who_are("critical"):
            ctx.forbid(f"{seat} can {what} once {command('gang doctor')} has decided the fate of {listing(critical)}.")
        if self.rating is None and not hive.mains_left(seat):
            more = calendar.when(hive, hive.cycle + 1, ctx)
            ctx.forbid(f"That takes a main battle's slot, and you have none left. More come {more}.")

    def _grant(self, hive: Hive, seat: str, ctx: Context) -> None:
        if self.rating is not None:
            announce(hive, seat, found(hive, seat, self.rating, self.credits, ctx), ctx)
            return
        gang = hive.gangs[seat]
        gang.mains_used += 1
        sequence.add_downtime(gang, ctx.entry, "in place of a main battle", hive.cycle, main=True)
        lines = ["With nobody fit to fight, they spend a main battle's slot on a downtime (house rule)."]
        if sequence.unfinished(hive, seat):
            lines.append(f"It begins once they have finished the downtime {gang.downtime.title}.")
        receipts.announce(hive, seat, f"{seat} lie low", lines, ctx)
