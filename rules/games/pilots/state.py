"""The state of the squadron, and what can be read off it."""

from typing import Literal

from pydantic import Field

from rules.core import state as core
from rules.core.model import Model, Refused
from rules.core.time.periods import Period
from rules.core.words.names import find, match
from rules.core.words.text import command
from rules.games.pilots.catalogue import Catalogue, catalogue
from rules.games.pilots.sorties import Mission

REBEL_COLOUR, IMPERIAL_COLOUR, GOOD, BAD = 0xFF8A3D, 0x5AB4FF, 0x46A758, 0xE5484D
TOP_SKILL = 9


class Settings(core.Settings):
    grant: int = Field(default=22, ge=0, le=999, description="The GC that the Alliance gives towards a ship")
    debrief: Period = Field(default="3 days", description="How long after a mission its debriefs are due")
    weapons_shortage: bool = Field(default=False, description="Whether ordnance that is fired is lost for good")
    collection: Literal["off", "models", "on"] = Field(
        default="off", description="Limits the shop and the enemy to the club's models, or (on) models and cards"
    )
    better_ties: Literal["none", "third", "half", "two thirds", "all"] = Field(
        default="third", description="The share of TIE Fighters that have a better pilot"
    )


class Ship(Model):
    name: str  # its type, with a number if the hangar has another
    type: str
    cards: list[str] = []


class Pilot(Model):
    """A seat's pilot. A death begins a new career in the same seat and the same ledger."""

    career: int = 1
    enlisted: bool = False
    skill: int = 1
    kills: int = 0
    missions: int = 0
    bank: int = 0
    earned: int = 0
    may_train: bool = False
    elite_slot: bool = False
    elite: str = ""
    hangar: list[Ship] = []  # the first is the one flown
    reserve: list[str] = []  # crew and elite cards that are on no ship
    lost: str = ""  # the type of a ship that is yet to be replaced
    ledger: str = ""  # the newest lines, as text because that loads fastest; the rest are in a table

    @property
    def cards(self) -> list[str]:
        return [*(card for ship in self.hangar for card in ship.cards), *self.reserve, *filter(None, [self.elite])]

    @property
    def flies(self) -> str:
        return self.hangar[0].type if self.hangar and not self.lost else ""

    @property
    def mount(self) -> str:
        return f"{self.flies or 'No ship'} · Skill {self.skill}"

    @property
    def sortie_key(self) -> str:
        return f"{self.career}-{self.missions}"

    def ship_named(self, typed: str, shop: Catalogue) -> Ship:
        names = [ship.name for ship in self.hangar]
        return self.find_ship(typed, shop) or self.hangar[names.index(match(typed, names, "ship in that hangar"))]

    def find_ship(self, typed: str, shop: Catalogue) -> Ship | None:
        name, kind = find(typed, (ship.name for ship in self.hangar)), shop.find_ship(typed)
        named = (ship for ship in self.hangar if ship.name == name or (not name and kind and ship.type == kind.name))
        return next(named, None)


class Offer(Model):
    id: str
    to: str
    give: str
    take: str
    credits: int  # paid by whoever made the offer; negative if they are to be paid
    terms: str


class Fallen(Model):
    name: str
    skill: int
    kills: int
    missions: int
    earned: int
    mission: str


class Squadron(core.State):
    settings: Settings
    pilots: dict[str, Pilot] = {}
    missions: list[Mission] = []  # the current one, the last one, and earlier ones while they have paperwork
    flown: int = 0
    completed: int = 0
    since: str = ""  # the entry since which the GM has been free to brief
    offers: dict[str, Offer] = {}
    fallen: list[Fallen] = []  # the most recent
    deaths: int = 0
    dead_aces: list[str] = []
    reveals: int = 0

    @property
    def shop(self) -> Catalogue:
        return catalogue(self.table("cards"), self.table("ships"))

    @property
    def serving(self) -> dict[str, Pilot]:
        return {seat: pilot for seat, pilot in self.pilots.items() if pilot.enlisted and not self.seats[seat].retired}

    @property
    def recruits(self) -> tuple[str, ...]:
        return tuple(seat for seat, pilot in self.pilots.items() if not (pilot.enlisted or self.seats[seat].retired))

    @property
    def mission(self) -> Mission | None:
        return next((mission for mission in self.missions if not mission.over), None)

    @property
    def flight(self) -> Mission | None:
        return next((mission for mission in self.missions if mission.stage == "flying"), None)

    @property
    def last_mission(self) -> Mission | None:
        return next((mission for mission in reversed(self.missions) if mission.over), None)

    def mission_of(self, seat: str | None) -> Mission | None:
        """The launched mission that the pilot is flying, or has yet to settle."""
        return next((each for each in self.missions if seat in each.sorties and each.stage != "briefed"), None)

    def hindrance(self, seat: str) -> str:
        """Why the pilot is not in the admin phase, if they are not."""
        pilot, mission = self.pilots[seat], self.mission_of(seat)
        if not pilot.enlisted:
            return f"{seat} has yet to enlist, with {command('pilot enlist')}."
        if pilot.lost:
            return f"{seat} must first take a replacement ship, with {command('pilot replace')}."
        if mission is None:
            return ""
        if not mission.over:
            return f"{seat} is flying {mission.name}. That must wait until after the debrief."
        if mission.sorties[seat].crash:
            return f"{seat} is waiting to hear whether the Squadron Leader, {mission.leader}, will re-roll."
        return f"{seat} must first file a debrief for {mission.name}, with {command('pilot report')}."

    def at_base(self, seat: str) -> Pilot:
        if why := self.hindrance(seat):
            raise Refused(why)
        return self.pilots[seat]

    def mission_numbered(self, id_: str) -> Mission | None:
        return next((mission for mission in self.missions if mission.id == id_), None)

    def file_missions(self) -> None:
        """Let go of missions whose paperwork is done, except the last, which the GM may yet correct."""
        for mission in self.missions:
            if mission.over and not mission.sorties:
                self.timers.pop(mission.timer, None)
        last = self.last_mission
        self.missions = [each for each in self.missions if not each.over or each.sorties or each.aces or each is last]

    def drop_offers(self, seat: str) -> None:
        self.offers = {by: offer for by, offer in self.offers.items() if seat not in (by, offer.to)}
