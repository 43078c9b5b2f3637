"""From a challenge to an open battle, and calling either off."""

from collections.abc import Mapping
from typing import Annotated, Any

from rules.core.action import Action, Option
from rules.core.battles.fighting import open_battle
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, only
from rules.core.pins import Pinned
from rules.core.prompt import Topic, Wanted
from rules.core.ref import Choice
from rules.core.time.timers import clear_timer
from rules.core.words.names import find, match
from rules.core.words.text import bold, command, count, listing
from rules.games.necromunda import battle_cards, books, income, steps
from rules.games.necromunda.state import Crew, Fight, Hive


def suggest_opponents(hive: Hive, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    return [
        Choice(name, f"{name} · Rating {gang.rating} · {count(hive.mains_left(name), 'main battle')} left")
        for name, gang in hive.gangs.items()
        if name != seat
    ]


def suggest_fights(hive: Hive, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    return [Choice(fight.id, f"#{fight.id} {fight.title}") for fight in hive.fights_of(seat or "")]


CALL_OFF_TIMER = "call-off-"
OPPONENT = Option("The other gang", suggest_opponents)
SIDE = Option("Save your main battle: a side one brings you no income or healing", label="A side battle for you?")
BATTLE = Option("Which battle, if you have several", suggest_fights)


def opponent_of(hive: Hive, seat: str, typed: str) -> str:
    hive.gang(seat)
    opponent = match(typed, hive.playing, "gang", offer=(name for name in hive.gangs if name != seat))
    if opponent == seat:
        raise Refused("That is your own gang. Choose another.")
    hive.gang(opponent)
    return opponent


def between(fights: Mapping[str, Fight], seat: str, opponent: str) -> Fight | None:
    return next((fight for fight in fights.values() if {seat, opponent} == set(fight.crews)), None)


def unplayed(hive: Hive, seat: str, typed: str | None) -> Fight:
    """The gang's open battle, for what must be done before it is played."""
    fights = hive.fights_of(seat)
    if typed is not None and typed.removeprefix("#").isdigit():
        fights = [each for each in fights if each.id == typed.removeprefix("#")]
    elif typed is not None:
        fights = [each for each in fights if find(typed, [each.enemy(seat), each.title])]
    if not fights:
        raise Refused(f"You have no such battle open. Open one with {command('gang battle')}.")
    if len(fights) > 1:
        raise Refused(f"Say which battle: {listing((f'#{f.id} against {f.enemy(seat)}' for f in fights), 'or')}.")
    if hive.battles[fights[0].id].report:
        raise Refused("That is for before the battle, and its result is reported. It is allowed in your next one.")
    return fights[0]


def _check_ready(hive: Hive, seat: str) -> None:
    steps.check_no_criticals(hive, seat)
    if hive.gangs[seat].spent:
        raise Refused(
            f"{seat} has nobody fit to fight. It can after {command('gang hire')}, a downtime with no battle "
            f"({command('gang regroup')}), or a new start ({command('gang found')})."
        )


def issue(hive: Hive, opponent: str, side: bool, ctx: Context) -> Fight:
    _check_ready(hive, ctx.seat)
    crews = {ctx.seat: Crew(main=not side), opponent: Crew(main=True)}
    hive.challenges[ctx.entry] = Fight(id=ctx.entry, crews=crews, cycle=hive.cycle)
    return hive.challenges[ctx.entry]


def announce(hive: Hive, fight: Fight, ctx: Context) -> None:
    seat, opponent = fight.crews
    main = {name: crew.main and hive.mains_left(name) > 0 for name, crew in fight.crews.items()}
    lines = [*battle_cards.kinds(main), *battle_cards.takeovers(fight)]
    if busy := [name for name in fight.crews if steps.step(hive, name)]:
        lines.append(f"⚠️ Accepting closes the unfinished downtime of {listing(busy)}, with its defaults.")
    card = Card(title=f"{seat} challenge {opponent}", lines=lines, colour=books.colour(hive, seat))
    ctx.tell(EVERYONE, card, ask=[f"challenge-{fight.id}", f"unchallenge-{fight.id}"])


def accept(hive: Hive, fight: Fight, side: bool, ctx: Context) -> None:
    fight.crews[ctx.seat].main = not side
    for seat in fight.crews:
        _check_ready(hive, seat)
    for seat, crew in fight.crews.items():
        income.close(hive, seat, ctx)
        gang = hive.gangs[seat]
        crew.main, crew.rating = crew.main and hive.mains_left(seat) > 0, gang.rating
        crew.flesh_wounds, gang.flesh_wounds, gang.plea = gang.flesh_wounds, [], None
        gang.mains_used += crew.main
    del hive.challenges[fight.id]
    battle = open_battle(hive, fight.title, {seat: seat for seat in fight.crews}, ctx)
    battle.due = False
    fight.id, hive.fights[battle.id] = battle.id, fight
    ctx.tell(EVERYONE, battle_cards.battle(hive, fight), ask=asks(fight))


def asks(fight: Fight) -> list[Wanted]:
    return [Topic("battle", fight.id), *(f"{name}-{fight.id}" for name in ("counter", "workshop", "before"))]


def release(hive: Hive, fight: Fight, *seats: str) -> None:
    """Hand back the stakes and attempts of takeovers that will not be played for."""
    for seat in seats:
        if takeover := fight.crews[seat].takeover:
            hive.gangs[seat].reputation += takeover.stake
            hive.gangs[seat].tried.pop(takeover.cycle, None)
            fight.crews[seat].takeover = None


def drop(hive: Hive, fights: list[Fight]) -> list[str]:
    for fight in fights:
        release(hive, hive.challenges.pop(fight.id), *fight.crews)
    return [fight.title for fight in fights]


def cancelled(hive: Hive, id_: str) -> None:
    fight = hive.fights.pop(id_)
    clear_timer(hive, CALL_OFF_TIMER + id_)
    release(hive, fight, *fight.crews)
    for seat, crew in fight.crews.items():
        gang = hive.gangs[seat]
        gang.mains_used = max(0, gang.mains_used - (crew.main and fight.cycle == hive.cycle))
        gang.flesh_wounds = list(dict.fromkeys(gang.flesh_wounds + crew.flesh_wounds))
        gang.downtime.over = gang.downtime.over and bool(hive.fights_of(seat))


class Challenge(Pinned[Hive]):
    """Challenge a gang to a battle."""

    kind = "gang battle"

    opponent: Annotated[str, OPPONENT]
    side: Annotated[bool, SIDE] = False

    def apply(self, hive: Hive, ctx: Context) -> None:
        opponent = opponent_of(hive, ctx.seat, self.opponent)
        challenge = between(hive.challenges, ctx.seat, opponent)
        fight = between(hive.fights, ctx.seat, opponent)
        self.pin(battle=met.id if (met := fight or challenge) else ctx.entry)
        if fight:
            card = battle_cards.battle(hive, fight)
            card.lines.insert(0, f"This battle is already open. Give its {command('result')} before you open another.")
            ctx.tell(only(ctx.seat), card, ask=asks(fight))
        elif challenge is None:
            announce(hive, issue(hive, opponent, self.side, ctx), ctx)
        elif challenge.challenger == opponent:
            accept(hive, challenge, self.side, ctx)
        else:
            raise Refused(f"You have already challenged {opponent}. The battle opens when they press Accept.")


def _challenge(hive: Hive, id_: str, seat: str) -> Fight:
    if id_ not in hive.challenges or seat not in hive.challenges[id_].crews:
        raise Refused("You have no such challenge to answer.")
    return hive.challenges[id_]


class Accept(Action[Hive]):
    kind = "gang accept"
    slash = False

    challenge: str
    side: bool = False

    def apply(self, hive: Hive, ctx: Context) -> None:
        fight = _challenge(hive, self.challenge, ctx.seat)
        if ctx.seat == fight.challenger:
            raise Refused(f"That is for {fight.enemy(ctx.seat)} to accept.")
        accept(hive, fight, self.side, ctx)


class Decline(Action[Hive]):
    kind = "gang decline"
    slash = False

    challenge: str

    def apply(self, hive: Hive, ctx: Context) -> None:
        fight = _challenge(hive, self.challenge, ctx.seat)
        (title,) = drop(hive, [fight])
        verb = "withdrew" if ctx.seat == fight.challenger else "declined"
        lines = [f"{bold(ctx.seat)} {verb} the challenge."]
        ctx.tell(EVERYONE, Card(title=f"No battle: {title}", lines=lines))
