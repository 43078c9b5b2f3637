"""From a challenge to an open battle."""

from collections.abc import Iterator
from typing import Annotated, Self

from rules.core.action import Action
from rules.core.battles.fighting import open_battle
from rules.core.context import Context
from rules.core.decision import Implied, answer
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, only
from rules.core.offer import Offer
from rules.core.prompt import Answer, Prompt
from rules.core.ruleset import Match
from rules.core.time.timers import DEADLINE
from rules.core.words.text import bold, command
from rules.games.necromunda.battles import briefing, fights
from rules.games.necromunda.battles.fights import OPPONENT, SIDE, Opponent
from rules.games.necromunda.downtime import income, receipts
from rules.games.necromunda.order import CHALLENGES, MAIN_BATTLES
from rules.games.necromunda.state import Crew, Fight, Hive, ProposedFight


class MainBattles(Implied[Hive]):
    kind = receipts.MAIN_BATTLES
    text = "play your main battles"
    each = True
    timer = DEADLINE
    order = MAIN_BATTLES

    @classmethod
    def arising(cls, hive: Hive) -> list[Self]:
        seats = [seat for seat in hive.gangs if hive.mains_left(seat)]
        return [cls(about=str(hive.cycle), seats=seats)] if seats else []

    def buttons(self, hive: Hive) -> list[Answer]:
        return [Answer("Challenge a gang", Challenge, ask=("opponent", "side"), style="primary")]


class Challenge(Action[Hive]):
    """Challenge a gang to a battle."""

    kind = "gang battle"

    opponent: Annotated[Opponent, OPPONENT]
    side: Annotated[bool, SIDE] = False

    def apply(self, hive: Hive, ctx: Context) -> None:
        opponent = self.opponent.founded(hive, ctx)
        fight = fights.with_opponent(hive, opponent, ctx)
        if fight is None:
            OpenChallenge.issue(hive, opponent, self.side, ctx).announce(hive, ctx)
        elif fight.id in hive.fights:
            card = briefing.card(hive, fight)
            card.lines.insert(0, f"This battle is already open. Give its {command('result')} before you open another.")
            ctx.tell(only(ctx.seat), card, ask=[*briefing.buttons(fight), *briefing.own_buttons(fight, ctx.seat)])
        elif fight.challenger == opponent:
            OpenChallenge.to(fight, hive).take_up(hive, ctx, side=self.side)
        else:
            raise Refused(f"You have already challenged {opponent}. The battle opens when they press Accept.")


class OpenChallenge(Offer[Hive], ProposedFight):
    """It lapses when the cycle turns."""

    kind = "gang challenge"
    order = CHALLENGES

    @classmethod
    def issue(cls, hive: Hive, opponent: str, side: bool, ctx: Context) -> Self:
        _check_ready(hive, ctx.seat, ctx)
        crews = {ctx.seat: Crew(main=not side), opponent: Crew(main=True)}
        fight = Fight(id=ctx.entry, crews=crews, cycle=hive.cycle)
        return ctx.open(cls(maker=ctx.seat, fight=fight), opponent)

    @classmethod
    def to(cls, fight: Fight, hive: Hive) -> Self:
        return next(each for each in cls.open_in(hive) if each.fight.id == fight.id)

    def announce(self, hive: Hive, ctx: Context) -> None:
        crews = self.fight.crews
        main = {seat: crew.main and hive.mains_left(seat) > 0 for seat, crew in crews.items()}
        lines = [*briefing.kinds(main), *briefing.takeovers(self.fight)]
        card = Card(title=f"{self.maker} challenge {self.seats[0]}", lines=lines, colour=hive.colour(self.maker))
        ctx.tell(EVERYONE, card, ask=[self])

    def question(self, hive: Hive) -> str:
        return f"answer the challenge of {self.maker}"

    @classmethod
    def not_owed(cls, hive: Hive, seat: str | None) -> str:
        return "You have no such challenge to answer."

    def buttons(self, hive: Hive) -> list[Answer]:
        if hive.mains_left(self.seats[0]):
            replies = [OpenChallenge.accept, OpenChallenge.accept_as_side, OpenChallenge.decline]
        else:
            replies = [OpenChallenge.accept, OpenChallenge.decline]
        return [self.button(each) for each in replies]

    def prompts(self, hive: Hive) -> Iterator[Prompt]:
        yield self.prompt(hive, owner=self.maker)
        yield self.aside("withdraw", [self.button(OpenChallenge.withdraw)], [self.maker], owner=self.seats[0])

    def accepted(self, hive: Hive, ctx: Context) -> None:
        self.take_up(hive, ctx, side=False)

    @answer("Make it my side battle")
    def accept_as_side(self, hive: Hive, ctx: Context) -> None:
        self.take_up(hive, ctx, side=True)

    def dropped(self, hive: Hive, ctx: Context) -> None:
        self.drop(hive, ctx)
        verb = "withdrew" if ctx.seat == self.maker else "declined"
        lines = [f"{bold(ctx.seat)} {verb} the challenge."]
        ctx.tell(EVERYONE, Card(title=f"No battle: {self.fight.title}", lines=lines))

    def drop(self, hive: Hive, ctx: Context) -> None:
        self.close(hive)
        for seat in self.fight.crews:
            fights.release(hive, self.fight, seat, ctx)

    def take_up(self, hive: Hive, ctx: Context, *, side: bool) -> None:
        """Open the battle."""
        self.close(hive)
        fight = self.fight
        fight.crews[ctx.seat].main = not side
        for seat in fight.crews:
            _check_ready(hive, seat, ctx)
        battle = open_battle(hive, fight.title, {seat: seat for seat in fight.crews}, ctx)
        battle.due = False
        fight.id = battle.id
        hive.fights[fight.id] = fight
        for seat, crew in fight.crews.items():
            income.battle_opens(hive, seat, ctx)
            _muster(hive, seat, crew, ctx)
        ctx.tell(EVERYONE, briefing.card(hive, fight), ask=briefing.buttons(fight))
        for seat in fight.crews:
            briefing.offer_own(hive, fight, seat, ctx)


def _check_ready(hive: Hive, seat: str, ctx: Context) -> None:
    if hive.gangs[seat].spent:
        ctx.forbid(
            f"{seat} has nobody fit to fight. It can after {command('gang hire')}, a downtime with no battle "
            f"({command('gang regroup')}), or a new start ({command('gang found')})."
        )


def _muster(hive: Hive, seat: str, crew: Crew, ctx: Context) -> None:
    gang = hive.gangs[seat]
    crew.rating = gang.rating
    crew.flesh_wounds = gang.flesh_wounds
    gang.flesh_wounds = []
    crew.main = ctx.memory.once("main battle", lambda: crew.main and hive.mains_left(seat) > 0)
    if crew.main:
        gang.mains_used += 1


def match(hive: Hive, seat: str, rival: str) -> Match | None:
    """A gang with no main battle left can still play a side one."""
    if any(each not in hive.gangs or hive.gangs[each].spent for each in (seat, rival)):
        return None
    if any(rival in fight.crews for fight in hive.engagements(seat)):
        return None
    challenge = Answer(f"Challenge {rival}", Challenge, {"opponent": Opponent.to(hive.seats[rival].id)})
    return Match(challenge, times=max(1, hive.mains_left(seat)))


def no_battle(hive: Hive, seat: str | None) -> str:
    for fight in hive.challenges:
        if seat in fight.crews:
            return f"That battle opens when {fight.enemy(fight.challenger)} press Accept. Report it after that."
    return f"No battle is open. Open it with {command('gang battle')}, even if you have played it already."
