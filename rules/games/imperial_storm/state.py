"""The state of the war. What is public lies on `War` itself, and each team's secrets in its `Team`."""

from itertools import count
from typing import Literal

from pydantic import Field

from rules.core import state as core
from rules.core.model import Model
from rules.core.purse import Purse
from rules.core.time.periods import Period
from rules.core.upload import Kept
from rules.core.words import text
from rules.games.imperial_storm.scenario import NEUTRAL, SQUADRON, Convoy, PlanetType, Scenario
from rules.games.imperial_storm.scenario.reading import stored

COLOURS = {"Red": 0xFF6459, "Blue": 0x5AB4FF, "Gold": 0xFFD04A}
HOUSE = "(house rule)"
# The kinds of the two public decisions. One or the other is open for as long as the war lasts.
GIVE_ORDERS = "fleet give orders"
HALT = "fleet halt"
ContactChoice = Literal["fight", "withdraw", "hit and fade", "scuttle", "surrender"]


class Settings(core.Settings):
    period = "turn"
    fixed_at_start = ("teams", "budget")

    teams: int = Field(default=2, ge=2, le=3, description="Red and Blue, or with 3 also Gold")
    turns: int = Field(default=20, ge=1, le=200, description="How many turns the war lasts")
    budget: int = Field(default=10_000, ge=100, le=100_000, description="Each team's points for its starting fleet")
    turn: Period = Field(default="2 days", description="How long teams have for orders, or for a choice on contact")


class Funds(Purse):
    unit = "resource points"
    most = 10_000_000


def money(points: int) -> str:
    return text.count(points, "resource point")


class Unit(Model):
    """Names are dealt in order, so once ISD 1's purchase is undone, ISD 2 is replayed as ISD 1. Its id stays."""

    id: str
    name: str


class Force(Unit):
    region: str
    to: str = ""
    # These three last for one turn's resolution.
    came_from: str = ""
    retreated: bool = False
    in_transit: bool = False


class Ship(Unit):
    kind: str
    force: str
    arrived: int = 0  # the turn in which it entered its region
    probes: int = 0
    damaged_until: int = 0


class Wing(Unit):
    """It is based on a ship or a planet, or for the rest of a turn is adrift."""

    ship: str = ""
    planet: str = ""
    adrift: str = ""  # the region where it lost its base
    target: str = ""
    flight: Literal["aboard", "out", "returning"] = "aboard"  # where its striking squadrons are
    offers: list[str] = []  # the ships or planets that tied to be its new base, until the turn locks


class Squadron(Unit):
    kind: str
    wing: str
    craft: int = SQUADRON
    striking: bool = False


class Probe(Model):
    ship: str
    region: str
    to: str
    launched: bool = False


class Purchase(Model):
    item: str
    at: str  # a planet for a ship; a ship for a squadron or a probe
    due: int
    # A ship has these from when it is ordered, so that its wing can be ordered with it.
    id: str = ""
    name: str = ""


class Glimpse(Model):
    """An enemy force by its classes. A name such as ISD 4 would show that there are three more."""

    value: int
    lines: list[str]


class Sighting(Model):
    turn: int
    forces: dict[str, Glimpse]
    gone: bool = False


class Team(Model):
    """Its units are keyed by their ids, and refer to each other by them."""

    funds: Funds = Field(default_factory=Funds)
    earned: int = 0
    lost: int = 0  # the value of everything destroyed or expended
    prize_points: int = 0  # kept off the public score until the turn ends, so that a capture can't be timed
    forces: dict[str, Force] = {}
    ships: dict[str, Ship] = {}
    wings: dict[str, Wing] = {}
    squadrons: dict[str, Squadron] = {}
    probes: list[Probe] = []
    purchases: list[Purchase] = []
    numbers: dict[str, int] = {}  # the last number given to each kind of name
    # These two are for corrections, by each unit's id.
    stranded: dict[str, int] = {}  # craft that were lost for want of a base
    lost_twice: dict[str, int] = {}  # losses that a correction could not take, since later play had taken them
    officers: list[int] = []  # tactical officers; its other members are admirals
    seen: dict[str, Sighting] = {}
    scouted: dict[str, int] = {}  # when each region was last looked at
    convoys_gone: list[str] = []  # those that it knows to have been captured or scattered
    news: list[str] = []  # of the last turn only

    def new_name(self, noun: str) -> str:
        self.numbers[noun] = self.numbers.get(noun, 0) + 1
        return f"{noun} {self.numbers[noun]}"

    def new_id(self, noun: str, origin: str) -> str:
        """`origin` stands for the move that makes it. Ids go into buttons, so it must count nobody else's moves."""
        taken = {*self.forces, *self.ships, *self.wings, *self.squadrons, *(each.id for each in self.purchases)}
        ids = (f"{noun}/{origin}/{number}" for number in count(1))
        return next(id_ for id_ in ids if id_ not in taken)

    def unit(self, id_: str) -> Ship | Squadron:
        return self.ships.get(id_) or self.squadrons[id_]

    def name_of(self, place: str) -> str:
        """Of a ship in play or on order, or of a planet."""
        if place in self.ships:
            return self.ships[place].name
        return next((each.name for each in self.purchases if each.name and each.id == place), place)


class Tactics(Model):
    text: str = ""
    file: Kept | None = None  # in base64


class Side(Model):
    """One team's part in a contact."""

    id: str  # from the team's own count, since a shared one would count other teams' contacts
    threat: int
    legal: list[ContactChoice]
    choice: ContactChoice | None = None
    rearguard: dict[str, int] = {}  # a ship counts 1; a squadron, the craft given up
    damaged: str = ""
    called: bool = False
    tactics: dict[int, Tactics] = {}
    orders: dict[str, str] = {}
    short_waves: list[str] = []


class Contact(Model):
    id: str
    sides: dict[str, Side]
    announced: bool = False  # choices lapse only after a public notice
    battle: bool = False


class Published(Model):
    """A result that can still be corrected."""

    id: str
    region: str
    turn: int
    record: str  # the digest of its `Record`


class War(core.State):
    settings: Settings
    turn: int = 0
    control: dict[str, str] = {}
    scores: dict[str, int] = {}
    # The rest is secret.
    teams: dict[str, Team] = {}
    neutral: Team = Field(default_factory=Team)
    mustered: list[str] = []  # a neutral planet's fleet enters the state when someone first meets it
    convoys: dict[str, str] = {}  # by region
    contacts: dict[str, Contact] = {}  # by region
    opposed: list[str] = []  # where there has been contact this turn
    captured: list[str] = []  # convoys
    results: list[Published] = []

    @property
    def halted(self) -> bool:
        return any(each.kind == HALT for each in self.decisions)

    @property
    def ready(self) -> list[str]:
        """The teams that are waiting for the turn to lock."""
        for each in self.decisions:
            if each.kind == GIVE_ORDERS:
                return [seat for seat in self.seats if seat not in each.seats]
        return []

    @property
    def origin(self) -> str:
        """For the ids of what a turn's resolution makes. No undo reaches back past that, so they are never remade."""
        return f"turn {self.turn}"

    @property
    def scenario(self) -> Scenario:
        return stored(self.table("scenario"))

    @property
    def schedule(self) -> dict[str, Convoy]:
        return {each.name: each for each in self.scenario.convoys if each.teams in (0, self.settings.teams)}

    @property
    def expected_convoys(self) -> list[Convoy]:
        """The schedule, without those that a team in this view knows to be gone."""
        gone = {name for team in self.teams.values() for name in team.convoys_gone}
        return [each for each in self.schedule.values() if each.name not in gone]

    @property
    def planet_types(self) -> dict[str, PlanetType]:
        """By region."""
        return self.scenario.planets_for(self.settings.teams)

    def side(self, name: str) -> Team:
        return self.neutral if name == NEUTRAL else self.teams[name]

    def home(self, team: str) -> str:
        return self.scenario.starts[self.settings.teams][team][0]

    def planet(self, region: str) -> PlanetType | None:
        return self.planet_types.get(region)

    def planets(self, team: str) -> list[str]:
        return [planet for planet, owner in self.control.items() if owner == team]
