"""X-Wing dice, as in the first edition: their faces, their notation, and what each token does."""

import re

from rules.core.rolls import ATTACK as _ATTACK_DIE
from rules.core.words.text import listing
from rules.dice.scanner import Scanner
from rules.dice.tree import Hand, Shot

ATTACK = _ATTACK_DIE.faces
DEFENCE = ("evade",) * 3 + ("focus",) * 2 + ("blank",) * 3

_HAND = re.compile(r" ?([0-9]+) ?(?:(reds?|attack)|greens?|defen[cs]e)\b(?: (?:dice|die)\b)?")
_TOKEN = r"(?:an? )?(focus|evade|(?:target )?lock)\b(?: token\b)?"
_FIRST_TOKEN = re.compile(f" with {_TOKEN}")
_NEXT_TOKEN = re.compile(f"(?:,? and | ?[,+&] ?| ){_TOKEN}")
_VERSUS = re.compile(r" (?:vs?\.?|versus|against)(?= ?[0-9])")


def rerolled(hand: Hand) -> tuple[str, ...]:
    """The faces that a hand throws again: with a lock, all that would miss."""
    if "lock" not in hand.tokens:
        return ()
    return ("blank",) if "focus" in hand.tokens else ("blank", "focus")


def scoring(hand: Hand) -> tuple[str, ...]:
    """The faces that end as hits, criticals or evades."""
    if "focus" in hand.tokens:
        return ("hit", "crit", "evade", "focus")
    return ("hit", "crit", "evade")


def read_shot(scan: Scanner) -> Shot | None:
    if not (first := scan.take(_HAND)):
        return None
    if not int(first[1]):
        scan.refuse("Roll at least one die.", 0)
    hand, text = _hand(scan, first)
    if not first[2]:
        return Shot(text, None, hand)
    if not scan.take(_VERSUS):
        return Shot(text, hand, None)
    at = scan.at
    second = scan.take(_HAND)
    if not second or second[2]:
        scan.refuse("After vs come the defence dice: 3 attack vs 2 defence.", at)
    defence, against = _hand(scan, second)
    scan.note("Evades cancel hits before criticals.")
    return Shot(f"{text} vs {against}", hand, defence)


def _hand(scan: Scanner, found: re.Match[str]) -> tuple[Hand, str]:
    side = "attack" if found[2] else "defence"
    own = "lock" if side == "attack" else "evade"
    hand = Hand(int(found[1]), ())
    scan.add_dice(hand.dice, found.start())
    while spent := scan.take(_NEXT_TOKEN if hand.tokens else _FIRST_TOKEN):
        token = spent[1].removeprefix("target ")
        if token not in ("focus", own) or token in hand.tokens:
            scan.refuse(f"{side.capitalize()} dice can have focus and {own}, once each.", spent.start(1))
        hand.tokens += (token,)
    if "lock" in hand.tokens:
        scan.note(f"The lock rerolls {listing(rerolled(hand))} results.")
    if "evade" in hand.tokens:
        scan.note("The evade token adds one evade.")
    text = f"{hand.dice} {side}"
    if hand.tokens:
        text += f" with {listing(hand.tokens)}"
    return hand, text
