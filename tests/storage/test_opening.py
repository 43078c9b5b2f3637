"""Opening a database that another version, or another program, has left."""

import json
import sqlite3
from contextlib import closing

import pytest

from bot.ui import controls
from rules.core.notice import Ask
from rules.storage import database, files
from rules.storage.database import Database
from rules.storage.files import Unusable
from tests.formats import recordings
from tests.harness.club import labels, text


@pytest.mark.parametrize(
    ("ours", "setup", "why"),
    [
        (False, "CREATE TABLE recipes (name)", "another program"),
        (False, "PRAGMA user_version=99", "Upgrade Adjutant"),
        (True, "UPDATE meta SET value = '99' WHERE key = 'format'", "format 99.*Upgrade Adjutant"),
    ],
)
async def test_a_foreign_or_newer_database_is_refused_untouched(tmp_path, ours, setup, why):
    path = tmp_path / "other.db"
    if ours:
        made = Database(path)
        await made.open()
        await made.close()
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(setup)
    before = path.read_bytes()
    with pytest.raises(Unusable, match=why):
        await Database(path).open()
    assert path.read_bytes() == before


async def test_a_migration_is_preceded_by_a_backup(war, monkeypatch):
    now = database.VERSION
    monkeypatch.setattr(database, "VERSION", now + 1)
    monkeypatch.setattr(files, "VERSION", now + 1)
    monkeypatch.setitem(database.MIGRATIONS, now, "ALTER TABLE campaigns ADD COLUMN extra TEXT;")
    await war.server.restart()
    assert war.sql("SELECT extra FROM campaigns") == [(None,)] and war.sql("PRAGMA user_version") == [(now + 1,)]
    with closing(sqlite3.connect(f"{war.server.database}.format-{now}")) as copy:
        assert copy.execute("SELECT *, (SELECT count(*) FROM journal) FROM pragma_user_version").fetchall() == [
            (now, 4)
        ]


async def format_1(club, *, live):
    """One recorded Civil War, with a post that pings and has buttons, in the club's channel. Returns that post."""
    await club.server.stop()
    recordings.unpack(1, "civil-war", club.server.database)
    sql = (
        "SELECT campaign, o.id, notice FROM outbox o JOIN campaigns c ON c.id = campaign WHERE live ORDER BY o.id DESC"
    )
    posts = [(id_, row, json.loads(notice)) for id_, row, notice in club.sql(sql)]
    id_, row, notice = next(post for post in posts if post[2]["pings"] and post[2]["asks"] and not post[2]["reminder"])
    for table in ("members", "texts", "journal"):
        club.sql(f"DELETE FROM {table} WHERE campaign != ?", id_)
    club.sql("DELETE FROM outbox WHERE id != ?", row)
    club.sql("DELETE FROM campaigns WHERE id != ?", id_)
    club.sql("UPDATE campaigns SET guild = ?, channel = ?", club.server.guild.id, club.server.channel.id)
    club.sql("UPDATE members SET user = ? WHERE key = ?", club.id("owing"), notice["pings"][0])
    if live:
        club.sql("PRAGMA journal_mode=WAL")
    return id_, notice


@pytest.mark.parametrize("sent", [True, False])
async def test_a_card_of_format_1_keeps_its_pings_and_answers_with_what_is_owed_now(club, sent):
    id_, notice = await format_1(club, live=True)
    view = controls.Layout(controls.public_rows(id_, [Ask.model_validate(each) for each in notice["asks"]]))
    channel = club.server.bot.get_partial_messageable(club.server.channel.id)
    club.sql("UPDATE outbox SET message = ?", (await channel.send("An old card", view=view)).id if sent else None)
    started = await club.watch("owing", club.server.start())
    assert "restored" not in started.text
    assert sent or club.id("owing") in started.pinged
    card = club.server.history("owing")[0]
    assert labels(card)
    id_ = card.components[0].children[0].custom_id
    reply = await club.watch("owing", club.server.member("owing").click(card, custom_id=id_))
    owed = await club.do("owing", "/status")
    assert not reply.public and "out of date" in text(reply.private[0]) and reply.labels == owed.labels != []


async def test_a_backup_that_format_1_made_is_known_for_one(club):
    await format_1(club, live=False)
    assert "has been restored from a backup" in (await club.watch("gm", club.server.start())).text


@pytest.mark.parametrize(("after_the_last_move", "kept"), [(-1, True), (1, False)])
async def test_a_campaign_that_format_1_took_for_removed_is_kept_if_it_has_moved_since(club, after_the_last_move, kept):
    await format_1(club, live=True)
    ((last,),) = club.sql("SELECT max(at) FROM journal WHERE member NOT NULL")
    club.sql("UPDATE campaigns SET removed_at = ?", last + after_the_last_move)
    upgraded = Database(club.server.database)
    await upgraded.open()
    await upgraded.close()
    assert club.sql("SELECT removed_at IS NULL FROM campaigns") == [(kept,)]
