"""Whole numbers as people type them."""

import re
import unicodedata

_MARK = r"[,.'’\s]"
_THOUSANDS = re.compile(rf"[+-]?[1-9][0-9]{{0,2}}({_MARK})[0-9]{{3}}(\1[0-9]{{3}})*")
_IN_GROUPS = re.compile(rf"[+-]?[0-9]+({_MARK}+[0-9]+)+")
_NO_FRACTION = re.compile(r"[+-]?[0-9]+\.00?")


def ungrouped(typed: str) -> str:
    """A whole number without its thousands marks, as in 1,010 or 1 010. Raises ValueError if they could mean more."""
    text = unicodedata.normalize("NFKC", typed).replace("−", "-")
    if _THOUSANDS.fullmatch(text):
        return re.sub(_MARK, "", text)
    if _IN_GROUPS.fullmatch(text) and not _NO_FRACTION.fullmatch(text):
        raise ValueError(f"“{typed}” could be a fraction, or more than one number. Give one whole number")
    return text
