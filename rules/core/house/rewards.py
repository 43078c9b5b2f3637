"""Rewards, as a file writes them: `{ credits = "2D6x10", reputation = 2 }`."""

import re
from collections.abc import Iterable, Mapping
from typing import Annotated, NamedTuple

from pydantic import PlainValidator

from rules.core.house.files import Mistake, spelled
from rules.core.purse import signed
from rules.core.rolls import Dice
from rules.core.words.text import clean, listing

MOST = 1_000_000
_DICE = re.compile(r"([1-9]|1[0-9]|20)?d([2-9]|[1-9][0-9]|100)(?:[x×*]([0-9]{1,4}))?([+-][0-9]{1,4})?")


class Throw(NamedTuple):
    number: int
    sides: int
    times: int
    plus: int

    @classmethod
    def read(cls, typed: str) -> "Throw | None":
        found = _DICE.fullmatch(typed.lower().replace(" ", ""))
        if not found or (found[1] and found[2] == "66"):
            return None
        return cls(int(found[1] or 1), int(found[2]), int(found[3] or 1), int(found[4] or 0))

    def totals(self) -> list[int]:
        sums: Iterable[int] = range(self.number, self.number * self.sides + 1)
        if self.sides == 66:
            sums = [10 * tens + units for tens in range(1, 7) for units in range(1, 7)]
        return [each * self.times + self.plus for each in sums]

    def roll(self, dice: Dice, purpose: str, subject: str) -> tuple[int, str]:
        """The total, and the faces."""
        if self.sides == 66:
            faces = [dice.d66(purpose, subject)]
        else:
            faces = dice.roll(purpose, subject, self.sides, self.number)
        return sum(faces) * self.times + self.plus, ", ".join(map(str, faces))


def _read_amount(typed: object) -> int | str:
    if isinstance(typed, str):
        typed = clean(typed).replace("−", "-").removeprefix("+")
        if not re.fullmatch("-?[0-9]{1,9}", typed):
            return typed
        typed = int(typed)
    if type(typed) is not int or abs(typed) > MOST:
        raise Mistake(f'it should be a whole number up to {MOST:,}, or dice in quotes, such as "2D6x10"')
    return typed


Amount = Annotated[int | str, PlainValidator(_read_amount)]  # a number; or dice or a name, with an optional minus
Reward = dict[str, Amount]


def checked(reward: Reward, counters: Iterable[str], names: Iterable[str], *path: str | int) -> Reward:
    """The reward with its counters, and the names among its amounts, spelled as the file defines them."""
    tidy: Reward = {}
    for counter, amount in reward.items():
        if isinstance(amount, str) and not Throw.read(bare := amount.removeprefix("-").strip()):
            if not names or re.match("[0-9]|[dD][0-9]", bare):
                raise Mistake(f"“{amount}” is not a number, or dice such as D6, 2D6x10 or D3+1", *path, counter)
            minus = "-" if amount.startswith("-") else ""
            amount = minus + spelled(bare, names, "amount here", *path, counter)
        tidy[spelled(counter, counters, "counter", *path, counter)] = amount
    return tidy


def uses(reward: Reward, name: str) -> bool:
    return any(str(amount).removeprefix("-") == name for amount in reward.values())


class Gain(NamedTuple):
    counter: str
    amount: int
    working: str = ""

    def __str__(self) -> str:
        return f"{signed(self.amount)} {self.counter}" + (f" ({self.working})" if self.working else "")


def work_out(reward: Reward, values: Mapping[str, int], dice: Dice, why: str, subject: str) -> list[Gain]:
    """`values` are those of the names that an amount may be. `why` reads well after "for"."""
    gains = []
    for counter, amount in reward.items():
        if isinstance(amount, int):
            gains.append(Gain(counter, amount))
            continue
        sign = -1 if amount.startswith("-") else 1
        bare = amount.removeprefix("-").strip()
        if throw := Throw.read(bare):
            total, faces = throw.roll(dice, f"the {counter} for {why}", subject)
            gains.append(Gain(counter, sign * total, f"{bare}: {faces}"))
        else:
            gains.append(Gain(counter, sign * values.get(bare, 0)))
    return gains


def in_words(reward: Reward) -> str:
    def one(counter: str, amount: int | str) -> str:
        bare = str(amount).removeprefix("-")
        minus = "−" if bare != str(amount) else ""
        if isinstance(amount, int) or Throw.read(bare):
            return f"{minus}{bare} {counter.removesuffix('s') if bare == '1' and counter == 'points' else counter}"
        source = {"round": "the round's number", "amount": "the amount typed"}.get(bare, f"your {bare}")
        return f"{counter} equal to {'minus ' if minus else ''}{source}"

    return listing(one(counter, amount) for counter, amount in reward.items()) if reward else "nothing"
