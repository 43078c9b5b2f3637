"""The injury table, on D66: built in, or read from a group's own file."""

from json import dumps, loads
from typing import NamedTuple

from rules.core.model import Refused
from rules.core.upload import Upload
from rules.core.words.text import listing
from rules.games.necromunda import d66
from rules.games.necromunda.state import Hive
from rules.lists.roster import NAME_LENGTH
from rules.lists.spreadsheets import has_columns, read_csv

NAME = "injuries"
EFFECTS = {
    "none": "",
    "xp": "+D3 XP",
    "permanent": "permanent",
    "unavailable": "unavailable until you say otherwise",
    "critical": "dies without a doctor",
    "sold": "dead, and sold by the enemy",
    "dead": "dead",
}
_COLUMNS = {"roll": ("d66", "dice"), "result": ("injury", "lasting injury", "name"), "effect": (), "recovery": ()}
_REQUIRED = ("roll", "result", "effect")


class Result(NamedTuple):
    first: int
    last: int
    text: str
    effect: str  # a key of EFFECTS
    recovery: bool = False

    def described(self) -> str:
        does = ", ".join(filter(None, (EFFECTS[self.effect], "into recovery" if self.recovery else "")))
        line = f"{d66.shown(self.first, self.last)}: {self.text}"
        return f"{line} ({does})" if does else line


# A house rule: the author's own table is lost, so this one follows the 2017 rules.
BUILT_IN = [
    Result(11, 11, "learns a lesson", "xp"),
    Result(12, 45, "full recovery", "none"),
    Result(46, 46, "-1 Leadership and Cool", "permanent"),
    Result(51, 51, "-1 Intelligence and Willpower", "permanent"),
    Result(52, 52, "-1 BS", "permanent"),
    Result(53, 53, "-1 WS", "permanent"),
    Result(54, 54, "-1 Move", "permanent"),
    Result(55, 55, "-1 Strength", "permanent"),
    Result(56, 56, "-1 Toughness", "permanent"),
    Result(61, 64, "critical injury", "critical"),
    Result(65, 65, "a fate worse than death", "sold"),
    Result(66, 66, "memorable death", "dead"),
]


def of(hive: Hive) -> list[Result]:
    if NAME not in hive.tables:
        return BUILT_IN
    return [Result(*row) for row in loads(hive.table(NAME))]


def rolled(hive: Hive, roll: int) -> Result:
    return next(each for each in of(hive) if each.first <= roll <= each.last)


def from_a_doctor(hive: Hive, die: int) -> int:
    """The roll of the permanent injury that a D6 picks, from the last six. In the built-in table those are 51 to 56."""
    permanent = [each for each in of(hive) if each.effect == "permanent"][-6:]
    return permanent[(die - 1) % len(permanent)].first


def is_one(file: Upload) -> bool:
    """Of the GM's two tables, it is the one with no income."""
    return not has_columns(file, {"income": ("credits",)}, ("income",))


def uploaded(file: Upload) -> str:
    if not has_columns(file, _COLUMNS, _REQUIRED):
        raise Refused(
            f"{file.name} needs a header row: roll, name and income for territories, or roll, result and effect for "
            "injuries. Save it as CSV."
        )
    results = []
    claimed: dict[int, str] = {}
    for row in read_csv(file.name, file.text(), _COLUMNS, _REQUIRED):
        text = row.text("result", required=True, most=NAME_LENGTH)
        effect = row.text("effect").lower() or "none"
        if effect not in EFFECTS:
            raise row.fault(f"effect should be {listing(EFFECTS, 'or')}, not “{row.text('effect')}”")
        if row.flag("recovery") and effect not in ("none", "xp", "permanent"):
            raise row.fault(f"a fighter who is {effect} can't also go into recovery")
        d66.claim(claimed, row, text)
        results.append(Result(*d66.span(row), text, effect, row.flag("recovery")))
    d66.check_whole(claimed, file.name, "result")
    if not any(each.effect == "permanent" for each in results):
        raise Refused(f"{file.name} has no result whose effect is permanent, and the doctors need one.")
    return dumps(sorted(results))
