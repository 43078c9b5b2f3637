"""An offer: one seat proposes, and another accepts or declines."""

from rules.core.context import Context
from rules.core.decision import Decision, answer
from rules.core.seats.naming import SeatName
from rules.core.state import S


class Offer(Decision[S]):
    """Opened for the seat that it is made to. Its maker may withdraw it, and it goes if they leave the game."""

    maker: SeatName

    def accepted(self, state: S, ctx: Context, /) -> None:
        raise NotImplementedError

    def dropped(self, state: S, ctx: Context, /) -> None:
        """It was declined, or withdrawn if `ctx.seat` is its maker."""
        raise NotImplementedError

    def stands(self, state: S, /) -> bool:
        return self.maker in state.playing

    @answer("Accept", style="success")
    def accept(self, state: S, ctx: Context, /) -> None:
        self.accepted(state, ctx)

    @answer("Decline")
    def decline(self, state: S, ctx: Context, /) -> None:
        self.dropped(state, ctx)

    @answer("Withdraw", by=lambda offer: [offer.maker])
    def withdraw(self, state: S, ctx: Context, /) -> None:
        self.dropped(state, ctx)
