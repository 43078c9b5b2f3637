"""Putting things right: the GM's adjustments, and the entries that an undo leaves. `replay` works an undo out."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

from rules.core.action import Action, Option, S, seat_names
from rules.core.context import Context
from rules.core.fact import Fact, changes
from rules.core.model import Refused
from rules.core.notice import EVERYONE, GM, Audience, Card, only
from rules.core.prompt import Answer, Prompt
from rules.core.rolls import Roll
from rules.core.state import ANY_PHASE, State, UndoRequest
from rules.core.time.timers import give_grace
from rules.core.words.names import find, match
from rules.core.words.text import command, listing, member


class SecretOrder(Action[S]):
    """An action that reads and changes only its own seat's secrets. Under fog of war, players can undo no other."""

    secret = True

    @classmethod
    def check_giver(cls, state: S, seat: str, key: int | None, /) -> None:
        """Refuse a member of the seat who may not give such an order, and so may not take one back."""
        return


class Adjust(Action[State]):
    """Change any number, owner or status, with a reason."""

    kind = "gm adjust"
    slash = False
    by = "gm"
    phases = ("lobby", "live")
    # Under fog of war, a change that only one seat can see must leave no gap in the public numbering.
    secret = True
    REASON: ClassVar = "Reason: "

    seat: Annotated[str | None, Option("Whose it is; not needed for the map", seat_names)] = None
    what: Annotated[str, Option("What to change")]
    value: Annotated[str, Option("Its new value; for a number, +3 and -3 work too")]
    reason: Annotated[str, Option("Why, for the record", most=200)]

    def apply(self, state: State, ctx: Context) -> None:
        rules, every = ctx.rules, list(ctx.rules.facts(state))
        fact = self._fact(state, [each for each in every if each.set])
        assert fact.set is not None
        # The widest audience that can see any change is told, of what it can see.
        owner = [(only(fact.seat), fact.seat, False)] if fact.seat else []
        readers = [(EVERYONE, None, False), *owner, (GM, None, True)]
        views = (rules.view(state, seat, gm) for _, seat, gm in readers)
        seen = [every if view is state else list(rules.facts(view)) for view in views]
        fact.set(self.value)
        told = (
            (audience, changes(before, rules.facts(rules.view(state, seat, gm))))
            for (audience, seat, gm), before in zip(readers, seen, strict=True)
        )
        audience, changed = next((each for each in told if each[1]), (GM, []))
        if not changed:
            raise Refused(f"{fact.what} is already {fact.value}.")
        lines = [*map(str, changed), self.REASON + self.reason]
        ctx.tell(audience, Card(title=f"Adjusted by {member(ctx.member or state.gm)}: {fact.what}", lines=lines))
        rules.adjusted(state, ctx)

    def _fact(self, state: State, facts: list[Fact]) -> Fact:
        seat = match(self.seat, state.seats, "player", state.playing) if self.seat else None
        within = {fact.what: fact for fact in facts if fact.seat in (None, seat)}
        owners = [] if seat else [fact.seat for fact in facts if fact.seat and find(self.what, [fact.what])]
        if owners and not find(self.what, within):
            raise Refused(f"Say whose {self.what}, with the option “seat”: {listing(owners, 'or')}.")
        return within[match(self.what, within, "fact to adjust")]


class Undo(Action[State]):
    """Made on the state that the replay gave. Who may make it is settled before then."""

    kind = "undo"
    slash = False
    by = "anyone"
    phases = ANY_PHASE
    secret = True

    target: str
    winner: str | None = None  # the target stands, with this winner in place of its own
    battle: str | None = None  # the one that `winner` won
    start: str  # the first entry that was replayed
    dropped: list[str] = []
    thrown: dict[str, list[Roll]] = {}  # the dice of replayed entries, where they are not what they were
    audience: Audience
    card: Card

    def apply(self, state: State, ctx: Context) -> None:
        give_grace(state, ctx)
        label = ctx.entry if self.audience.everyone else ctx.secret_entry
        lines = [*self.card.lines, f"To take this back: {command('undo')} with entry {label}."]
        ctx.tell(self.audience, self.card.model_copy(update={"lines": lines}))


class AskUndo(Action[State]):
    kind = "undo request"
    slash = False
    by = "anyone"
    phases = ANY_PHASE

    request: UndoRequest
    card: Card

    def apply(self, state: State, ctx: Context) -> None:
        others = [each for each in state.undo_requests if each.member != self.request.member]
        state.undo_requests = [*others, self.request.model_copy(update={"id": ctx.entry})]
        ctx.tell(EVERYONE, self.card)


class AnswerUndo(Action[State]):
    """A refusal, or one yes of several. The yes that completes an undo becomes the undo itself."""

    kind = "undo answer"
    slash = False
    by = "anyone"
    phases = ANY_PHASE

    request: str
    agree: bool

    def pending(self, state: State, key: int | None) -> tuple[UndoRequest, bool]:
        """The request, and whether this member's yes would be enough."""
        request = next((each for each in state.undo_requests if each.id == self.request), None)
        if request is None:
            raise Refused("That undo has already been answered.")
        if self.agree and key == request.member and state.seat_of(key) not in request.waiting:
            raise Refused("You asked for that undo, so a second person must agree to it.")
        second_gm = state.is_gm(key) and key != request.member
        return request, second_gm or set(request.waiting) <= {state.seat_of(key)}

    def apply(self, state: State, ctx: Context) -> None:
        request, _ = self.pending(state, ctx.member)
        who = member(ctx.member or state.gm)
        if self.agree:
            request.waiting.remove(ctx.seat)
            ctx.tell(EVERYONE, Card(title=f"{who} agrees to undo #{request.target}"), ask=[f"undo-{request.id}"])
        else:
            state.undo_requests.remove(request)
            ctx.tell(EVERYONE, Card(title=f"#{request.target} stands: {who} says no to undoing it"))


def prompts(state: State) -> Iterator[Prompt]:
    for request in state.undo_requests:
        answers = [
            Answer("Agree to undo", AnswerUndo, {"request": request.id, "agree": True}, style="danger"),
            Answer("Let it stand", AnswerUndo, {"request": request.id, "agree": False}),
        ]
        seats = request.waiting
        if not seats and state.is_gm(request.member):
            seats = [name for name, seat in state.seats.items() if seat.members and request.member not in seat.members]
        text = f"say whether {member(request.member)} may undo #{request.target}"
        yield Prompt(f"undo-{request.id}", text, answers, tuple(seats), gm=True)


ACTIONS = (Adjust, Undo, AskUndo, AnswerUndo)
