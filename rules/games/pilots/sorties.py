"""The state of a mission, and of each pilot's part in it."""

from typing import Literal

from rules.core.model import Model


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
    """A survival roll that waits for the Squadron Leader's word."""

    entry: str
    tally: Tally
    faces: list[str]  # the pilot's, then each crew card's


class Sortie(Model):
    """One pilot's part in a mission, from signing up until the debrief is settled."""

    taps: list[str] = []  # the tally card's presses, in order: a count's name, or a victim's skill
    jump: Countdown | None = None
    crash: Crash | None = None

    @property
    def tally(self) -> Tally:
        hits, taken, friendly = map(self.taps.count, ("hits", "taken", "friendly"))
        return Tally(hits=hits, taken=taken, friendly=friendly, kills=[int(tap) for tap in self.taps if tap.isdigit()])


class Enemy(Model):
    model: str
    pilot: str
    cards: list[str] = []
    source: str = ""  # the roll that dealt it
    speciality: bool = False


class Mission(Model):
    id: str
    name: str
    bounty: int
    stage: Literal["briefed", "flying", "completed", "failed"] = "briefed"
    sorties: dict[str, Sortie] = {}
    declined: list[str] = []
    leader: str = ""
    reroll: bool = False  # the Leader still holds the Initiative Token
    shortage: bool = False
    enemy: list[Enemy] = []
    deal: int = 0  # counts the changes to the enemy, so that an old button can't reveal a newer squadron
    revealed: bool = False
    aces: list[str] = []  # named aces whose fate the GM has yet to give
    paid: dict[str, int] = {}  # the bounty that each living pilot has had, so that a wrong one can be put right

    @property
    def over(self) -> bool:
        return self.stage in ("completed", "failed")

    @property
    def payout(self) -> int:
        return self.bounty * (self.stage == "completed")

    @property
    def timer(self) -> str:
        return self.prompt("debrief")

    def prompt(self, kind: str) -> str:
        return f"{kind}-{self.id}"

    def sign_up(self, seat: str) -> None:
        self.drop(seat)
        self.sorties[seat] = Sortie()

    def drop(self, seat: str) -> None:
        self.sorties.pop(seat, None)
        self.declined = [other for other in self.declined if other != seat]
