"""Reading dice: their sides, what is done to them, and the targets that they are counted against."""

import re

from rules.core.words.text import listing
from rules.dice.scanner import Scanner
from rules.dice.tree import DEPTH, MOST_DICE, MOST_SIDES, TENS_AND_UNITS, Keep, Node, Pool, Target, span

# With a space before it, d1 is another die and not a drop.
_MODIFIER = re.compile(r" ?(?:(k[hl]?|d[hl]|(?<! )d|ro?)([0-9]+)|!(?!=))")
_TARGET = re.compile(r" ([0-9]+)\+(?![^ )])| ?t([0-9]+)(?![^ )])| ?(>=|<=|==|[≥≤<>=]) ?(-?[0-9]+)")
_SIGNS = {">=": "≥", ">": "≥", "<=": "≤", "<": "≤", "==": "="}


def read_pool(scan: Scanner, count: int | Node, sides_typed: str, start: int) -> Pool:
    """The pool whose count and sides have just been scanned."""
    sides = 100 if sides_typed == "%" else int(sides_typed)
    if isinstance(count, int):
        most = count
        text = f"D{sides}" if count == 1 else f"{count}D{sides}"
    else:
        fewest, most = span(count)
        text = f"{count.text}D{sides}"
        if fewest < 0:
            scan.refuse("The number of dice could come to less than 0.", start)
    if not 1 <= sides <= MOST_SIDES:
        scan.refuse(f"A die has 1 to {MOST_SIDES:,} sides, and the limit is {MOST_DICE:,} dice.", start)
    if not most:
        scan.refuse("Roll at least one die.", start)
    scan.add_dice(most, start)
    pool = Pool(text, count, TENS_AND_UNITS if sides == 66 else range(1, sides + 1))
    if sides == 66:
        scan.note("D66 is two D6, read as tens and units.")
    elif sides == 666:
        scan.note("D666 is one die, from 1 to 666. For three digits, roll D6x100+D66.")
    while found := scan.take(_MODIFIER):
        _modify(scan, pool, most, found)
    if pool.rerolls:
        scan.note(f"Reroll {listing(f'{face}s' for face in pool.rerolls)}, once.")
    return pool


def _modify(scan: Scanner, pool: Pool, most: int, found: re.Match[str]) -> None:
    kind = found[1] or "!"
    number = int(found[2] or 0)
    at = found.start()
    if kind[0] == "r":
        if pool.keep or pool.explodes:
            scan.refuse("A reroll comes first: 4d6r1kh3.", at)
        if number not in pool.faces or number in pool.rerolls:
            scan.refuse(f"Name each face to reroll once, from {pool.faces[0]} to {pool.faces[-1]}: 10d6r1r2.", at)
        pool.rerolls += (number,)
        pool.text += f"r{number}"
    elif pool.keep or pool.explodes:
        # Dice rollers disagree on what these mean together.
        scan.refuse("Dice can be kept, dropped or exploded, but only one of those, and once.", at)
    elif kind == "!":
        pool.explodes = True
        pool.text += "!"
        scan.note(f"Each {pool.faces[-1]} adds another die, up to {DEPTH} deep.")
    else:
        drops = kind[0] == "d"
        limit = most - 1 if drops else most
        if not 1 <= number <= limit:
            why = f"You can't {'drop' if drops else 'keep'} {number} of {most}."
            if kind == "d":
                why += " To roll other dice too, put + or ; between them."
            scan.refuse(why, at)
        end = "highest" if kind in ("k", "kh", "dh") else "lowest"
        pool.keep = Keep(number, (end == "highest") != drops, drops)
        pool.text += f"{kind[0]}{end[0]}{number}"
        scan.note(f"{'Drop' if drops else 'Keep'} the {end} {number}.")


def read_target(scan: Scanner) -> Target | None:
    if not (found := scan.take(_TARGET)):
        return None
    sign = found[3] or "≥"
    number = int(found[1] or found[2] or found[4])
    if sign == ">":
        number += 1
    elif sign == "<":
        number -= 1
    return Target(_SIGNS.get(sign, sign), number)


def count_against(scan: Scanner, pool: Pool, target: Target | None, at: int) -> None:
    """Give the pool this target, which was scanned from `at`, and any that follow it."""
    dice = pool.text
    while target:
        # Whoever types 2d6>=7 or 2d6<=7 means the total; counting dice would always give the same answer.
        top = pool.faces[-1]
        less_than = "<" in scan.text[at : scan.at].replace("<=", "")
        number_typed = target.number + 1 if less_than else target.number
        if number_typed > top or not any(map(target.met, pool.faces)):
            total = f"({dice}){target.sign.replace('≥', '>=').replace('≤', '<=')}{target.number}"
            why = f"A target straight after dice is for each die, and these show {pool.faces[0]} to {top}."
            scan.refuse(f"{why} To test their total, use brackets: {total}", at)
        pool.targets += (target,)
        pool.text += f" {target.text}"
        at = scan.at
        target = read_target(scan)
    first, *later = (each.words for each in pool.targets)
    note = f"Count the dice of {first}"
    if later:
        again = "again (a plain throw)" if pool.rerolls or pool.explodes else "again"
        note += f"; those roll {again} for {', then '.join(later)}"
    scan.note(f"{note}.")
