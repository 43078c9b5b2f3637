"""The entry that an undo leaves. `replay` works the undo out."""

from rules.core.action import Action
from rules.core.context import Context
from rules.core.notice import GM, Audience, Card
from rules.core.rolls import Roll
from rules.core.seats.renaming import Renaming
from rules.core.state import ANY_PHASE, S, State
from rules.core.time.timers import give_grace
from rules.core.words.text import command


class SecretOrder(Action[S]):
    """An action that reads and changes only its own seat's secrets. Under fog of war, players can undo no other."""

    secret = True

    @classmethod
    def check_giver(cls, state: S, seat: str, key: int | None, /) -> None:
        """Refuse a member of the seat who may not give such an order, and so may not take one back."""
        return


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
    renaming: Renaming | None = None  # a replay keeps the names that seats had, so this takes a new name back
    audience: Audience = GM
    card: Card = Card(title="")

    def apply(self, state: State, ctx: Context) -> None:
        give_grace(state, ctx)
        if self.renaming:
            self.renaming.note(ctx).make(state)
            ctx.acting = ctx.acting and state.present_name(ctx.acting)
        label = ctx.entry if self.audience.everyone else ctx.secret_entry
        lines = [*self.card.lines, f"To take this back: {command('undo')} with entry {label}."]
        ctx.tell(self.audience, self.card.model_copy(update={"lines": lines}))
