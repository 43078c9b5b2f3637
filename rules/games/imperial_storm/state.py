"""The state of the war. What is public lies on `War` itself, and each team's secrets in its `Team`."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from rules.core import state as core
from rules.core.model import Model
from rules.core.time.periods import Period
from rules.games.imperial_storm.scenario import NEUTRAL, SQUADRON, Convoy, PlanetType, Scenario
from rules.games.imperial_storm.scenario_file import stored

COLOURS = {"Red": 0xFF6459, "Blue": 0x5AB4FF, "Gold": 0xFFD04A}
Decision = Literal["fight", "withdraw", "hit and fade", "scuttle", "surrender"]


class Settings(core.Settings):
    period = "turn"
    fixed_at_start = ("teams", "budget")

    teams: int = Field(default=2, ge=2, le=3, description="Red and Blue, or with 3 also Gold")
    turns: int = Field(default=20, ge=1, le=200, description="How many turns the war lasts")
    budget: int = Field(default=10_000, ge=100, le=100_000, description="Each team's points for its starting fleet")
    turn: Period = Field(default="2 days", description="How long teams have for orders, or for a choice on contact")


# A war has hundreds of these four, and every move parses them all: slots make that quicker than models do.
@dataclass(slots=True)
class Ship:
    kind: str
    force: str
    arrived: int = 0  # the turn in which it entered its region
    probes: int = 0
    damaged_until: int = 0


@dataclass(slots=True)
class Squadron:
    kind: str
    wing: str
    craft: int = SQUADRON
    striking: bool = False


@dataclass(slots=True)
class Wing:
    """It is based on a ship or a planet, or for the rest of a turn is adrift."""

    ship: str = ""
    planet: str = ""
    adrift: str = ""  # the region where it lost its base
    target: str = ""
    flight: Literal["aboard", "out", "returning"] = "aboard"  # where its striking squadrons are
    offers: list[str] = field(default_factory=list)  # new bases, open to the admiral until the turn locks


@dataclass(slots=True)
class Force:
    region: str
    to: str = ""
    # These three last for one turn's resolution.
    came_from: str = ""
    retreated: bool = False
    in_transit: bool = False


class Probe(Model):
    ship: str
    region: str
    to: str
    launched: bool = False


class Purchase(Model):
    item: str
    name: str = ""  # a ship is named when it is ordered, so that its wing can be ordered with it
    at: str  # a planet for a ship; a ship for a squadron or a probe
    due: int


class Glimpse(Model):
    """An enemy force by its classes. Its names and numbers would count the ships that were not seen."""

    value: int
    lines: list[str]


class Sighting(Model):
    turn: int
    forces: dict[str, Glimpse]
    gone: bool = False


class Team(Model):
    funds: int = 0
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
    marks: dict[str, str] = {}  # of the names made in this turn: see `marks`
    squadrons_bought: int = 0
    bombers_bought: int = 0
    officers: list[int] = []  # tactical officers; its other members are admirals
    seen: dict[str, Sighting] = {}
    scouted: dict[str, int] = {}  # when each region was last looked at
    news: list[str] = []  # of the last turn only

    def number(self, noun: str) -> str:
        self.numbers[noun] = self.numbers.get(noun, 0) + 1
        return f"{noun} {self.numbers[noun]}"


class Tactics(Model):
    text: str = ""
    file: str = ""
    table: str = ""  # where the file's bytes are kept, outside the snapshot


class Side(Model):
    """One team's part in a contact."""

    id: str  # from the team's own count, since a shared one would count other teams' contacts
    threat: int
    legal: list[Decision]
    proposed: Decision | None = None
    proposals: int = 0
    decision: Decision | None = None
    rearguard: dict[str, int] = {}  # a ship counts 1; a squadron, the craft given up
    damaged: str = ""
    called: bool = False
    tactics: dict[int, Tactics] = {}
    orders: dict[str, str] = {}
    short_waves: list[str] = []


class Draft(Model):
    """A result that the GM is previewing. Ships and squadrons are named with their side: Red ISD 1."""

    id: str
    winner: str | None
    lost: list[str] = []
    survivors: dict[str, int] = {}  # of the squadrons that lost craft
    captor: str = ""
    final: bool = False  # it was previewed as the last of its halt, with the warning that it can't be undone


class Contact(Model):
    id: str
    sides: dict[str, Side]
    announced: bool = False  # choices lapse only after a public notice
    battle: bool = False
    draft: Draft | None = None


class War(core.State):
    settings: Settings
    turn: int = 0
    halted: bool = False
    posted: str = ""  # the public entry that raised the public prompts
    ready: list[str] = []
    control: dict[str, str] = {}
    scores: dict[str, int] = {}
    # The rest is secret.
    teams: dict[str, Team] = {}
    neutral: Team = Field(default_factory=Team)
    mustered: list[str] = []  # a neutral planet's fleet enters the state when someone first meets it
    convoys: dict[str, str] = {}  # by region
    contacts: dict[str, Contact] = {}  # by region
    opposed: list[str] = []  # where there has been contact this turn

    @property
    def scenario(self) -> Scenario:
        return stored(self.table("scenario"))

    @property
    def schedule(self) -> dict[str, Convoy]:
        return {each.name: each for each in self.scenario.convoys if each.teams in (0, self.settings.teams)}

    def side(self, name: str) -> Team:
        return self.neutral if name == NEUTRAL else self.teams[name]

    def home(self, team: str) -> str:
        return self.scenario.starts[self.settings.teams][team][0]

    def planet(self, region: str) -> PlanetType | None:
        return self.scenario.planets_for[self.settings.teams].get(region)

    def planets(self, team: str) -> list[str]:
        return [planet for planet, owner in self.control.items() if owner == team]
