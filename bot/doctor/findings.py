"""What a check found. All but a pass carry their fix."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    verdict: Literal["ok", "note", "FAIL"]
    text: str
    fix: str = ""


def passed(text: str) -> Finding:
    return Finding("ok", text)


def advice(text: str, fix: str) -> Finding:
    """Campaigns can be played regardless."""
    return Finding("note", text, fix)


def failed(text: str, fix: str) -> Finding:
    return Finding("FAIL", text, fix)
