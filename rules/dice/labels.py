"""What is left after the notation: a label, or a mistake that gets a hint."""

import re
import unicodedata

from rules.dice.scanner import Scanner

_XWING_DICE = r"[0-9]+ ?(?:red|green|attack|defen[cs]e)\b"
_DICE = rf"(?<![a-z0-9])(?:x?[0-9]*d[0-9%]|{_XWING_DICE})"
_TARGET = r"[0-9]\+(?![0-9])|[<>=≥≤] ?-?[0-9]|\bt[0-9]+\b"
HOLDS_DICE = re.compile(_DICE, re.IGNORECASE)
_NOT_IN_A_LABEL = re.compile(f"{_DICE}|{_TARGET}")
_OPENS_A_LABEL = re.compile(r"""[@_"'“‘]|<(?:[@#]|a?:)""")
_HASH = "To use it as a label, put # before it: 2d6 # needs 7+."
_TOKENS = "X-Wing dice go like this: 3 attack with focus and lock vs 2 defence with focus and evade."
_XWING_WORD = re.compile(
    r" ?(?:[-+*/]|x ?[0-9]|(?:with|and|vs?|versus|against|focus(?:ed)?|target|lock|tl|evades?|red|green)\b)"
)
_XWING_LATER = re.compile(rf"{_XWING_DICE}|\bwith (?:an? )?(?:focus|evade|(?:target )?lock)\b")

# Text that starts like this is notation, or an attempt at it, so it never passes for a label.
_HINTS = [
    (re.compile(f" ?(?:{pattern})"), hint)
    for pattern, hint in [
        (rf"(?:, ?|and )?(?:[0-9]* ?d[0-9%]|{_XWING_DICE})", "Put + between dice to add them, or ; to roll each."),
        (r"[0-9]+\+", "A target is a space, a number and a + that ends the word: 10d6 4+. To add, write 10d6+4."),
        (r"[.,][0-9]", "Use whole numbers, with no point or comma. For a half, write /2."),
        (r"[0-9]", f"A number needs a sign before it (2d6+3), or a + after it to be a target (10d6 4+). {_HASH}"),
        (r"[<>=≥≤](?![@#:]|a:)", "A comparison is >=, >, <=, < or =, and then a number: 10d6>=4, or 2d6+1>=7."),
        (r"[-+*/]|x(?![a-z]|-[a-z])", "To do sums with this result, put it in brackets: (10d6 4+)+2."),
        (r"\)", "That bracket was never opened."),
        (
            r"(?:k[hl]?|d[hl]?)(?![a-z'’-])|(?:keep|drop) (?:the )?(?:[0-9]|(?:high|low|b)est|worst)",
            "Keep or drop goes straight after the dice, with a number: 4d6kh3, 2d20kl1 or 4d6d1.",
        ),
        (
            r"r[or]?(?![a-z'’-])|re-?roll(?:ing)? (?:[0-9]|ones)",
            "A reroll goes straight after the dice, with the face to reroll: 10d6r1 3+.",
        ),
        (r"!", "One ! straight after the dice makes their highest face explode: 3d6!"),
        (r"t(?![a-z'’-])", "A target needs a number: 10d6 t4."),
        (r"(?:plus|minus|times) [0-9]", "Write sums with signs: 2d6+3, 2d6-1 or 2d6x10."),
    ]
]


def bare_label(scan: Scanner, *, xwing: bool) -> str:
    """The rest of the text, which must not be mistaken for part of the roll."""
    if xwing and (_XWING_WORD.match(scan.text, scan.at) or _XWING_LATER.search(scan.text, scan.at)):
        scan.refuse(f"{_TOKENS} {_HASH}")
    for pattern, hint in _HINTS:
        if pattern.match(scan.text, scan.at):
            scan.refuse(hint)
    space, label = scan.typed[scan.at], scan.typed[scan.at + 1 :]
    if space != " " or not (
        label[0].isalpha() or unicodedata.category(label[0]) == "So" or _OPENS_A_LABEL.match(label)
    ):
        scan.refuse(f"That is not dice notation. {_HASH}")
    if found := _NOT_IN_A_LABEL.search(scan.text, scan.at):
        scan.refuse(f"Dice and targets go before the label: 10d6 4+ shooting. {_HASH}", found.start())
    return label
