"""Declaring a takeover: its bars and its stake."""

from collections.abc import Callable, Iterator
from typing import Annotated, Self

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.decision import Decision, Implied, answer
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, only
from rules.core.prompt import Answer, Prompt
from rules.core.ref import Choice, Filled
from rules.core.words.names import find, fold, match
from rules.core.words.text import bold
from rules.games.necromunda import calendar
from rules.games.necromunda.battles import briefing, fights
from rules.games.necromunda.battles.challenges import OpenChallenge
from rules.games.necromunda.battles.fights import OPPONENT, SIDE, FightRef, Opponent
from rules.games.necromunda.order import WARNINGS, BeforePlay
from rules.games.necromunda.state import Fight, Hive, Takeover
from rules.games.necromunda.territories import HIDEOUT

STAKE_GAP = 250


def _check_bars(hive: Hive, seat: str, opponent: str, cycle: int, when: Callable[[int], str]) -> None:
    """`when` words a cycle to come, given its number."""
    tried = hive.gangs[seat].tried
    if cycle in tried:
        again = cycle + 2 if tried[cycle] == opponent else cycle + 1
        raise Refused(
            f"A gang may try one takeover a cycle, and you tried {tried[cycle]} in cycle {cycle}. "
            f"You can try {opponent} {when(again)}."
        )
    # A battle left open from an earlier cycle can come after an attempt in a later one.
    for other in (cycle - 1, cycle + 1):
        if tried.get(other) == opponent:
            raise Refused(
                f"You can't try the same gang in two cycles running, and you tried {opponent} in cycle {other}. "
                f"They are open to you {when(other + 2)}."
            )
    held = len(hive.gangs[opponent].controlled)
    limit = hive.settings.territory_limit
    if held < limit:
        raise Refused(
            f"A gang under the territory limit can't be targeted, and {opponent} hold {held} of {limit}. "
            "They can be after their next main battle."
        )
    if threat := hive.threat(opponent):
        raise Refused(
            f"A gang faces one takeover at a time (house rule), and {threat[0]} are after the {threat[1]} of "
            f"{opponent}. You can try once that battle is settled."
        )


def _stake(hive: Hive, seat: str, opponent: str, battle: Fight | None) -> int:
    """Once a battle is open, it goes by the ratings that the battle opened with."""
    own = battle.crews[seat].rating if battle else hive.gangs[seat].rating
    theirs = battle.crews[opponent].rating if battle else hive.gangs[opponent].rating
    stake = max(0, own - theirs) // STAKE_GAP
    has = hive.gangs[seat].reputation.balance
    if stake > 0 and stake > has:
        raise Refused(
            f"You must stake 1 reputation for each {STAKE_GAP} of rating that you have over {opponent}: "
            f"({own} − {theirs}) ÷ {STAKE_GAP} is {stake}, and you have {has}. It is allowed once you have {stake} "
            f"reputation, or the gap is under {(has + 1) * STAKE_GAP}."
        )
    return stake


def allowed(hive: Hive, fight: Fight, seat: str) -> bool:
    """Whether the gang could declare one in this open battle, so that no button leads only to a refusal."""
    try:
        _check_bars(hive, seat, fight.enemy(seat), fight.cycle, str)
        _stake(hive, seat, fight.enemy(seat), fight)
    except Refused:
        return False
    return True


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
        hive.territories[name].choice("you have one already" if own and own.owns(name) else "")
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


def _declare(
    hive: Hive, opponent: str, typed: str, battle: Fight | None, ctx: Context, *, side: bool = False
) -> Takeover | None:
    """Take the gang's stake and its attempt. For a territory that it has already, the first try is only warned of."""
    gang = hive.gangs[ctx.seat]
    cycle = battle.cycle if battle else hive.cycle
    _check_bars(hive, ctx.seat, opponent, cycle, lambda number: calendar.when(hive, number, ctx))
    territory = _territory(hive, opponent, typed)
    stake = _stake(hive, ctx.seat, opponent, battle)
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

    opponent: str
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
                if fight.crews[fight.enemy(seat)].takeover and allowed(hive, fight, seat):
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
