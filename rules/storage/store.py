"""Campaigns to and from their rows. The caller holds the database's lock."""

import json
import re
import sqlite3
import sys
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import astuple
from datetime import UTC, datetime
from typing import Any

from pydantic_core import from_json, to_json

from rules.core.engine import Outcome, Position
from rules.core.notice import EVERYONE, GM, Audience, Card, Notice
from rules.core.ruleset import Ruleset
from rules.core.seats.seating import Erase
from rules.core.state import State, Texts
from rules.core.undo.journal import LOST, Entry, as_told
from rules.core.undo.packing import pack
from rules.core.words.text import command
from rules.games.registry import RULESETS
from rules.storage import codec
from rules.storage.campaign import EVENT, Campaign, Member, Post, Slot, headline
from rules.storage.codec import FORMAT
from rules.storage.database import Database, Statement
from rules.storage.files import Unreadable
from rules.storage.schema import NOWHERE

# What reading a damaged row can raise.
DAMAGE = (Unreadable, ValueError, LookupError, TypeError, zlib.error)
_ARRIVAL = "(SELECT coalesce(max(arrival), 0) + 1 FROM campaigns WHERE channel = ?1)"
ENTRY = "entry, at, member, seat, kind, CAST(action AS BLOB), CAST(rolls AS BLOB), CAST(move AS BLOB), format, notices"
SNAPSHOT = "format, state, (SELECT state FROM journal AS earlier WHERE earlier.id = journal.base)"
# An ended campaign counts for as long as its channel shows it, as it can be looked at and its end undone.
GAMES_IN = """SELECT DISTINCT ruleset FROM campaigns AS own WHERE guild = ?
    AND id = (SELECT id FROM campaigns WHERE channel = own.channel ORDER BY live DESC, arrival DESC LIMIT 1)"""
JOURNAL = "INSERT INTO journal VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)"
_JOURNAL_ON_A_BASE = """INSERT INTO journal VALUES (NULL, ?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
    (SELECT id FROM journal WHERE campaign = ?1 AND base IS NULL ORDER BY id DESC LIMIT 1))"""
_STORY_ONLY = re.compile(rb'"last_(?:chapter|played)":"\w+"')  # a campaign can be played without these texts
_COLUMNS = {"label", "at", "member", "seat", "kind", "action", "rolls"}  # the rest of an entry is in the column `move`


def _text_row(id_: int, digest: str, text: str) -> Statement:
    return "INSERT OR IGNORE INTO texts VALUES (?, ?, ?)", (id_, digest, zlib.compress(text.encode(), 1))


async def load(db: Database, id_: int, row: int | None = None) -> Campaign | None:
    """From the newest snapshot or a given one, never by replay, so that mending a rule cannot rewrite a played game."""
    try:
        return await _load(db, id_, row)
    except DAMAGE as error:
        raise Unreadable(f"campaign {id_}: {str(error).splitlines()[0]}", id_) from error


async def _load(db: Database, id_: int, row: int | None) -> Campaign | None:
    found = await db.rows(
        f"SELECT guild, channel, ruleset, secret, numbers, latest, {SNAPSHOT} FROM campaigns c JOIN journal"
        " ON journal.id = coalesce(?, (SELECT max(id) FROM journal WHERE campaign = c.id))"
        " WHERE c.id = ? AND guild != ?",
        row,
        id_,
        NOWHERE,
    )
    if not found:
        return None
    guild, channel, ruleset, secret, numbers, latest, format_, state, base = found[0]
    rules = RULESETS[ruleset]
    stored = codec.unpacked(format_, state, base)
    texts = await _texts(db, id_, stored)
    snapshot = codec.snapshot(rules, format_, stored, texts)
    # The next snapshot will name any text that an upgrade has made.
    for digest, text in texts.added.items():
        sql, values = _text_row(id_, digest, text)
        db.later(sql, *values)
    people = await db.rows("SELECT key, user, name, reminders, away_until FROM members WHERE campaign = ?", id_)
    return Campaign(
        id=id_,
        guild=guild,
        channel=channel,
        secret=secret,
        position=Position.load(rules, snapshot, texts, json.loads(numbers)),
        members={key: Member(*rest) for key, *rest in people},
        posts=await _posts(db, id_, rules),
        latest=latest,
        slots=await _slots(db, id_),
    )


async def _slots(db: Database, id_: int) -> dict[str, Slot]:
    """If they are damaged, each is posted afresh."""
    try:
        rows = await db.rows("SELECT name, id, shown FROM slots WHERE campaign = ?", id_)
    except Unreadable:
        return {}
    return {name: Slot(*rest) for name, *rest in rows}


async def _texts(db: Database, id_: int, snapshot: bytes) -> Texts:
    texts = Texts()
    for digest, body in await db.rows("SELECT digest, body FROM texts WHERE campaign = ?", id_):
        text = _text(body)
        if text is None:
            # Another campaign may have the same map or table.
            copies = await db.rows("SELECT body FROM texts WHERE digest = ?", digest)
            text = next(filter(None, (_text(copy) for (copy,) in copies)), None)
        if text is not None:
            # Interned, so that a thousand campaigns share one card table.
            texts.shared[digest] = sys.intern(text)
        elif digest.encode() in _STORY_ONLY.sub(b"", snapshot):
            raise Unreadable(f"the map or table {digest} is damaged")
    return texts


def _text(body: bytes) -> str | None:
    try:
        return zlib.decompress(body).decode()
    except DAMAGE:
        return None


async def _posts(db: Database, id_: int, rules: Ruleset[Any]) -> list[Post]:
    """A campaign can be played without them, so damage here never keeps it from loading."""
    # If the database is locked, the worst that can follow is a repeated post, which its nonce stops.
    with suppress(sqlite3.OperationalError):
        await db.flush()
    try:
        rows = await db.rows(
            "SELECT nonce, format, CAST(notice AS BLOB), message FROM outbox WHERE campaign = ? ORDER BY id", id_
        )
    except Unreadable:
        return []
    posts = []
    for nonce, format_, stored, message in rows:
        try:
            notice = codec.notice(rules, format_, stored)
        except DAMAGE:
            notice = _lost_notice(EVERYONE)
        posts.append(Post(nonce, notice, message))
    return posts


def _lost_notice(audience: Audience) -> Notice:
    lines = [f"Its words were damaged on the disk. {command('status')} has where things stand."]
    return Notice(audience=audience, card=Card(title="A lost announcement", lines=lines))


def read_entry(
    rules: Ruleset[Any],
    label: str,
    at: float,
    member: int | None,
    seat: str | None,
    kind: str,
    action: bytes,
    rolls: bytes,
    move: bytes,
    format_: int,
    notices: bytes,
    *,
    strict: bool = False,
) -> Entry:
    """From the columns of `ENTRY`. What is damaged is replaced, so that history can be read, but `strict` raises
    for damaged notices."""
    try:
        told = codec.unpacked(format_, notices)
    except DAMAGE:
        if strict:
            raise
        told = _lost_words(label)
    heading = {"label": label, "at": datetime.fromtimestamp(at, UTC), "member": member, "seat": seat, "kind": kind}
    try:
        deed = heading | {"action": from_json(action), "rolls": from_json(rolls)} | from_json(move)
        return codec.entry(rules, format_, deed, told)
    except DAMAGE:
        # It may have been a secret order, so who made it stays hidden.
        blank = heading | {"kind": LOST, "action": {}, "rolls": [], "ids": (label, label), "secret": True}
        return codec.entry(rules, FORMAT, blank, told if format_ == FORMAT else _lost_words(label))


def _lost_words(label: str) -> bytes:
    return as_told([_lost_notice(EVERYONE if label.isdigit() else GM)])


def founding(campaign: Campaign) -> Statement:
    values = (campaign.channel, campaign.id, campaign.guild, campaign.rules.key, campaign.secret)
    columns = "channel, id, guild, ruleset, secret, arrival"
    return f"INSERT INTO campaigns ({columns}) VALUES (?1, ?2, ?3, ?4, ?5, {_ARRIVAL})", values


def moving(campaign: Campaign, channel: int) -> list[Statement]:
    return [
        (f"UPDATE campaigns SET channel = ?1, arrival = {_ARRIVAL} WHERE id = ?2", (channel, campaign.id)),
        ("DELETE FROM outbox WHERE campaign = ? AND message IS NOT NULL", (campaign.id,)),
        ("DELETE FROM slots WHERE campaign = ? AND name != ?", (campaign.id, EVENT)),
    ]


def abandoning(id_: int) -> list[Statement]:
    """As much of a deletion as a damaged page allows."""
    unused = "live = 0, wake_at = NULL, removed_at = NULL, stopped_at = NULL, latest = ''"
    return [
        (f"UPDATE campaigns SET guild = ?1, channel = ?1, {unused} WHERE id = ?2", (NOWHERE, id_)),
        ("DELETE FROM members WHERE campaign = ?", (id_,)),
    ]


def members(id_: int, changed: Mapping[int, Member]) -> list[Statement]:
    sql = "INSERT OR REPLACE INTO members VALUES (?, ?, ?, ?, ?, ?)"
    return [(sql, (id_, key, *astuple(member))) for key, member in changed.items()]


def move_column(entry: Entry) -> str:
    return entry.model_dump_json(exclude=_COLUMNS, exclude_defaults=True)


def journal_values(entry: Entry) -> tuple[object, ...]:
    """An entry's columns, between its campaign and its state."""
    move = move_column(entry)
    heading = (entry.label, entry.at.timestamp(), entry.member, entry.seat, entry.kind)
    return *heading, to_json(entry.action).decode(), to_json(entry.rolls).decode(), move, FORMAT, pack(entry.told)


def entry(id_: int, outcome: Outcome, posts: list[Post], before: State | None, base: bytes | None) -> list[Statement]:
    """One move's rows. `before` is None for a campaign's first, and `base` for a state that is to stand alone."""
    assert outcome.entry is not None
    position = outcome.position
    wake = position.wake
    latest = headline(posts)
    statements: list[Statement] = [
        (_JOURNAL_ON_A_BASE if base else JOURNAL, (id_, *journal_values(outcome.entry), pack(position.snapshot, base))),
        (
            "UPDATE campaigns SET numbers = ?, latest = coalesce(?, latest), gm = ? WHERE id = ?",
            (json.dumps(position.numbers), latest, position.state.gm, id_),
        ),
        # Setting it to what it is already would still write a page of its index.
        ("UPDATE campaigns SET wake_at = ?1 WHERE id = ?2 AND wake_at IS NOT ?1", (wake and wake.timestamp(), id_)),
    ]
    # A campaign that people are playing is not abandoned. Erasing oneself can be done from any server.
    if outcome.entry.member is not None and outcome.entry.kind != Erase.kind:
        statements.append(("UPDATE campaigns SET removed_at = NULL WHERE id = ? AND removed_at IS NOT NULL", (id_,)))
    live = position.state.phase != "ended"
    was_live = before is None or before.phase != "ended"
    if live != was_live:
        statements.append(("UPDATE campaigns SET live = ? WHERE id = ?", (live, id_)))
    texts = outcome.texts if before else position.state.texts.shared
    for digest, text in texts.items():
        statements.append(_text_row(id_, digest, text))
    for post in posts:
        values = (id_, post.nonce, post.notice.model_dump_json(), FORMAT)
        statements.append(("INSERT INTO outbox VALUES (NULL, ?, ?, ?, NULL, ?)", values))
    return statements
