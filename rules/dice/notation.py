"""Dice as wargame rulebooks print them. All of the text is read, or it is refused."""

import re

from rules.core.model import Refused
from rules.core.words.text import clean
from rules.dice.instructions import read_instructions
from rules.dice.labels import bare_label
from rules.dice.pools import read_pool
from rules.dice.scanner import Scanner
from rules.dice.targets import obey
from rules.dice.tree import MOST_BRACKETS, MOST_CHARACTERS, Arithmetic, Brackets, Node, Number, Roll, span
from rules.dice.xwing import read_shot

EXAMPLES = "Try 2D6+3, D66, 10d6 4+, 4d6kh3 or 3 red vs 2 green."

_OPERAND = re.compile(r" ?(?:(?:([0-9]+) ?)?d([0-9]+|%)|([0-9]+)|(\()|(-))")
_SIDES = re.compile(r" ?d([0-9]+|%)")
_CLOSE = re.compile(r" ?\)")
# An x multiplies unless it starts a word, such as xenos or X-wing, which is a label.
_OPERATOR = re.compile(r" ?([-+*/]|x(?!-?(?!d[0-9%])[^\W\d]))\ufe0f?")
_SIGNS = {"+": "+", "-": "−", "*": "×", "x": "×", "/": "÷"}
# A # that is not part of a channel's mention.
_HASH = re.compile(r"(?<!<)#")


def tidy(typed: str) -> str:
    """The expression on one line. It reads the same as what was typed, and is no longer."""
    if len(typed) > MOST_CHARACTERS:
        raise Refused(f"That is {len(typed):,} characters long. The limit is {MOST_CHARACTERS} characters.")
    return clean(typed.strip().replace("\n", ";"))


def parse(typed: str) -> list[Roll]:
    rolls = []
    dice_so_far = 0
    for part in tidy(typed).split(";"):
        if part := part.strip():
            expression, *after_hash = _HASH.split(part, 1)
            scan = Scanner(expression.rstrip(), dice_so_far)
            rolls.append(_roll(scan, after_hash[0].strip() if after_hash else ""))
            dice_so_far = scan.dice
    if not rolls:
        raise Refused(f"There is nothing to roll. {EXAMPLES}")
    return rolls


def _roll(scan: Scanner, label: str) -> Roll:
    shot = read_shot(scan)
    node = _instructed(scan, shot or _sum(scan, 0), 0)
    typed = scan.typed[: scan.at]
    if scan.at < len(scan.text):
        label = f"{bare_label(scan, node, xwing=shot is not None)} {label}".rstrip()
    if isinstance(node, Number):
        scan.refuse(f"There are no dice in that. {EXAMPLES}", 0)
    return Roll(typed, node, label, scan.notes)


def _instructed(scan: Scanner, node: Node, depth: int) -> Node:
    instructions = read_instructions(scan)
    return obey(scan, node, instructions, depth) if instructions else node


def _sum(scan: Scanner, depth: int) -> Node:
    total: Node | None = None
    term_sign = ""
    term = _operand(scan, depth)
    while found := scan.take(_OPERATOR):
        sign = _SIGNS[found[1]]
        at = scan.at
        right = _operand(scan, depth)
        if sign in "+−":
            total = _join(total, term_sign, term)
            term_sign = sign
            term = right
            continue
        if sign == "÷":
            low, high = span(right)
            if low <= 0 <= high:
                scan.refuse("That could divide by 0.", at)
            scan.note("Division rounds down.")
        term = _join(term, sign, right)
    return _join(total, term_sign, term)


def _join(left: Node | None, sign: str, right: Node) -> Node:
    return Arithmetic(f"{left.text} {sign} {right.text}", sign, left, right) if left else right


def _operand(scan: Scanner, depth: int, *, signed: bool = False) -> Node:
    start = scan.at
    found = scan.take(_OPERAND)
    if not found or (signed and found[5]):
        wanted = "Dice or a number must come next, as in 2d6+3. A label goes after #."
        scan.refuse(wanted if start else f"A roll starts with its dice. {EXAMPLES}", start)
    count, sides, number, bracket, _ = found.groups()
    if sides:
        return read_pool(scan, int(count) if count else 1, sides, start)
    if number:
        if scan.text.startswith("d", scan.at):
            scan.refuse("Dice need their number of sides: 2d6.", scan.at + 1)
        return Number(number, int(number))
    if not bracket:
        negated = _operand(scan, depth, signed=True)
        return Arithmetic(f"−{negated.text}", "−", Number("0", 0), negated)
    if depth == MOST_BRACKETS:
        scan.refuse(f"The limit is {MOST_BRACKETS} levels of brackets.", start)
    inner = _instructed(scan, _sum(scan, depth + 1), depth + 1)
    if not scan.take(_CLOSE):
        scan.refuse("A closing bracket must come next.")
    node = Brackets(f"({inner.text})", inner)
    return read_pool(scan, node, found[1], start) if (found := scan.take(_SIDES)) else node
