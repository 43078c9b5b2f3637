"""The Equaliser's boons, and what bars buying one."""

from typing import NamedTuple

from rules.core.words.text import bold
from rules.games.necromunda.state import Equaliser

CARD_GAP = 200
MOST_FOR_FIGHTERS = 200


class Boon(NamedTuple):
    name: str
    cost: int  # the least that it can cost
    effect: str


BOONS = {
    "cards": Boon("Tactics cards", 50, "{} at random"),
    "xp": Boon("Extra XP", 100, "+{} XP for each takedown or objective"),
    "wounds": Boon("Flesh wounds", 100, "after deployment, up to 2 enemies start with one"),
    "unready": Boon("Unready enemy", 100, "after deployment, 1 enemy loses their first Ready marker"),
    "priority": Boon("Priority", 100, "+1 or -1 to priority rolls, chosen before rolling"),
    "last": Boon("Last stand", 100, "your last fighter passes Cool and ignores injury dice but Out of Action"),
    "nerve": Boon("Nerve", 100, "3D6 for Leadership and Cool checks"),
    "actions": Boon("Third action", 250, "one fighter has 3 actions in each activation"),
    "fighters": Boon("Extra fighters", 1, "from your gang, even past the crew size"),
}


def left(equaliser: Equaliser) -> int:
    return equaliser.gap - sum(equaliser.boons.values())


def bar(equaliser: Equaliser, boon: str, credits: int) -> str:
    """Why it can't be bought, if it can't."""
    if boon in equaliser.boons and boon != "xp":
        return "Only the XP boon can be taken more than once."
    if boon == "cards" and equaliser.gap > CARD_GAP:
        return f"Tactics cards need a whole gap of {CARD_GAP} or less, and this one is {equaliser.gap}."
    if boon == "fighters" and credits > MOST_FOR_FIGHTERS:
        return f"Extra fighters may cost {MOST_FOR_FIGHTERS} at most."
    if credits > left(equaliser):
        return f"That costs {credits} credits, and {left(equaliser)} of the gap is left."
    return ""


def affordable(equaliser: Equaliser) -> list[str]:
    return [key for key, boon in BOONS.items() if not bar(equaliser, key, boon.cost)]


def _text(boon: str, number: object) -> str:
    return f"{bold(BOONS[boon].name)}: {BOONS[boon].effect.format(number)}."


def on_offer(equaliser: Equaliser) -> list[str]:
    return [_text(key, "1 for each 50," if key == "cards" else 1) for key in affordable(equaliser)]


def chosen(equaliser: Equaliser) -> list[str]:
    lines = []
    for key, spent in equaliser.boons.items():
        line = _text(key, spent // BOONS[key].cost)
        lines.append(f"{line} Their cost is {spent}." if key == "fighters" else line)
    return lines
