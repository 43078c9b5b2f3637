"""Reaching the shared commands from /status, with nothing typed."""

from bot.demo.player import form_fields
from rules.campaigns import errands
from rules.games.registry import RULESETS
from tests.harness.club import labels


async def more(club, who):
    await club.do(who, "/status")
    return await club.do(who, "press Roster, map and more")


async def test_a_player_looks_things_up_in_private_and_is_offered_nothing_of_the_gms(war):
    expected = {
        "Roster": "Roster: Empire",
        "Standings": "Standings: Our war",
        "Map": "Map: Our war",
        "History and undo": "Our war begins",
        "Help": "Galactic Civil War",
        "Reminders": "Your reminders",
        "See the settings": "max_points: 300",
        "See the deadlines": "Turn 1: due",
    }
    for label, words in expected.items():
        assert (await more(war, "imperial")).labels == list(expected)
        assert words in await war.refused("imperial", f"press {label}")


async def test_the_gm_changes_a_setting_after_a_slip_and_sets_club_night(war):
    offered = [label.partition(":")[0] for label in (await more(war, "gm")).labels]
    assert "Change tables" in offered and "Change map" not in offered
    form = (await war.do("gm", "press Change max_points")).form
    assert (form["title"], form_fields(form)["value"]["value"]) == ("Change max_points", "300")
    assert "whole number" in await war.refused("gm", "fill value:2oo")
    assert form_fields((await war.do("gm", "press Open the form again")).form)["value"]["value"] == "2oo"
    assert "max_points is now 200" in (await war.do("gm", "fill value:200")).text
    await war.do("gm", "press Set club night")
    assert "Club night is set" in (await war.do("gm", "fill when:friday 7pm every:1 week place:The Lion")).text


async def test_a_card_that_is_left_open_gives_a_former_gm_no_power(war):
    await war.do("gm", "/gm deputy member:rebel")
    await more(war, "rebel")
    await war.do("gm", "/gm deputy member:rebel remove:yes")
    assert "out of date" in await war.refused("rebel", "press Stop the clock")
    assert "Only the GM" in await war.refused("rebel", "press End the campaign")


async def test_ending_the_campaign_asks_first_and_names_the_results_that_it_would_lose(war):
    await war.script("as rebel\n/attack system name:Hoth\npress Rebels won")
    await more(war, "gm")
    warning = await war.refused("gm", "press End the campaign")
    assert "1 result still to come will not count.\nEmpire: confirm or dispute a win for Rebels" in warning
    assert "Our war is over" in (await war.do("gm", "press End the campaign")).text


async def test_the_warning_names_a_gm_who_owes_a_result(club):
    await club.do("gm", "/campaign create ruleset:pilots name:Ours")
    await club.script("as ann\n/campaign join name:One\npress Z-95\nas gm\n/campaign start")
    await club.script("as gm\npress Brief a mission\nfill name:Patrol bounty:5")
    await club.script("as ann\npress I'm flying\nas gm\n/status\npress Launch")
    assert "GM (gm): after the game" in await club.refused("gm", "/campaign end")


async def test_a_card_whose_rows_are_all_taken_still_leads_on(club):
    await club.do("gm", "/campaign create ruleset:imperial-storm name:Ours")
    await club.script("as ann\npress Join Blue\nas gm\npress Join Red")
    for command, way_on, rows in (("/status", "Roster, map and more", [5]), ("/help", "Help: commands", [5, 1])):
        reply = await club.do("gm", command)
        assert [len(page.components) for page in reply.private] == rows
        assert way_on in reply.labels


async def test_a_player_writes_up_their_last_battle(war):
    await war.script("as rebel\n/attack system name:Hoth\npress Rebels won")
    await more(war, "imperial")
    await war.do("imperial", "press Write up the last battle")
    assert "Battle report: the battle of Hoth" in (await war.do("imperial", "fill story:Cold.")).text


async def test_someone_who_joined_the_wrong_side_leaves_it_by_a_tap(club):
    await club.script("/campaign create ruleset:civil-war name:Our war\nas ann\npress Join Rebels")
    await more(club, "ann")
    await club.do("ann", "press Leave Rebels")
    assert "joins as Empire" in (await club.do("ann", "press Join Empire")).text


async def test_every_games_settings_fit_one_menu_and_its_join_form_has_its_own_noun(club):
    for key in RULESETS:
        await club.do("gm", f"in {key}")
        await club.do("gm", f"/campaign create ruleset:{key} name:Ours")
        campaign = await club.server.bot.campaigns.find(club.server.channel.id)
        assert max(map(len, errands.menus(campaign, club.id("gm")).values())) <= 25
        if key == "necromunda":
            form = (await club.do("ann", "press Join")).form
            assert form_fields(form)["name"]["label"] == "Your gang's name"


async def test_every_lobby_card_has_join_and_start_even_if_it_brings_new_buttons(club):
    await club.do("gm", "/campaign create ruleset:civil-war name:Our war")
    for number, side in enumerate(("Rebels", "Empire") * 2):
        (card,) = (await club.do(f"member{number}", f"/campaign join name:{side}")).public
        assert {"Join Rebels", "Join Empire", "Start"} <= set(labels(card))
    assert "Play on 2 tables" in labels(card)
