"""Declaring a takeover, or a counter."""

from collections.abc import Iterator
from typing import Annotated, Self

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.decision import Decision, Implied, answer
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, only
from rules.core.prompt import Answer, Prompt
from rules.core.ref import Choice, Filled
from rules.core.seats.naming import SeatName
from rules.core.words.names import find, fold, match
from rules.core.words.text import bold
from rules.games.necromunda import calendar
from rules.games.necromunda.battles import bars, briefing, fights
from rules.games.necromunda.battles.challenges import OpenChallenge
from rules.games.necromunda.battles.fights import OPPONENT, SIDE, FightRef, Opponent
from rules.games.necromunda.order import WARNINGS, BeforePlay
from rules.games.necromunda.state import Fight, Hive, Takeover
from rules.games.necromunda.territories import HIDEOUT


def _territory(hive: Hive, opponent: str, typed: str) -> str:
    held = hive.gangs[opponent].controlled
    if find(typed, held) is None and fold(typed) in (fold(HIDEOUT), "hideout"):
        raise Refused("A gang's hideout can never be taken. Choose one of its territories.")
    return match(typed, held, f"territory of {opponent}")


def _suggest_territories(hive: Hive, seat: str | None, filled: Filled) -> list[Choice]:
    named = find(str(filled.get("opponent")), hive.gangs)
    if fight := next((each for each in hive.fights.values() if FightRef.to(each.id) == filled.get("battle")), None):
        named = fight.enemy(seat or "")
    rivals = [named] if named else [name for name in hive.gangs if name != seat]
    own = hive.gangs.get(seat or "")
    return [
        Choice(name, f"{name} · you have one already") if own and own.owns(name) else hive.territories[name].choice()
        for rival in rivals
        for name in hive.gangs[rival].controlled
    ]


TERRITORY = Option("The territory that you take if you win", _suggest_territories)


class AttackTerritory(Action[Hive]):
    """Try to take over a gang's territory, challenging them if no battle is open."""

    kind = "attack territory"

    opponent: Annotated[Opponent, OPPONENT]
    territory: Annotated[str, TERRITORY]
    side: Annotated[bool, SIDE] = False

    def apply(self, hive: Hive, ctx: Context) -> None:
        opponent = self.opponent.founded(hive, ctx)
        fight = fights.with_opponent(hive, opponent, ctx)
        if fight and fight.id in hive.fights:
            TakeoverHere(battle=FightRef.to(fight.id), territory=self.territory).apply(hive, ctx)
            return
        takeover = _declare(hive, opponent, self.territory, None, ctx, side=self.side)
        if takeover is None:
            return
        challenge = OpenChallenge.to(fight, hive) if fight else OpenChallenge.issue(hive, opponent, self.side, ctx)
        crew = challenge.fight.crews[ctx.seat]
        crew.takeover = takeover
        if challenge.maker == opponent:
            challenge.take_up(hive, ctx, side=self.side)
            return
        if self.side:
            crew.main = False
        challenge.announce(hive, ctx)


class TakeoverHere(Action[Hive]):
    """In a battle that is already open."""

    kind = "gang takeover"
    slash = False

    battle: FightRef
    territory: Annotated[str, TERRITORY]

    def apply(self, hive: Hive, ctx: Context) -> None:
        fight = FightRef.unplayed(self.battle, hive, ctx)
        takeover = _declare(hive, fight.enemy(ctx.seat), self.territory, fight, ctx)
        if takeover is None:
            return
        fight.crews[ctx.seat].takeover = takeover
        title = f"{ctx.seat} move on {takeover.territory}"
        card = Card(title=title, lines=briefing.takeovers(fight), colour=hive.colour(ctx.seat))
        ctx.tell(EVERYONE, card, ask=briefing.buttons(fight))
        briefing.offer_own(hive, fight, fight.enemy(ctx.seat), ctx)


def _declare(
    hive: Hive, opponent: str, typed: str, battle: Fight | None, ctx: Context, *, side: bool = False
) -> Takeover | None:
    """Take the gang's stake and its attempt. For a territory that it has already, the first try is only warned of."""
    gang = hive.gangs[ctx.seat]
    cycle = battle.cycle if battle else hive.cycle
    if barred := bars.against(hive, ctx.seat, opponent, cycle, lambda number: calendar.when(hive, number, ctx)):
        ctx.forbid(barred)
    territory = ctx.memory.once("territory", lambda: _territory(hive, opponent, typed))
    own, theirs = bars.ratings(hive, ctx.seat, opponent, battle)
    if short := bars.short_of_stake(own, theirs, gang.reputation.balance):
        ctx.forbid(short)
    stake = ctx.memory.once("stake", lambda: bars.stake(own, theirs))
    warnings = Duplicate.open_in(hive, seat=ctx.seat)
    warned = any((each.opponent, each.territory) == (opponent, territory) for each in warnings)
    ctx.close(*warnings)
    # Whatever the gang holds in a replay, a warning stays a warning, and a declaration a declaration.
    if ctx.memory.once("warning", lambda: gang.owns(territory) and not warned):
        ctx.open(Duplicate(opponent=opponent, territory=territory, side=side), ctx.seat)
        lines = [
            f"No gang holds two of a territory. If you win, {opponent} lose their {bold(territory)}, but one copy "
            "is your discard, so you gain nothing. Nothing is declared yet."
        ]
        ctx.tell(only(ctx.seat), Card(title=f"You already have {territory}", lines=lines))
        return None
    if stake:
        gang.reputation.pay(stake, f"Staked on {territory}", ctx)
    gang.tried[cycle] = opponent
    return Takeover(territory=territory, stake=stake, cycle=cycle)


class Duplicate(Decision[Hive]):
    """A takeover that has been warned of, and not declared. It goes with the gang's next result, or the cycle."""

    kind = "gang duplicate"
    optional = True
    secret = True
    order = WARNINGS

    opponent: SeatName
    territory: str
    side: bool

    def stands(self, hive: Hive) -> bool:
        return self.opponent in hive.gangs

    def buttons(self, hive: Hive) -> list[Answer]:
        again = {"opponent": Opponent.to(hive.seats[self.opponent].id), "territory": self.territory, "side": self.side}
        return [Answer("Attack anyway", AttackTerritory, again), self.button(Duplicate.never_mind)]

    @answer("Never mind", secret=False)
    def never_mind(self, hive: Hive, ctx: Context) -> None:
        ctx.tell(only(ctx.seat), Card(title="No takeover was declared"))


class Counter(Implied[Hive]):
    """For as long as a gang whose territory is at stake could still try for one of the enemy's."""

    kind = briefing.COUNTER

    @classmethod
    def arising(cls, hive: Hive) -> Iterator[Self]:
        for fight in fights.unplayed(hive):
            for seat in fight.crews:
                if bars.may_counter(hive, fight, seat):
                    yield cls(about=fight.id, seats=[seat])

    def prompts(self, hive: Hive) -> Iterator[Prompt]:
        fight = hive.fights[self.about]
        enemy = fight.enemy(self.seats[0])
        takeover = fight.crews[enemy].takeover
        assert takeover is not None
        yield self.prompt(
            hive,
            text=f"defend {takeover.territory}, and counter first if you wish",
            answers=[Answer("Counter", TakeoverHere, {"battle": FightRef.to(fight.id)}, ask=("territory",))],
            owner=enemy,
            order=BeforePlay.COUNTER.of(hive, fight.id),
        )
