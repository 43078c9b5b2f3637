"""Damaged rows and pages: who can do what about them, and that they harm nothing else."""

import re

import pytest

from bot.ui import controls
from tests.harness.club import titles

NEWEST = "id = (SELECT max(id) FROM journal)"


@pytest.fixture
async def war(war):
    """With entries 5 and 6 each a casualty."""
    await war.script("as rebel\n/war casualty name:Jek Porkins\n/war casualty name:Biggs Darklighter")
    return war


async def damage(club, sql):
    await club.server.stop()
    club.sql(sql)
    await club.server.start()


def overwrite(club, page):
    with club.server.database.open("rb+") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


def journal_pages(club):
    """The journal's leaves, oldest first, from its root page's cells."""
    ((root,),) = club.sql("SELECT rootpage FROM sqlite_schema WHERE name = 'journal'")
    page = club.server.database.read_bytes()[(root - 1) * 4096 : root * 4096]
    cells = (int.from_bytes(page[12 + 2 * n : 14 + 2 * n]) for n in range(int.from_bytes(page[3:5])))
    return [int.from_bytes(page[cell : cell + 4]) for cell in cells]


@pytest.mark.parametrize("harm", ["state = x'00'", "state = notices", "format = 99"])
async def test_the_gm_goes_back_from_a_damaged_newest_snapshot(war, shell, harm):
    await damage(war, f"UPDATE journal SET {harm} WHERE {NEWEST}")
    assert "entry #6 is damaged" in shell("check").output
    reply = await war.do("rebel", "/status")
    assert "Its GM can go back" in reply.text and not reply.labels
    assert "gives up 1 later move" in await war.refused("gm", "/undo")
    assert titles(await war.do("gm", "press Go back to #5")) == ["Our war has gone back to #5"]
    await war.server.restart()
    await war.do("rebel", "/war casualty name:Dak")
    assert (await war.state()).sides["Rebels"].fallen == ["Jek Porkins", "Dak"]
    assert "damaged" in await war.refused("gm", "/undo entry:4")
    await war.script("as rebel\n/undo\npress Undo it")
    assert (await war.state()).sides["Rebels"].fallen == ["Jek Porkins"]
    assert "gone back" in await war.refused("gm", "/history")
    assert (await war.do("gm", "/campaign export")).private[0].attachments


async def test_a_damaged_base_takes_only_the_states_that_were_stored_against_it(war, shell):
    for number in range(7, 24):
        await war.do("rebel", f"/war casualty name:Pilot {number}")
    assert war.sql("SELECT entry FROM journal WHERE base IS NULL") == [("1",), ("11",), ("21",)]
    await damage(war, "UPDATE journal SET state = x'00' WHERE entry = '11'")
    assert re.findall(r"entry #(\d+)", shell("check").output) == [str(number) for number in range(11, 21)]
    assert len((await war.state()).sides["Rebels"].fallen) == 19
    assert "Pilot 12" in (await war.do("rebel", "/history entry:12")).text
    await damage(war, "UPDATE journal SET state = x'00' WHERE entry = '21'")
    assert "Go back to #10" in (await war.do("gm", "/status")).labels


async def test_a_correction_that_rewrites_a_base_leaves_every_state_readable(war, shell):
    for number in range(7, 14):
        await war.do("rebel", f"/war casualty name:Pilot {number}")
    await war.script("as rebel\n/undo entry:9\npress Undo it\n/war casualty name:Dak")
    await war.server.restart()
    assert shell("check").exit_code == 0
    fallen = (await war.state()).sides["Rebels"].fallen
    assert fallen[2:] == [*(f"Pilot {number}" for number in (7, 8, 10, 11, 12, 13)), "Dak"]


@pytest.mark.parametrize("noted", [True, False], ids=["format 2", "format 1"])
async def test_the_gm_is_known_even_if_the_damaged_entry_was_the_handover(war, noted):
    await war.do("gm", "/gm handover member:heir")
    if not noted:
        war.sql("UPDATE campaigns SET gm = NULL")
    await damage(war, f"UPDATE journal SET state = x'00' WHERE {NEWEST}")
    assert not (await war.do("gm", "/status")).labels
    await war.do("heir", "/status")
    for id_ in ("go-back:1", "scrap:1"):
        view = controls.Layout([[controls.button("Forged", id_)]])
        forged = await war.server.bot.get_partial_messageable(war.server.channel.id).send(view=view)
        reply = await war.watch("gm", war.server.member("gm").click(forged, custom_id=id_))
        assert "Only the GM" in reply.text
    await war.script("as heir\n/status\npress Go back to #6")
    assert "can be read again" in await war.refused("heir", "press Go back to #6")
    assert "Only the GM" in await war.refused("gm", "/campaign pause")
    assert (await war.do("heir", "/campaign pause")).public


async def test_the_gm_deletes_a_campaign_of_which_nothing_can_be_read(war):
    await damage(war, "UPDATE texts SET body = x'00'")
    assert (await war.do("gm", "/campaign delete")).labels == ["Delete the campaign…"]
    await war.script("press Delete the campaign…\npress Delete the campaign")
    assert not war.sql("SELECT * FROM members")
    assert (await war.do("gm", "/campaign create ruleset:civil-war name:New")).public


async def test_a_damaged_map_is_taken_from_another_campaign(war, shell):
    home, war.server.channel = war.server.channel, war.server.guild.create_text_channel("other")
    await war.do("gm", "/campaign create ruleset:civil-war name:Other")
    await damage(war, "UPDATE texts SET body = x'00' WHERE campaign = 1")
    war.server.channel = home
    assert (await war.do("rebel", "/attack system name:Hoth")).public
    assert "the map or table" in shell("check").output


@pytest.mark.parametrize(
    ("harm", "named"),
    [
        ("UPDATE journal SET notices = x'00' WHERE entry = '5'", "the announcement of entry #5"),
        ("UPDATE journal SET state = x'00' WHERE entry = '5'", "the saved game of entry #5"),
        ("UPDATE outbox SET notice = '{', message = NULL", "a post in its outbox"),
        ("UPDATE outbox SET notice = CAST(x'ff' AS TEXT)", "a post in its outbox"),
    ],
)
async def test_lesser_damage_is_named_and_stops_nothing(war, shell, harm, named):
    assert shell("check").exit_code == 0
    await war.server.stop()
    war.sql(harm)
    checked = shell("check")
    assert checked.exit_code == 1 and f"channel {war.server.channel.id}): {named} is damaged" in checked.output
    await war.server.start()
    assert "#6 Losses for Rebels" in await war.refused("gm", "/history")
    assert (await war.do("rebel", "/attack system name:Hoth")).public
    assert (await war.do("gm", "/campaign export")).private[0].attachments


@pytest.mark.parametrize(
    ("harm", "label"), [("action = CAST(x'ff' AS TEXT)", "5"), ("move = '{'", "1"), ("rolls = '[1]'", "7")]
)
async def test_an_entry_whose_own_record_is_damaged_stops_no_history_or_export(war, shell, tmp_path, harm, label):
    """Entry 1 holds the seal of the dice, 5 is a move and 7 an undo."""
    await war.script("as rebel\n/undo\npress Undo it\n/war casualty name:Dak")
    await damage(war, f"UPDATE journal SET {harm} WHERE entry = '{label}'")
    assert f"): entry #{label} is damaged" in shell("check").output
    history = await war.refused("gm", "/history")
    marked = [line.split()[0] for line in history.splitlines() if line.endswith("(damaged)")]
    assert marked == [f"#{label}"] and "#5 Losses for Rebels" in history
    assert "damaged" in await war.refused("gm", f"/history entry:{label}")
    if label != "1":
        assert "can't be replayed" in await war.refused("gm", "/undo entry:4")
    await war.script("as rebel\n/undo\npress Undo it")
    file = tmp_path / "campaign.jsonl.gz"
    file.write_bytes(await (await war.do("gm", "/campaign export")).private[0].attachments[0].read())
    verified = shell("verify", file)
    assert verified.exit_code == 1 and f"Damaged: #{label}." in verified.output
    war.server.channel = war.server.guild.create_text_channel("elsewhere")
    assert (await war.do("gm", f"/campaign import file:{file}")).public
    assert (await war.state()).sides["Rebels"].fallen == ["Jek Porkins"]


@pytest.fixture
async def torn(war):
    """A page of the first campaign's old history is overwritten. A second campaign is healthy."""
    for number in range(10):
        await war.do("rebel", f"/war casualty name:Wingmate {number}")
    home, war.server.channel = war.server.channel, war.server.guild.create_text_channel("other")
    await war.script("/campaign create ruleset:civil-war name:Other\n/campaign start")
    war.server.channel = home
    await war.server.stop()
    overwrite(war, journal_pages(war)[1])
    await war.server.start()
    return war


async def test_a_damaged_page_of_old_history_is_named_and_everything_else_is_saved(torn, shell, tmp_path):
    faults = shell("check").output
    assert "damaged pages" in faults and "Campaign 1" in faults and "Campaign 2" not in faults
    assert "damaged on my disk" in await torn.refused("gm", "/history")
    assert (await torn.do("rebel", "/attack system name:Hoth")).public
    saved = shell("backup", tmp_path / "copy.db")
    assert saved.exit_code == 0 and "Campaign 1: entry #" in saved.output and "Campaign 2" not in saved.output
    await torn.server.stop()
    assert shell("restore", tmp_path / "copy.db", "--damaged").exit_code == 0
    await torn.server.start()
    assert torn.sql("PRAGMA integrity_check") == [("ok",)] and len(torn.sql("SELECT * FROM campaigns")) == 2
    assert len((await torn.state()).sides["Rebels"].fallen) == 12
    assert "Hoth" in await torn.refused("gm", "/history")
    assert (await torn.do("gm", "/campaign export")).private[0].attachments


async def test_a_campaign_on_a_damaged_page_can_be_deleted(torn, shell, tmp_path):
    await torn.script("/campaign delete\npress Delete the campaign")
    assert not torn.sql("SELECT * FROM members WHERE campaign = 1")
    assert (await torn.do("gm", "/campaign create ruleset:civil-war name:New")).public
    shell("backup", tmp_path / "copy.db")
    assert shell("check", tmp_path / "copy.db").exit_code == 0
    assert b"Wingmate" not in (tmp_path / "copy.db").read_bytes()
