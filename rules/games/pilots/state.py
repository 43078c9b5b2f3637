"""The state of the squadron, and what can be read off it."""

from typing import Literal

from pydantic import Field

from rules.core import state as core
from rules.core.context import Context
from rules.core.model import Model, Refused
from rules.core.purse import Line, Purse
from rules.core.seats.naming import SeatName
from rules.core.time.periods import Period
from rules.core.words.text import command
from rules.games.pilots.catalogue import Catalogue, catalogue

REBEL_COLOUR = 0xFF8A3D
IMPERIAL_COLOUR = 0x5AB4FF
GOOD = 0x46A758
BAD = 0xE5484D


class Settings(core.Settings):
    fixed_at_start = ("cards",)

    cards: Literal["first", "legacy", "own"] = Field(
        default="first", description="First edition, second-edition Legacy points, or an uploaded table"
    )
    grant: int = Field(default=22, ge=0, le=999, description="The GC that the Alliance gives towards a ship")
    debrief: Period = Field(default="3 days", description="How long after a mission its debriefs are due")
    weapons_shortage: bool = Field(default=False, description="Whether ordnance that is fired is lost for good")
    collection: Literal["off", "models", "on"] = Field(
        default="off", description="Limits the shop and the enemy to the club's models, or (on) models and cards"
    )
    better_ties: Literal["none", "third", "half", "two thirds", "all"] = Field(
        default="third", description="The share of TIE Fighters that have a better pilot"
    )


class Credits(Purse):
    unit = "GC"

    def pay(self, price: int, text: str, ctx: Context, refusal: str = "") -> Line:
        if not refusal and self.moved(ctx):
            refusal = f"That costs {price} GC, and you have {self.balance} with the trade-in."
        return super().pay(price, text, ctx, refusal)


class Ship(Model):
    id: str
    name: str  # its type, with a number if the hangar has another
    type: str
    cards: list[str] = []


Goods = Ship | str  # a card is known by its name, since one copy is as good as another


def name_of(item: Goods) -> str:
    return item.name if isinstance(item, Ship) else item


class Pilot(Model):
    """A seat's pilot. A death begins a new career in the same seat and the same ledger."""

    career: int = 1
    enlisted: bool = False
    skill: int = 1
    kills: int = 0
    missions: int = 0
    purse: Credits = Field(default_factory=Credits)
    earned: int = 0
    may_train: bool = False
    elite_slot: bool = False
    elite: str = ""
    hangar: list[Ship] = []  # the first is the one flown
    reserve: list[str] = []  # crew and elite cards that are on no ship
    lost: str = ""  # the type of a ship that is yet to be replaced

    @property
    def bank(self) -> int:
        return self.purse.balance

    @property
    def funds(self) -> int:
        """What can be spent. A pilot in debt may still take what is free."""
        return max(0, self.bank)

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
    def training_fee(self) -> int:
        return 2 * (self.skill + 1)

    def fly(self, ship: Ship) -> None:
        self.hangar.remove(ship)
        self.hangar.insert(0, ship)


class Fallen(Model):
    name: SeatName
    career: int = 0  # 0 where it was never recorded
    skill: int
    kills: int
    missions: int
    earned: int
    mission: str


class Countdown(Model):
    """A jump to hyperspace that has begun."""

    entry: str
    turn: int  # the attempts so far; an ionised turn is not one
    criticals: int
    astromech: bool
    before_roll: int | None = None  # the criticals before a roll that the Leader may still re-roll


class Tally(Model):
    hits: int = 0
    taken: int = 0
    friendly: int = 0
    kills: list[int] = []  # the victims' Pilot Skills


class Crash(Model):
    """A pilot who is going down, with a fatal roll that is not yet final."""

    entry: str
    tally: Tally
    faces: list[str]  # the pilot's, then each crew card's


class Sortie(Model):
    """One pilot's part in a mission, from signing up until the debrief is settled."""

    taps: list[str] = []  # the tally card's presses, in order: a count's name, or a victim's skill
    jump: Countdown | None = None
    crash: Crash | None = None
    trained: bool = False  # an undo reopened the debrief, and the training that it allowed still stands

    @property
    def tally(self) -> Tally:
        return Tally(
            hits=self.taps.count("hits"),
            taken=self.taps.count("taken"),
            friendly=self.taps.count("friendly"),
            kills=[int(tap) for tap in self.taps if tap.isdigit()],
        )


class Enemy(Model):
    id: str
    model: str
    pilot: str
    pilot_id: str = ""  # in second edition, a pilot may have several cards for one ship
    cards: list[str] = []
    source: str = ""  # the roll that dealt it
    speciality: bool = False


class Payment(Model):
    """The bounty that a pilot has had for a mission, so that a wrong one can be put right."""

    seat: SeatName
    career: int
    amount: int


class Mission(Model):
    id: str
    name: str
    bounty: int
    stage: Literal["briefed", "flying", "completed", "failed"] = "briefed"
    sorties: dict[SeatName, Sortie] = {}
    declined: list[SeatName] = []
    leader: SeatName = ""
    reroll: bool = False  # the Leader still holds the Initiative Token
    shortage: bool = False
    enemy: list[Enemy] = []
    deal: int = 0  # counts the changes to the enemy, so that an old button can't reveal a newer squadron
    revealed: bool = False
    aces: list[str] = []  # the Imperial aces who were in it at the end
    paid: list[Payment] = []

    @property
    def over(self) -> bool:
        return self.stage in ("completed", "failed")

    @property
    def payout(self) -> int:
        return self.bounty if self.stage == "completed" else 0

    @property
    def timer(self) -> str:
        return f"debrief-{self.id}"

    def sign_up(self, seat: str) -> None:
        self.drop(seat)
        self.sorties[seat] = Sortie()

    def drop(self, seat: str) -> None:
        self.sorties.pop(seat, None)
        self.declined = [other for other in self.declined if other != seat]


class Squadron(core.State):
    settings: Settings
    pilots: dict[SeatName, Pilot] = {}
    missions: list[Mission] = []  # the current one, the last one, and earlier ones while they have paperwork
    flown: int = 0
    completed: int = 0
    fallen: list[Fallen] = []  # the most recent
    deaths: int = 0
    dead_aces: list[str] = []
    dead_crew: list[str] = []  # unique cards, by their printed names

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
    def briefed_mission(self) -> Mission | None:
        return next((mission for mission in self.missions if mission.stage == "briefed"), None)

    @property
    def flight(self) -> Mission | None:
        return next((mission for mission in self.missions if mission.stage == "flying"), None)

    @property
    def last_mission(self) -> Mission | None:
        return next((mission for mission in reversed(self.missions) if mission.over), None)

    def can_train(self, pilot: Pilot) -> bool:
        return pilot.may_train and pilot.skill < self.shop.top_skill

    def missions_of(self, seat: str | None) -> list[Mission]:
        """The launched missions that the pilot is flying, or has yet to settle. Only an undo can leave several."""
        return [each for each in self.missions if seat in each.sorties and each.stage != "briefed"]

    def mission_of(self, seat: str | None) -> Mission | None:
        return next(iter(self.missions_of(seat)), None)

    def going_down(self, seat: str) -> str:
        for mission in self.missions_of(seat):
            if mission.sorties[seat].crash:
                return f"{seat} is waiting to hear whether the Squadron Leader, {mission.leader}, will re-roll."
        return ""

    def grounding(self, seat: str) -> str:
        """Why the seat has no pilot with a ship, if it has none."""
        pilot = self.pilots[seat]
        if not pilot.enlisted:
            return f"{seat} has yet to enlist, with {command('pilot enlist')}."
        if pilot.lost:
            return f"{seat} must first take a replacement ship, with {command('pilot replace')}."
        return self.going_down(seat)

    def hindrance(self, seat: str) -> str:
        """Why the pilot is not in the admin phase, if they are not."""
        if why := self.grounding(seat):
            return why
        if (mission := self.mission_of(seat)) is None:
            return ""
        if not mission.over:
            return f"{seat} is flying {mission.name}. That must wait until after the debrief."
        return f"{seat} must first file a debrief for {mission.name}, with {command('pilot report')}."

    def at_base(self, seat: str, ctx: Context) -> Pilot:
        """The pilot, who must be between missions. Paperwork that an undo reopens holds up nothing in a replay."""
        if why := self.grounding(seat):
            raise Refused(why)
        if why := self.hindrance(seat):
            ctx.forbid(why)
        return self.pilots[seat]

    def mission_with(self, id_: str) -> Mission:
        return next(mission for mission in self.missions if mission.id == id_)

    def with_copies_of(self, *seats: str) -> "Squadron":
        """A squadron in which those pilots can be changed, to try something out."""
        copies = {seat: self.pilots[seat].model_copy(deep=True) for seat in seats}
        return self.model_copy(update={"pilots": self.pilots | copies})
