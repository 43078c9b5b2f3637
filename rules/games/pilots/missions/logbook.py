"""The missions that are over, and putting right how one of them ended."""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field

from rules.core.action import Action, Option
from rules.core.battles import amendments
from rules.core.battles.record import correct
from rules.core.context import Context
from rules.core.model import Model, Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Topic
from rules.core.purse import signed
from rules.core.ref import Filled, Named, Ref
from rules.core.words.names import fold
from rules.core.words.text import bold
from rules.games.pilots.news import DEBRIEF
from rules.games.pilots.state import BAD, GOOD, Mission, Payment, Squadron

Ending = Literal["completed", "failed"]
_TABLE = "logbook"


class Logged(Model):
    """A mission whose paperwork is done. Each is a text that names the one before, so that snapshots do not grow."""

    mission: Mission
    before: str = ""


def enter(squadron: Squadron, mission: Mission) -> None:
    """Write a mission down. Nothing of the enemy is kept, as all may read it."""
    record = Mission(id=mission.id, name=mission.name, bounty=mission.bounty, stage=mission.stage, paid=mission.paid)
    logged = Logged(mission=record, before=squadron.tables.get(_TABLE, ""))
    squadron.put_table(_TABLE, logged.model_dump_json(exclude_defaults=True))


def _logged(squadron: Squadron) -> list[Mission]:
    """Oldest first. One that was corrected is written down again, and keeps its place."""
    newest_first = []
    digest = squadron.tables.get(_TABLE, "")
    # It ends early if one has been damaged on the disk.
    while digest in squadron.texts:
        logged = Logged.model_validate_json(squadron.texts[digest])
        newest_first.append(squadron.with_present_names(logged.mission))
        digest = logged.before
    return list({each.id: each for each in reversed(newest_first)}.values())


class FlownRef(Ref[Squadron, Mission]):
    """Missions that share a name are told apart by the entry that briefed each."""

    noun = "finished mission"

    @classmethod
    def among(cls, squadron: Squadron, seat: str | None, filled: Filled) -> Iterator[Named[Mission]]:
        flown = [*_logged(squadron), *(each for each in squadron.missions if each.over)]
        namesakes = Counter(fold(each.name) for each in flown)
        for each in reversed(flown):
            name = f"{each.name} #{each.id}" if namesakes[fold(each.name)] > 1 else each.name
            yield Named(each.id, name, each, f"{name} · {each.stage} · {each.bounty} GC")


def set_outcome(squadron: Squadron, mission: Mission, outcome: str) -> None:
    completed = squadron.completed + (outcome == "completed") - (mission.stage == "completed")
    squadron.completed = max(0, min(completed, squadron.flown))
    mission.stage = "completed" if outcome == "completed" else "failed"
    correct(squadron, mission.id, None, headline(mission))


def headline(mission: Mission) -> str:
    return f"Mission {mission.stage}: {mission.name}"


def pay_the_difference(squadron: Squadron, mission: Mission, ctx: Context) -> list[str]:
    """Bring each bounty that was paid to what the mission now pays. Returns the news."""
    wrong = [payment for payment in mission.paid if payment.amount != mission.payout]
    return [_put_right(squadron, mission, payment, ctx) for payment in wrong]


def _put_right(squadron: Squadron, mission: Mission, payment: Payment, ctx: Context) -> str:
    due = mission.payout - payment.amount
    payment.amount = mission.payout
    pilot = squadron.pilots[payment.seat]
    if pilot.career != payment.career:
        for fallen in squadron.fallen:
            if (fallen.name, fallen.career) == (payment.seat, payment.career):
                fallen.earned = max(0, fallen.earned + due)
        return f"{bold(payment.seat)}: that pilot has since been killed, so no bank changes."
    pilot.purse.add(due, f"{mission.name}: bounty corrected", ctx)
    pilot.earned = max(0, pilot.earned + due)
    debt = " What they bought stands, and the debt stops more spending." if pilot.bank < 0 else ""
    return f"{bold(payment.seat)}: {signed(due)} GC. {pilot.purse.now}{debt}"


def check_differs(mission: Mission, outcome: str | None, bounty: int | None) -> str:
    """Returns how the mission stands now."""
    stands = f"{mission.stage}, with a bounty of {mission.bounty} GC"
    if outcome in (None, mission.stage) and bounty in (None, mission.bounty):
        raise Refused(f"{mission.name} already stands as {stands}. Give another outcome or bounty.")
    return stands


def note_corrected(squadron: Squadron, mission: Mission) -> None:
    line = f"{mission.name} stands as {mission.stage}, and pays {mission.payout} GC."
    amendments.note(squadron, mission.id, EVERYONE, [line])


class Correct(Action[Squadron]):
    """Change a finished mission's outcome or bounty. All later play stands."""

    kind = "mission correct"
    by = "gm"

    mission: Annotated[FlownRef, Option("Which mission")]
    outcome: Annotated[Ending | None, Option("How it really ended")] = None
    bounty: Annotated[int | None, Option("What its bounty really was"), Field(ge=0, le=999)] = None

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = self.mission.resolve(squadron, ctx)
        was = check_differs(mission, self.outcome, self.bounty)
        if self.outcome:
            set_outcome(squadron, mission, self.outcome)
        if self.bounty is not None:
            mission.bounty = self.bounty
        note_corrected(squadron, mission)
        lines = [
            f"It was recorded as {was}. It now pays {bold(f'{mission.payout} GC')}.",
            *pay_the_difference(squadron, mission, ctx),
        ]
        if mission not in squadron.missions:
            enter(squadron, mission)
        colour = GOOD if mission.stage == "completed" else BAD
        card = Card(title=f"Corrected to {mission.stage}: {mission.name}", lines=lines, colour=colour)
        ctx.tell(EVERYONE, card, ask=[Topic(DEBRIEF, about=mission.id)])
