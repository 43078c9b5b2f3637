"""The debrief: one form for each pilot, paid at once."""

import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import Field

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer, Prompt
from rules.core.words.names import find, match
from rules.core.words.text import command, listing, shorten
from rules.games.pilots import fitting, survival
from rules.games.pilots.catalogue import NONE, several
from rules.games.pilots.homecoming import Homecoming
from rules.games.pilots.pins import SquadronAction
from rules.games.pilots.sorties import Mission, Tally
from rules.games.pilots.state import Squadron
from rules.games.pilots.tally import HIGHEST_VICTIM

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


def _suggest_fired(view: Squadron, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    """A second copy has a number, so that a menu can offer both."""
    hangar = view.pilots[seat].hangar if seat else []
    aboard = fitting.ordnance(view.shop, hangar[0]) if hangar else []
    numbered = ((name, aboard[: index + 1].count(name)) for index, name in enumerate(aboard))
    return [*(f"{name} #{copy}" if copy > 1 else name for name, copy in numbered), NONE]


class Report(SquadronAction):
    """File your debrief and be paid; what you leave out comes from your tally."""

    kind = "pilot report"
    rolls = True
    dice_help = "If shot down: an attack die for you, then one for each crew card, such as hit crit"

    hits: Annotated[int | None, Option("Rounds in which you hit an enemy", label="Hits"), _ROUNDS] = None
    taken: Annotated[int | None, Option("Rounds in which the enemy hit you", label="Hits taken"), _ROUNDS] = None
    friendly: Annotated[int | None, Option("Rounds in which you hit a friend", label="Friendly fire"), _ROUNDS] = None
    kills: Annotated[
        str | None, Option("Each victim's Pilot Skill: 5, 1 is two kills", label="Kills, by Pilot Skill", most=200)
    ] = None
    shot_down: Annotated[bool, Option("Your ship was destroyed")] = False
    fired: Annotated[
        str | None,
        Option("In a weapons shortage: the ordnance that you used up", _suggest_fired, "Ordnance fired", many=True),
    ] = None
    form: bool = False  # a form starts from the tally, so what it leaves blank is nothing

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = squadron.mission_of(ctx.seat)
        if mission is None:
            raise Refused(f"{ctx.seat} owes no debrief. {command('status')} shows what is next.")
        if not mission.over:
            raise Refused(f"{mission.name} is still being flown. Debriefs open at the GM's {command('mission end')}.")
        if mission.sorties[ctx.seat].crash:
            raise Refused(squadron.hindrance(ctx.seat))
        self.pin(mission=mission.id)
        counts = {"hits": self.hits, "taken": self.taken, "friendly": self.friendly}
        given = counts | {"kills": _victims(self.kills) if self.kills else None}
        tally = Tally() if self.form else mission.sorties[ctx.seat].tally
        tally = tally.model_copy(update={name: value for name, value in given.items() if value is not None})
        if self.hits is None and tally.kills:
            # A kill pays on top of its hit, so there was at least one.
            tally.hits = max(tally.hits, 1)
        if self.shot_down:
            ship = squadron.pilots[ctx.seat].hangar[0]
            self.pin(ship=", ".join([ship.type, *sorted(ship.cards)]))
            survival.roll(squadron, mission, ctx.seat, tally, ctx)
        else:
            Homecoming(squadron, mission, ctx.seat, tally, ctx).land(self._fire(squadron, mission, ctx.seat))

    def _fire(self, squadron: Squadron, mission: Mission, seat: str) -> list[str]:
        """Strike off the ordnance that was used up, and return its names."""
        ship = squadron.pilots[seat].hangar[0]
        aboard = fitting.ordnance(squadron.shop, ship)
        if not mission.shortage:
            return []
        if aboard and self.fired is None and not self.form:
            raise Refused(f"There is a weapons shortage, so say what you fired: {listing([*aboard, NONE], 'or')}.")
        fired = []
        for typed in (each for each in several(self.fired) if not find(each, [NONE])):
            name = match(typed.partition("#")[0], dict.fromkeys(aboard), "unfired ordnance on your ship")
            aboard.remove(name)
            ship.cards.remove(name)
            fired.append(name)
        return fired


def _start(tally: Tally) -> dict[str, Any]:
    values = tally.model_dump() | {"kills": ", ".join(map(str, tally.kills))}
    return {name: value for name, value in values.items() if value}


def prompts(squadron: Squadron) -> Iterator[Prompt]:
    for mission in squadron.missions:
        owing = {seat: sortie for seat, sortie in mission.sorties.items() if mission.over and not sortie.crash}
        if not owing:
            continue
        starts = {seat: _start(sortie.tally) for seat, sortie in owing.items() if sortie.taps}
        ask = ("hits", "kills", "taken", *["fired"] * mission.shortage, "friendly")
        answers = [
            Answer("Debrief", Report, {"form": True}, ask, "primary", rolls=False, starts=starts),
            Answer("Shot down", Report, {"form": True, "shot_down": True}, ("kills",), starts=starts),
        ]
        text = "file your debrief" + f" for {mission.name}" * (mission is not squadron.missions[-1])
        yield Prompt(mission.timer, text, answers, tuple(owing), timer=mission.timer, result=True)


def overdue_prompts(squadron: Squadron) -> Iterator[Prompt]:
    """Nobody's debrief is filed or forfeited for them: once it is late, it goes to the GM."""
    for mission in squadron.missions:
        if mission.sorties and (timer := squadron.timers.get(mission.timer)) and timer.lapsed:
            text = f"answer for anyone who has gone quiet, with {command('result')}"
            yield Prompt(mission.prompt("overdue"), text, gm=True, timer=mission.timer)
