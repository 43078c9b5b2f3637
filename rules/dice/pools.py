"""Reading dice: their sides, and the rerolls, explosions and kept dice that are written straight after them."""

import re

from rules.core.words.text import listing
from rules.dice.scanner import Scanner
from rules.dice.tree import DEPTH, MOST_DICE, MOST_SIDES, TENS_AND_UNITS, Keep, Node, Pool, count_span, span

# With a space before it, d1 is another die and not a drop.
_MODIFIER = re.compile(r" ?(?:(k[hl]?|d[hl]|(?<! )d|ro?|e)([0-9]+)(?:['’]?s\b)?|!(?!=))")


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
        modify(scan, pool, found[1] or "e", int(found[2]) if found[2] else None, found.start())
    if pool.rerolls:
        scan.note(f"Reroll {listing(f'{face}s' for face in pool.rerolls)}, once.")
    return pool


def modify(scan: Scanner, pool: Pool, kind: str, number: int | None, at: int) -> None:
    """`kind` is r to reroll, e to explode, or k or d to keep or drop. Only an explosion may have no number."""
    if kind[0] == "r":
        if pool.keep or pool.explodes:
            scan.refuse("A reroll comes first: 4d6r1kh3.", at)
        if number is None or number not in pool.faces or number in pool.rerolls:
            scan.refuse(f"Name each face to reroll once, from {pool.faces[0]} to {pool.faces[-1]}: 10d6r1r2.", at)
        pool.rerolls += (number,)
        pool.text += f"r{number}"
    elif pool.keep or pool.explodes:
        # Dice rollers disagree on what these mean together.
        scan.refuse("Dice can be kept, dropped or exploded, but only one of those, and once.", at)
    elif kind == "e":
        if number not in (None, pool.faces[-1]):
            scan.refuse(f"Only the highest face can explode: {pool.text}e{pool.faces[-1]}. A label goes after #.", at)
        pool.explodes = True
        pool.text += "!"
        scan.note(f"Each {pool.faces[-1]} adds another die, up to {DEPTH} deep.")
    else:
        drops = kind[0] == "d"
        most = count_span(pool)[1]
        limit = most - 1 if drops else most
        if number is None or not 1 <= number <= limit:
            why = f"You can't {'drop' if drops else 'keep'} {number} of {most}."
            if kind == "d":
                why += " To roll other dice too, put + or ; between them."
            scan.refuse(why, at)
        end = "highest" if kind in ("k", "kh", "dh") else "lowest"
        pool.keep = Keep(number, (end == "highest") != drops, drops)
        pool.text += f"{kind[0]}{end[0]}{number}"
        scan.note(f"{'Drop' if drops else 'Keep'} the {end} {number}.")
