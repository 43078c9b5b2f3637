"""How a move names a pilot, a mission or what is in a hangar, so that a replay can't land on another."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.ref import Filled, Named, Ref
from rules.core.words.names import find
from rules.core.words.text import command
from rules.games.pilots.state import Goods, Mission, Pilot, Ship, Squadron

T = TypeVar("T")
NO_MISSION = f"No mission is open. The GM posts one with {command('mission brief')}."


class PilotRef(Ref[Squadron, str]):
    """A seat's present pilot, found as the seat's name. Whoever takes the name after a death is another pilot."""

    noun = "player"

    @staticmethod
    def id_of(squadron: Squadron, seat: str) -> str:
        return f"{squadron.seats[seat].id}, career {squadron.pilots[seat].career}"

    @classmethod
    def among(cls, squadron: Squadron, seat: str | None, filled: Filled) -> list[Named[str]]:
        return [Named(cls.id_of(squadron, name), name, name) for name in squadron.playing]

    @classmethod
    def gone(cls, id_: str) -> str:
        return "That was meant for another pilot."


def own_pilot(squadron: Squadron, ctx: Context) -> Pilot:
    return squadron.pilots[PilotRef.assume(squadron, ctx, lambda: PilotRef.id_of(squadron, ctx.seat))]


def pilot_at_base(squadron: Squadron, ctx: Context) -> Pilot:
    """The caller's pilot, who must be between missions."""
    squadron.at_base(ctx.seat)
    return own_pilot(squadron, ctx)


class MissionRef(Ref[Squadron, Mission]):
    noun = "mission"

    @classmethod
    def among(cls, squadron: Squadron, seat: str | None, filled: Filled) -> list[Named[Mission]]:
        return [Named(each.id, each.name, each) for each in squadron.missions]

    @classmethod
    def still(cls, mission: Mission, squadron: Squadron, ctx: Context) -> Mission:
        """The mission that a move implies, provided that it is the one that the move was first made for."""
        first = cls.assume(squadron, ctx, lambda: mission.id)
        if first is not mission:
            raise Refused(cls.gone(first.id))
        return mission


def open_mission(squadron: Squadron, ctx: Context) -> Mission:
    if squadron.mission is None:
        raise Refused(NO_MISSION)
    return MissionRef.still(squadron.mission, squadron, ctx)


def check_as_played(noun: str, description: str, ctx: Context) -> None:
    """For what happened on the table and has no id, such as a roll. A replay may not make it something else."""
    if ctx.memory.once(noun, lambda: description) != description:
        raise Refused(f"That was meant for another {noun}.")


class _Owned(Ref[Squadron, T]):
    """Something that a pilot owns. Its other spellings are found, but never offered."""

    def choose(self, known: Sequence[Named[T]]) -> Named[T]:
        if name := find(self, (each.name for each in known)):
            return next(each for each in known if each.name == name)
        return super().choose([each for each in known if each.offered])

    def look_up(self, view: Squadron, seat: str) -> T:
        """What the text spells just now, with nothing journalled: for suggestions, and the value of a fact."""
        return self.choose(list(self.among(view, seat, {}))).thing


class ShipRef(_Owned[Ship]):
    noun = "ship in that hangar"

    @classmethod
    def among(cls, squadron: Squadron, seat: str | None, filled: Filled) -> Iterator[Named[Ship]]:
        hangar = squadron.pilots[seat].hangar if seat else []
        for ship in hangar:
            yield Named(ship.id, ship.name, ship)
        for ship in hangar:
            for spelling in squadron.shop.spellings(ship.type):
                yield Named(ship.id, spelling, ship, offered=False)

    @classmethod
    def gone(cls, id_: str) -> str:
        return "That was meant for another ship."


class GoodsRef(_Owned[Goods]):
    """A ship or card of the caller's, or of the `owner`."""

    noun = "ship or card in that hangar"

    @classmethod
    def among(cls, squadron: Squadron, seat: str | None, filled: Filled) -> Iterable[Named[Goods]]:
        owner = filled.get("owner", seat)
        cards = squadron.pilots[owner].cards if owner else []
        for ship in ShipRef.among(squadron, owner, {}):
            yield Named(ship.id, ship.name, ship.thing, offered=ship.offered)
        for name in cards:
            yield Named(name, name, name)
        for name in cards:
            # As it is printed: R2-D2, for R2-D2 (Crew).
            yield Named(name, squadron.shop.upgrades[name].name, name, offered=False)

    @classmethod
    def gone(cls, id_: str) -> str:
        return "That ship or card is no longer in the hangar."
