"""/jump: a move in a mission, and a plain roll anywhere else."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Annotated

from pydantic import Field

from rules.core.action import Action, Option, Standalone
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import DICE, Answer, Menu
from rules.core.rolls import Dice
from rules.games.pilots import fitting
from rules.games.pilots.hyperspace.drive import LAST_TURN, NEEDED, Drive
from rules.games.pilots.missions import tally
from rules.games.pilots.missions.leader import can_reroll, check_leader, rerolled
from rules.games.pilots.refs import MissionRef, PilotRef
from rules.games.pilots.state import Countdown, Mission, Squadron


def drive_of(squadron: Squadron, seat: str, jump: Countdown | None) -> Drive:
    pilot = squadron.pilots[seat]
    if jump is None:
        return Drive(pilot.skill, bool(pilot.hangar) and fitting.has_astromech(squadron.shop, pilot.hangar[0]))
    return Drive(pilot.skill, jump.astromech, jump.turn, jump.criticals)


def _as_rolled(drive: Drive, ctx: Context) -> Drive:
    """A replay has the turn and the dice that the table had, and the criticals that still stand."""
    skill, astromech, turn = ctx.memory.once("drive", lambda: [drive.skill, int(drive.astromech), drive.turn])
    return Drive(skill, bool(astromech), turn, drive.criticals)


def _record(mission: Mission, seat: str, drive: Drive, card: Card, before_roll: int | None, ctx: Context) -> None:
    mission.sorties[seat].jump = Countdown(
        entry=ctx.entry, turn=drive.turn, criticals=drive.criticals, astromech=drive.astromech, before_roll=before_roll
    )
    ctx.tell(EVERYONE, card, ask=tally.IN_FLIGHT if drive.away else ())


class Jump(Standalone[Squadron]):
    """Roll one turn's attempt to jump to hyperspace."""

    kind = "jump"
    rolls = True
    dice_help = "2 attack dice, such as crit hit, or 3 with an astromech. On turn 2 add half your skill, rounded up"

    ionised: Annotated[bool, Option("You began the turn with an ion token (two, on a large ship)")] = False
    skill: Annotated[int | None, Option("Outside a mission: your Pilot Skill"), Field(ge=0, le=12)] = None
    astromech: Annotated[bool | None, Option("Outside a mission: whether the ship has an astromech")] = None
    turn: Annotated[int, Field(ge=0, lt=LAST_TURN)] = 0
    criticals: Annotated[int, Field(ge=0, lt=NEEDED)] = 0

    @classmethod
    def in_play(cls, view: Squadron, seat: str | None) -> bool:
        return view.flight is not None and seat in view.flight.sorties

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = squadron.flight
        if mission is None or ctx.seat not in mission.sorties:
            raise Refused(f"{ctx.seat} is not flying a mission.")
        drive = drive_of(squadron, ctx.seat, mission.sorties[ctx.seat].jump)
        if drive.away:
            raise Refused(f"{ctx.seat} has made the jump already.")
        if self.skill not in (None, drive.skill):
            ctx.forbid(f"In a mission the skill is your pilot's, which is {drive.skill}. Leave that option out.")
        if self.astromech and not drive_of(squadron, ctx.seat, None).astromech:
            ctx.forbid(f"Your {squadron.pilots[ctx.seat].hangar[0].name} has no astromech. Leave that option out.")
        if self.astromech is not None:
            # A droid can be discarded in play.
            drive = replace(drive, astromech=self.astromech)
        MissionRef.still(mission, squadron, ctx)
        drive = _as_rolled(drive, ctx)
        after, card = drive.attempt(ctx.seat, ctx.dice, ionised=self.ionised)
        open_to_reroll = not (self.ionised or after.away or ctx.dice.thrown)
        _record(mission, ctx.seat, after, card, drive.criticals if open_to_reroll else None, ctx)

    def alone(self, dice: Dice, view: Squadron | None, seat: str | None) -> tuple[Card, list[Answer]]:
        own = drive_of(view, seat, None) if view and seat and seat in view.serving else None
        skill = own.skill if own and self.skill is None else self.skill
        if skill is None:
            raise Refused("Outside a mission, give your Pilot Skill with the option “skill”, and any “astromech”.")
        astromech = own.astromech if own and self.astromech is None and self.skill is None else bool(self.astromech)
        after, card = Drive(skill, astromech, self.turn, self.criticals).attempt("", dice, ionised=self.ionised)
        if after.away:
            return card, []
        onward = Answer(_label(after), Jump, asdict(after), style="primary")
        by_hand = [Answer(f"{onward.label} (table dice)", Jump, onward.values, (DICE,))] if after.dice else []
        return card, [onward, *by_hand, Answer("Ionised", Jump, {**onward.values, "ionised": True})]


class RerollJump(Action[Squadron]):
    kind = "jump reroll"
    slash = False
    by = "seat or gm"

    pilot: PilotRef
    roll: str  # the entry that made it

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        seat = self.pilot.resolve(squadron, ctx)
        mission = check_leader(squadron, squadron.flight, ctx)
        jump = mission.sorties[seat].jump if seat in mission.sorties else None
        if jump is None or jump.before_roll is None or jump.entry != self.roll:
            raise Refused("That roll can no longer be re-rolled.")
        mission.reroll = False
        drive = replace(drive_of(squadron, seat, jump), turn=jump.turn - 1, criticals=jump.before_roll)
        drive = _as_rolled(drive, ctx)
        after, card = drive.attempt(seat, ctx.dice, ionised=False, purpose="the jump's re-roll")
        card.lines.insert(0, rerolled(mission))
        _record(mission, seat, after, card, None, ctx)


def _dice_help(view: Squadron, seat: str) -> str:
    if not (view.flight and seat in view.flight.sorties):
        return Jump.dice_help
    dice = drive_of(view, seat, view.flight.sorties[seat].jump).dice
    return f"Throw {dice} attack dice, and type each face: hit, crit, focus or blank"


def _ionised(squadron: Squadron, seat: str) -> str:
    shop = squadron.shop
    tokens = {"medium": 2, "large": 3} if shop.cards.second_edition else {"large": 2}
    size = shop.ships[squadron.pilots[seat].hangar[0].type].size
    return f"Ionised ({tokens[size]} tokens)" if size in tokens else "Ionised"


def _label(drive: Drive) -> str:
    return f"Jump: turn {drive.turn + 1}"


def menus(squadron: Squadron) -> Iterator[Menu]:
    if (mission := squadron.flight) is None:
        return
    if idle := tuple(seat for seat, sortie in mission.sorties.items() if sortie.jump is None):
        answers = [Answer("Jump", Jump, dice_help=_dice_help)]
        yield Menu(tally.JUMP, answers=answers, seats=idle, about=mission.id, order=10)
    for seat, sortie in mission.sorties.items():
        if (jump := sortie.jump) is None or (drive := drive_of(squadron, seat, jump)).away:
            continue
        answers = [
            Answer(_label(drive), Jump, style="primary", rolls=bool(drive.dice), dice_help=_dice_help),
            Answer(_ionised(squadron, seat), Jump, {"ionised": True}, rolls=False),
        ]
        yield Menu("countdown", answers=answers, seats=(seat,), about=jump.entry, order=13)
        if jump.before_roll is not None and can_reroll(squadron, mission):
            values = {"pilot": PilotRef.to(PilotRef.id_of(squadron, seat)), "roll": jump.entry}
            answers = [Answer("Re-roll as Leader", RerollJump, values)]
            leader = (mission.leader,)
            yield Menu("jump re-roll", answers=answers, seats=leader, gm=True, owner=seat, about=jump.entry, order=13)
