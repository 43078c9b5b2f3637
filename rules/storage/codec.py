"""Reading what is stored. Every state, entry and notice comes through here, from the database or from an export."""

import zlib
from typing import Any, Literal

from pydantic_core import from_json, to_json

from rules.core import engine
from rules.core.notice import Notice
from rules.core.ruleset import Ruleset, Stored
from rules.core.state import State, Texts
from rules.core.undo.journal import Entry
from rules.core.undo.packing import unpack
from rules.storage.upgrades import UPGRADES

# Of everything that is stored as JSON. A change to any stored model takes a new one, and an upgrade.
FORMAT = 2


def unpacked(format_: int, packed: bytes, base: bytes | None = None) -> bytes:
    """A journal row's state or notices. `base` is the packed state of its base row."""
    if format_ == 1:
        return zlib.decompress(packed)
    return unpack(packed, unpack(base) if base else None)


def upgraded(
    part: Literal["state", "entry", "notice"], stored: Stored, format_: int, rules: Ruleset[Any], *more: Texts
) -> Stored:
    """Bring data to the present format, a step at a time: the core's upgrade first, and then the game's."""
    if not 1 <= format_ <= FORMAT:
        raise ValueError(f"there is no format {format_}")
    for older in range(format_, FORMAT):
        for upgrades in (UPGRADES, rules.upgrades):
            if step := getattr(upgrades.get(older), part, None):
                step(stored, *more)
    return stored


def snapshot(rules: Ruleset[Any], format_: int, stored: bytes, texts: Texts) -> bytes:
    if format_ == FORMAT:
        return stored
    return to_json(upgraded("state", from_json(stored), format_, rules, texts))


def state(rules: Ruleset[Any], format_: int, stored: bytes, texts: Texts) -> State:
    return engine.parse(rules, snapshot(rules, format_, stored, texts), texts)


def notice(rules: Ruleset[Any], format_: int, stored: str | bytes) -> Notice:
    return Notice.model_validate(upgraded("notice", from_json(stored), format_, rules))


def entry(rules: Ruleset[Any], format_: int, deed: Stored, told: bytes) -> Entry:
    """Its action stays plain data, so that history can show an entry whose kind no longer exists."""
    if format_ != FORMAT:
        notices = [upgraded("notice", each, format_, rules) for each in from_json(told)]
        deed = upgraded("entry", deed | {"notices": notices}, format_, rules)
        told = to_json(deed.pop("notices"))
    return Entry.model_validate(deed | {"told": told})
