"""Declaring a takeover: its bars and its stake."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, only
from rules.core.pins import Pinned
from rules.core.ref import Choice
from rules.core.words.names import find, fold, match
from rules.core.words.text import bold
from rules.games.necromunda import battle_cards, books, challenges, cycles
from rules.games.necromunda.state import Doubt, Fight, Hive, Takeover
from rules.games.necromunda.territories import HIDEOUT

STAKE_GAP = 250


def _check_bars(hive: Hive, seat: str, opponent: str, cycle: int, when: Callable[[int], str]) -> None:
    """`when` words the cycle that is so many ahead."""
    tried, limit = hive.gangs[seat].tried, hive.settings.territory_limit
    if cycle in tried:
        again = when(cycle + 1 + (tried[cycle] == opponent) - hive.cycle)
        raise Refused(
            f"A gang may try one takeover a cycle, and you tried {tried[cycle]} in cycle {cycle}. "
            f"You can try {opponent} {again}."
        )
    # A battle left open from an earlier cycle can come after an attempt in a later one.
    for other in (cycle - 1, cycle + 1):
        if tried.get(other) == opponent:
            raise Refused(
                f"You can't try the same gang in two cycles running, and you tried {opponent} in cycle {other}. "
                f"They are open to you {when(other + 2 - hive.cycle)}."
            )
    if (held := len(hive.gangs[opponent].controlled)) < limit:
        raise Refused(
            f"A gang under the territory limit can't be targeted, and {opponent} hold {held} of {limit}. "
            "They can be after their next main battle."
        )
    if threat := hive.threat(opponent):
        raise Refused(
            f"A gang faces one takeover at a time (house rule), and {threat[0]} are after the {threat[1]} of "
            f"{opponent}. You can try once that battle is settled."
        )


def _stake(hive: Hive, seat: str, opponent: str, fight: Fight | None) -> int:
    own, theirs = (fight.crews[name].rating if fight else hive.gangs[name].rating for name in (seat, opponent))
    stake, has = max(0, own - theirs) // STAKE_GAP, hive.gangs[seat].reputation
    if stake > has:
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


def _suggest_territories(hive: Hive, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    named = find(str(filled.get("opponent")), hive.gangs)
    if fight := hive.fights.get(str(filled.get("battle"))):
        named = fight.enemy(seat or "")
    own = [holding.name for holding in hive.gangs[seat].holdings] if seat and seat in hive.gangs else []
    rivals = [named] if named else [name for name in hive.gangs if name != seat]
    return [
        hive.territories[name].choice("you have one already" * (name in own))
        for rival in rivals
        for name in hive.gangs[rival].controlled
    ]


TERRITORY = Option("The territory that you take if you win", _suggest_territories)


class AttackTerritory(Pinned[Hive]):
    """Try to take over a gang's territory, challenging them if no battle is open."""

    kind = "attack territory"

    opponent: Annotated[str, challenges.OPPONENT]
    territory: Annotated[str, TERRITORY]
    side: Annotated[bool, challenges.SIDE] = False

    def apply(self, hive: Hive, ctx: Context) -> None:
        seat, opponent = ctx.seat, challenges.opponent_of(hive, ctx.seat, self.opponent)
        gang, fight = hive.gangs[seat], challenges.between(hive.fights, seat, opponent)
        if fight:
            challenges.unplayed(hive, seat, fight.id)
        met = fight or challenges.between(hive.challenges, seat, opponent)
        self.pin(battle=met.id if met else ctx.entry)
        cycle = fight.cycle if fight else hive.cycle
        _check_bars(hive, seat, opponent, cycle, lambda ahead: cycles.when(hive, ahead, ctx))
        territory, stake = _territory(hive, opponent, self.territory), _stake(hive, seat, opponent, fight)
        doubt = hive.doubts.pop(seat, None)
        warned = doubt is not None and (doubt.opponent, doubt.territory) == (opponent, territory)
        warning = not warned and any(holding.name == territory for holding in gang.holdings)
        self.pin(**{"set of territories": "warned" if warning else "declared"})
        if warning:
            hive.doubts[seat] = Doubt(id=ctx.entry, opponent=opponent, territory=territory, side=self.side)
            lines = [
                f"No gang holds two of a territory. If you win, {opponent} lose their {bold(territory)}, but one copy "
                "is your discard, so you gain nothing. Nothing is declared yet."
            ]
            ctx.tell(only(seat), Card(title=f"You already have {territory}", lines=lines))
            return
        gang.reputation -= stake
        gang.tried[cycle] = opponent
        self._declare(hive, opponent, Takeover(territory=territory, stake=stake, cycle=cycle), fight, ctx)

    def _declare(self, hive: Hive, opponent: str, takeover: Takeover, fight: Fight | None, ctx: Context) -> None:
        seat = ctx.seat
        if fight:
            fight.crews[seat].takeover = takeover
            lines = battle_cards.takeovers(fight)
            card = Card(title=f"{seat} move on {takeover.territory}", lines=lines, colour=books.colour(hive, seat))
            ctx.tell(EVERYONE, card, ask=challenges.asks(fight))
            return
        challenge = challenges.between(hive.challenges, seat, opponent) or challenges.issue(
            hive, opponent, self.side, ctx
        )
        challenge.crews[seat].takeover = takeover
        if challenge.challenger == seat:
            challenge.crews[seat].main &= not self.side
            challenges.announce(hive, challenge, ctx)
        else:
            challenges.accept(hive, challenge, self.side, ctx)


class TakeoverHere(Pinned[Hive]):
    kind = "gang takeover"
    slash = False

    battle: str
    territory: Annotated[str, TERRITORY]

    def apply(self, hive: Hive, ctx: Context) -> None:
        opponent = challenges.unplayed(hive, ctx.seat, self.battle).enemy(ctx.seat)
        attack = AttackTerritory(opponent=opponent, territory=self.territory)
        attack.pins = self.pins
        attack.apply(hive, ctx)


class NeverMind(Action[Hive]):
    kind = "gang never-mind"
    slash = False

    def apply(self, hive: Hive, ctx: Context) -> None:
        hive.doubts.pop(ctx.seat, None)
        ctx.tell(only(ctx.seat), Card(title="No takeover was declared"))
