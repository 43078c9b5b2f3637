"""Being shot down: the survival roll, and the Squadron Leader's chance to re-roll it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Self

from rules.core.context import Context
from rules.core.decision import Implied, answer
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Prompt
from rules.core.rolls import ATTACK
from rules.core.words.text import bold
from rules.games.pilots import fitting
from rules.games.pilots.debriefs.homecoming import FATAL, Homecoming
from rules.games.pilots.missions.leader import can_reroll, leaders_alone, rerolled
from rules.games.pilots.state import BAD, Crash, Mission, Squadron, Tally


def _aboard(squadron: Squadron, seat: str) -> list[str]:
    return [seat, *fitting.crew(squadron.shop, squadron.pilots[seat].hangar[0])]


def dice_help(view: Squadron, seat: str) -> str:
    # After an undo, a debrief can be owed by a pilot who has no ship.
    aboard = _aboard(view, seat) if view.pilots[seat].hangar else [seat]
    if len(aboard) == 1:
        return "Leave it empty and the bot rolls, or type your attack die: hit, crit, focus or blank"
    return f"Attack dice, such as hit crit, for: {', then '.join(['you', *aboard[1:]])}"


def _throw(squadron: Squadron, seat: str, purpose: str, ctx: Context) -> list[str]:
    """A face for each who is aboard. In a replay each keeps their own die, and nobody is given a new one."""
    _, *crew = _aboard(squadron, seat)
    rolled_for = ctx.memory.once("crew", lambda: crew)
    own, *others = ctx.dice.faces(purpose, seat, ATTACK, 1 + len(rolled_for))
    dice: dict[str, list[str]] = defaultdict(list)
    for name, face in zip(rolled_for, others, strict=True):
        dice[name].append(face)
    return [own, *(dice[name].pop(0) if dice[name] else "not rolled" for name in crew)]


def _faces(squadron: Squadron, seat: str, faces: list[str]) -> list[str]:
    fates = zip(_aboard(squadron, seat), faces, strict=True)
    return [f"🎲 {who}: {bold(face)}, {'killed' if face == FATAL else 'survives'}" for who, face in fates]


def roll(squadron: Squadron, mission: Mission, seat: str, tally: Tally, ctx: Context) -> None:
    faces = _throw(squadron, seat, "survival (the pilot, then the crew)", ctx)
    crash = Crash(entry=ctx.entry, tally=tally, faces=faces)
    # Dice that were thrown on the table could have been re-rolled there.
    waits = FATAL in faces and not ctx.dice.thrown and can_reroll(squadron, mission)
    if not ctx.memory.once("waits", lambda: waits):
        _settle(squadron, mission, seat, crash, ctx)
        return
    mission.sorties[seat].crash = crash
    lines = _faces(squadron, seat, faces)
    lines.append("The Squadron Leader may still re-roll, unless that was already spent at the table.")
    if len(faces) > 1:
        lines.append("That takes all the dice, good and bad.")
    ctx.tell(EVERYONE, Card(title=f"{seat} is going down", lines=lines, colour=BAD))


def _settle(squadron: Squadron, mission: Mission, seat: str, crash: Crash, ctx: Context, *why: str) -> None:
    news = [*why, *_faces(squadron, seat, crash.faces)]
    if seat == mission.leader and crash.faces[0] == FATAL:
        mission.reroll = False
    Homecoming(squadron, mission, seat, crash.tally, ctx).crash(crash.faces, news)


class LeadersCall(Implied[Squadron]):
    """While a pilot is going down, the Leader may re-roll the dice. It is about the entry that rolled them."""

    kind = "pilots survival"
    by = "seat or gm"
    result = True

    mission: Mission
    pilot: str
    crash: Crash

    @classmethod
    def arising(cls, squadron: Squadron) -> Iterator[Self]:
        for mission in squadron.missions:
            for seat, sortie in mission.sorties.items():
                if sortie.crash:
                    yield cls(about=sortie.crash.entry, mission=mission, pilot=seat, crash=sortie.crash)

    def asked(self, squadron: Squadron) -> list[str]:
        return [self.mission.leader]

    def question(self, squadron: Squadron) -> str:
        return f"re-roll for {self.pilot}, or keep the dice"

    def prompts(self, squadron: Squadron) -> Iterator[Prompt]:
        yield self.prompt(squadron, owner=self.pilot)

    def due_by(self, squadron: Squadron) -> str:
        return self.mission.timer

    @classmethod
    def not_owed(cls, squadron: Squadron, seat: str | None) -> str:
        others = [each.mission for each in cls.open_in(squadron) if each.mission.leader != seat]
        return leaders_alone(others[0]) if others else "That roll has been settled."

    @answer("Re-roll", style="primary")
    def reroll(self, squadron: Squadron, ctx: Context) -> None:
        self.mission.reroll = False
        self.crash.faces = _throw(squadron, self.pilot, "the survival re-roll", ctx)
        self.make_final(squadron, rerolled(self.mission), ctx)

    @answer("Keep", style="danger")
    def keep(self, squadron: Squadron, ctx: Context) -> None:
        self.make_final(squadron, "The roll stands.", ctx)

    @answer("Already spent")
    def already_spent(self, squadron: Squadron, ctx: Context) -> None:
        self.mission.reroll = False
        self.make_final(squadron, "The re-roll was spent at the table, so the roll stands.", ctx)

    def make_final(self, squadron: Squadron, why: str, ctx: Context) -> None:
        _settle(squadron, self.mission, self.pilot, self.crash, ctx, why)


def settle_without_reroll(squadron: Squadron, ctx: Context) -> None:
    """With the re-roll gone, no roll need wait for it."""
    for call in LeadersCall.open_in(squadron):
        if not can_reroll(squadron, call.mission):
            call.make_final(squadron, "The re-roll is gone, so the roll stands.", ctx)
