"""The single values of a rule file, as /campaign set shows and changes them. The file stays the only copy."""

import json
import re

from rules.core.house import files
from rules.core.house.rewards import Reward
from rules.core.model import Refused
from rules.core.words.text import command
from rules.games.club.rulebook import checks
from rules.games.club.rulebook.checks import Rulebook

REWARDS = ("win", "draw", "loss", "bye")
# Each setting, and the heading that it is under.
HEADINGS = dict.fromkeys(
    (*REWARDS, "per_round", "per_campaign", "challenges", "repeats", "opponents", "guests"), "battles"
) | {"reach": "standings"}
_NOTHING = "nothing"
_USUAL = "as usual"


def value(book: Rulebook, key: str) -> str | int:
    found: Reward | str | int | None = getattr(getattr(book, HEADINGS[key]), key)
    if found is None:
        return _USUAL
    if isinstance(found, dict):
        return ", ".join(f"{amount} {counter}" for counter, amount in found.items()) or _NOTHING
    return found


def with_value(text: str, key: str, typed: str | int) -> str:
    """The file with that one line changed or added, and its comments as they were."""
    book = checks.read(text)
    heading = HEADINGS[key]
    written = _reward(book, key, str(typed)) if key in REWARDS else json.dumps(typed)
    lines = text.split("\n")
    places = {path: number for number, path in files.keys_by_line(text)}
    if (heading, key) in places:
        at = places[heading, key] - 1
        comment = re.search(r"\s+#[^\"']*$", lines[at])
        lines[at] = f"{key} = {written}{comment[0] if comment else ''}"
    elif (heading,) in places:
        lines.insert(places[(heading,)], f"{key} = {written}")
    else:
        lines += [f"[{heading}]", f"{key} = {written}", ""]
    changed = "\n".join(lines)
    try:
        checks.read(changed)
    except Refused as refusal:
        raise Refused(f"{key} can't be “{typed}”. {refusal}\nTo edit the file, use {command('club rules')}.") from None
    return changed


def _reward(book: Rulebook, key: str, typed: str) -> str:
    """`3 points, D6 credits`. A lone amount is of the counter that the reward has now, or else of the first."""
    if typed.lower() in (_NOTHING, "none"):
        return "{}"
    usual = next(iter(getattr(book.battles, key) or book.counters), "points")
    pairs = []
    for part in re.split(",| and ", typed):
        amount, _, counter = part.strip().partition(" ")
        written = str(int(amount)) if re.fullmatch("-?[0-9]+", amount) else json.dumps(amount, ensure_ascii=False)
        name = counter.strip() or usual
        pairs.append(f"{name if re.fullmatch('[A-Za-z]+', name) else json.dumps(name, ensure_ascii=False)} = {written}")
    return f"{{ {', '.join(pairs)} }}"
