"""How a move names a pilot, a mission or what is in a hangar, so that a replay can't land on another."""

from collections.abc import Iterator
from typing import TypeVar

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.ref import Filled, Named, Ref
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
    squadron.at_base(ctx.seat, ctx)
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


def look_up(ref: Ref[Squadron, T], view: Squadron, seat: str) -> T:
    """What the text spells just now, with nothing journalled: for suggestions, and the value of a fact."""
    return ref.choose(list(ref.among(view, seat, {}))).thing


class ShipRef(Ref[Squadron, Ship]):
    noun = "ship in that hangar"

    @classmethod
    def among(cls, squadron: Squadron, seat: str | None, filled: Filled) -> Iterator[Named[Ship]]:
        for ship in squadron.pilots[seat].hangar if seat else []:
            yield Named(ship.id, ship.name, ship, aliases=squadron.shop.spellings(ship.type))

    @classmethod
    def gone(cls, id_: str) -> str:
        return "That was meant for another ship."


class GoodsRef(Ref[Squadron, Goods]):
    """A ship or card of the caller's, or of the `owner`."""

    noun = "ship or card in that hangar"

    @classmethod
    def among(cls, squadron: Squadron, seat: str | None, filled: Filled) -> Iterator[Named[Goods]]:
        owner = filled.get("owner", seat)
        cards = squadron.pilots[owner].cards if owner else []
        for ship in ShipRef.among(squadron, owner, {}):
            yield Named(ship.id, ship.name, ship.thing, aliases=ship.aliases)
        for name in cards:
            # As it is printed: R2-D2, for R2-D2 (Crew).
            yield Named(name, name, name, aliases=[squadron.shop.upgrades[name].name])

    @classmethod
    def gone(cls, id_: str) -> str:
        return "That ship or card is no longer in the hangar."
