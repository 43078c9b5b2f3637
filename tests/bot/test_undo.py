"""Undo, history and adjustments, through the simulated server."""

import re

import pytest

from rules.core.undo.requests import UndoRequest
from rules.games.registry import RULESETS
from tests.harness.club import text


async def turn(club, system, winner):
    """Play one, and return the entry of its confirmation."""
    mover = "rebel" if (await club.state()).attacker == "Rebels" else "imperial"
    await club.do(mover, f"/attack system name:{system}")
    await club.do("rebel", f"/result winner:{winner}")
    return entry(await club.do("imperial", "press Confirm"))


def entry(reply):
    return re.match(r"#(\d+)", reply.public[0].embeds[0].footer.text)[1]


async def owners(club):
    return {name: owner for name, owner in (await club.state()).owners.items() if name in ("Hoth", "Endor", "Ilum")}


async def test_my_own_last_action_is_previewed_and_then_needs_nobody(war):
    await war.do("rebel", "/attack system name:Hoth")
    assert "No longer open: the battle of Hoth" in await war.refused("rebel", "/undo")
    await war.server.restart()
    undone = await war.do("rebel", "press Undo it")
    assert "Undone: #5 Rebels v Empire at Hoth" in text(undone.public[0]) and "Attack a system" in undone.labels
    assert not (await war.state()).battles
    await war.do("rebel", f"/undo entry:#{entry(undone)}")
    await war.do("rebel", "press Undo it")
    assert [battle.title for battle in (await war.state()).battles.values()] == ["the battle of Hoth"]


async def test_an_entry_is_opened_and_undone_from_the_history_without_typing(war):
    await war.do("rebel", "/attack system name:Hoth")
    await war.do("visitor", "/history")
    assert (await war.do("visitor", "press #5")).labels == ["◀ History"]
    await war.do("rebel", "/history")
    assert (await war.do("rebel", "press #1")).labels == ["◀ History"]
    await war.do("rebel", "/history")
    assert "points a side" in (await war.do("rebel", "press #5")).text
    assert "No longer open: the battle of Hoth" in await war.refused("rebel", "press Undo…")
    await war.do("rebel", "press Undo it")
    assert not (await war.state()).battles


async def test_undoing_a_result_needs_the_other_side_and_is_not_at_once_confirmed_again(war):
    confirmed = await turn(war, "Hoth", "Rebels")
    await war.skip("5 days")
    preview = await war.refused("imperial", f"/undo entry:{confirmed}")
    assert "Hoth: Rebels → neutral" in preview and "Rebels, renown: 2 → 1" in preview and "Rebels, or the GM" in preview
    assert (await war.do("imperial", "press Ask to undo it")).pinged == {war.id("rebel")}
    assert "for Rebels to answer" in await war.refused("imperial", "press Agree to undo")
    assert await owners(war) == {"Hoth": "Rebels"}
    assert "Dispute" in (await war.do("rebel", "press Agree to undo")).labels
    await war.skip("23 hours")
    assert await owners(war) == {}


async def test_a_refused_undo_changes_nothing(war):
    await war.do("imperial", f"/undo entry:{await turn(war, 'Hoth', 'Rebels')}")
    await war.do("imperial", "press Ask to undo it")
    assert "stands" in (await war.do("rebel", "press Let it stand")).text
    assert await owners(war) == {"Hoth": "Rebels"} and not UndoRequest.open_in(await war.state())


async def test_the_gm_replaces_a_wrong_winner_and_later_play_stands(war):
    wrong = await turn(war, "Hoth", "Rebels")
    await turn(war, "Endor", "Rebels")
    await turn(war, "Ilum", "Empire")
    assert "already stands as a win for Rebels" in await war.refused("gm", f"/undo entry:{wrong} winner:Rebels")
    preview = await war.refused("gm", f"/undo entry:{int(wrong) - 1} winner:empire")
    assert "Hoth: Rebels → Empire" in preview and "no longer stand" not in preview
    await war.do("gm", "press Undo it")
    assert await owners(war) == {"Hoth": "Empire", "Endor": "Rebels", "Ilum": "Empire"}
    assert [side.renown for side in (await war.state()).sides.values()] == [2, 3]


async def test_the_preview_names_what_would_no_longer_stand(war):
    first = int(await turn(war, "Hoth", "Rebels")) - 2  # the attack
    await war.do("rebel", "/war casualty name:AP-5")
    await turn(war, "Endor", "Empire")
    preview = await war.refused("gm", f"/undo entry:{first}")
    assert "Hoth falls to Rebels" in preview.partition("Would no longer stand")[2] and "Losses" not in preview
    await war.do("gm", "press Undo it")
    assert await owners(war) == {"Endor": "Empire"} and (await war.state()).sides["Rebels"].fallen == ["AP-5"]
    assert "already been undone" in await war.refused("gm", f"/undo entry:{first}")


async def test_an_outcome_that_has_changed_is_shown_again(war):
    await war.do("gm", f"/undo entry:{await turn(war, 'Hoth', 'Rebels')}")
    await turn(war, "Endor", "Rebels")
    again = await war.refused("gm", "press Undo it")
    assert "now different" in again and "Rebels, renown: 3 → 2" in again
    await war.do("gm", "press Undo it")
    assert await owners(war) == {"Endor": "Rebels"}


async def test_a_request_whose_outcome_has_changed_is_put_to_everyone_again(war):
    await war.do("imperial", f"/undo entry:{await turn(war, 'Hoth', 'Rebels')}")
    await war.do("imperial", "press Ask to undo it")
    await turn(war, "Endor", "Rebels")
    assert "now different" in (await war.do("rebel", "press Agree to undo")).text
    await war.do("rebel", "press Agree to undo")
    assert await owners(war) == {"Hoth": "Rebels", "Endor": "Rebels"}
    await war.do("imperial", "press Agree to undo")
    assert await owners(war) == {"Endor": "Rebels"}


async def test_a_playing_gm_needs_a_second_person_for_dice_which_then_fall_the_same(club):
    await club.script("/campaign create ruleset:civil-war name:Ours\n/campaign join name:Rebels")
    await club.do("imperial", "/campaign join name:Empire")
    coins = set()
    for _ in range(8):
        coins.add(re.search("heads|tails", (await club.do("gm", "/campaign start")).text)[0])
        await club.do("gm", "/campaign export")
        await club.do("gm", "/undo")
        await club.do("gm", "press Ask to undo it")
        assert "second person" in await club.refused("gm", "press Agree to undo")
        await club.do("imperial", "press Agree to undo")
    assert len(coins) == 1


async def test_a_mistaken_ending_can_be_undone(war):
    await war.do("gm", "/campaign end")
    await war.do("gm", "press End the campaign")
    await war.do("gm", "/undo")
    await war.do("gm", "press Undo it")
    await war.server.restart()
    assert "already has a campaign" in await war.refused("gm", "/campaign create ruleset:civil-war name:B")
    assert "Reminder" in (await war.skip("11 days")).text


@pytest.mark.parametrize(
    ("who", "line", "why"),
    [
        ("visitor", "/undo", "not playing"),
        ("rebel", "/undo entry:99", "no entry #99"),
        ("gm", "/undo entry:1", "can't be undone"),
        ("gm", "/undo entry:2 winner:Rebels", "not a battle's result"),
    ],
)
async def test_what_cannot_be_undone_is_explained(war, who, line, why):
    assert why in await war.refused(who, line)


async def test_a_confirmation_falls_with_the_report_that_it_confirmed(war):
    await war.script("""
        as rebel
        /attack system name:Hoth
        /result winner:Rebels
        /result winner:Empire
        as imperial
        press Confirm
    """)
    assert "Would no longer stand\n#8 Hoth falls to Empire" in await war.refused("gm", "/undo entry:7")
    reply = await war.do("gm", "press Undo it")
    assert await owners(war) == {} and "confirm or dispute a win for Rebels" in reply.text


async def test_history_is_paged_and_has_each_players_ledger(war):
    for system in ("Hoth", "Endor", "Ilum", "Yavin"):
        last = await turn(war, system, "Empire" if system == "Endor" else "Rebels")
    seen = await war.refused("visitor", "/history") + "\n" + (await war.do("visitor", "press Older")).text
    assert re.findall(r"^#(\d+) ", seen, re.MULTILINE) == [str(number) for number in range(int(last), 0, -1)]
    ledger = await war.refused("rebel", "/history player:empire")
    assert "Empire, renown: 1 → 2 (+1)" in ledger and "Rebels, renown" not in ledger
    assert "Renown 4 = 3 + 1" in await war.refused("rebel", f"/history entry:{last}")
    assert (await war.suggest("gm", "/undo entry:yavin"))[0]["name"] == f"#{last} Yavin falls to Rebels"


async def test_the_gm_adjusts_numbers_and_owners_in_public_and_checked(war):
    said = text((await war.do("gm", "/gm adjust seat:Rebels what:Renown value:+3 reason:Old campaign")).public[0])
    assert "Rebels, renown: 1 → 4" in said and "Old campaign" in said
    await war.do("gm", "/gm adjust what:hoth value:empire reason:Played at home")
    assert await owners(war) == {"Hoth": "Empire"}
    for who, options, why in [
        ("rebel", "seat:Rebels what:renown value:9", "Only the GM"),
        ("gm", "seat:Rebels what:renown value:-9", "from 1 to 99"),
        ("gm", "what:renown value:2", "whose renown"),
        ("gm", "what:Coruscant value:Rebels", "home of Empire"),
        ("gm", "seat:Rebels what:base value:Hoth", "neither"),
    ]:
        assert why in await war.refused(who, f"/gm adjust {options} reason:x")
    assert not await war.suggest("rebel", "/gm adjust what:")
    assert len(await war.suggest("gm", "/gm adjust what:Hoth value:")) == 4


async def test_deputies_act_as_gm_but_only_the_gm_hands_over(war):
    await war.do("gm", "/gm deputy member:deputy")
    assert "deputy for Rebels" in (await war.do("deputy", "/attack system name:Hoth for:Rebels")).text
    for line in ("/gm handover member:deputy", "/gm deputy member:rebel", "/campaign delete"):
        assert "a deputy can't" in await war.refused("deputy", line)
    await war.do("gm", "/gm handover member:deputy")
    assert "Only the GM, deputy" in await war.refused("gm", "/gm cancel")
    assert "can't be undone" in await war.refused("gm", "/undo entry:7")


async def test_no_undo_brings_back_a_deputy(war):
    await war.script("/gm deputy member:deputy\n/campaign end\npress End the campaign\n/undo\npress Undo it")
    await war.do("gm", "/gm deputy member:deputy remove:true")
    assert "change of GM or deputy" in await war.refused("gm", "/undo entry:7")


async def test_bringing_back_someone_who_left_needs_the_gm(war):
    left = entry(await war.do("imperial", "/campaign leave"))
    preview = await war.refused("rebel", f"/undo entry:{left}")
    assert "The GM must agree" in preview and "Empire is played by imperial" in preview


async def test_a_playing_gm_needs_another_player_to_undo_a_deputys_ruling(war):
    await war.script("/gm deputy member:deputy\n/campaign join name:Rebels")
    ruled = entry(await war.do("deputy", "/gm adjust seat:Rebels what:renown value:3 reason:x"))
    assert "Another player must agree" in await war.refused("gm", f"/undo entry:{ruled}")


async def test_a_gm_who_plays_alone_needs_nobody(club):
    await club.script("/campaign create ruleset:civil-war name:Solo\n/campaign join name:Rebels\n/campaign start")
    await club.script("/undo\npress Undo it")
    assert (await club.state()).phase == "lobby"


async def test_an_erased_members_request_goes_with_them(war):
    await war.do("imperial", f"/undo entry:{await turn(war, 'Hoth', 'Rebels')}")
    await war.script("as imperial\npress Ask to undo it\n/privacy\npress Erase")
    assert not UndoRequest.open_in(await war.state())


async def test_correcting_one_of_two_results_that_the_clock_confirmed_leaves_the_other(club):
    await club.do("gm", "/campaign create ruleset:necromunda name:Hive")
    for gang in "ABCD":
        await club.script(f"as {gang}\n/campaign join name:{gang}\n/gang found rating:1000")
    await club.do("gm", "/campaign start")
    for one, other in ("AB", "CD"):
        await club.script(f"as {one}\n/gang battle opponent:{other}\nas {other}\npress Accept")
        reported = entry(await club.do(one, f"/result winner:{one}"))
    await club.skip("50 hours")
    assert "several battles" in await club.refused("gm", f"/undo entry:{int(reported) + 1} winner:D")
    await club.script(f"/undo entry:{reported} winner:D\npress Undo it")
    state = await club.state()
    wins = {fact.seat: fact.value for fact in RULESETS["necromunda"].facts(state) if fact.what == "main wins"}
    assert wins == {"A": 1, "B": 0, "C": 0, "D": 1} and not state.battles


async def test_a_gm_who_plays_cannot_read_a_rivals_queued_targets(club):
    await club.script(RULESETS["planetary-empires"].demo())
    await club.do("gm", "/gm handover member:marine")
    target = (await club.suggest("eldar", "/army queue first:"))[0]["value"]
    await club.do("eldar", f"/army queue first:{target}")
    assert "Queued" in await club.refused("eldar", "/history")
    assert "Queued" not in await club.refused("marine", "/history")
    assert "rival's secret" in await club.refused("marine", "/campaign export")
