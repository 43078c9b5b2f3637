"""What is left after the notation: a label, or a mistake that gets a hint."""

import re
import unicodedata

from rules.dice.instructions import FACE, FAILURES
from rules.dice.scanner import Scanner
from rules.dice.tree import Check, Node, Pool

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

_KEEP = "Keep or drop goes straight after the dice: 4d6kh3, 2d20kl1, 4d6d1, or 4d6 drop lowest."
_REROLL = "A reroll goes before the label, and says what to reroll: 10d6 3+ reroll 1s, or 10d6 3+ reroll failures."
_EXPLODE = "To add a die for each highest face, write 3d6! or 3d6 explode, before the label."
_MODIFY = "A modifier goes straight after the dice: 2d6+3, or 10d6-1 4+ for each die."
_AIM = "A target goes before the label: 10d6 4+ shooting, 10d6<=2 or (2d6)>=7."
_REROLL_WORD = r"re[- ]?roll"

# Text that starts like this is notation, or an attempt at it, so it never passes for a label.
_HINTS = [
    (re.compile(f" ?(?:{pattern})"), hint)
    for pattern, hint in [
        (rf"(?:, ?|and )?(?:[0-9]* ?d[0-9%]|{_XWING_DICE})", "Put + between dice to add them, or ; to roll each."),
        (r"[0-9]+\+", "A target is a space, a number and a + that ends the word: 10d6 4+. To add, write 10d6+4."),
        (r"[.,][0-9]", "Use whole numbers, with no point or comma. For a half, write /2."),
        (r"[0-9]", f"A number needs a sign before it (2d6+3), or a + after it to be a target (10d6 4+). {_HASH}"),
        (r"[<>=≥≤](?![@#:]|a:)", "A comparison is >=, >, <=, < or =, and then a number: 10d6>=4, or 2d6+1>=7."),
        (r"[-+*/]|x(?![a-z]|-[a-z])", f"To do sums with this result, put it in brackets: (10d6 4+)+2. {_MODIFY}"),
        (r"\)", "That bracket was never opened."),
        (r"(?:k[hl]?|d[hl]?)(?![a-z'’-])|(?:keep|drop) (?:the )?[0-9]", _KEEP),
        (r"r[or]?(?![a-z'’-])", _REROLL),
        (r"!|e$|e [0-9]|explodes$", f"{_EXPLODE} {_HASH}"),
        (r"t(?![a-z'’-])", "A target needs a number: 10d6 t4."),
        (r"(?:plus|minus|times) [0-9]", "Write sums with signs: 2d6+3, 2d6-1 or 2d6x10."),
    ]
]

# Anywhere in a label, these ask for something that the roll would not do.
_INSTRUCTIONS = [
    (re.compile(rf"(?<![\w-])(?:{pattern})(?![\w-])"), hint)
    for pattern, hint in [
        (
            rf"(?:{_REROLL_WORD}s?|rr) ?(?:the )?(?:{FACE}|{FAILURES}|all|any|everything|on|of (?:{FACE})|once|"
            r"(?:to )?(?:hit|wound|save)s?|success\w*|low\w*|high\w*|blanks?|doubles?|dice|below|under)|"
            rf"{_REROLL_WORD}(?:ing|able)|(?:with|full) {_REROLL_WORD}s?|(?:{FACE}|{FAILURES}) {_REROLL_WORD}\w*",
            _REROLL,
        ),
        (
            # After a word such as on, E6 is a place on a map.
            rf"explode|explod(?:es|ing) (?:on|dice|{FACE})|exploding$|{FACE} explod\w+|"
            r"(?<!\b(?:on|at|in|to|of|vs) )(?<!\b(?:hex|for) )(?<!from )e6",
            _EXPLODE,
        ),
        (
            r"(?:keep|take|pick|choose|use|drop|discard|ignore|remove)(?:p?ing)? (?:the )?(?:\w+ )?"
            r"(?:highest|lowest|best|worst|high|low)(?! ground)|(?:highest|lowest)(?: [0-9]+)?$|"
            r"(?:with|at) advantage|(?<=[0-9] )advantage$|disadvantage$|best of [0-9]+",
            _KEEP,
        ),
        (
            rf"(?:hit|wound|sav|succe|pass|fail|crit)\w* on (?:an? )?{FACE}|need(?:s|ing)? (?:an? )?[0-9]+s?|"
            rf"{FACE}(?<=s) to (?:hit|wound|save)|or (?:more|less|better|higher|lower|under)|"
            rf"on [0-9]+['’]?s|(?:tn|dc|target number) ?[0-9]+|count(?:ing)? (?:the )?(?:{FACE}|success\w*)",
            _AIM,
        ),
        (rf"(?:hitting|wounding|saving) {FACE}|(?:hit|wound|save|ignor\w+)s? {FACE}(?<=s)", _AIM),
        # AP -1 and Rend -1 describe the weapon.
        (r"(?<=[ (])(?<! ap )(?<! rend )[-+][0-9]+|(?:plus|minus) [0-9]+", _MODIFY),
    ]
]
# On its own after a target, this asks for a reroll. After plain dice it says that the roll is one.
_REROLL_ALONE = re.compile(rf" {_REROLL_WORD}s?$")


def bare_label(scan: Scanner, node: Node, *, xwing: bool) -> str:
    """The rest of the text, which must not be mistaken for part of the roll."""
    if xwing and (_XWING_WORD.match(scan.text, scan.at) or _XWING_LATER.search(scan.text, scan.at)):
        scan.refuse(f"{_TOKENS} {_HASH}")
    for pattern, hint in _HINTS:
        if pattern.match(scan.text, scan.at):
            scan.refuse(hint)
    has_target = isinstance(node, Check) or (isinstance(node, Pool) and node.targets)
    if has_target and _REROLL_ALONE.match(scan.text, scan.at):
        scan.refuse(f"{_REROLL} {_HASH}")
    for pattern, hint in _INSTRUCTIONS:
        if found := pattern.search(scan.text, scan.at):
            scan.refuse(f"{_TOKENS if xwing else hint} {_HASH}", found.start())
    label = scan.typed[scan.at + 1 :]
    if scan.typed[scan.at] != " " or not (
        label[0].isalpha() or unicodedata.category(label[0]) == "So" or _OPENS_A_LABEL.match(label)
    ):
        scan.refuse(f"That is not dice notation. {_HASH}")
    if found := _NOT_IN_A_LABEL.search(scan.text, scan.at):
        scan.refuse(f"Dice and targets go before the label: 10d6 4+ shooting. {_HASH}", found.start())
    return label
