"""The text of notices and refusals.

All of it is plain, and the Discord layer escapes all of it, so no ruleset can forget to. Emphasis, members, times
and commands are marked with control characters, which `clean` removes from whatever users supply.
"""

import re
from collections.abc import Iterable
from datetime import datetime

BOLD = "\x02"
MARK = re.compile(r"\x01([mt](?=[0-9]{1,11}\x04)|l(?=[0-9/]{5,62}\x04)|c(?=/[\w :-]*\x04))([^\x04]*)\x04")
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")


def clean(typed: str, *, lines: bool = False) -> str:
    """Users' text without control characters or stray spaces; on one line, unless `lines`."""
    typed = _UNSAFE.sub("", typed)
    return typed.strip() if lines else " ".join(typed.split())


def bold(text: object) -> str:
    return f"{BOLD}{text}{BOLD}"


def member(key: int) -> str:
    """A member's name, looked up when it is shown."""
    return f"\x01m{key}\x04"


def moment(at: datetime) -> str:
    """A time, shown in each reader's own zone."""
    return f"\x01t{int(at.timestamp())}\x04"


def command(typed: str) -> str:
    """A slash command, given without the slash. Never put users' text in one."""
    return f"\x01c/{typed}\x04"


def message_link(guild: int, channel: int, message: int) -> str:
    return f"\x01l{guild}/{channel}/{message}\x04"


def channel_link(guild: int, channel: int) -> str:
    return f"\x01l{guild}/{channel}\x04"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Iterable[str], last: str = "and", most: int = 40) -> str:
    """`a, b and c`, or `none`."""
    words = list(items)
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most} more"]
    if len(words) < 2:
        return words[0] if words else "none"
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
