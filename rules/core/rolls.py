"""Campaign dice: derived from a secret, or thrown on the table and typed in."""

import hmac
import json
import re
from dataclasses import dataclass
from itertools import count

from rules.core.model import Model, Refused
from rules.core.text import listing

_SPELLINGS = {"critical": "crit", "eye": "focus", "miss": "blank"}


@dataclass(frozen=True)
class Die:
    name: str
    faces: tuple[str, ...]


def numbered(sides: int) -> Die:
    return Die(f"D{sides}", tuple(str(face) for face in range(1, sides + 1)))


COIN = Die("coin", ("heads", "tails"))
D66 = Die("D66", tuple(tens + units for tens in "123456" for units in "123456"))
ATTACK = Die("attack die", ("hit",) * 3 + ("crit",) + ("focus",) * 2 + ("blank",) * 2)


class Roll(Model):
    purpose: str
    subject: str
    occurrence: int | None  # None for table dice
    die: str
    faces: list[str]


def keyed(secret: bytes, purpose: str, subject: str, occurrence: int, index: int, sides: int) -> int:
    """A face from 0 to `sides` - 1 that depends on nothing else, so no unrelated roll can change it."""
    fair = 2**256 - 2**256 % sides
    keys = (json.dumps([purpose, subject, occurrence, index, attempt]).encode() for attempt in count())
    draws = (int.from_bytes(hmac.digest(secret, key, "sha256")) for key in keys)
    return next(draw for draw in draws if draw < fair) % sides


class Dice:
    """The dice of one action. `subject` is a seat or a fighter, never a battle or an entry: those can be remade."""

    def __init__(self, secret: bytes, rolled: dict[str, int], table: str | None = None) -> None:
        self._secret = secret
        self._rolled = rolled
        self._table = re.findall(r"[^\s,;]+", table.lower()) if table else None
        self._wanted: list[str] = []
        self.rolls: list[Roll] = []

    def faces(self, purpose: str, subject: str, die: Die, number: int = 1) -> list[str]:
        """Roll for a `purpose` that reads well after "for", such as "the injury"."""
        if self._table is None:
            return self._derive(purpose, subject, die, number)
        self._wanted.append(f"{number} × {die.name} for {purpose}")
        faces = [self._take(self._table, die) for _ in range(number)]
        self.rolls.append(Roll(purpose=purpose, subject=subject, occurrence=None, die=die.name, faces=faces))
        return faces

    def roll(self, purpose: str, subject: str, sides: int = 6, number: int = 1) -> list[int]:
        return [int(face) for face in self.faces(purpose, subject, numbered(sides), number)]

    def d66(self, purpose: str, subject: str) -> int:
        return int(self.faces(purpose, subject, D66)[0])

    def draw(self, purpose: str, subject: str, among: int) -> int:
        """An index below `among`, for shuffles and random picks that nobody throws on a table."""
        return int(self._derive(purpose, subject, numbered(among), 1)[0]) - 1

    @property
    def thrown(self) -> str:
        return " ".join(face for roll in self.rolls if roll.occurrence is None for face in roll.faces)

    def finish(self) -> None:
        if self._table:
            wanted = f"This takes {listing(self._wanted)}" if self._wanted else "Nothing is rolled here"
            raise Refused(f"Too many dice: {' '.join(self._table)} left over. {wanted}.")

    def _derive(self, purpose: str, subject: str, die: Die, number: int) -> list[str]:
        key = f"{purpose}|{subject}"
        occurrence = self._rolled.get(key, 0)
        self._rolled[key] = occurrence + 1
        sides = len(die.faces)
        faces = [die.faces[keyed(self._secret, purpose, subject, occurrence, i, sides)] for i in range(number)]
        self.rolls.append(Roll(purpose=purpose, subject=subject, occurrence=occurrence, die=die.name, faces=faces))
        return faces

    def _take(self, table: list[str], die: Die) -> str:
        if not table:
            raise Refused(f"Too few dice. This takes, in order: {listing(self._wanted)}.")
        face = table.pop(0)
        if die is D66 and len(face) == 1 and table:
            face += table.pop(0)
        face = _SPELLINGS.get(face, face)
        if face not in die.faces:
            faces = list(dict.fromkeys(die.faces))
            legal = f"{faces[0]} to {faces[-1]}" if faces[0].isdigit() else listing(faces, "or")
            raise Refused(f"“{face}” is not on the {die.name} ({legal}). This takes {listing(self._wanted)}.")
        return face
