"""The launch: the Squadron Leader is named, and the enemy is dealt."""

from collections.abc import Iterator
from typing import Self

from rules.core.action import Action
from rules.core.context import Context
from rules.core.decision import Implied
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, Section
from rules.core.prompt import Answer
from rules.core.time.timers import DEADLINE, clear_timer
from rules.core.words.text import bold, command
from rules.games.pilots import ranks
from rules.games.pilots.as_played import check_loadout
from rules.games.pilots.emperor import reveal
from rules.games.pilots.emperor.aces import AceFates
from rules.games.pilots.emperor.dealing import Dealer
from rules.games.pilots.missions.briefing import Scrub
from rules.games.pilots.missions.leader import TOKEN, name_leader
from rules.games.pilots.missions.tally import COCKPIT
from rules.games.pilots.news import OUTCOME, READINESS
from rules.games.pilots.refs import open_mission
from rules.games.pilots.state import IMPERIAL_COLOUR, REBEL_COLOUR, Mission, Pilot, Squadron


def _line_up(seat: str, pilot: Pilot) -> str:
    who = " · ".join(filter(None, [bold(seat), ranks.title(pilot.kills)]))
    cards = ", ".join(filter(None, [pilot.elite, *pilot.hangar[0].cards]))
    return "\n↳ ".join(filter(None, [who, pilot.mount, cards]))


def _flying(squadron: Squadron, mission: Mission) -> list[Section]:
    pilots = {seat: squadron.pilots[seat] for seat in mission.sorties}
    most_kills = max((pilot.kills for pilot in pilots.values()), default=0)
    abilities = [rank.line for rank in ranks.ranks(most_kills)]
    if len(abilities) > 1:
        abilities.append("Each rank has those below it too.")
    return [
        Section(title="Flying", lines=[_line_up(seat, pilot) for seat, pilot in pilots.items()]),
        Section(title=ranks.HEADING, lines=abilities),
        Section(title="Your tally (optional)", lines=["Tap as you play to fill in your debrief."]),
    ]


class Readiness(Implied[Squadron]):
    """The GM says when a briefed mission begins, once it is known which aces are left to deal."""

    kind = READINESS
    text = "launch when all is set"
    by = "gm"
    timer = DEADLINE
    order = 12

    @classmethod
    def arising(cls, squadron: Squadron) -> Iterator[Self]:
        if (mission := squadron.briefed_mission) and not AceFates.open_in(squadron):
            yield cls(about=mission.id)

    def buttons(self, squadron: Squadron) -> list[Answer]:
        mission = squadron.mission_with(self.about)
        flying = len(mission.sorties)
        if not flying:
            return [Answer("Call it off", Scrub)] if set(squadron.playing) <= set(mission.declined) else []
        # A lone pilot meets no speciality ship, so there is nothing to throw.
        return [Answer("Launch", Launch, style="primary", rolls=flying > 1)]


class Launch(Action[Squadron]):
    """Begin the mission: name the Squadron Leader, and deal the Imperial squadron."""

    kind = "mission launch"
    by = "gm"
    rolls = True
    dice_help = reveal.Reroll.dice_help

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = open_mission(squadron, ctx)
        if mission.stage == "flying":
            raise Refused(f"{mission.name} is under way. When it is over, use {command('mission end')}.")
        if not mission.sorties:
            ctx.forbid(f"Nobody is flying yet. Pilots sign up with {command('mission join')}.")
        for owed in AceFates.open_in(squadron):
            earlier = squadron.mission_with(owed.about)
            ctx.forbid(f"First say which Imperial aces died in {earlier.name}, with {command('emperor aces')}.")
        mission.stage = "flying"
        mission.reroll = True
        mission.shortage = squadron.settings.weapons_shortage
        clear_timer(squadron, DEADLINE)
        notes = Dealer(squadron, mission, ctx).deal()
        # The GM's notice goes first, because the first one shows any table dice.
        reveal.show_the_gm(squadron, mission, ctx, notes)
        lines = [name_leader(squadron, mission, ctx), "They have the initiative, and one re-roll."]
        if mission.shortage:
            lines.append("Weapons shortage: ordnance that you fire is gone for good.")
        sections = _flying(squadron, mission)
        card = Card(title=f"Launch: {mission.name}", lines=lines, sections=sections, colour=REBEL_COLOUR)
        ctx.tell(EVERYONE, card, ask=COCKPIT)
        for seat in mission.sorties:
            check_loadout(squadron, seat, ctx)
        # The line-up pushes the GM's private card off a phone's screen, so the last card leads back to it.
        lines = ["It is secret until the GM reveals it."]
        card = Card(title="The enemy is dealt", lines=lines, colour=IMPERIAL_COLOUR)
        ctx.tell(EVERYONE, card, ask=[reveal.LOOK, TOKEN, OUTCOME])
