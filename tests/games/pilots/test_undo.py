"""Undo, history and secrecy, through the simulated server."""

import re

import pytest

from tests.games.pilots.test_in_discord import enlist, launch
from tests.harness.club import text


def entry(reply):
    return re.match(r"#(\d+)", reply.public[0].embeds[0].footer.text)[1]


async def undo(club, number):
    preview = await club.refused("gm", f"/undo entry:{number}")
    await club.do("gm", "press Undo it")
    return preview


async def pilot(club, seat="One"):
    return (await club.state()).pilots[seat]


@pytest.fixture
async def base(club):
    await enlist(club, ["One", "Two", "Three"])
    return club


async def end(club):
    return await club.do("gm", "/mission end outcome:completed aces:none")


async def test_undoing_a_debrief_leaves_what_it_bought_as_a_debt_and_the_others_alone(base):
    await launch(base, ["One", "Two"])
    await end(base)
    wrong = entry(await base.do("One", "/pilot report hits:34"))
    await base.do("One", "/pilot buy item:VCX-100")
    await base.do("Two", "/pilot report hits:2")
    await base.do("Two", "/pilot train")
    two = await pilot(base, "Two")
    preview = await base.refused("One", f"/undo entry:{wrong}")
    assert "leaves a debt of 25" in preview and "The GM must agree" in preview and "Two" not in preview
    await base.do("One", "press Ask to undo it")
    await base.do("gm", "press Agree to undo")
    await base.do("One", "/pilot report hits:3")
    assert (await pilot(base)).bank == 10 - 35 + 3 + 1 + 5 and await pilot(base, "Two") == two


async def test_a_death_is_undone_with_the_gms_yes_and_the_same_dice_fall_again(base):
    await base.do("gm", "/gm adjust seat:One what:skill value:4 reason:Veteran")
    await launch(base, ["One"])
    await end(base)
    death = entry(await base.do("One", "/pilot report shot_down:yes dice:crit"))
    await base.do("One", "press A-Wing")
    assert "The GM must agree" in await base.refused("One", f"/undo entry:{death}")
    await base.do("One", "press Ask to undo it")
    await base.do("gm", "press Agree to undo")
    one = await pilot(base)
    assert (one.skill, one.bank, one.flies, (await base.state()).deaths) == (4, 10, "Z-95 Headhunter", 0)
    faces = set()
    for _ in range(4):
        rolled = await base.do("One", "/pilot report shot_down:yes")
        faces.add(re.search(r"🎲 One: (\w+)", rolled.text)[1])
        await undo(base, entry(rolled))
    assert len(faces) == 1


async def test_with_30_credits_a_second_20_credit_purchase_is_refused_by_every_route(base):
    await base.do("gm", "/gm adjust seat:One what:credits value:30 reason:Prize")
    for seller in ("Two", "Three"):
        await base.do(seller, "/pilot swap player:One charge:20")
    await base.do("One", "press Accept")
    assert "would pay 20 GC, and has 10" in await base.refused("One", "press Accept")
    await undo(base, base.sql("SELECT entry FROM journal ORDER BY id DESC")[0][0])
    await base.do("gm", "/gm adjust seat:One what:credits value:+1 reason:A T-65 costs 21")
    first = entry(await base.do("One", "/pilot buy item:T-65"))
    for who, line in (("One", "/pilot buy item:T-65"), ("gm", "/pilot buy item:T-65 for:One")):
        assert "costs 21 GC, and you have 10" in await base.refused(who, line)
    await undo(base, first)
    undone = base.sql("SELECT entry FROM journal ORDER BY id DESC")[0][0]
    await base.do("One", "/pilot buy item:T-65")
    assert "leaves a debt of 11" in (await undo(base, undone)).partition("Would still stand")[2]
    one = await pilot(base)
    assert (one.bank, len(one.hangar)) == (-11, 3)
    assert "you have -11" in await base.refused("One", "/pilot buy item:Z-95")


@pytest.mark.parametrize("debrief", [None, "hits:1", "shot_down:yes dice:hit"])
async def test_a_purchase_that_was_flown_or_lost_is_refunded_only_with_the_gms_yes(base, debrief):
    bought = entry(await base.do("One", "/pilot buy item:Concussion Missiles"))
    assert "must agree" not in await base.refused("One", f"/undo entry:{bought}")
    await launch(base, ["One"])
    await base.do("gm", "press Reveal")
    if debrief:
        await end(base)
        await base.do("One", f"/pilot report {debrief}")
    preview = await base.refused("One", f"/undo entry:{bought}")
    assert "The GM must agree" in preview and "flew the Z-95 Headhunter with Concussion Missiles" in preview
    assert "no longer stand" not in preview


async def test_undoing_a_missions_end_points_to_the_correction_that_keeps_later_play(base):
    await launch(base, ["One"], "First")
    ended = entry(await end(base))
    await base.do("One", "/pilot report")
    await launch(base, ["One"], "Second")
    assert "mission correct" in await base.refused("gm", f"/undo entry:{ended}")
    assert [each["name"] for each in await base.suggest("gm", "/mission correct mission:")] == [
        "First · completed · 5 GC"
    ]
    corrected = await base.do("gm", "/mission correct mission:first outcome:failed")
    assert "Corrected to failed: First" in corrected.text and "One: −5 GC. Now 11 GC." in corrected.text
    await undo(base, entry(corrected))
    assert (await pilot(base)).bank == 16 and (await base.state()).flight.name == "Second"


async def test_the_gm_changes_an_outcome_from_the_history(base):
    await launch(base, ["One"], "First")
    ended = entry(await end(base))
    await base.do("One", "/pilot report")
    await launch(base, ["One"], "Second")
    assert (await base.do("Two", f"/history entry:{ended}")).labels == ["Undo…", "◀ History"]
    assert "mission correct" in await base.refused("One", f"/undo entry:{ended} winner:One")
    assert (await base.do("gm", f"/history entry:{ended}")).labels == ["Change the outcome", "Undo…", "◀ History"]
    await base.do("gm", "press Change the outcome")
    assert "Corrected to failed: First" in (await base.do("gm", "fill outcome:failed")).text
    assert (await pilot(base)).bank == 11 and (await base.state()).flight.name == "Second"


async def test_a_pilot_who_flew_changes_an_outcome_once_the_gm_agrees(base):
    async def ask():
        await base.do("One", f"/history entry:{ended}")
        await base.do("One", "press Change the outcome")
        return await base.do("One", "fill outcome:failed")

    await launch(base, ["One"], "First")
    ended = entry(await end(base))
    await base.do("One", "/pilot report")
    await launch(base, ["One"], "Second")
    assert "say whether First was failed" in (await ask()).text.replace("*", "")
    assert "Only the GM" in await base.refused("One", "press Agree to change it")
    assert "First stands as completed" in (await base.do("gm", "press Let it stand")).text
    await ask()
    assert "withdrawn" in (await base.do("One", "press Withdraw")).text
    await ask()
    await base.server.restart()
    assert (await pilot(base)).bank == 16
    assert "Corrected to failed: First" in (await base.do("gm", "press Agree to change it")).text
    assert (await pilot(base)).bank == 11 and (await base.state()).flight.name == "Second"


async def test_history_marks_a_corrected_mission_until_the_correction_is_undone(base):
    await launch(base, ["One"], "First")
    ended = entry(await end(base))
    corrected = entry(await base.do("gm", "/mission correct mission:First outcome:failed"))
    listed = (await base.do("Two", "/history")).text
    assert re.search(r"Mission completed: First.*\(corrected\)", listed)
    assert "Now: First stands as failed, and pays 0 GC" in listed
    assert "First stands as failed" in (await base.do("Two", f"/history entry:{ended}")).text
    await undo(base, corrected)
    assert "(corrected)" not in (await base.do("Two", "/history")).text
    await base.do("gm", "/gm adjust what:last mission's bounty value:7 reason:Misread")
    assert "Now: First stands as completed, and pays 7 GC" in (await base.do("Two", "/history")).text


async def test_play_never_lands_on_another_mission(base):
    await base.do("gm", "/mission brief name:First bounty:5")
    scrubbed = entry(await base.do("gm", "/mission cancel"))
    await launch(base, ["One"], "Second")
    await undo(base, scrubbed)
    mission = (await base.state()).mission
    assert (mission.name, mission.stage, mission.sorties) == ("First", "briefed", {})


async def test_undoing_a_sign_up_needs_the_leader_and_keeps_the_enemy(base):
    await base.do("gm", "/gm adjust seat:One what:kills value:1 reason:Veteran")
    await launch(base, ["One", "Two"])
    enemy = (await base.state()).flight.enemy
    assert "One, or the GM, must agree" in await base.refused("Two", "/undo")
    await base.do("Two", "press Ask to undo it")
    await base.do("One", "press Agree to undo")
    flight = (await base.state()).flight
    assert (list(flight.sorties), flight.enemy) == (["One"], enemy)


async def test_a_ledger_page_that_an_undo_rewrites_is_kept(base):
    gifts = [entry(await base.do("gm", "/gm adjust seat:One what:credits value:+1 reason:Gift")) for _ in range(12)]
    await undo(base, gifts[0])
    await base.server.restart()
    assert (
        f"+1 → {10 + 11} GC · #{gifts[-1]}\n↳ Adjusted by the GM. Reason: Gift"
        in (await base.do("One", "/pilot ledger")).text
    )


async def test_nothing_shows_a_player_the_squadron_before_it_is_revealed(base):
    launched = entry(await launch(base, ["One", "Two"]))
    await base.do("gm", "/emperor reroll dice:7")
    await base.do("gm", "/emperor edit pilot:Darth Vader upgrades:Cluster Missiles")
    await base.do("gm", "/emperor edit pilot:Soontir Fel")
    assert "Soontir Fel" in await base.refused("gm", "/undo")
    await base.do("gm", "press Undo it")
    await base.do("gm", "/gm adjust what:bounty value:6 reason:Harder")
    assert "Darth Vader" in await base.refused("gm", "/history")
    await base.do("gm", "/campaign export")
    assert "only the GM" in await base.refused("One", "/campaign export")
    assert "no entry" in await base.refused("One", "/history entry:GM-2")
    chronicle = "/campaign chronicle format:markdown"
    for line in ("/history", "/history player:One", f"/history entry:{launched}", chronicle, "/status"):
        await base.do("One", line)
    await base.do("gm", chronicle)
    await base.do("One", f"/undo entry:{launched}")
    await base.do("One", "press Ask to undo it")
    await base.do("gm", "press Agree to undo")
    await undo(base, base.sql("SELECT entry FROM journal ORDER BY id DESC")[0][0])
    seen = [choice["name"] for choice in await base.suggest("One", "/undo entry:")]
    for message in base.server.history("One"):
        seen.append(text(message))
        for file in message.attachments:
            assert not file.filename.endswith(".gz")
            seen.append((await file.read()).decode() if file.filename.endswith(".md") else file.description)
    assert any(each.startswith("# Ours") for each in seen)
    assert not re.findall(r"TIE|Vader|Soontir|Academy|Cluster|D10|Imperial ship|GM-[13]", "\n".join(seen))
    assert "Darth Vader" in (await base.do("gm", "/emperor reveal")).text


async def test_a_sale_never_lands_on_the_ship_that_takes_over_its_name(base):
    await base.do("gm", "/gm adjust seat:One what:credits value:50 reason:Prize")
    second = entry(await base.do("One", "/pilot buy item:Z-95"))
    await base.do("One", "/pilot buy item:Z-95")
    await base.do("One", "/pilot buy item:Hull Upgrade ship:Z-95 Headhunter #3")
    await base.do("One", "/pilot sell item:Z-95 Headhunter #2")
    assert "One trades in" in (await undo(base, second)).partition("Would no longer stand")[2]
    one = await pilot(base)
    assert [(ship.name, ship.cards) for ship in one.hangar] == [
        ("Z-95 Headhunter", []),
        ("Z-95 Headhunter #2", ["Hull Upgrade"]),
    ]
    assert one.bank == 50 - 12 - 3


async def test_an_edit_follows_its_imperial_ship_to_another_number(base):
    await launch(base, ["One", "Two"])
    await base.do("gm", "/emperor edit number:1 remove:yes")
    removal = base.sql("SELECT entry FROM journal ORDER BY id DESC")[0][0]
    await base.do("gm", "/emperor edit number:1 pilot:Howlrunner")
    await undo(base, removal)
    assert [each.pilot for each in (await base.state()).flight.enemy[:2]] == ["Academy Pilot", '"Howlrunner"']


async def test_a_swap_comes_to_hold_other_goods_only_with_the_other_pilots_yes(base):
    bought = entry(await base.do("One", "/pilot buy item:Hull Upgrade"))
    await base.do("One", "/pilot swap player:Two give:Z-95 take:HWK-290")
    await base.do("Two", "press Accept")
    preview = await base.refused("One", f"/undo entry:{bought}")
    assert "Two, or the GM, must agree" in preview and "One gives Z-95 Headhunter (with Hull Upgrade)" in preview
    await base.do("One", "press Ask to undo it")
    await base.do("Two", "press Agree to undo")
    assert [(ship.name, ship.cards) for ship in (await pilot(base, "Two")).hangar] == [("Z-95 Headhunter", [])]
