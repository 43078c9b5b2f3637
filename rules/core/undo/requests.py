"""An undo that waits for a second person."""

from collections.abc import Sequence

from rules.core.action import Action
from rules.core.context import Context
from rules.core.decision import Decision, answer
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer
from rules.core.state import ANY_PHASE, State
from rules.core.words.text import member


class UndoRequest(Decision[State]):
    """Its seats must all agree, unless a GM does. If it has none, a GM must, or any other player if a GM is asking."""

    kind = "undo request"
    by = "seat or gm"
    phases = ANY_PHASE
    order = 1001

    member: int
    target: str
    winner: str | None
    digest: str  # of the outcome that was shown

    @property
    def verb(self) -> str:
        return "correct" if self.winner else "undo"

    @property
    def subject(self) -> str:
        # A secret entry's number would count its seat's orders.
        return f"#{self.target}" if self.target.isdigit() else "a secret move"

    def question(self, state: State) -> str:
        return f"say whether {member(self.member)} may {self.verb} {self.subject}"

    def asked(self, state: State) -> Sequence[str]:
        if self.seats or not state.is_gm(self.member):
            return self.seats
        return [name for name, seat in state.seats.items() if seat.members and self.member not in seat.members]

    def buttons(self, state: State) -> list[Answer]:
        return [
            self.button(UndoRequest.respond, "Agree to undo", {"agree": True}, style="danger"),
            self.button(UndoRequest.respond, "Let it stand", {"agree": False}),
        ]

    @classmethod
    def not_owed(cls, state: State, seat: str | None) -> str:
        return "That undo has already been answered."

    def completed_by(self, state: State, key: int | None) -> bool:
        """Whether this member's yes would be enough."""
        seat = state.seat_of(key)
        if key == self.member and seat not in self.seats:
            raise Refused("You asked for that undo, so a second person must agree to it.")
        second_gm = state.is_gm(key) and key != self.member
        return second_gm or set(self.seats) <= {seat}

    @answer(kind="undo answer", closes=False)
    def respond(self, state: State, ctx: Context, agree: bool) -> None:
        """A refusal, or one yes of several. The yes that completes an undo becomes the undo itself."""
        who = member(ctx.member or state.gm)
        if agree:
            if ctx.acting not in self.seats:
                raise Refused("The seats whose yes is needed have just changed. Press it again.")
            self.seats.remove(ctx.seat)
            ctx.tell(EVERYONE, Card(title=f"{who} agrees to {self.verb} {self.subject}"), ask=[self])
        else:
            ctx.close(self)
            ctx.tell(EVERYONE, Card(title=f"{self.subject.capitalize()} stands: {who} says no to {self.verb}ing it"))


class AskUndo(Action[State]):
    kind = "undo request"
    slash = False
    by = "anyone"
    phases = ANY_PHASE

    request: UndoRequest
    card: Card

    def apply(self, state: State, ctx: Context) -> None:
        ctx.close(*(each for each in UndoRequest.open_in(state) if each.member == self.request.member))
        ctx.open(self.request.model_copy(), *self.request.seats)
        ctx.tell(EVERYONE, self.card)
