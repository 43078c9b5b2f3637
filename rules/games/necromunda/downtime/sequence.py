"""The order of a downtime: which question a gang is at, and going on to its next downtime."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import ClassVar, Self

from rules.core.action import Option
from rules.core.context import Context
from rules.core.decision import Decision, Implied
from rules.core.model import Refused
from rules.core.notice import Section
from rules.core.prompt import Prompt
from rules.core.ref import Filled, Named, Ref
from rules.core.words.text import bold, command, listing
from rules.games.necromunda import holdings, order, stash
from rules.games.necromunda.state import Downtime, Gang, Hive

MOST_EARLIER = 10
# A public card has five buttons, and one of them opens the downtime.
_MOST_BUTTONS = 4


class Step(Decision[Hive]):
    """A question of a gang's downtime, which it is `about`. They are asked one at a time, lowest `order` first."""

    queue = "downtime"
    summary: ClassVar[str]  # in the history: "doctor to find"
    unhurried: ClassVar[bool] = False  # its card offers work and reputation too
    menu: ClassVar[str] = ""  # holds its answers, when they are too many for buttons

    @property
    def seat(self) -> str:
        return self.seats[0]

    @classmethod
    def downtime_begun(cls, hive: Hive, seat: str, ctx: Context) -> None:
        """For a step that is opened at the start of a downtime."""
        return

    def summarised(self, hive: Hive) -> str:
        return self.summary

    def guidance(self, hive: Hive) -> list[Section]:
        """What the gang needs to know to answer."""
        return []

    def prompts(self, hive: Hive) -> Iterator[Prompt]:
        prompt = self.prompt(hive, order=order.downtime_of(hive, self.seat))
        if self.menu and len(prompt.offered(hive)) > _MOST_BUTTONS:
            prompt = replace(prompt, menu=self.menu)
        yield prompt


class ImpliedStep(Step, Implied[Hive]):
    @classmethod
    def applies(cls, gang: Gang) -> bool:
        raise NotImplementedError

    @classmethod
    def arising(cls, hive: Hive) -> Iterable[Self]:
        for seat, gang in hive.gangs.items():
            if cls.applies(gang):
                yield cls(about=gang.downtime.id, seats=[seat])


def current(hive: Hive, seat: str) -> Step | None:
    """The step that the gang is at. Unlike the prompts, this can be read in the middle of a move."""
    gang = hive.gangs[seat]
    steps = [step for step in Step.open_in(hive, seat=seat) if step.stands(hive)]
    steps += [kind(about=gang.downtime.id, seats=[seat]) for kind in ImpliedStep.__subclasses__() if kind.applies(gang)]
    return min(steps, key=lambda step: step.order, default=None)


def unfinished(hive: Hive, seat: str) -> bool:
    """Whether the downtime that the gang is in has anything left to ask."""
    gang = hive.gangs[seat]
    downtime = gang.downtime
    if not downtime.banked or any(each.id in downtime.hurt for each in gang.those("critical")):
        return True
    return any(step.stands(hive) for step in Step.open_in(hive, seat=seat, about=downtime.id))


class DowntimeRef(Ref[Hive, Downtime]):
    """One of the gang's downtimes, by its battle. A move is never replayed in another."""

    noun = "downtime"

    @classmethod
    def among(cls, hive: Hive, seat: str | None, filled: Filled) -> Iterable[Named[Downtime]]:
        if seat not in hive.gangs:
            return
        gang = hive.gangs[seat]
        for each in (gang.downtime, *reversed(gang.earlier), *gang.later):
            offered = bool(each.enemy) and each.begun and not each.over
            yield Named(each.id, f"#{each.id} {each.enemy}", each, offered=offered, aliases=(each.id, each.enemy))


EARLIER = Option("An earlier battle, if you have gone on to the next one's downtime")


def in_downtime(hive: Hive, ctx: Context, named: DowntimeRef | None = None) -> Gang:
    """The gang that is acting, in the downtime that its move is for."""
    gang = hive.gang(ctx.seat)
    meant = named.resolve(hive, ctx) if named else DowntimeRef.assume(hive, ctx, lambda: gang.downtime.id)
    if not meant.begun:
        ctx.forbid(f"The oldest battle comes first. Finish the downtime {gang.downtime.title}.")
    if meant is not gang.downtime:
        turn_to(hive, ctx.seat, meant, ctx)
    return gang


def check_in_time(gang: Gang, ctx: Context) -> None:
    if gang.downtime.over:
        ctx.forbid(
            f"The downtime {gang.downtime.title} is closed: a battle can be entered until the end of the next cycle. "
            f"The GM can still use {command('gm adjust')}."
        )


def after_battle(hive: Hive, ctx: Context, named: DowntimeRef | None = None) -> Gang:
    gang = in_downtime(hive, ctx, named)
    if gang.downtime.enemy:
        check_in_time(gang, ctx)
        return gang
    if hive.fights_of(ctx.seat):
        raise Refused(f"That follows a battle, so first have its {command('result')} confirmed.")
    raise Refused(f"That follows a battle, and this downtime had none. Open one with {command('gang battle')}.")


def add_downtime(gang: Gang, id_: str, title: str, cycle: int, *, main: bool, enemy: str = "") -> Downtime:
    """It waits behind any that the gang has not finished."""
    gang.downtimes += 1
    downtime = Downtime(id=id_, title=title, number=gang.downtimes, cycle=cycle, main=main, enemy=enemy, begun=False)
    gang.later.append(downtime)
    return downtime


def advance(hive: Hive, seat: str, ctx: Context) -> bool:
    """Go on to the gang's next downtime, if one is waiting and the last has nothing left to ask."""
    gang = hive.gangs[seat]
    was = gang.downtime
    while gang.later and not unfinished(hive, seat):
        turn_to(hive, seat, gang.later[0], ctx)
    return gang.downtime is not was


def turn_to(hive: Hive, seat: str, downtime: Downtime, ctx: Context) -> None:
    """Put the gang in that downtime. Any that is newer, or not yet banked, waits behind it."""
    gang = hive.gangs[seat]
    others = sorted((each for each in gang.every_downtime if each is not downtime), key=lambda each: each.number)
    gang.downtime = downtime
    gang.later = [each for each in others if each.number > downtime.number or not each.banked]
    finished = [each for each in others if each.number < downtime.number and each.banked]
    gang.earlier = [each for each in finished if each.enemy and not each.over][-MOST_EARLIER:]
    if not downtime.begun:
        _begin(hive, seat, ctx)


def _begin(hive: Hive, seat: str, ctx: Context) -> None:
    gang = hive.gangs[seat]
    gang.downtime.begun = True
    stash.end_rebuilding(gang, ctx)
    if gang.downtime.main:
        _heal(gang)
        holdings.settle(hive, seat, ctx)
    for kind in Step.__subclasses__():
        kind.downtime_begun(hive, seat, ctx)
    _forget(hive, seat)


def advance_all(hive: Hive, ctx: Context) -> None:
    """A change by the GM may have taken away all that held a downtime back."""
    for seat, gang in hive.gangs.items():
        if advance(hive, seat, ctx):
            ctx.add_lines(f"{bold(seat)} go on to the downtime {gang.downtime.title}.")


def _heal(gang: Gang) -> None:
    if recovering := gang.who_are("recovery"):
        gang.downtime.note(f"Back from recovery: {listing(recovering)}")
    for fighter in gang.those("recovery"):
        fighter.state = "fit"


def _forget(hive: Hive, seat: str) -> None:
    """Drop the notes of fighters kept elsewhere, and the aftermaths, that no longer matter."""
    gang = hive.gangs[seat]
    wounded = set(gang.flesh_wounds).union(*(fight.crews[seat].flesh_wounds for fight in hive.fights_of(seat)))
    gang.fighters = [
        each for each in gang.fighters if each.listed or each.state not in ("fit", "dead") or each.id in wounded
    ]
    lasting = {each.id for other in hive.gangs.values() for each in other.every_downtime}
    hive.aftermaths = {id_: aftermath for id_, aftermath in hive.aftermaths.items() if id_ in lasting}
