"""Keeping a replayed action on the mission, pilot, ship or roll that it was first made for."""

from rules.core.actions import Action
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.text import command
from rules.pilots.state import Enemy, Mission, Pilot, Squadron


class Pinned(Action[Squadron]):
    pins: dict[str, str] = {}  # filled in when it is played

    def pin(self, **subjects: object) -> None:
        for noun, subject in subjects.items():
            if self.pins.setdefault(noun, str(subject)) != str(subject):
                raise Refused(f"That was meant for another {noun}.")

    def at_base(self, squadron: Squadron, ctx: Context) -> Pilot:
        pilot = squadron.at_base(ctx.seat)
        self.pin(pilot=pilot.career)
        return pilot

    def current(self, squadron: Squadron) -> Mission:
        if (mission := squadron.mission) is None:
            raise Refused(f"No mission is open. The GM posts one with {command('mission brief')}.")
        self.pin(mission=mission.id)
        return mission


class Deal(Pinned):
    """The GM may have set the models out, so no undo of a pilot's move deals the enemy anew."""

    dealt: list[Enemy] | None = None

    def keep(self, squadron: Squadron, mission: Mission) -> None:
        self.pin(deck=squadron.tables["cards"])
        if self.dealt is None:
            self.dealt = mission.enemy
        mission.enemy = [enemy.model_copy(deep=True) for enemy in self.dealt]
