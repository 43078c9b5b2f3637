"""Undo, history and players who vanish, through the simulated server."""

import re

import pytest

from rules.games.planetary_empires.facts import facts
from tests.games.planetary_empires.front import POOL, board

LINES = POOL.replace("\n", "; ")


@pytest.fixture
async def four(club, tmp_path):
    """Red declares first, then Blue, Green and Gold. Blue's city at B1 is next to Red, and Gold's E1 to Green."""
    (tmp_path / "board.csv").write_bytes(board({"B1": "city"}).data)
    await club.do("gm", f"/campaign create ruleset:planetary-empires name:Ours file:{tmp_path / 'board.csv'}")
    for seat in ("Red", "Blue", "Green", "Gold"):
        await club.do(seat.lower(), f"/campaign join name:{seat}")
        await club.do(seat.lower(), f"/army import lines:{LINES}")
    await club.do("gm", "/campaign start dice:6 5 4 3")
    for name, seat in (("B1", "Blue"), ("E1", "Gold"), ("E2", "Gold")):
        await club.do("gm", f"/gm adjust what:{name} value:{seat} reason:Set-up")
    await club.skip("1 day")
    return club


async def did(club, who, line):
    """Make a move, and return its entry."""
    before = await club.state()
    reply = await club.do(who, line)
    assert await club.state() is not before, reply.text
    return re.search(r"^#(\S+) ·", reply.text, re.MULTILINE)[1]


async def of(club, *seats):
    return {(f.seat, f.what): f.value for f in facts(await club.state()) if f.seat in seats or f.value in seats}


async def fight(club, winner, loser):
    await club.do(winner, f"/result winner:{winner}")
    confirmed = await did(club, loser, f"/result winner:{winner}")
    await club.script(f"as {loser}\n/status\npress Ordinary defeat")
    for who in (winner, loser):
        await did(club, who, "/army losses destroyed:Scouts" if who == loser else "/army losses")
        await did(club, who, "/army advance unit:Line category:Melee")
    return confirmed


async def two_rounds(club):
    """Red takes B1 from Blue, earns 40 and spends it. Green beats Gold, and they fight again in round 2."""
    entries = {"attack": await did(club, "red", "/attack hex name:B1")}
    await club.script("as blue\n/army pass\nas green\n/attack hex name:E1\nas gold\n/army pass")
    entries["result"] = await fight(club, "red", "blue")
    await fight(club, "green", "gold")
    assert (await club.state()).armies["Red"].gp.balance == 40
    await did(club, "red", "/army hire name:Militia points:40")
    await club.script("as red\n/army pass\nas blue\n/army pass\nas gold\n/army pass")
    await club.do("green", "/army queue first:E2")
    await club.skip("1 day")
    await club.do("gm", "/result winner:Gold")
    await did(club, "gold", "/army losses destroyed:Tank")
    return entries


@pytest.mark.parametrize("entry", ["attack", "result"])
async def test_undoing_a_battle_names_the_purchase_and_leaves_the_others_untouched(four, entry):
    entries = await two_rounds(four)
    others, deadline = await of(four, "Green", "Gold"), (await four.state()).timers["deadline"]
    preview = await four.refused("red", f"/undo entry:{entries[entry]}")
    assert "B1: Red → Blue" in preview and "leaves a debt of 30" in preview.partition("Would still stand")[2]
    assert "The GM must agree" in preview and "New dice" not in preview
    await four.do("red", "press Ask to undo it")
    assert (await four.state()).owners["B1"] == "Red"
    await four.do("gm", "press Agree to undo")
    planet = await four.state()
    balances = [planet.armies[seat].gp.balance for seat in ("Red", "Blue")]
    assert (planet.owners["B1"], balances) == ("Blue", [10 - 40, 10 + 30])
    assert [hire.name for hire in planet.armies["Red"].hires] == ["Militia"] and not planet.armies["Blue"].absences
    assert "you have -30" in await four.refused("red", "/army hire name:More points:1")
    assert await of(four, "Green", "Gold") == others and planet.timers["deadline"].due == deadline.due


async def test_a_corrected_winner_keeps_both_armies_losses_and_advances(four):
    entries = await two_rounds(four)
    before, others = await four.state(), await of(four, "Green", "Gold")
    await four.do("gm", f"/undo entry:{entries['result']} winner:Blue")
    await four.do("gm", "press Undo it")
    planet = await four.state()
    assert planet.owners["B1"] == "Blue" and [planet.armies[seat].wins for seat in ("Red", "Blue")] == [0, 1]
    assert all(planet.armies[seat].advances == before.armies[seat].advances != {} for seat in ("Red", "Blue"))
    assert list(planet.armies["Blue"].absences) == ["Scouts"] and await of(four, "Green", "Gold") == others


async def test_an_unanswered_attack_is_taken_back_alone_and_later_declarations_stand(four):
    await did(four, "red", "/attack hex name:B1")
    await four.script("as blue\n/army pass\nas green\n/attack hex name:E1")
    assert "must agree" not in await four.refused("red", "/undo")
    await four.do("red", "press Undo it")
    planet = await four.state()
    assert planet.round.to_declare == ["Red", "Gold"] and [each.hex for each in planet.fights.values()] == ["E1"]


async def test_a_queued_attack_outlives_the_declaration_that_set_it_off(four):
    await four.script("as blue\n/army pass\nas green\n/army queue first:E1")
    attack = await did(four, "red", "/attack hex name:B1")
    await did(four, "gold", "/army defend points:1000")
    await fight(four, "green", "gold")
    others = await of(four, "Green", "Gold")
    await four.script(f"/undo entry:{attack}\npress Undo it")
    assert (await four.state()).round.to_declare == ["Red", "Gold"] and await of(four, "Green", "Gold") == others


async def test_losses_never_move_to_another_battle(four):
    await four.script("as red\n/attack hex name:B1\nas blue\n/attack hex name:A1\nas gm")
    first = await did(four, "gm", "/result winner:draw battle:Red v Blue")
    await did(four, "gm", "/result winner:draw")
    await did(four, "red", "/army losses destroyed:Tank")
    assert "Red: losses at B1" in await four.refused("gm", f"/undo entry:{first}")
    await four.do("gm", "press Undo it")
    assert not (await four.state()).armies["Red"].absences


async def test_the_ledger_explains_a_purse_and_hides_a_queue(four):
    await two_rounds(four)
    ledger = await four.refused("blue", "/history player:Red")
    assert "Red, gp: 0 → 40 (+40)" in ledger and "Red, gp: 40 → 0 (-40)" in ledger
    await four.script("as gm\n/planet end-round\nas green\n/army queue first:F2")
    assert "F2" in await four.refused("green", "/history player:Green")
    assert "F2" not in await four.refused("gold", "/history player:Green")


async def test_a_campaign_that_is_ended_in_the_middle_of_a_battle_can_be_looked_back_on(four):
    await four.script("/attack hex name:B1 for:Red\n/campaign end\npress End the campaign")
    assert "Ours is over" in await four.refused("red", "/history") and not await four.suggest(
        "red", "/army borrow hex:"
    )
    assert "attacking B1" not in (await four.do("red", "/map")).text


async def test_a_player_who_leaves_by_mistake_can_have_it_undone(four):
    before = await of(four, "Gold")
    await four.script("as gold\n/campaign leave\n/undo\npress Ask to undo it\nas gm\npress Agree")
    assert await of(four, "Gold") == before


@pytest.mark.parametrize("retire", [False, True])
async def test_a_player_with_two_hexes_and_an_open_battle_leaves_the_server(four, retire):
    await four.do("red", "/attack hex name:B1")
    four.server.guild.remove_member(four.server.member("blue"))
    assert "Blue · 2 hexes" in (await four.do("red", "/standings")).text
    assert "blue joins as Blue" in await four.refused("red", "/history player:Blue")
    if retire:
        assert "Red may declare again" in (await four.do("gm", "/gm retire name:Blue")).text
        planet = await four.state()
        assert not planet.battles and not {"B1", "F8"} & set(planet.owners)
        assert planet.round.to_declare == ["Green", "Gold", "Red"]
    else:
        await four.do("gm", "/gm seat name:Blue member:substitute")
        await four.script("as red\n/result winner:Blue\nas substitute\npress Confirm")
        assert (await four.state()).armies["Blue"].wins == 1


async def test_a_move_stays_with_the_unit_that_it_named_though_a_namesake_comes_back(four):
    await four.do("gm", "/gm adjust seat:Red what:pool value:open reason:A slip")
    removed = await did(four, "red", "/army remove name:Guns")
    await four.script("as red\n/army remove name:Guard\n/army add name:Guns points:50")
    await four.do("gm", "/gm adjust seat:Red what:status of Guns value:destroyed reason:A slip")
    await four.script(f"as gm\n/undo entry:{removed}\npress Undo it")
    now = await of(four, "Red")
    assert (now["Red", "points of Guns"], now["Red", "status of Guns"]) == (1000, "ready")
    assert (now["Red", "points of Guns 2"], now["Red", "status of Guns 2"]) == (50, "destroyed, back for round 3")


async def test_a_slot_that_lapsed_is_never_taken_for_another_armys(four):
    attack = await did(four, "red", "/attack hex name:B1")
    assert "Blue passed" in (await four.skip("1 day")).text
    await four.script(f"as gm\n/undo entry:{attack}\npress Undo it")
    assert (await four.state()).round.to_declare[0] == "Red"


async def test_rounds_that_the_clock_ended_outlive_an_undo(four):
    passed = await did(four, "red", "press Pass")
    # Three slots of 12 hours, and then a round of a day's construction and four slots.
    for _ in range(3 + 2 + 4):
        await four.skip("12 hours")
    before = await four.state()
    await four.script(f"as gm\n/undo entry:{passed}\npress Undo it")
    planet = await four.state()
    assert (planet.round.number, planet.armies["Red"].gp.balance) == (3, 10 + 10) and planet.timers == before.timers
