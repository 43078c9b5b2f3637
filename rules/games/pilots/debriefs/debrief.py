"""The debrief: one form for each pilot, paid at once."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import Field

from rules.core.action import Option
from rules.core.context import Context
from rules.core.decision import Implied, answer
from rules.core.model import Refused
from rules.core.prompt import Answer
from rules.core.ref import Filled
from rules.core.words.names import find, match
from rules.core.words.text import command, listing, shorten
from rules.games.pilots import fitting
from rules.games.pilots.as_played import check_loadout
from rules.games.pilots.catalogue import NONE, several
from rules.games.pilots.debriefs import survival
from rules.games.pilots.debriefs.homecoming import Homecoming
from rules.games.pilots.missions.tally import HIGHEST_VICTIM
from rules.games.pilots.news import DEBRIEF
from rules.games.pilots.refs import MissionRef
from rules.games.pilots.state import Mission, Squadron, Tally

_MOST_KILLS = 40
_ROUNDS = Field(ge=0, le=150)


def _victims(typed: str) -> list[int]:
    if find(typed, [NONE, "no", "0", "-"]):
        return []
    words = re.sub(r"pilot skill|skill|ps|and|[,;+&/]", " ", typed.lower()).split()
    if not words or not all(re.fullmatch("[0-9]{1,2}", word) and 1 <= int(word) <= HIGHEST_VICTIM for word in words):
        raise Refused(
            f"For kills, give each victim's Pilot Skill, from 1 to {HIGHEST_VICTIM}, not “{shorten(typed, 40)}”. "
            "“5, 1” is two kills."
        )
    if len(words) > _MOST_KILLS:
        raise Refused(f"A debrief takes at most {_MOST_KILLS} kills.")
    return [int(word) for word in words]


def _suggest_kills(view: Squadron, seat: str | None, filled: Filled) -> list[str]:
    """Those of the tally, which a command does not otherwise show, and the word that overrules them."""
    mission = view.mission_of(seat)
    tallied = mission.sorties[seat].tally.kills if mission and seat else []
    return [", ".join(map(str, tallied)), NONE] if tallied else [NONE]


def _suggest_fired(view: Squadron, seat: str | None, filled: Filled) -> list[str]:
    """A second copy has a number, so that a menu can offer both."""
    hangar = view.pilots[seat].hangar if seat else []
    aboard = fitting.ordnance(view.shop, hangar[0]) if hangar else []
    numbered = ((name, aboard[: index + 1].count(name)) for index, name in enumerate(aboard))
    return [*(f"{name} #{copy}" if copy > 1 else name for name, copy in numbered), NONE]


def _fired(aboard: list[str], typed: str | None) -> list[str]:
    """The ordnance that was used up. None is for a pilot who has not said."""
    if aboard and typed is None:
        raise Refused(f"There is a weapons shortage, so say what you fired: {listing([*aboard, NONE], 'or')}.")
    unfired = list(aboard)
    fired = []
    for each in several(typed):
        if not find(each, [NONE]):
            fired.append(match(each.partition("#")[0], dict.fromkeys(unfired), "unfired ordnance on your ship"))
            unfired.remove(fired[-1])
    return fired


def _use_up(squadron: Squadron, typed: str | None, ctx: Context) -> list[str]:
    """Strike off what was fired, and return its names. In a replay, some of it may never have been bought."""
    ship = squadron.pilots[ctx.seat].hangar[0]
    used_up = []
    for name in ctx.memory.once("fired", lambda: _fired(fitting.ordnance(squadron.shop, ship), typed)):
        if name in ship.cards:
            ship.cards.remove(name)
            used_up.append(name)
    return used_up


def _form_values(tally: Tally) -> dict[str, Any]:
    values = tally.model_dump() | {"kills": ", ".join(map(str, tally.kills))}
    return {name: value for name, value in values.items() if value}


class Debrief(Implied[Squadron]):
    """Owed by each pilot who flew a mission that is over, until they are paid or shot down."""

    kind = DEBRIEF
    each = True
    result = True
    order = 3

    mission: Mission

    @classmethod
    def arising(cls, squadron: Squadron) -> Iterator[Self]:
        for mission in squadron.missions:
            owing = [seat for seat, sortie in mission.sorties.items() if not sortie.crash]
            if mission.over and owing:
                yield cls(about=mission.id, seats=owing, mission=mission)

    def question(self, squadron: Squadron) -> str:
        if self.mission is squadron.missions[-1]:
            return "file your debrief"
        return f"file your debrief for {self.mission.name}"

    def buttons(self, squadron: Squadron) -> list[Answer]:
        sorties = self.mission.sorties
        starts = {seat: _form_values(sorties[seat].tally) for seat in self.seats if sorties[seat].taps}
        fired = ("fired",) if self.mission.shortage else ()
        ask = ("hits", "kills", "taken", *fired, "friendly")
        return [
            self.button(
                Debrief.report, "Debrief", {"form": True}, ask=ask, style="primary", rolls=False, starts=starts
            ),
            self.button(
                Debrief.report,
                "Shot down",
                {"form": True, "shot_down": True},
                ask=("kills",),
                starts=starts,
                dice_help=survival.dice_help,
            ),
        ]

    def due_by(self, squadron: Squadron) -> str:
        return self.mission.timer

    @classmethod
    def not_owed(cls, squadron: Squadron, seat: str | None) -> str:
        mission = squadron.mission_of(seat)
        if seat is None or mission is None:
            return f"{seat} owes no debrief. {command('status')} shows what is next."
        if not mission.over:
            return f"{mission.name} is still being flown. Debriefs open at the GM's {command('mission end')}."
        if mission.sorties[seat].crash:
            return squadron.going_down(seat)
        return MissionRef.gone(mission.id)

    @answer(
        kind="pilot report",
        slash=True,
        rolls=True,
        dice_help="If shot down: your attack die, then one per crew card in your /roster's order, such as hit crit",
    )
    def report(
        self,
        squadron: Squadron,
        ctx: Context,
        *,
        hits: Annotated[int | None, Option("Rounds in which you hit an enemy", label="Hits"), _ROUNDS] = None,
        taken: Annotated[int | None, Option("Rounds in which the enemy hit you", label="Hits taken"), _ROUNDS] = None,
        friendly: Annotated[
            int | None, Option("Rounds in which you hit a friend", label="Friendly fire"), _ROUNDS
        ] = None,
        kills: Annotated[
            str | None,
            Option(
                "Each victim's Pilot Skill: 5, 1 is two kills",
                _suggest_kills,
                "Kills, by Pilot Skill",
                free=True,
                most=200,
            ),
        ] = None,
        shot_down: Annotated[bool, Option("Your ship was destroyed")] = False,
        fired: Annotated[
            str | None,
            Option("In a weapons shortage: the ordnance that you used up", _suggest_fired, "Ordnance fired", many=True),
        ] = None,
        form: bool = False,  # a form starts from the tally, so what it leaves blank is nothing
    ) -> None:
        """File your debrief and be paid; what you leave out comes from your tally."""
        mission = self.mission
        # An undo can reopen a debrief after the pilot has gone on to other missions.
        if why := squadron.grounding(ctx.seat):
            raise Refused(why)
        if shot_down and squadron.mission and ctx.seat in squadron.mission.sorties:
            raise Refused(f"{ctx.seat} needs that ship for {squadron.mission.name}. Fly it or leave it first.")
        given = {"hits": hits, "taken": taken, "friendly": friendly, "kills": _victims(kills) if kills else None}
        tally = Tally() if form else mission.sorties[ctx.seat].tally
        tally = tally.model_copy(update={name: value for name, value in given.items() if value is not None})
        if hits is None and tally.kills:
            # A kill pays on top of its hit, so there was at least one.
            tally.hits = max(tally.hits, 1)
        tally = Tally.model_validate(ctx.memory.once("tally", tally.model_dump))
        if shot_down:
            check_loadout(squadron, ctx.seat, ctx)
            survival.roll(squadron, mission, ctx.seat, tally, ctx)
            return
        if form and fired is None:
            fired = NONE
        used_up = _use_up(squadron, fired, ctx) if mission.shortage else []
        Homecoming(squadron, mission, ctx.seat, tally, ctx).land(used_up)


class LateDebriefs(Implied[Squadron]):
    """Nobody's debrief is filed or forfeited for them: once it is late, it goes to the GM."""

    kind = "pilots late debriefs"
    text = f"answer for anyone who has gone quiet, with {command('result')}"
    by = "gm"
    order = 4

    @classmethod
    def arising(cls, squadron: Squadron) -> Iterator[Self]:
        for mission in squadron.missions:
            timer = squadron.timers.get(mission.timer)
            if mission.sorties and timer and timer.lapsed:
                yield cls(about=mission.id)

    def due_by(self, squadron: Squadron) -> str:
        return squadron.mission_with(self.about).timer


def no_battle(squadron: Squadron, seat: str | None) -> str:
    return (
        f"Missions have no winner to name. The GM uses {command('mission end')}, and then each pilot uses "
        f"{command('result')} with no options, or {command('pilot report')}."
    )
