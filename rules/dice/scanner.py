"""Reading one roll from left to right, and refusing it at the place where it stops making sense."""

import re
import string
from typing import NoReturn

from rules.core.model import Refused
from rules.dice.tree import MOST_DICE

# One character for one, so that a place in the folded text is the same place in what was typed.
_FOLD = str.maketrans(string.ascii_uppercase + "−–—‐‑➖×✕✖÷➗➕＋", string.ascii_lowercase + "------***//++")
_CONTEXT = 30


class Scanner:
    def __init__(self, typed: str, dice: int) -> None:
        self.typed = typed
        self.text = typed.translate(_FOLD)
        self.at = 0
        self.dice = dice  # so far, counting the rolls before this one
        self.notes: list[str] = []

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if self.at < len(self.text) and (found := pattern.match(self.text, self.at)):
            self.at = found.end()
            return found
        return None

    def add_dice(self, number: int, at: int) -> None:
        self.dice += number
        if self.dice > MOST_DICE:
            self.refuse(f"The limit is {MOST_DICE:,} dice in all.", at)

    def note(self, words: str) -> None:
        if words not in self.notes:
            self.notes.append(words)

    def refuse(self, why: str, at: int | None = None) -> NoReturn:
        at = self.at if at is None else at
        if self.text.startswith(" ", at):
            at += 1
        before = self.typed[:at]
        after = self.typed[at:]
        before = before if len(before) <= _CONTEXT else "…" + before[-_CONTEXT:]
        after = after if len(after) <= _CONTEXT else after[:_CONTEXT] + "…"
        raise Refused(f"I stopped at the arrow: {before}→{after}\n{why}")
