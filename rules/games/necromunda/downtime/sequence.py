"""The order of a downtime: which question a gang is at, and going on to its next downtime."""

from collections.abc import Iterable, Iterator
from typing import ClassVar, Self

from rules.core.context import Context
from rules.core.decision import Decision, Implied
from rules.core.model import Refused
from rules.core.notice import Section
from rules.core.prompt import Prompt
from rules.core.ref import Filled, Named, Ref
from rules.core.words.text import bold, command, listing
from rules.games.necromunda import holdings, order, stash
from rules.games.necromunda.state import Downtime, Gang, Hive


class Step(Decision[Hive]):
    """A question of a gang's downtime, which it is `about`. They are asked one at a time, lowest `order` first."""

    queue = "downtime"
    summary: ClassVar[str]  # in the history: "doctor to find"
    unhurried: ClassVar[bool] = False  # its card offers work and reputation too
    most_buttons: ClassVar[int] = 0  # with more answers than this, they go into its `menu`, if it has one
    menu: ClassVar[str] = ""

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
        answers = self.buttons(hive)
        menu = self.menu if len(answers) > self.most_buttons else ""
        yield self.prompt(hive, answers=answers, menu=menu, order=order.downtime_of(hive, self.seat))


class ImpliedStep(Step, Implied[Hive]):
    @classmethod
    def applies(cls, gang: Gang) -> bool:
        raise NotImplementedError

    @classmethod
    def arising(cls, hive: Hive) -> Iterable[Self]:
        for seat, gang in hive.gangs.items():
            if not gang.downtime.over and cls.applies(gang):
                yield cls(about=gang.downtime.id, seats=[seat])


def current(hive: Hive, seat: str) -> Step | None:
    """The step that the gang is at. Unlike the prompts, this can be read in the middle of a move."""
    gang = hive.gangs[seat]
    if gang.downtime.over:
        return None
    steps = [step for step in Step.open_in(hive, seat=seat) if step.stands(hive)]
    steps += [kind(about=gang.downtime.id, seats=[seat]) for kind in ImpliedStep.__subclasses__() if kind.applies(gang)]
    return min(steps, key=lambda step: step.order, default=None)


class DowntimeRef(Ref[Hive, Downtime]):
    """A move is for the downtime that the gang is in, and is never replayed in another."""

    noun = "downtime"

    @classmethod
    def among(cls, hive: Hive, seat: str | None, filled: Filled) -> Iterable[Named[Downtime]]:
        if seat in hive.gangs:
            downtime = hive.gangs[seat].downtime
            yield Named(downtime.id, downtime.title, downtime)


def in_downtime(hive: Hive, ctx: Context) -> Gang:
    """The gang that is acting, having checked that it may do what belongs to a downtime."""
    gang = hive.gang(ctx.seat)
    if gang.downtime.over:
        enemies = listing(fight.enemy(ctx.seat) for fight in hive.fights_of(ctx.seat))
        raise Refused(
            f"That is for downtime, and yours ended when your battle with {enemies} opened. "
            f"The next begins once its {command('result')} is confirmed."
        )
    DowntimeRef.assume(hive, ctx, lambda: gang.downtime.id)
    return gang


def after_battle(hive: Hive, ctx: Context) -> Gang:
    gang = in_downtime(hive, ctx)
    if not gang.downtime.enemy:
        raise Refused(f"That follows a battle, and this downtime had none. Open one with {command('gang battle')}.")
    return gang


def check_no_criticals(hive: Hive, seat: str) -> None:
    if critical := hive.gangs[seat].who_are("critical"):
        raise Refused(
            f"Critical injuries must be settled first. {seat} can go on once {command('gang doctor')} "
            f"has decided the fate of {listing(critical)}."
        )


def add_downtime(gang: Gang, id_: str, title: str, *, main: bool, enemy: str = "") -> Downtime:
    """It waits behind any that the gang has not finished."""
    gang.downtimes += 1
    downtime = Downtime(id=id_, title=title, number=gang.downtimes, main=main, enemy=enemy)
    gang.later.append(downtime)
    return downtime


def advance(hive: Hive, seat: str, ctx: Context) -> bool:
    """Begin the gang's next downtime, if one is waiting and the last has nothing left to ask."""
    gang = hive.gangs[seat]
    if not gang.later or current(hive, seat):
        return False
    gang.downtime = gang.later.pop(0)
    stash.end_rebuilding(gang, ctx)
    if gang.downtime.main:
        _heal(gang)
        holdings.settle(hive, seat, ctx)
    for kind in Step.__subclasses__():
        kind.downtime_begun(hive, seat, ctx)
    _forget(hive, seat)
    return True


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
    gang.fighters = [each for each in gang.fighters if each.listed or each.state == "recovery" or each.id in wounded]
    lasting = {each.id for other in hive.gangs.values() for each in (other.downtime, *other.later)}
    hive.aftermaths = {id_: aftermath for id_, aftermath in hive.aftermaths.items() if id_ in lasting}
