"""A ladder league: the worked example of docs/architecture.md."""

from typing import Annotated

from pydantic import Field

from rules.core import state as core
from rules.core.action import Action, Option
from rules.core.battles.fighting import open_battle
from rules.core.decision import Allowance
from rules.core.notice import EVERYONE, Card
from rules.core.offer import Offer
from rules.core.ref import SeatRef
from rules.core.ruleset import Ruleset
from rules.core.seats.naming import SeatName
from rules.core.words import reports


class Settings(core.Settings):
    reach: int = Field(default=2, ge=1, description="How many rungs up a challenge may go")


class League(core.State):
    settings: Settings
    rungs: list[SeatName] = []

    def overtake(self, seat, other):
        if self.rungs.index(seat) > self.rungs.index(other):
            self.rungs.remove(seat)
            self.rungs.insert(self.rungs.index(other), seat)


class Challenge(Action[League]):
    """Challenge someone above you."""

    kind = "ladder challenge"

    opponent: Annotated[SeatRef, Option("Who")]

    def apply(self, league, ctx):
        opponent = self.opponent.resolve(league, ctx)
        if not 0 < league.rungs.index(ctx.seat) - league.rungs.index(opponent) <= league.settings.reach:
            ctx.forbid(f"Challenge someone up to {league.settings.reach} rungs above you.")
        ctx.open(Gauntlet(maker=ctx.seat), opponent)
        ctx.tell(EVERYONE, Card(title=f"{ctx.seat} challenges {opponent}"))


class Gauntlet(Offer[League]):
    kind = "ladder gauntlet"
    text = "answer the challenge"

    def allowance(self, league):
        return Allowance("The answer to a challenge", "1 week")

    def accepted(self, league, ctx):
        sides = {self.maker: self.maker, ctx.seat: ctx.seat}
        battle = open_battle(league, " v ".join(sides), sides, ctx)
        ctx.tell(EVERYONE, Card(title=battle.title))

    def dropped(self, league, ctx):
        ctx.tell(EVERYONE, Card(title=f"{ctx.seat} calls the challenge off"))

    def lapse(self, league, ctx):
        league.overtake(self.maker, self.seats[0])
        ctx.tell(EVERYONE, Card(title=f"{self.maker} climbs unopposed"))


class Rungs(reports.Reports[League]):
    def standings(self, league):
        places = [
            reports.Place(seat, rank=(-rung,), headline=f"rung {rung}", cells=[rung])
            for rung, seat in enumerate(league.rungs, 1)
        ]
        return reports.standings(league, [], ["rung"], places)


class Ladder(Ruleset[League]):
    key = "ladder"
    title = "Ladder league"
    state = League
    actions = (Challenge,)
    reports = Rungs()

    def seat_founded(self, league, seat, ctx):
        league.rungs.append(seat)

    def seat_left(self, league, seat, ctx):
        league.rungs.remove(seat)

    def battle_decided(self, league, battle, winner, ctx):
        if winner:
            league.overtake(winner, next(seat for seat in battle.seats if seat != winner))
