"""Change the outcome: the GM does so at once, and a pilot who flew asks the GM."""

from collections.abc import Iterator
from typing import Annotated

from pydantic import Field

from rules.core.action import Action, Option
from rules.core.battles import record
from rules.core.context import Context
from rules.core.decision import Decision, answer
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Menu
from rules.core.seats.naming import SeatName
from rules.core.words.text import bold, command
from rules.games.pilots.missions.logbook import Correct, Ending, FlownRef, check_differs
from rules.games.pilots.state import Mission, Squadron

_LABEL = "Change the outcome"


def _flown(squadron: Squadron) -> dict[str, Mission]:
    return {each.thing.id: each.thing for each in FlownRef.among(squadron, None, {})}


def _flyers(squadron: Squadron) -> dict[str, tuple[str, ...]]:
    """By mission. The record of play lacks a pilot whom the GM added afterwards."""
    recorded = {each.result.battle: {by.seat for by in each.by} for each in record.newest_first(squadron)}
    found = {}
    for id_, mission in _flown(squadron).items():
        named = {*mission.sorties, *(payment.seat for payment in mission.paid)}
        ids = recorded.get(id_, set())
        found[id_] = tuple(seat for seat in squadron.playing if seat in named or squadron.seats[seat].id in ids)
    return found


class AskToCorrect(Action[Squadron]):
    kind = "mission appeal"
    slash = False

    mission: FlownRef
    outcome: Annotated[Ending | None, Option("How it really ended")] = None
    bounty: Annotated[int | None, Option("What its bounty really was"), Field(ge=0, le=999)] = None

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = self.mission.resolve(squadron, ctx)
        if ctx.seat not in _flyers(squadron)[mission.id]:
            raise Refused(f"Only a pilot who flew {mission.name} can ask to change its outcome.")
        was = check_differs(mission, self.outcome, self.bounty)
        # What the pilot left alone must not put back something that the GM corrects meanwhile.
        appeal = Appeal(
            about=mission.id,
            maker=ctx.seat,
            outcome=None if self.outcome == mission.stage else self.outcome,
            bounty=None if self.bounty == mission.bounty else self.bounty,
        )
        ctx.close(*(each for each in Appeal.open_in(squadron, about=mission.id) if each.maker == ctx.seat))
        ctx.open(appeal)
        lines = [f"It is recorded as {was}. Nothing changes unless the GM agrees."]
        ctx.tell(EVERYONE, Card(title=f"{ctx.seat} asks to correct {mission.name}", lines=lines))


class Appeal(Decision[Squadron]):
    """A pilot's correction, which waits for the GM's yes."""

    kind = "pilots appeal"
    by = "seat or gm"  # no seat is asked, but its maker may withdraw it
    order = 14

    maker: SeatName
    outcome: Ending | None = None
    bounty: int | None = None

    def question(self, squadron: Squadron) -> str:
        mission = _flown(squadron)[self.about]
        bounty = mission.bounty if self.bounty is None else self.bounty
        wanted = f"{bold(self.outcome or mission.stage)}, with a bounty of {bounty} GC"
        return f"say whether {mission.name} was {wanted}, as {self.maker} asks"

    def stands(self, squadron: Squadron) -> bool:
        mission = _flown(squadron).get(self.about)
        if mission is None or self.maker not in squadron.playing:
            return False
        return self.outcome not in (None, mission.stage) or self.bounty not in (None, mission.bounty)

    @answer("Agree to change it", style="success")
    def agree(self, squadron: Squadron, ctx: Context) -> None:
        Correct(mission=FlownRef.to(self.about), outcome=self.outcome, bounty=self.bounty).apply(squadron, ctx)
        ctx.add_lines(f"{bold(self.maker)} asked for this.")

    @answer("Let it stand")
    def refuse(self, squadron: Squadron, ctx: Context) -> None:
        self._dropped(squadron, f"The GM has turned down {bold(self.maker)}'s correction.", ctx)

    @answer("Withdraw", by=lambda appeal: [appeal.maker])
    def withdraw(self, squadron: Squadron, ctx: Context) -> None:
        self._dropped(squadron, f"{bold(self.maker)} has withdrawn their correction.", ctx)

    def _dropped(self, squadron: Squadron, why: str, ctx: Context) -> None:
        mission = _flown(squadron)[self.about]
        ctx.tell(EVERYONE, Card(title=f"{mission.name} stands as {mission.stage}", lines=[why]))


def _change_outcome(mission: Mission, action: type[Action[Squadron]]) -> Answer:
    values = {"mission": FlownRef.to(mission.id), "outcome": mission.stage, "bounty": mission.bounty}
    return Answer(_LABEL, action, values, ask=("outcome", "bounty"), style="primary")


def menus(squadron: Squadron) -> Iterator[Menu]:
    if (last := squadron.last_mission) and not squadron.mission:
        answers = [_change_outcome(last, Correct)]
        yield Menu("wrong outcome", answers=answers, gm=True, menu="GM: wrong outcome?", about=last.id, order=17)


def corrections(squadron: Squadron) -> Iterator[Menu]:
    text = (
        f"A mission has no winner. The GM changes its outcome with {command('mission correct')}, "
        f"and a pilot who flew asks with {_LABEL} in {command('history')}."
    )
    flyers = _flyers(squadron)
    for id_, mission in _flown(squadron).items():
        yield Menu("correct mission", text, [_change_outcome(mission, Correct)], gm=True, about=id_)
        if flyers[id_]:
            yield Menu("appeal mission", text, [_change_outcome(mission, AskToCorrect)], seats=flyers[id_], about=id_)
