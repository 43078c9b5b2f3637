"""An army's paperwork for a battle is asked one step at a time, and one battle at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import ClassVar, Self

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Prompt
from rules.core.words.text import command
from rules.games.planetary_empires.armies import forces
from rules.games.planetary_empires.decisions import Paperwork
from rules.games.planetary_empires.state import Debrief, Planet


class Step(Paperwork):
    """A step of the debrief that it is about. Of an army's steps, only the first in the state is asked."""

    task: ClassVar[str]  # follows "you are now to"
    subject: ClassVar[str]  # follows "You have no"
    if_beaten: ClassVar[bool] = False

    def debrief(self, planet: Planet) -> Debrief:
        return planet.debriefs[self.about]

    def applies(self, planet: Planet) -> bool:
        """Whether there is anything to ask, once the steps before it are done."""
        return True

    def lapse(self, planet: Planet, ctx: Context) -> None:
        """By default, nothing more happened."""
        return

    def stands(self, planet: Planet) -> bool:
        return current(planet, self.seat) is not self or self.applies(planet)

    def prompts(self, planet: Planet) -> Iterator[Prompt]:
        if current(planet, self.seat) is self:
            yield self.prompt(planet)

    @classmethod
    def not_owed(cls, planet: Planet, seat: str | None) -> str:
        step = current(planet, seat)
        if step is None or isinstance(step, cls):
            return f"You have no {cls.subject} just now: that follows a battle. {command('status')} shows what you owe."
        return f"For {step.debrief(planet).hex}, you are now to {step.task}. {command('status')} has the buttons."

    @classmethod
    def meant(
        cls, planet: Planet, ctx: Context, id_: str | None = None, by: Callable[[Self], Sequence[str]] | None = None
    ) -> Self:
        step = super().meant(planet, ctx, id_, by)
        was_beaten = ctx.memory.once("beaten", lambda: step.debrief(planet).beaten)
        if ctx.memory.replaying:
            step._bring_forward(planet, was_beaten=was_beaten)
        if current(planet, step.seat) is not step:
            raise Refused(cls.not_owed(planet, step.seat))
        return step

    def _bring_forward(self, planet: Planet, *, was_beaten: bool) -> None:
        """A correction may have given the army an earlier debrief, or a defeat that it was never asked about."""
        steps = Step.open_in(planet, about=self.about)
        if in_hand(planet, self.seat) is not self.debrief(planet):
            planet.decisions.sort(key=lambda each: each not in steps)
        for step in steps:
            if step.if_beaten and not was_beaten:
                step.close(planet)


def begin(planet: Planet, battle: str, debrief: Debrief, steps: Iterable[type[Step]], ctx: Context) -> None:
    id_ = f"{battle} {planet.seats[debrief.seat].id}"
    planet.debriefs[id_] = debrief
    for step in steps:
        ctx.open(step(about=id_), debrief.seat)
    warlord = planet.armies[debrief.seat].warlord
    if warlord.trait:
        warlord.may_reroll = False


def current(planet: Planet, seat: str | None) -> Step | None:
    return next((each for each in planet.decisions if seat in each.seats and isinstance(each, Step)), None)


def in_hand(planet: Planet, seat: str | None) -> Debrief | None:
    step = current(planet, seat)
    return step.debrief(planet) if step else None


def drop_finished(planet: Planet) -> None:
    owed = {step.about for step in Step.open_in(planet)}
    planet.debriefs = {id_: debrief for id_, debrief in planet.debriefs.items() if id_ in owed}


def unaccounted(planet: Planet, debrief: Debrief) -> list[str]:
    """The units that may have fought and are still to be accounted for, and then any banner bearer."""
    away = forces.missing(planet, debrief.seat, debrief.hex)
    took_part = (id_ for id_ in planet.pool(debrief.seat) if debrief.only is None or id_ in debrief.only)
    fought = [id_ for id_ in took_part if id_ not in away]
    bearers = [id_ for id_ in forces.bearers(planet.armies[debrief.seat], fought) if id_ not in away]
    return [id_ for id_ in (*fought, *bearers) if id_ not in debrief.barred]
