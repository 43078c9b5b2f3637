"""Campaign dice: derived from a secret, or thrown on the table and typed in."""

import hashlib
import hmac
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from rules.core.model import Model, Refused
from rules.core.words.text import listing

_SPELLINGS = {"critical": "crit", "eye": "focus", "miss": "blank"}


@dataclass(frozen=True)
class Die:
    name: str
    faces: tuple[str, ...] = ()  # none for a die that is simply numbered
    sides: int = 0

    def face(self, index: int) -> str:
        return self.faces[index] if self.faces else str(index + 1)

    def __len__(self) -> int:
        return self.sides or len(self.faces)


def numbered(sides: int) -> Die:
    return Die(f"D{sides}", sides=sides)


COIN = Die("coin", ("heads", "tails"))
D66 = Die("D66", tuple(tens + units for tens in "123456" for units in "123456"))
ATTACK = Die("attack die", ("hit",) * 3 + ("crit",) + ("focus",) * 2 + ("blank",) * 2)


class Roll(Model):
    purpose: str
    subject: str
    occurrence: int | None  # None for table dice
    die: str
    faces: list[str]
    seal: str = ""  # the start of the seal of the secret that it came from


def keyed(secret: bytes, purpose: str, subject: str, occurrence: int, index: int, sides: int) -> int:
    """A face from 0 to `sides` - 1 that depends on nothing else, so no unrelated roll can change it."""
    fair = 2**256 - 2**256 % sides
    keys = (json.dumps([purpose, subject, occurrence, index, attempt]).encode() for attempt in count())
    draws = (int.from_bytes(hmac.digest(secret, key, "sha256")) for key in keys)
    return next(draw for draw in draws if draw < fair) % sides


def seal(secret: bytes) -> str:
    """What is posted when a secret comes into use. It binds the bot to the secret without giving it away."""
    return hashlib.sha256(secret).hexdigest()


def die_named(name: str) -> Die | None:
    sides = re.fullmatch("D([1-9][0-9]{0,9})", name)
    special = next((die for die in (COIN, D66, ATTACK) if die.name == name), None)
    return special or (numbered(int(sides[1])) if sides else None)


def derive(secret: bytes, purpose: str, subject: str, occurrence: int, die: Die, number: int) -> list[str]:
    return [die.face(keyed(secret, purpose, subject, occurrence, index, len(die))) for index in range(number)]


class Secret:
    """Where new dice come from."""

    def __init__(self, key: bytes) -> None:
        self.key = key

    def faces(self, purpose: str, subject: str, occurrence: int, die: Die, number: int) -> list[str]:
        return derive(self.key, purpose, subject, occurrence, die, number)


class Loaded(Secret):
    """Stands in for the secret in a preview: each new roll is all lowest faces, or all highest."""

    def __init__(self, *, highest: bool) -> None:
        super().__init__(bytes([highest]))
        self._highest = highest
        self._rolled: set[tuple[str, str]] = set()

    def faces(self, purpose: str, subject: str, occurrence: int, die: Die, number: int) -> list[str]:
        # A rule that rolls until it gets another result must be able to finish.
        if (purpose, subject) in self._rolled:
            return super().faces(purpose, subject, occurrence, die, number)
        self._rolled.add((purpose, subject))
        return [die.face(len(die) - 1 if self._highest else 0)] * number


def _claim(rolls: list[Roll], purpose: str, subject: str) -> Roll | None:
    """Take the first such roll out of the list."""
    for index, roll in enumerate(rolls):
        if roll.purpose == purpose and roll.subject == subject:
            return rolls.pop(index)
    return None


class Dice:
    """The dice of one action.

    A roll's `subject` is a seat or a fighter. It is never a battle or a log entry, because a player could undo one of
    those and make it again to get new dice.
    """

    def __init__(
        self,
        secret: bytes | Secret,
        rolled: dict[str, int],
        table: str | None = None,
        *,
        freed: list[Roll] | None = None,
        recorded: Sequence[Roll] = (),
    ) -> None:
        """`freed` has the rolls of undone actions, to be dealt again first. A replay has `recorded` rolls."""
        self._secret = secret if isinstance(secret, Secret) else Secret(secret)
        self._rolled = rolled
        self._freed = [] if freed is None else freed
        self._recorded = list(recorded)
        self._table = re.findall(r"[^\s,;]+", table.lower()) if table else None
        self._wanted: list[str] = []
        # A renamed seat rolls under its first name, or a new name would bring new dice.
        self.first_names: dict[str, str] = {}
        self.rolls: list[Roll] = []
        self.fresh: list[Roll] = []  # those of them that had never been rolled before

    @property
    def seal(self) -> str:
        return seal(self._secret.key)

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
        subject = self.first_names.get(subject, subject)
        earlier = _claim(self._recorded, purpose, subject) or _claim(self._freed, purpose, subject)
        if earlier and (earlier.die, len(earlier.faces)) == (die.name, number):
            roll = earlier
        else:
            key = f"{purpose}|{subject}"
            if earlier is None or (occurrence := earlier.occurrence) is None:
                occurrence = self._rolled.get(key, 0)
                self._rolled[key] = occurrence + 1
            faces = self._secret.faces(purpose, subject, occurrence, die, number)
            roll = Roll(
                purpose=purpose, subject=subject, occurrence=occurrence, die=die.name, faces=faces, seal=self.seal[:8]
            )
            self.fresh.append(roll)
        self.rolls.append(roll)
        return list(roll.faces)

    def _take(self, table: list[str], die: Die) -> str:
        if not table:
            raise Refused(f"Too few dice. This takes, in order: {listing(self._wanted)}.")
        face = table.pop(0)
        if die is D66 and len(face) == 1 and table:
            face += table.pop(0)
        face = _SPELLINGS.get(face, face)
        if face not in (faces := list(dict.fromkeys(map(die.face, range(len(die)))))):
            legal = f"{faces[0]} to {faces[-1]}" if faces[0].isdigit() else listing(faces, "or")
            raise Refused(f"“{face}” is not on the {die.name} ({legal}). This takes {listing(self._wanted)}.")
        return face
