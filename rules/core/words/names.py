"""Matching the names that people type."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable

from rules.core.model import Refused
from rules.core.words.text import clean, listing, shorten

# Letters that Unicode does not decompose into a base and an accent.
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"})


_NOT_A_LETTER = re.compile(r"[\W_]")
# Marks that people leave out when they type, by the start of their Unicode names: accents, vowel points and styles.
_OPTIONAL_MARKS = ("COMBINING", "HEBREW", "ARABIC", "SYRIAC", "VARIATION")
_KANA_VOICING = "\u3099\u309a"
# These are letters in their own right. Ё is not among them, since it is usually typed as Е.
_CYRILLIC_LETTERS = {unicodedata.normalize("NFD", letter) for letter in "йїўѓќӂӑӓӗӝӟӣӥӧӯӱӳӵӹ"}


def fold(name: str) -> str:
    """The name without case, accents, spaces or punctuation. A name of nothing but symbols stays as it is."""
    # Most are, and an autocomplete folds every name in a card table.
    if name.isascii():
        return _NOT_A_LETTER.sub("", name.lower()) or name.strip()
    letters = unicodedata.normalize("NFKD", name.casefold()).translate(_STROKED)
    if not any(map(str.isalnum, letters)):
        return name.strip()
    return _NOT_A_LETTER.sub(lambda found: found[0] if _is_spelling(letters, found.start()) else "", letters)


def _is_spelling(letters: str, at: int) -> bool:
    """Whether a character is a mark that makes a different word, as a vowel sign does in Devanagari or Thai."""
    mark = letters[at]
    if not unicodedata.category(mark).startswith("M"):
        return False
    if mark in _KANA_VOICING or letters[at - 1 : at + 1] in _CYRILLIC_LETTERS:
        return True
    return not unicodedata.name(mark, "").startswith(_OPTIONAL_MARKS)


def handle(name: str) -> int:
    """What a button's id holds in place of a name: short, and the same whatever else comes and goes."""
    return int.from_bytes(hashlib.blake2s(name.encode(), digest_size=6).digest())


def find(typed: str, names: Iterable[str]) -> str | None:
    wanted = fold(typed)
    return next((name for name in names if fold(name) == wanted), None)


def near(typed: str, names: Iterable[str]) -> list[str]:
    """Up to three names that `typed` may have been meant for."""
    from rapidfuzz import fuzz, process

    found = process.extract(typed, list(names), scorer=fuzz.WRatio, processor=fold, score_cutoff=65, limit=3)
    return [name for name, score, _ in found if score >= found[0][1] - 8]


def match(typed: str, names: Iterable[str], noun: str, offer: Iterable[str] | None = None) -> str:
    """The name that `typed` spells, or a refusal with the near misses, or else with those on `offer`."""
    typed = clean(typed)
    names = list(names)
    if (found := find(typed, names)) is not None:
        return found
    if close := near(typed, names):
        hint = f"Did you mean {listing(close, 'or')}?"
    else:
        choices = names if offer is None else list(offer)
        hint = f"Choose from {listing(choices, 'or')}." if choices else "There is none to choose from."
    raise Refused(f"There is no {noun} called “{shorten(typed, 60)}”. {hint}")
