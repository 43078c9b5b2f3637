"""The notation in brief, for /help."""

from rules.core.words.text import bold, command
from rules.dice.tree import DEPTH

_NOTATION = {
    "2D6+3, D3, d%, 3d6x5, (1d3)d6": "sums; / rounds down",
    "D66": "tens and units",
    "10d6 4+": "count the dice of 4 or more",
    "10d6-1 4+": "take 1 from each die, with three dice or more",
    "20d6 3+ 4+, 20d6 hit on 3 wound on 4": "the successes roll again",
    "10d6 3+ reroll 1s, 10d6 3+ reroll failures": "reroll those dice, once",
    "4d6kh3, 2d20kl1, 4d6 drop lowest": "keep highest, keep lowest, drop lowest",
    "3d6!, 3d6 e6, 3d6 explode": f"each 6 adds a die, up to {DEPTH} deep",
    "2d6+1>=7, (2d6)>=7": "test the total",
    "3 red with focus and lock vs 2 green with evade": "X-Wing dice",
    "2d6 charge; d3 # needs 2+": "two rolls, with labels",
}
HELP = [
    f"{command('roll')} rolls in any channel, and {command('odds')} gives the exact chances. "
    "You can also mention me with a roll, or send me one in a DM.",
    "\n".join(f"{bold(typed)}: {meaning}" for typed, meaning in _NOTATION.items()),
]
