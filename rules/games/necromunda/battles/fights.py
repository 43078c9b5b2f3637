"""Naming an opponent or an open battle, and handing back what a battle that is not played had taken."""

from collections.abc import Iterable

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.ref import Filled, Named, Ref
from rules.core.state import Battle
from rules.core.words.names import find
from rules.core.words.text import command, count, listing
from rules.games.necromunda.state import Fight, Hive

OPPONENT = Option("The other gang")
SIDE = Option("Save your main battle: a side one brings you no income or healing", label="A side battle for you?")
BATTLE = Option("Which battle, if you have several")


class Opponent(Ref[Hive, str]):
    """Another gang, found as its seat."""

    noun = "gang"

    @classmethod
    def among(cls, hive: Hive, seat: str | None, filled: Filled) -> Iterable[Named[str]]:
        for name, gang in hive.gangs.items():
            label = f"{name} · Rating {gang.rating} · {count(hive.mains_left(name), 'main battle')} left"
            yield Named(hive.seats[name].id, name, name, label, offered=name != seat)
        for name in hive.playing:
            if name not in hive.gangs:
                yield Named(hive.seats[name].id, name, name, offered=False)

    def founded(self, hive: Hive, ctx: Context) -> str:
        """Their seat, having checked that both gangs exist."""
        hive.gang(ctx.seat)
        opponent = self.resolve(hive, ctx)
        if opponent == ctx.seat:
            raise Refused("That is your own gang. Choose another.")
        hive.gang(opponent)
        return opponent


class FightRef(Ref[Hive, Fight]):
    """One of the gang's open battles, by its number, its title or its enemy."""

    noun = "battle"

    @classmethod
    def among(cls, hive: Hive, seat: str | None, filled: Filled) -> Iterable[Named[Fight]]:
        return [Named(each.id, each.id, each, f"#{each.id} {each.title}") for each in hive.fights_of(seat or "")]

    @classmethod
    def unplayed(cls, typed: "FightRef | None", hive: Hive, ctx: Context) -> Fight:
        """For what must be done before the battle is played."""
        if typed and typed.by_id:
            fight = typed.resolve(hive, ctx)
        else:
            fight = cls.assume(hive, ctx, lambda: _fitting(hive, ctx.seat, typed).id)
        check_unplayed(hive, fight)
        return fight


def _fitting(hive: Hive, seat: str, typed: str | None) -> Fight:
    fights = hive.fights_of(seat)
    if typed and typed.removeprefix("#").isdigit():
        fights = [each for each in fights if each.id == typed.removeprefix("#")]
    elif typed:
        fights = [each for each in fights if find(typed, [each.enemy(seat), each.title])]
    if not fights:
        raise Refused(f"You have no such battle open. Open one with {command('gang battle')}.")
    if len(fights) > 1:
        choices = listing((f"#{each.id} against {each.enemy(seat)}" for each in fights), "or")
        raise Refused(f"Say which battle: {choices}.")
    return fights[0]


def is_unplayed(hive: Hive, battle: str) -> bool:
    return battle in hive.battles and hive.battles[battle].report is None


def unplayed(hive: Hive) -> list[Fight]:
    return [fight for fight in hive.fights.values() if is_unplayed(hive, fight.id)]


def check_unplayed(hive: Hive, fight: Fight) -> None:
    if not is_unplayed(hive, fight.id):
        raise Refused("That is for before the battle, and its result is reported. It is allowed in your next one.")


def with_opponent(hive: Hive, opponent: str, ctx: Context) -> Fight | None:
    """The open battle or the challenge between the two gangs.

    One command challenges, accepts or joins in, depending on this. So a replay must find what the move found.
    """
    fight = next((each for each in hive.engagements(ctx.seat) if opponent in each.crews), None)
    found = fight.id if fight else ""
    if ctx.memory.once("battle with the opponent", lambda: found) != found:
        raise Refused(FightRef.gone(found))
    return fight


def release(hive: Hive, fight: Fight, seat: str, ctx: Context) -> None:
    """Hand back the stake and the attempt of a takeover that will not be played for."""
    takeover = fight.crews[seat].takeover
    if takeover is None:
        return
    gang = hive.gangs[seat]
    if takeover.stake:
        gang.reputation.add(takeover.stake, "The stake, handed back", ctx)
    gang.tried.pop(takeover.cycle, None)
    fight.crews[seat].takeover = None


def cancelled(hive: Hive, battle: Battle, ctx: Context) -> None:
    fight = hive.fights.pop(battle.id)
    for seat, crew in fight.crews.items():
        release(hive, fight, seat, ctx)
        gang = hive.gangs[seat]
        if crew.main and fight.cycle == hive.cycle:
            gang.mains_used = max(0, gang.mains_used - 1)
        gang.flesh_wounds = list(dict.fromkeys(gang.flesh_wounds + crew.flesh_wounds))
