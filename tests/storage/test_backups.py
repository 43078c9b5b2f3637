"""Backups, and playing on from one."""

import os
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest

from bot.client import create_bot
from bot.demo.server import controls
from rules.core.rolls import seal
from rules.storage.files import sole_user
from tests.harness.club import labels, text, titles


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def entries(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("SELECT count(*) FROM journal").fetchone()[0]


async def press(club, who, message, label):
    (button,) = (each for each in controls(message) if getattr(each, "label", "") == label)
    return await club.watch(who, club.server.member(who).click(message, custom_id=button.custom_id))


async def restore(club, shell, backup, by_hand=False):
    await club.server.stop()
    if by_hand:
        shutil.copy(backup, club.server.database)
    else:
        assert shell("restore", backup).exit_code == 0
    return await club.watch("gm", club.server.start())


async def test_a_backup_is_made_while_the_bot_runs(war, tmp_path, shell):
    assert shell("backup", tmp_path / "copy.db").exit_code == 0
    assert entries(tmp_path / "copy.db") == 4 and mode(tmp_path / "copy.db") == 0o600
    assert "already exists" in shell("backup", tmp_path / "copy.db").output


async def test_by_default_there_is_a_private_backup_of_each_of_the_last_seven_days(war, tmp_path, shell):
    await war.server.stop()
    await war.server.start(create_bot(war.server.database))
    war.server.bot.presence.beat *= 12
    folder = tmp_path / "backups"
    (folder / "adjutant-2020-mine.db").touch()
    await war.skip("220 hours")
    daily = [folder / f"adjutant-2026-01-{day:02}.db" for day in range(4, 11)]
    assert sorted(folder.iterdir()) == [folder / "adjutant-2020-mine.db", *daily]
    assert (mode(folder), mode(daily[0]), entries(daily[0])) == (0o700, 0o600, 4)
    assert str(daily[-1]) in shell("restore").output


@pytest.mark.parametrize("by_hand", [False, True])
async def test_a_restore_starts_a_new_secret_and_says_so_once(war, tmp_path, shell, by_hand):
    await war.script("/campaign end\npress End the campaign")
    await war.script("/campaign create ruleset:civil-war name:Rolled\n/campaign start\n/undo\npress Undo it")
    assert (await war.state()).freed
    shell("backup", tmp_path / "copy.db")
    before = war.sql("SELECT secret FROM campaigns")
    reply = await restore(war, shell, tmp_path / "copy.db", by_hand)
    after = war.sql("SELECT secret FROM campaigns")
    assert not set(before) & set(after) and not (await war.state()).freed
    assert "Rolled has been restored from a backup" in titles(reply) and seal(after[-1][0]) in reply.text
    assert not (await war.watch("gm", war.server.restart())).messages
    await war.do("gm", "/campaign start")
    (tmp_path / "export").write_bytes(await (await war.do("gm", "/campaign export")).private[0].attachments[0].read())
    verdict = shell("verify", tmp_path / "export")
    assert verdict.exit_code == 0 and seal(after[-1][0]) in verdict.output


async def test_a_card_from_after_the_backup_is_not_honoured_when_its_entry_number_is_used_again(war, tmp_path, shell):
    shell("backup", tmp_path / "copy.db")
    await war.do("rebel", "/war casualty name:Porkins")
    (lost,) = (await war.do("rebel", "/attack system name:Hoth")).public
    await restore(war, shell, tmp_path / "copy.db")
    (card,) = (await war.do("rebel", "/attack system name:Endor")).public
    assert [each.custom_id for each in controls(card)] == [each.custom_id for each in controls(lost)]
    await war.server.restart()
    reply = await press(war, "rebel", lost, "Rebels won")
    assert not reply.public and "out of date" in reply.text and "Endor" in reply.text
    assert "reported" in (await press(war, "rebel", card, "Rebels won")).text


async def test_a_card_of_a_campaign_that_the_backup_lacks_does_not_act_on_the_next_with_its_id(club, tmp_path, shell):
    shell("backup", tmp_path / "copy.db")
    (lost,) = (await club.do("gm", "/campaign create ruleset:civil-war name:Lost")).public
    await club.do("gm", "/campaign delete")
    await restore(club, shell, tmp_path / "copy.db")
    await club.do("gm", "/campaign create ruleset:civil-war name:New")
    reply = await press(club, "rebel", lost, "Join Rebels")
    assert not reply.public and "out of date" in text(reply.private[0]) and "Join Rebels" in labels(reply.private[0])
    assert "out of date" in await club.refused("gm", "press Delete the campaign")


async def test_a_card_from_before_the_backup_still_works_and_the_time_since_is_given_back(war, tmp_path, shell):
    await war.script("as rebel\n/attack system name:Hoth\n/result winner:Rebels")
    shell("backup", tmp_path / "copy.db")
    await war.server.stop()
    await war.skip("5 days")
    shutil.copy(tmp_path / "copy.db", war.server.database)
    await war.server.start()
    assert "Hoth falls to Rebels" in titles(await war.do("imperial", "press Confirm"))


async def test_a_restore_keeps_what_it_replaces_with_its_log_and_keeps_the_mode_and_owner(war, tmp_path, shell):
    database = war.server.database
    shell("backup", tmp_path / "copy.db")
    await war.do("rebel", "/attack system name:Hoth")
    # As a killed bot leaves them, with the last move only in the log.
    files = {path: path.read_bytes() for path in (database, tmp_path / "adjutant.db-wal")}
    await war.server.stop()
    for path, data in files.items():
        path.write_bytes(data)
    database.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(database, 1234, 1234)
    owner = database.stat().st_uid
    assert shell("restore", tmp_path / "copy.db").exit_code == 0
    (replaced,) = tmp_path.glob("adjutant.db.replaced-*[0-9]")
    assert (entries(database), mode(database), database.stat().st_uid) == (4, 0o640, owner)
    assert (entries(replaced), mode(replaced)) == (5, 0o600)


async def test_a_restore_is_refused_while_a_bot_runs_or_if_the_file_is_not_sound(war, tmp_path, shell):
    copy = tmp_path / "copy.db"
    shell("backup", copy)
    await war.server.stop()
    before = war.server.database.read_bytes()
    with sole_user(war.server.database):
        assert "another Adjutant is running" in shell("restore", copy).output
    assert "the database itself" in shell("restore", war.server.database).output
    with closing(sqlite3.connect(copy)) as db, db:
        db.execute("UPDATE journal SET state = x'00' WHERE entry = '4'")
    assert "entry #4 is damaged" in shell("restore", copy).output
    for data in (copy.read_bytes()[:5000], b"", b"a shopping list " * 100):
        copy.write_bytes(data)
        refusal = shell("restore", copy)
        assert refusal.exit_code == 1 and "Cannot use" in refusal.output
    assert war.server.database.read_bytes() == before
