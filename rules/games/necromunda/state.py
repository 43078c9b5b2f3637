"""The state of the underhive, and what can be read off it."""

from typing import Literal

from pydantic import Field

from rules.core import state as core
from rules.core.model import Model, Refused
from rules.core.purse import Purse
from rules.core.seats.naming import SeatName, Wording
from rules.core.time.periods import Period
from rules.core.words.names import find
from rules.core.words.text import command
from rules.games.necromunda.territories import Territory, territories

MOST_CREDITS = 100_000
COLOURS = (0xF2A03D, 0x4FB3F0, 0x6CCB6A, 0xEE6A5F, 0xB98CF2, 0x45D0BE, 0xF08CC4, 0xD6CE7A)
Condition = Literal["fit", "recovery", "critical", "unavailable", "dead"]


class Settings(core.Settings):
    period = "cycle"
    cycle: Period = Field(default="2 weeks", description="How long each cycle lasts, from the next one on")
    main_battles: int = Field(default=2, ge=1, le=20, description="Main battles that each gang has in a cycle")
    territory_limit: int = Field(default=3, ge=1, le=16, description="Territories for each gang, besides its hideout")
    starting_rating: int = Field(
        default=1000, ge=100, le=MOST_CREDITS, description="The rating that rebuilding and salvage are measured by"
    )
    season_cycles: int = Field(default=0, ge=0, le=100, description="Cycles in a season; with 0, the GM closes each")


class Credits(Purse):
    unit = "credits"


class Reputation(Purse):
    unit = "reputation"
    most = 9999


class RebuildingCredits(Purse):
    """Bought with reputation, for fighters and their gear. They end with the downtime."""

    unit = "rebuilding credits"
    most = MOST_CREDITS


class Fighter(Model):
    id: str  # unique within the gang. A name can be changed, and used again
    name: str
    role: str = ""
    cost: int = 0
    xp: int = 0
    injuries: list[str] = []
    gear: str = ""
    skills: str = ""
    advances: str = ""
    notes: str = ""
    state: Condition = "fit"
    listed: bool = True  # otherwise the gang keeps this fighter elsewhere, and we note them only while it matters
    fee: int = 0  # what the chirurgeon has asked


class Item(Model):
    """Something in the stash."""

    id: str
    name: str
    cost: int = 0  # what it adds to the fighter who is given it


class Holding(Model):
    name: str
    # A territory that was won, or is coming as a replacement, is held after the gang's next main battle.
    status: Literal["held", "won", "coming"] = "held"
    since: int = 0  # how many downtimes the gang had had by then


class ReceiptLine(Model):
    what: str
    credits: int = 0
    reputation: int = 0


class Downtime(Model):
    id: str  # the battle that it follows, or the entry that began it
    title: Wording
    number: int = 0
    cycle: int = 0  # its battle's. It can be entered until the end of the next
    main: bool = False
    enemy: SeatName = ""
    begun: bool = True  # one that waits behind another has healed nobody yet
    banked: bool = False  # its receipt is public, so whatever follows is announced at once
    over: bool = False  # it is too late for its rewards, casualties and workers
    receipt: list[ReceiptLine] = []  # what the channel has not been told yet
    worthy_gap: int = 0  # the rating gap of a defeat. It can be claimed until the downtime is over
    rewards: ReceiptLine | None = None
    dice: dict[str, list[int]] = {}  # the income rolls of the hideout and of each territory that pays this time
    lost: list[str] = []  # territories that went in a later battle, and still count here
    rarity: bool = False
    worked: list[str] = []  # territories
    mould_used: bool = False
    searched: bool = False
    rebuilt: bool = False  # rebuilding credits have bought something
    # Fighters, by id.
    hurt: list[str] = []
    fallen: list[str] = []  # died on the battlefield, and not yet salvaged
    pit_fighters: list[str] = []

    @property
    def fresh(self) -> bool:
        """Its income has not been rolled."""
        return not self.banked and not self.dice

    @property
    def rolled(self) -> bool:
        """Its income has been rolled, and not yet banked."""
        return not self.banked and bool(self.dice)

    def note(self, what: str, *, credits: int = 0, reputation: int = 0) -> ReceiptLine:
        """Put a line on the receipt. This moves no purse."""
        line = ReceiptLine(what=what, credits=credits, reputation=reputation)
        self.receipt.append(line)
        return line

    def take_receipt(self) -> list[ReceiptLine]:
        """The lines to announce, which are not kept."""
        lines = self.receipt
        self.receipt = []
        return lines


class Aftermath(Model):
    """What a battle's casualties are worth to Corpse farms, for as long as either gang's downtime lasts."""

    toll: int = 1
    farms: dict[SeatName, int] = {}  # the single income of each gang that has collected


class Record(Model):
    """A gang's season."""

    battles: int = 0
    main_wins: int = 0
    reputation: int = 0
    takeovers: int = 0
    giants: int = 0


class Gang(Model):
    credits: Credits = Field(default_factory=Credits)
    reputation: Reputation = Field(default_factory=Reputation)
    rebuilding: RebuildingCredits = Field(default_factory=RebuildingCredits)
    unlisted: int = 0  # the part of the rating that is not in `fighters`
    fighters: list[Fighter] = []
    stash: list[Item] = []
    flesh_wounds: list[str] = []  # the ids of those who start the next battle with one
    holdings: list[Holding] = []
    mains_used: int = 0
    tried: dict[int, SeatName] = {}  # by cycle, the gang that it tried a takeover against
    workers: dict[str, tuple[str, int]] = {}  # by territory, the name and target that its form starts with
    downtime: Downtime
    later: list[Downtime] = []  # waiting behind it, oldest first
    earlier: list[Downtime] = []  # finished, and still open to late rewards and casualties
    downtimes: int = 0
    record: Record = Field(default_factory=Record)
    titles: int = 0

    @property
    def living(self) -> list[Fighter]:
        return [fighter for fighter in self.fighters if fighter.state != "dead"]

    @property
    def every_downtime(self) -> list[Downtime]:
        return [*self.earlier, self.downtime, *self.later]

    @property
    def rating(self) -> int:
        return self.unlisted + sum(fighter.cost for fighter in self.living)

    @property
    def wealth(self) -> int:
        return self.rating + self.credits.balance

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
        return self.lists_all and not any(fighter.state == "fit" for fighter in self.fighters)

    def owns(self, territory: str) -> bool:
        """Even if it has just been won, or is on its way."""
        return any(holding.name == territory for holding in self.holdings)

    def those(self, state: Condition) -> list[Fighter]:
        return [fighter for fighter in self.fighters if fighter.state == state]

    def who_are(self, state: Condition) -> list[str]:
        return [fighter.name for fighter in self.those(state)]

    def fighter(self, name: str) -> Fighter | None:
        found = find(name, (fighter.name for fighter in self.fighters))
        return next((fighter for fighter in self.fighters if fighter.name == found), None)

    def with_ids(self, *ids: str) -> list[Fighter]:
        """Without any who have left the gang."""
        return [fighter for id_ in ids for fighter in self.fighters if fighter.id == id_]


class Takeover(Model):
    territory: str
    stake: int
    cycle: int


class Crew(Model):
    """One gang's part in a challenge or a battle."""

    main: bool  # in a challenge, whether it is willing to use a main slot
    rating: int = 0
    takeover: Takeover | None = None
    flesh_wounds: list[str] = []  # by id
    workshop: str = ""


class Equaliser(Model):
    seat: SeatName
    gap: int
    boons: dict[str, int] = {}  # the credits spent on each


class Fight(Model):
    """A battle's particulars, from the challenge on. The challenger's crew comes first."""

    id: str  # the entry of its challenge, and then the id of its battle
    crews: dict[SeatName, Crew]
    cycle: int
    equaliser: Equaliser | None = None

    @property
    def title(self) -> str:
        return " v ".join(self.crews)

    @property
    def challenger(self) -> str:
        return next(iter(self.crews))

    def enemy(self, seat: str) -> str:
        return next(other for other in self.crews if other != seat)


class ProposedFight(core.Owed):
    """What is stored of a challenge. It is here because a takeover guards its territory from the challenge on."""

    fight: Fight


class Hive(core.State):
    settings: Settings
    cycle: int = 0
    season: int = 1
    season_began: int = 1
    gangs: dict[SeatName, Gang] = {}
    fights: dict[str, Fight] = {}  # by the id of their open battle
    aftermaths: dict[str, Aftermath] = {}

    @property
    def territories(self) -> dict[str, Territory]:
        return territories(self.table("territories"))

    @property
    def challenges(self) -> list[Fight]:
        return [each.fight for each in self.decisions if isinstance(each, ProposedFight)]

    def gang(self, seat: str) -> Gang:
        if seat not in self.gangs:
            raise Refused(f"{seat} has not been founded yet. That takes {command('gang found')}.")
        return self.gangs[seat]

    def colour(self, seat: str) -> int:
        return COLOURS[list(self.seats).index(seat) % len(COLOURS)]

    def mains_left(self, seat: str) -> int:
        return max(0, self.settings.main_battles - self.gangs[seat].mains_used)

    def held(self, seat: str) -> list[Territory]:
        """Those that count in the downtime that the gang is in."""
        table = self.territories
        gang = self.gangs[seat]
        names = [holding.name for holding in gang.holdings if holding.status == "held"]
        return [table[name] for name in dict.fromkeys(names + gang.downtime.lost) if name in table]

    def has(self, seat: str, effect: str) -> bool:
        return seat in self.gangs and any(territory.effect == effect for territory in self.held(seat))

    def fights_of(self, seat: str) -> list[Fight]:
        return [fight for fight in self.fights.values() if seat in fight.crews]

    def engagements(self, seat: str) -> list[Fight]:
        """The gang's open battles, and then its challenges."""
        return [fight for fight in (*self.fights.values(), *self.challenges) if seat in fight.crews]

    def threat(self, seat: str) -> tuple[str, str] | None:
        """Who has declared a takeover against the gang, and for which territory."""
        for fight in self.engagements(seat):
            if takeover := fight.crews[fight.enemy(seat)].takeover:
                return fight.enemy(seat), takeover.territory
        return None

    def contested(self, seat: str, territory: str) -> bool:
        threat = self.threat(seat)
        return threat is not None and threat[1] == territory
