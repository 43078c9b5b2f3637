"""The state of the underhive, and what can be read off it."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import ConfigDict, Field, with_config

from rules.core import state as core
from rules.core.model import Model, Refused
from rules.core.time.periods import Period
from rules.core.words.names import find
from rules.core.words.text import command
from rules.games.necromunda.territories import Territory, territories

MOST_CREDITS = 100_000
Condition = Literal["fit", "recovery", "critical", "dead"]


class Settings(core.Settings):
    period = "cycle"
    cycle: Period = Field(default="2 weeks", description="How long each cycle lasts, from the next one on")
    main_battles: int = Field(default=2, ge=1, le=20, description="Main battles that each gang has in a cycle")
    territory_limit: int = Field(default=3, ge=1, le=16, description="Territories for each gang, besides its hideout")
    starting_rating: int = Field(
        default=1000, ge=100, le=MOST_CREDITS, description="The rating that rebuilding and salvage are measured by"
    )
    season_cycles: int = Field(default=0, ge=0, le=100, description="Cycles in a season; with 0, the GM closes each")


# Fighters are most of a campaign, and with slots they take a fraction of the memory of a model.
@with_config(ConfigDict(extra="forbid"))
@dataclass(slots=True, kw_only=True)
class Fighter:
    id: str = ""  # from the entry that listed them, since names can be changed and used again
    name: str
    role: str = ""
    cost: int = 0
    xp: int = 0
    injuries: list[str] = field(default_factory=list)
    state: Condition = "fit"
    listed: bool = True  # otherwise the gang keeps this fighter elsewhere, and we note them only while it matters
    fee: int = 0  # what the chirurgeon has asked


class Holding(Model):
    name: str
    # A territory that was won, or is coming as a replacement, is held after the gang's next main battle.
    status: Literal["held", "won", "coming"] = "held"
    since: int = 0  # how many downtimes the gang had had by then


class Entry(Model):
    """A line of a receipt."""

    what: str
    credits: int = 0
    reputation: int = 0


class Wound(Model):
    fighter: str
    roll: int
    in_battle: bool


class Downtime(Model):
    id: str  # the battle that it follows, or the entry that began it
    title: str
    number: int = 0
    main: bool = False
    enemy: str = ""
    stage: Literal["fresh", "rolled", "banked"] = "fresh"
    over: bool = False  # the next battle has opened
    receipt: list[Entry] = []
    worthy_gap: int = 0  # the rating gap, while a worthy defeat can be claimed
    rewards: Entry | None = None
    hurt: list[str] = []
    fallen: list[str] = []  # died on the battlefield, and not yet salvaged
    wounds: list[Wound] = []  # waiting for the choice of a Stinger Mould re-roll
    mould_used: bool = False
    dice: dict[str, list[int]] = {}  # the income rolls of the hideout and of each territory that pays this time
    rarity: bool = False
    worked: list[str] = []
    pit_fighters: list[str] = []
    cave_ins: int = 0
    searched: bool = False
    finds: list[str] = []


class Aftermath(Model):
    """What a battle's casualties are worth to Corpse farms, for as long as either gang's downtime lasts."""

    toll: int = 1
    farms: dict[str, int] = {}  # the single income of each gang that has collected


class Record(Model):
    """A gang's season."""

    battles: int = 0
    main_wins: int = 0
    reputation: int = 0
    takeovers: int = 0
    giants: int = 0


class Plea(Model):
    """A claim to have nobody fit to fight, for another player to confirm."""

    id: str
    rating: int | None = None  # given when the gang is to be founded again
    credits: int = 0


class Gang(Model):
    credits: int = 0
    reputation: int = 0
    purse: int = 0  # rebuilding credits
    unlisted: int = 0  # the part of the rating that is not in `fighters`
    fighters: list[Fighter] = []
    flesh_wounds: list[str] = []
    holdings: list[Holding] = []
    discards: int = 0
    mains_used: int = 0
    tried: dict[int, str] = {}  # by cycle, the gang that it tried a takeover against
    workers: dict[str, tuple[str, int]] = {}  # who last worked each territory, and their target, to fill in its form
    downtime: Downtime
    later: list[Downtime] = []  # from battles that were open at the same time
    downtimes: int = 0
    plea: Plea | None = None
    record: Record = Field(default_factory=Record)
    titles: int = 0

    @property
    def living(self) -> list[Fighter]:
        return [fighter for fighter in self.fighters if fighter.state != "dead"]

    @property
    def rating(self) -> int:
        return self.unlisted + sum([fighter.cost for fighter in self.fighters if fighter.state != "dead"])

    @property
    def lists_all(self) -> bool:
        """Whether every fighter is listed here, so that an unknown name is a mistake."""
        return not self.unlisted and any(fighter.listed for fighter in self.fighters)

    @property
    def controlled(self) -> list[str]:
        return [holding.name for holding in self.holdings if holding.status != "coming"]

    @property
    def spent(self) -> bool:
        """Whether its list shows that nobody is fit to fight."""
        return not any(fighter.state == "fit" for fighter in self.fighters) and self.lists_all

    def who_are(self, state: Condition) -> list[str]:
        return [fighter.name for fighter in self.fighters if fighter.state == state]

    def fighter(self, name: str) -> Fighter | None:
        found = find(name, (fighter.name for fighter in self.fighters))
        return next((fighter for fighter in self.fighters if fighter.name == found), None)


class Takeover(Model):
    territory: str
    stake: int
    cycle: int


class Crew(Model):
    """One gang's part in a challenge or a battle."""

    main: bool  # in a challenge, whether it is willing to use a main slot
    rating: int = 0
    takeover: Takeover | None = None
    flesh_wounds: list[str] = []
    workshop: str = ""


class Equaliser(Model):
    id: str
    seat: str
    gap: int
    boons: dict[str, int] = {}  # the credits spent on each
    done: bool = False


class Fight(Model):
    """A battle's particulars, from the challenge on. The challenger's crew comes first."""

    id: str
    crews: dict[str, Crew]
    cycle: int
    equaliser: Equaliser | None = None
    calling_off: str = ""

    @property
    def title(self) -> str:
        return " v ".join(self.crews)

    @property
    def challenger(self) -> str:
        return next(iter(self.crews))

    def enemy(self, seat: str) -> str:
        return next(other for other in self.crews if other != seat)


class Doubt(Model):
    """A takeover of a duplicate, which has been warned of but not declared."""

    id: str
    opponent: str
    territory: str
    side: bool


class Hive(core.State):
    settings: Settings
    cycle: int = 0
    season: int = 1
    season_began: int = 1
    gangs: dict[str, Gang] = {}
    challenges: dict[str, Fight] = {}
    fights: dict[str, Fight] = {}  # by the id of their open battle
    aftermaths: dict[str, Aftermath] = {}
    doubts: dict[str, Doubt] = {}

    @property
    def territories(self) -> dict[str, Territory]:
        return territories(self.table("territories"))

    def gang(self, seat: str) -> Gang:
        if seat not in self.gangs:
            raise Refused(f"{seat} has not been founded yet. That takes {command('gang found')}.")
        return self.gangs[seat]

    def mains_left(self, seat: str) -> int:
        return max(0, self.settings.main_battles - self.gangs[seat].mains_used)

    def held(self, seat: str) -> list[Territory]:
        table = self.territories
        return [table[holding.name] for holding in self.gangs[seat].holdings if holding.status == "held"]

    def has(self, seat: str, effect: str) -> bool:
        return seat in self.gangs and effect in [territory.effect for territory in self.held(seat)]

    def discards(self, seat: str) -> int:
        gang = self.gangs[seat]
        return gang.discards and max(0, min(gang.discards, len(gang.holdings) - self.settings.territory_limit))

    def fights_of(self, seat: str) -> list[Fight]:
        return [fight for fight in self.fights.values() if seat in fight.crews]

    def threat(self, seat: str) -> tuple[str, str] | None:
        """Who has declared a takeover against the gang, and for which territory."""
        for fight in (*self.fights.values(), *self.challenges.values()):
            if seat in fight.crews and (takeover := fight.crews[fight.enemy(seat)].takeover):
                return fight.enemy(seat), takeover.territory
        return None
