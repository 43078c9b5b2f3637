"""Battle dates, club night and the board. The virtual clock starts on Thursday 1 January 2026 at 00:00 UTC."""

import pytest

from bot.demo.server import controls
from rules.games.registry import RULESETS
from tests.bot.test_deadlines import stamp
from tests.harness.club import labels, text, titles


def cards(club, title):
    return [each for each in club.server.history("gm") if each.embeds and each.embeds[0].title.startswith(title)]


async def test_a_date_is_offered_countered_accepted_and_reminded_of_on_either_side(war):
    await war.do("rebel", "/attack system name:Hoth")
    assert (await war.do("rebel", "press Set a date")).form
    offer = await war.do("rebel", "fill when:Monday 7pm")
    assert stamp(2026, 1, 5, 19) in offer.text and offer.pinged == {war.id("imperial")}
    assert offer.labels == ["Accept", "Offer another time"]
    assert "for Empire to answer" in await war.refused("rebel", "press Accept")
    counter = await war.do("imperial", "/battle date when:6 january 18:30")
    assert counter.pinged == {war.id("rebel")}
    assert stamp(2026, 1, 6, 18, 30) in (await war.do("rebel", "press Accept")).text
    assert not (await war.skip("114 hours")).messages
    before = await war.skip("1 hour")
    both = {war.id("rebel"), war.id("imperial")}
    assert (titles(before), before.pinged) == (["Coming up: the battle of Hoth"], both)
    assert not (await war.skip("47 hours")).messages
    after = await war.skip("1 hour")
    assert (titles(after), after.pinged) == (["How did it go: the battle of Hoth"], both)
    assert "Rebels won" in after.labels


async def test_a_reported_battle_is_not_asked_about_and_takes_no_date(war):
    await war.do("rebel", "/attack system name:Hoth")
    assert "not playing" in await war.refused("visitor", "/battle date when:tomorrow 7pm")
    await war.do("gm", "/battle date when:today 7pm")
    await war.do("rebel", "/result winner:Rebels")
    assert "has been played" in await war.refused("imperial", "/battle date when:tomorrow 7pm")
    assert not (await war.skip("47 hours")).messages


async def test_a_date_is_read_in_the_campaigns_zone_and_stays_put_through_a_pause(war):
    await war.do("gm", "/campaign set setting:timezone value:paris")
    await war.do("rebel", "/attack system name:Hoth")
    await war.do("gm", "/battle date when:Saturday 10 January 2026, 10:30 (Europe/Paris)")
    await war.do("gm", "/campaign pause")
    await war.skip("2 days")
    await war.do("gm", "/campaign resume")
    assert stamp(2026, 1, 10, 9, 30) in (await war.skip("7 days")).text


async def test_club_night_asks_who_is_coming_on_one_card_and_posts_the_tables(war):
    await war.do("rebel", "/attack system name:Hoth")
    assert "Only the GM" in await war.refused("rebel", "/night set when:tuesday 7pm")
    await war.do("gm", "/night set when:tuesday 7pm every:1 week place:The *Crown*")
    await war.do("imperial", "/reminders mode:mute")
    asked = await war.skip("3 days")
    assert (titles(asked), asked.pinged) == (["Club night: who is coming?"], {war.id("rebel")})
    assert asked.labels == ["I'm coming", "Can't"] and "The *Crown*" in asked.text
    answered = await war.do("rebel", "press I'm coming")
    assert len(answered.requests) == 1 and "Coming (1)\nRebels\nYet to say (1)\nEmpire" in answered.text
    assert "already said so" in await war.refused("rebel", "press I'm coming")
    await war.server.restart()
    await war.do("imperial", "press I'm coming")
    assert len(cards(war, "Club night: who")) == 1
    assert "Table 1: Rebels v Empire · the battle of Hoth" in (await war.skip("2 days")).text
    await war.do("imperial", "press Can't")
    (tables,) = cards(war, "Club night: the tables")
    assert "Table 1" not in text(tables) and "Coming: Rebels." in text(tables)
    await war.skip("2 days")
    assert not labels(cards(war, "Club night: who")[0])
    assert stamp(2026, 1, 13, 19) in await war.refused("visitor", "/night show")


async def test_cancelling_skips_one_night_and_tells_those_who_were_coming(war):
    await war.do("gm", "/night set when:friday 7pm every:2 weeks")
    await war.do("rebel", "press I'm coming")
    off = await war.do("gm", "/night cancel")
    assert off.pinged == {war.id("rebel")} and f"The next is on {stamp(2026, 1, 16, 19)}" in off.text
    await war.do("gm", "/night cancel all:true")
    assert "No club night is set" in await war.refused("rebel", "/night show")


async def test_an_answer_to_the_roll_call_is_neither_listed_in_history_nor_the_move_to_undo(war):
    await war.do("rebel", "/attack system name:Hoth")
    await war.do("gm", "/night set when:friday 7pm")
    await war.do("rebel", "press I'm coming")
    assert "who is coming" not in await war.refused("rebel", "/history")
    assert "Undo #5 Rebels v Empire at Hoth" in await war.refused("rebel", "/undo")


async def test_a_night_that_passed_while_the_bot_was_down_is_not_asked_about(war):
    await war.do("gm", "/night set when:tuesday 7pm every:2 weeks")
    await war.server.restart(down_for=7 * 24 * 3600)
    assert not cards(war, "Club night: who")
    assert stamp(2026, 1, 20, 19) in await war.refused("rebel", "/night show")


def board(club):
    (found,) = cards(club, "The board")
    return found


@pytest.mark.board
async def test_the_board_is_one_message_that_follows_play_and_status_links_to_it(war):
    first = board(war)
    assert "Rebels: choose your attack" in text(first) and "Standings" in text(first) and first.attachments
    attack = await war.do("rebel", "/attack system name:Hoth")
    assert not [each for each in attack.requests if each.method == "PATCH" and str(first.id) in each.path]
    await war.skip("1 day")
    assert board(war).id == first.id and "the battle of Hoth" in text(board(war))
    await war.do("visitor", "/status")
    (more,) = (await war.do("visitor", "press Roster, map and more")).private
    (link,) = (each.url for each in controls(more) if getattr(each, "label", "") == "The board")
    assert link == f"https://discord.com/channels/{war.server.guild.id}/{war.server.channel.id}/{first.id}"
    await war.server.restart()
    await war.do("gm", "/gm rule winner:Rebels")
    assert board(war).id == first.id and "the battle of Hoth" not in text(board(war))


@pytest.mark.board
async def test_a_deleted_board_is_posted_again_and_a_deleted_campaign_takes_it_away(war):
    first = board(war)
    await war.server.bot.get_partial_messageable(war.server.channel.id).get_partial_message(first.id).delete()
    await war.do("rebel", "/attack system name:Hoth")
    await war.skip("1 day")
    assert board(war).id != first.id
    await war.do("gm", "/campaign delete")
    await war.do("gm", "press Delete the campaign")
    await war.skip("1 day")
    assert not cards(war, "The board")


@pytest.mark.board
@pytest.mark.parametrize("key", RULESETS)
async def test_each_game_has_a_pinned_board_that_shows_only_what_an_outsider_may_know(club, key):
    await club.script(RULESETS[key].demo())
    await club.server.keep_boards_current()
    shown = board(club)
    assert shown.pinned and labels(shown) == ["What do I owe?"]
    standings = (await club.do("visitor", "/standings")).messages[0].embeds[0]
    assert standings.description.split("\n")[0] in "".join(field.value for field in shown.embeds[0].fields)
    outsider = await club.refused("visitor", "/status")
    waiting = [field.value for field in shown.embeds[0].fields if field.name == "Waiting for"]
    for line in "\n".join(waiting).splitlines():
        assert line.replace("**", "").partition(":")[0] in outsider


async def events(club):
    return await club.server.bot.get_guild(club.server.guild.id).fetch_scheduled_events()


@pytest.mark.board
async def test_a_scheduled_event_is_kept_in_step_with_club_night(war):
    await war.do("gm", "/night set when:tuesday 7pm place:The Crown")
    await war.skip("1 day")
    (event,) = await events(war)
    assert (event.name, event.location, f"{event.start_time:%d %H}") == ("Club night: Our war", "The Crown", "06 19")
    await war.do("gm", "/night set when:wednesday 7pm")
    await war.skip("1 day")
    assert [(each.id, each.start_time.day) for each in await events(war)] == [(event.id, 7)]
    await war.do("gm", "/night cancel")
    await war.skip("1 day")
    assert not await events(war)


async def test_a_link_goes_on_the_roster_and_a_roster_prints_as_text(war):
    assert "not a web address" in await war.refused("rebel", "/campaign link url:javascript:alert(1)")
    await war.do("rebel", "/campaign link url:https://lists.example/squad?id=4")
    (roster,) = (await war.do("imperial", "/roster player:Rebels")).messages
    button = roster.components[0].children[0]
    assert (button.label, button.url) == ("The list at lists.example", "https://lists.example/squad?id=4")
    await war.do("<script>x</script>", "/campaign join name:Rebels")
    await war.do("rebel", "press Welcome")
    (printed,) = (await war.do("rebel", "/roster format:print")).messages
    page = (await printed.attachments[0].read()).decode()
    assert "&lt;script&gt;x" in page and "<script" not in page and "<h1>Roster: Rebels</h1>" in page
