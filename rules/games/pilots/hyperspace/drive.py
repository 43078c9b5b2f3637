"""The jump to hyperspace: two criticals over two turns' dice, or away on the third turn."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil, comb

from rules.core.notice import Card
from rules.core.rolls import ATTACK, Dice
from rules.core.words.text import bold, count
from rules.games.pilots.state import GOOD, IMPERIAL_COLOUR

NEEDED = 2
LAST_TURN = 3
_CRITICAL = Fraction(ATTACK.faces.count("crit"), len(ATTACK.faces))


@dataclass(frozen=True)
class Drive:
    """A hyperdrive between two turns."""

    skill: int
    astromech: bool
    turn: int = 0  # the attempts so far
    criticals: int = 0

    @property
    def away(self) -> bool:
        return self.criticals >= NEEDED or self.turn >= LAST_TURN

    @property
    def pool(self) -> dict[str, int]:
        """The next attempt's dice, by where they come from."""
        if self.turn + 1 >= LAST_TURN:
            return {}
        for_skill = ceil(self.skill / 2) if self.turn else 0
        return {"": 2, " astromech": int(self.astromech), f" for skill {self.skill}": for_skill}

    @property
    def dice(self) -> int:
        return sum(self.pool.values())

    @property
    def chance(self) -> Fraction:
        """That the next attempt succeeds."""
        if not self.dice:
            return Fraction(1)
        short = range(NEEDED - self.criticals)
        return 1 - sum(
            (comb(self.dice, n) * _CRITICAL**n * (1 - _CRITICAL) ** (self.dice - n) for n in short), Fraction()
        )

    def attempt(self, who: str, dice: Dice, *, ionised: bool, purpose: str = "the jump") -> tuple["Drive", Card]:
        """One turn. An ionised one is not counted, and the criticals are kept."""
        if ionised:
            lines = ["No attempt, and the turn is not counted.", self._outlook()]
            return self, Card(title=_titled(who, "ionised"), lines=lines, colour=IMPERIAL_COLOUR)
        faces = dice.faces(f"{purpose}, turn {self.turn + 1}", who, ATTACK, self.dice) if self.dice else []
        after = replace(self, turn=self.turn + 1, criticals=self.criticals + faces.count("crit"))
        lines = ["The third turn always succeeds."]
        if faces:
            parts = [f"{number}{source}" for source, number in self.pool.items() if number]
            lines = [f"🎲 {' '.join(bold(face) if face == 'crit' else face for face in faces)}"]
            if len(parts) > 1:
                lines.append(f"{len(faces)} dice = {' + '.join(parts)}")
        if after.away:
            if faces and self.criticals:
                lines.append(f"With {count(self.criticals, 'critical')} carried, that is enough.")
            lines.append("Leave the table in the End phase.")
            return after, Card(title=_titled(who, f"away on turn {after.turn}"), lines=lines, colour=GOOD)
        lines.append(after._outlook())
        return after, Card(title=_titled(who, f"no jump on turn {after.turn}"), lines=lines, colour=IMPERIAL_COLOUR)

    def _outlook(self) -> str:
        chance = bold(f"{float(self.chance):.1%}")
        odds = f"{count(NEEDED - self.criticals, 'critical')} in {self.dice} dice" if self.dice else "automatic"
        carried = f"{bold(self.criticals)} of {NEEDED} criticals carried\n" if self.turn else ""
        return f"{carried}Turn {self.turn + 1}: {odds} · {chance}"


def _titled(who: str, news: str) -> str:
    return f"{who or 'Hyperspace'}: {news}"
