"""Claims: achievements and purchases, made by themselves or ticked with a result."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated

from pydantic import Field

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.decision import Decision, answer
from rules.core.house import rewards
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.ref import Filled, Named, Ref
from rules.core.seats.naming import SeatName
from rules.core.words.text import command
from rules.games.club.earnings import Payee
from rules.games.club.rulebook.parts import Claim
from rules.games.club.state import Club, tally


def _named(club: Club, name: str) -> Claim | None:
    return next((claim for claim in club.book.claims if claim.name == name), None)


def _used_up(club: Club, seat: str, claim: Claim, round_: int) -> bool:
    player = club.players[seat]
    record = player.in_round(round_) if claim.limit == "round" else player.season
    waiting = any(
        (each.seat, each.claim) == (seat, claim.name) and (claim.limit == "campaign" or each.round == round_)
        for each in Approval.open_in(club)
    )
    return bool(claim.limit) and (waiting or claim.name in record.claims)


def _grant(payee: Payee, claim: Claim, *, optional: bool = False) -> list[str]:
    """An `optional` claim that can't be afforded is left out, where another is refused."""
    gains = payee.work_out(claim.gives, claim.name)
    short = [gain.counter for gain in gains if -gain.amount > max(payee.player.counters[gain.counter].balance, 0)]
    # What was bought stays bought in a replay, as a debt if need be.
    if optional and (lacking := payee.ctx.memory.once(f"{payee.seat} lacks for {claim.name}", lambda: short)):
        return [f"{claim.name}: left out, for want of {lacking[0]}"]
    payee.take(gains, claim.name, buying=True)
    for record in payee.player.records(payee.round):
        tally(record.claims, claim.name)
    lines = [f"{claim.name}: {payee.said(gains)}" if gains else claim.name]
    return [*lines, payee.roll(claim.roll)] if claim.roll else lines


def _ask_gm(payee: Payee, claim: Claim) -> str:
    payee.ctx.open(
        Approval(about=claim.name, seat=payee.seat, claim=claim.name, round=payee.round, values=payee.values)
    )
    return f"{claim.name}: waiting for the GM's yes"


def ticked(payee: Payee, names: Sequence[str], *, won: bool) -> Iterator[str]:
    """Both sides have agreed the result, so a claim that can't be granted is left out, and holds nothing up."""
    for name in names:
        claim = _named(payee.club, name)
        if claim is None:
            yield f"{name}: left out, as it is no longer in the rules"
        elif claim.after == "win" and not won:
            yield f"{name}: left out, as it is for the winner"
        elif _used_up(payee.club, payee.seat, claim, payee.round):
            yield f"{name}: left out, as it counts once a {claim.limit}"
        elif claim.approve:
            yield _ask_gm(payee, claim)
        else:
            yield from _grant(payee, claim, optional=True)


class ClaimName(Ref[Club, Claim]):
    noun = "claim"

    @classmethod
    def among(cls, club: Club, seat: str | None, filled: Filled) -> Iterable[Named[Claim]]:
        for claim in club.book.claims:
            label = claim.name
            if rewards.uses(claim.gives, "amount"):
                label += " (give the amount)"
            elif claim.gives:
                label += f": {rewards.in_words(claim.gives)}"
            offered = not claim.after and not (seat and _used_up(club, seat, claim, club.round))
            yield Named(claim.name, claim.name, claim, label, offered)


class MakeClaim(Action[Club]):
    """Claim an achievement, or buy something."""

    kind = "club claim"
    rolls = True

    name: Annotated[ClaimName, Option("Which claim", label="Claim")]
    amount: Annotated[int | None, Option("How much, if the claim asks"), Field(ge=1, le=rewards.MOST)] = None
    note: Annotated[str | None, Option("What it was for, such as the unit that you painted", most=200)] = None

    def apply(self, club: Club, ctx: Context) -> None:
        claim = self.name.resolve(club, ctx)
        if claim.after:
            ctx.forbid(f"{claim.name} is ticked with a result, in {command('club played')} or with Tick claims.")
        if _used_up(club, ctx.seat, claim, club.round):
            ctx.forbid(f"You have already claimed {claim.name}, which counts once a {claim.limit}.")
        needs_amount = rewards.uses(claim.gives, "amount")
        if needs_amount and not self.amount:
            raise Refused(f"{claim.name} needs to know how much. Give the amount.")
        if self.amount and not needs_amount:
            raise Refused(f"{claim.name} gives {rewards.in_words(claim.gives)}. Leave the amount out.")
        payee = Payee(club, ctx.seat, ctx).knowing({"amount": self.amount} if self.amount else {})
        ctx.tell(EVERYONE, Card(title=f"{ctx.seat} claims {claim.name}", lines=[self.note] if self.note else []))
        ctx.add_lines(*([_ask_gm(payee, claim)] if claim.approve else _grant(payee, claim)))


class Approval(Decision[Club]):
    kind = "club approval"
    by = "gm"

    seat: SeatName
    claim: str
    round: int
    values: dict[str, int]

    def question(self, club: Club) -> str:
        amount = f" ({self.values['amount']})" if "amount" in self.values else ""
        return f"say whether {self.seat} may claim {self.claim}{amount}"

    def stands(self, club: Club) -> bool:
        return self.seat in club.playing and _named(club, self.claim) is not None

    @answer("Approve", style="success")
    def approve(self, club: Club, ctx: Context) -> None:
        claim = _named(club, self.claim)
        assert claim is not None
        ctx.tell(EVERYONE, Card(title=f"Approved for {self.seat}: {self.claim}"))
        ctx.add_lines(*_grant(Payee(club, self.seat, ctx, self.round).knowing(self.values), claim))

    @answer("Turn down")
    def turn_down(self, club: Club, ctx: Context) -> None:
        ctx.tell(EVERYONE, Card(title=f"Turned down for {self.seat}: {self.claim}"))
