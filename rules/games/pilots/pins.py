"""Keeping a replayed action on the mission, pilot, ship or roll that it was first made for."""

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.pins import Pinned
from rules.core.words.text import command
from rules.games.pilots.sorties import Enemy, Mission
from rules.games.pilots.state import Pilot, Squadron


class SquadronAction(Pinned[Squadron]):
    def at_base(self, squadron: Squadron, ctx: Context) -> Pilot:
        pilot = squadron.at_base(ctx.seat)
        self.pin(pilot=pilot.career)
        return pilot

    def current(self, squadron: Squadron) -> Mission:
        if (mission := squadron.mission) is None:
            raise Refused(f"No mission is open. The GM posts one with {command('mission brief')}.")
        self.pin(mission=mission.id)
        return mission


class Deal(SquadronAction):
    """The GM may have set the models out, so no undo of a pilot's move deals the enemy anew."""

    dealt: list[Enemy] | None = None

    def keep(self, squadron: Squadron, mission: Mission) -> None:
        self.pin(deck=squadron.tables["cards"])
        if self.dealt is None:
            self.dealt = mission.enemy
        mission.enemy = list(self.dealt)
