"""Campaigns to and from their rows. The caller holds the database's lock."""

import json
import sys
import zlib
from collections.abc import Mapping
from dataclasses import astuple
from datetime import UTC, datetime
from typing import Any

from pydantic_core import from_json, to_json

from rules.core.engine import Outcome, Position
from rules.core.ruleset import Ruleset
from rules.core.state import State, Texts
from rules.core.undo.journal import Entry
from rules.games.registry import RULESETS
from rules.storage import codec
from rules.storage.campaign import Campaign, Member, Post
from rules.storage.codec import FORMAT
from rules.storage.database import Database, Statement

_ARRIVAL = "(SELECT coalesce(max(arrival), 0) + 1 FROM campaigns WHERE channel = ?1)"
ENTRY = "entry, at, member, seat, kind, action, rolls, move, format, notices"
JOURNAL = "INSERT INTO journal VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
_COLUMNS = {"label", "at", "member", "seat", "kind", "action", "rolls"}  # the rest of an entry is in the column `move`


def _pack(data: bytes) -> bytes:
    return zlib.compress(data, 1)


class Unreadable(Exception):
    """One campaign's rows are damaged. The others are not affected."""


async def load(db: Database, id_: int) -> Campaign | None:
    try:
        return await _load(db, id_)
    except (ValueError, LookupError, zlib.error) as error:
        raise Unreadable(f"campaign {id_}") from error


async def _load(db: Database, id_: int) -> Campaign | None:
    """From the newest snapshot, never by replay, so that mending a rule cannot rewrite a played game."""
    found = await db.rows(
        "SELECT guild, channel, ruleset, secret, numbers, format, state, latest FROM campaigns c"
        " JOIN journal j ON j.id = (SELECT max(id) FROM journal WHERE campaign = c.id) WHERE c.id = ?",
        id_,
    )
    if not found:
        return None
    guild, channel, ruleset, secret, numbers, format_, state, latest = found[0]
    rules = RULESETS[ruleset]
    await db.flush()
    bodies = await db.rows("SELECT digest, body FROM texts WHERE campaign = ?", id_)
    people = await db.rows("SELECT key, user, name, reminders, away_until FROM members WHERE campaign = ?", id_)
    outbox = await db.rows("SELECT nonce, format, notice, message FROM outbox WHERE campaign = ? ORDER BY id", id_)
    # Interned, so that a thousand campaigns share one card table.
    texts = Texts({digest: sys.intern(zlib.decompress(body).decode()) for digest, body in bodies})
    snapshot = codec.snapshot(rules, format_, zlib.decompress(state), texts)
    return Campaign(
        id=id_,
        guild=guild,
        channel=channel,
        secret=secret,
        position=Position.load(rules, snapshot, texts, json.loads(numbers)),
        members={key: Member(*rest) for key, *rest in people},
        posts=[Post(nonce, codec.notice(rules, of, notice), message) for nonce, of, notice, message in outbox],
        latest=latest,
    )


def read_entry(
    rules: Ruleset[Any],
    label: str,
    at: float,
    member: int | None,
    seat: str | None,
    kind: str,
    action: str,
    rolls: str,
    move: str,
    format_: int,
    notices: bytes,
) -> Entry:
    """From the columns of `ENTRY`."""
    heading = {"label": label, "at": datetime.fromtimestamp(at, UTC), "member": member, "seat": seat, "kind": kind}
    deed = heading | {"action": from_json(action), "rolls": from_json(rolls)} | from_json(move)
    return codec.entry(rules, format_, deed, zlib.decompress(notices))


def founding(campaign: Campaign) -> Statement:
    values = (campaign.channel, campaign.id, campaign.guild, campaign.rules.key, campaign.secret)
    columns = "channel, id, guild, ruleset, secret, arrival"
    return f"INSERT INTO campaigns ({columns}) VALUES (?1, ?2, ?3, ?4, ?5, {_ARRIVAL})", values


def moving(campaign: Campaign, channel: int) -> list[Statement]:
    return [
        (f"UPDATE campaigns SET channel = ?1, arrival = {_ARRIVAL} WHERE id = ?2", (channel, campaign.id)),
        ("DELETE FROM outbox WHERE campaign = ? AND message IS NOT NULL", (campaign.id,)),
    ]


def members(id_: int, changed: Mapping[int, Member]) -> list[Statement]:
    sql = "INSERT OR REPLACE INTO members VALUES (?, ?, ?, ?, ?, ?)"
    return [(sql, (id_, key, *astuple(member))) for key, member in changed.items()]


def journal_values(entry: Entry) -> tuple[object, ...]:
    """An entry's columns, between its campaign and its state."""
    move = entry.model_dump_json(exclude=_COLUMNS, exclude_defaults=True)
    heading = (entry.label, entry.at.timestamp(), entry.member, entry.seat, entry.kind)
    return *heading, to_json(entry.action).decode(), to_json(entry.rolls).decode(), move, FORMAT, _pack(entry.told)


def entry(id_: int, outcome: Outcome, posts: list[Post], before: State | None) -> list[Statement]:
    """One move's rows. `before` is None for a campaign's first."""
    assert outcome.entry is not None
    position = outcome.position
    wake = position.wake
    latest = posts[0].notice.card.title if posts else None
    statements: list[Statement] = [
        (JOURNAL, (id_, *journal_values(outcome.entry), _pack(position.snapshot))),
        (
            "UPDATE campaigns SET numbers = ?, latest = coalesce(?, latest), wake_at = ? WHERE id = ?",
            (json.dumps(position.numbers), latest, wake and wake.timestamp(), id_),
        ),
    ]
    if (live := position.state.phase != "ended") != (before is None or before.phase != "ended"):
        statements.append(("UPDATE campaigns SET live = ? WHERE id = ?", (live, id_)))
    texts = outcome.texts if before else position.state.texts.shared
    for digest, text in texts.items():
        statements.append(("INSERT OR IGNORE INTO texts VALUES (?, ?, ?)", (id_, digest, _pack(text.encode()))))
    for post in posts:
        values = (id_, post.nonce, post.notice.model_dump_json(), FORMAT)
        statements.append(("INSERT INTO outbox VALUES (NULL, ?, ?, ?, NULL, ?)", values))
    return statements
