"""What is stored of dates and club nights."""

from collections.abc import Collection
from datetime import datetime
from typing import Literal

from pydantic import ConfigDict

from rules.core.model import Model
from rules.core.seats.naming import Wording


class Appointment(Model):
    at: datetime
    wake: datetime | None  # the next reminder


class Attendee(Model):
    model_config = ConfigDict(frozen=True)

    seat: str  # its id
    member: int | None  # None for a guest


class Table(Model):
    players: list[Attendee]  # the first opens the battle, if it is not open yet
    battle: str = ""
    title: Wording = ""


class Night(Model):
    id: str
    at: datetime
    every: str | None = None
    place: str = ""
    stage: Literal["set", "asked", "paired"] = "set"
    wake: datetime  # when its next stage begins
    coming: list[Attendee] = []
    absent: list[Attendee] = []
    tables: list[Table] = []
    cards: int = 0  # how many have been posted for the tables

    def table_for(self, seats: Collection[str], member: int | None) -> Table | None:
        """The table that is waiting for a battle between the seats with those ids: that member's, if they have one."""
        waiting = [each for each in self.tables if not each.battle]
        fitting = [each for each in waiting if all(player.seat in seats for player in each.players)]
        own = [each for each in fitting if any(player.member == member for player in each.players)]
        return next(iter(own or fitting), None)
