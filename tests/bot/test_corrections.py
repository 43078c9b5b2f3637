"""Changing a winner, and the record that is left afterwards."""

import pytest

from rules.campaigns.story import chronicle
from rules.views.progress import Progress
from tests.bot.test_undo import entry, owners, turn
from tests.harness.club import text


@pytest.fixture
async def wrong(war):
    """The Empire really won Hoth, in #7. The Rebels have since won Endor, in #10."""
    await turn(war, "Hoth", "Rebels")
    await turn(war, "Endor", "Rebels")
    return war


async def correct(war):
    await war.do("gm", "/undo entry:7 winner:Empire")
    return await war.do("gm", "press Undo it")


async def chart(club):
    campaigns = club.server.bot.campaigns
    story = await chronicle.read(campaigns, await campaigns.find(club.server.channel.id))
    return Progress.model_validate_json(story.chart.data)


async def test_a_player_changes_a_winner_from_the_history_with_the_other_sides_consent(wrong):
    await wrong.do("imperial", "/history")
    assert (await wrong.do("imperial", "press #7")).labels == ["Change the winner", "Undo…", "◀ History"]
    assert (await wrong.do("imperial", "press Change the winner")).labels == ["Empire won", "Draw", "Never mind"]
    preview = await wrong.refused("imperial", "press Empire won")
    assert "Rebels, or the GM, must agree" in preview and "no longer stand" not in preview
    assert "asks to correct #7" in (await wrong.do("imperial", "press Ask to undo it")).text
    assert await owners(wrong) == {"Hoth": "Rebels", "Endor": "Rebels"}
    await wrong.do("rebel", "press Agree to undo")
    assert await owners(wrong) == {"Hoth": "Empire", "Endor": "Rebels"}


async def test_the_card_history_and_chronicle_tell_what_now_stands(wrong):
    card = text((await correct(wrong)).public[0])
    assert card.startswith("Corrected: #7 Hoth falls to Empire\nIt was recorded as “Hoth falls to Rebels”.")
    await wrong.server.restart()
    history = await wrong.refused("visitor", "/history")
    assert "#7 Hoth falls to Empire · 1 Jan · imperial (corrected)" in history and "falls to Rebels · 1" in history
    assert "Hoth: neutral → Empire" in history and "Hoth: neutral → Rebels" not in history
    later = await wrong.refused("visitor", "/history entry:10")
    assert "Renown 2 = 1 + 1" in later and "Rebels, renown: 1 → 2" in later and "as it now stands" in later
    story = (await (await wrong.do("rebel", "/campaign chronicle")).public[0].attachments[1].read()).decode()
    assert "Hoth falls to Empire" in story and "Hoth falls to Rebels" not in story
    assert story.count("The result was corrected later.") == 1
    assert (await chart(wrong)).lines == {"Rebels": [1, 1, 2], "Empire": [1, 2, 2]}


async def test_taking_a_correction_back_restores_the_record(wrong):
    before = await wrong.refused("visitor", "/history entry:10")
    await wrong.do("gm", f"/undo entry:{entry(await correct(wrong))}")
    await wrong.do("gm", "press Undo it")
    assert await wrong.refused("visitor", "/history entry:10") == before
    assert "Hoth falls to Rebels" in await wrong.refused("visitor", "/history entry:7")


async def test_a_second_correction_builds_on_the_first(wrong):
    await correct(wrong)
    await wrong.script("/undo entry:10 winner:Empire\npress Undo it")
    assert await owners(wrong) == {"Hoth": "Empire", "Endor": "Empire"}
    await wrong.script("/undo entry:7 winner:draw\npress Undo it")
    assert await owners(wrong) == {"Endor": "Empire"}


async def test_history_leads_with_the_new_owner_and_lists_no_internal_figure(wrong):
    lines = (await wrong.refused("visitor", "/history")).partition("#10 ")[2].partition("#9 ")[0].splitlines()
    assert "↳ Endor: neutral → Rebels" in lines[1:3] and not any("wins" in line or "more" in line for line in lines)


async def test_an_export_keeps_the_corrected_story_and_the_charts_series(wrong, tmp_path):
    await correct(wrong)
    before = await chart(wrong)
    file = tmp_path / "war.jsonl.gz"
    file.write_bytes(await (await wrong.do("gm", "/campaign export")).private[0].attachments[0].read())
    await wrong.skip("2 days")
    wrong.server.channel = wrong.server.guild.create_text_channel("elsewhere")
    await wrong.do("gm", f"/campaign import file:{file}")
    after = await chart(wrong)
    assert (after.lines, after.first_day) == (before.lines, "1 Jan 2026")
    assert "#7 Hoth falls to Empire" in await wrong.refused("gm", "/history")


async def test_a_preview_does_not_roll_a_die_that_real_play_has_not(club):
    await club.script("""
        /campaign create ruleset:civil-war name:Ours
        /campaign set setting:first value:rebels
        /campaign start
    """)
    previews = set()
    for secret in range(6):
        club.sql("UPDATE campaigns SET secret = ?", bytes([secret]))
        await club.server.restart()
        previews.add(await club.refused("gm", "/undo entry:2"))
    (preview,) = previews
    assert "New dice would be rolled for the first turn" in preview and "choose your attack" not in preview
    await club.do("gm", "press Undo it")
    assert "The coin shows" in await club.refused("gm", "/history entry:3")
