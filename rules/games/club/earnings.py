"""Paying a player: rewards, and rolls on the file's tables."""

from collections.abc import Iterable, Mapping

from rules.core.context import Context
from rules.core.house import rewards
from rules.core.house.rewards import Gain, Reward
from rules.core.house.tables import RollOnTable
from rules.core.words.text import listing
from rules.games.club.state import Club, tally


class Payee:
    """A player who is being paid, for something that belongs to a round."""

    def __init__(self, club: Club, seat: str, ctx: Context, round_: int | None = None) -> None:
        self.club = club
        self.seat = seat
        self.ctx = ctx
        self.player = club.players[seat]
        self.round = round_ or club.round
        self.values = {"round": self.round}  # of the names that an amount may be

    def knowing(self, values: Mapping[str, int]) -> "Payee":
        self.values.update(values)
        return self

    def work_out(self, reward: Reward, why: str) -> list[Gain]:
        return rewards.work_out(reward, self.values, self.ctx.dice, why, self.club.seats[self.seat].id)

    def take(self, gains: list[Gain], why: str, *, buying: bool = False) -> list[Gain]:
        """A purchase may not overdraw a counter. A loss that the rules impose may."""
        for gain in gains:
            counter = self.player.counters[gain.counter]
            if buying:
                counter.pay(-gain.amount, why, self.ctx)
            else:
                counter.add(gain.amount, why, self.ctx)
            tally(self.player.records(self.round)[1].gained, gain.counter, gain.amount)
        return gains

    def give(self, reward: Reward, why: str) -> list[Gain]:
        return self.take(self.work_out(reward, why), why)

    def roll(self, table: str) -> str:
        line, gives = self.club.book.tables[table].roll(table, self.club.seats[self.seat].id, self.ctx)
        return f"{line} {self.said(self.give(gives, f'the {table} table'))}." if gives else line

    def said(self, gains: Iterable[Gain]) -> str:
        """Each gain, with its working and the balance that it leaves."""
        parts = [f"{gain}, now {self.player.counters[gain.counter].balance}" for gain in gains]
        return "; ".join(parts) or "nothing"


def total(gains: Iterable[Gain]) -> str:
    return listing(map(str, gains))


class RollOnClubTable(RollOnTable):
    kind = "club roll"
    slash = False
    replaces = (RollOnTable,)

    def give(self, club: Club, reward: Reward, table: str, ctx: Context) -> list[Gain]:
        return Payee(club, ctx.seat, ctx).give(reward, f"the {table} table")
