"""The territory table: built in, or read from a group's own file."""

import re
from dataclasses import asdict, dataclass
from functools import lru_cache
from importlib import resources
from json import dumps, loads

from rules.core.ref import Choice
from rules.core.upload import Upload
from rules.core.words.names import find, fold
from rules.core.words.text import bold, listing
from rules.games.necromunda import d66
from rules.lists.spreadsheets import Row, read_csv

HIDEOUT = "Gang hideout"
CHECKS = ("strength", "initiative", "intelligence", "leadership")
PIT_FIGHTERS = 3
EFFECTS = {
    "strength": "A worker's Strength check doubles it; a 6 means recovery",
    "initiative": "A worker's Initiative check doubles it; a 1 means recovery",
    "intelligence": "A worker's Intelligence check doubles it; a double means recovery",
    "leadership": "A worker's Leadership check doubles it; a double means recovery",
    "mould": "Re-roll one permanent injury each downtime",
    "corpses": "Doubled by a permanent injury in either gang, tripled by a death",
    "pits": f"Up to {PIT_FIGHTERS} fighters may fight for XP after a main battle",
    "workshop": "A random trait for one weapon, or two if it costs under 50",
    "gambling": "On a triple, the takings go to the poorest gang",
    "slaves": "Territories that take a worker pay double with none; 15 more credits for each enemy sold",
    "guild": "1 reputation with its income",
    "mine": "On a triple, one of your fighters is injured",
    "bazaar": "You may add its roll to a rarity roll and take no income",
}
_COLUMNS = {
    "roll": ("d66", "dice"),
    "name": ("territory", "territory name"),
    "income": ("credits",),
    "rare": (),
    "effect": (),
    "boon": ("boons",),
}
_REQUIRED = ("roll", "name", "income")
_DICE = re.compile(r"([1-5])?d6(?:[x×*]([0-9]{1,3}))?(?:cr|credits)?")


@dataclass(frozen=True)
class Territory:
    name: str
    first: int  # its D66 results
    last: int
    credits: int  # for each pip, if it has dice
    dice: int
    rare: bool
    effect: str  # a key of EFFECTS, which the bot works out
    boon: str  # what it does on the table, which players are reminded of

    @property
    def income(self) -> str:
        return f"{self.dice if self.dice > 1 else ''}D6×{self.credits}" if self.dice else str(self.credits)

    @property
    def does(self) -> str:
        return ". ".join(filter(None, (EFFECTS.get(self.effect), self.boon)))

    def described(self, note: str = "") -> str:
        """For a card."""
        name = f"{bold(self.name)} ({note})" if note else bold(self.name)
        heading = f"{name} · {self.income} credits"
        return "\n↳ ".join(filter(None, (heading, self.does)))

    def choice(self) -> Choice:
        """For a menu."""
        return Choice(self.name, " · ".join(filter(None, (self.name, f"{self.income} credits", self.does))))

    @property
    def average(self) -> float:
        return self.credits * (self.dice * 3.5 or 1)


# One move reads the table dozens of times.
@lru_cache(maxsize=256)
def territories(table: str) -> dict[str, Territory]:
    """The territories of a table that `built_in` or `uploaded` made."""
    return {each["name"]: Territory(**each) for each in loads(table)}


def built_in() -> str:
    text = resources.files(__package__).joinpath("territories.csv").read_text("utf-8")
    return _table("territories.csv", text, {})


def uploaded(file: Upload) -> str:
    return _table(file.name, file.text(), territories(built_in()))


def _table(name: str, text: str, usual: dict[str, Territory]) -> str:
    found: dict[str, Territory] = {}
    rolled: dict[int, str] = {}
    for row in read_csv(name, text, _COLUMNS, _REQUIRED):
        territory = _territory(row, usual)
        if fold(territory.name) in (*found, fold(HIDEOUT)):
            raise row.fault(f"there is already a {territory.name}")
        found[fold(territory.name)] = territory
        d66.claim(rolled, row, territory.name)
    d66.check_whole(rolled, name, "territory")
    return dumps([asdict(each) for each in sorted(found.values(), key=lambda each: each.first)])


def _territory(row: Row, usual: dict[str, Territory]) -> Territory:
    name = row.text("name", required=True, most=40)
    first, last = d66.span(row)
    dice = _DICE.fullmatch(row.text("income").lower().replace(" ", ""))
    # A column that is left out altogether keeps what the usual territory of that name has.
    like = usual.get(find(name, usual) or "")
    effect = row.text("effect").lower() if "effect" in row.cells or not like else like.effect
    if effect and effect not in EFFECTS:
        raise row.fault(f"effect should be {listing([*EFFECTS, 'empty'], 'or')}, not “{row.text('effect')}”")
    number = int(dice[1] or 1) if dice else 0
    if effect in ("gambling", "mine") and number != 3:
        raise row.fault(f"{effect} turns on a triple, so its income needs three dice, such as 3D6x5")
    if effect == "bazaar" and not number:
        raise row.fault("bazaar needs a roll for its income, such as D6x5")
    return Territory(
        name=name,
        first=first,
        last=last,
        credits=int(dice[2] or 1) if dice else row.number("income", 0, 1000),
        dice=number,
        rare=row.flag("rare") if "rare" in row.cells or not like else like.rare,
        effect=effect,
        boon=row.text("boon", most=300).rstrip(".") if "boon" in row.cells or not like else like.boon,
    )
