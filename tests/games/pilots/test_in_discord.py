"""Pilot careers as a club plays them: commands, buttons and forms on the simulated server."""

import json

import pytest

from bot.demo.server import controls
from rules.games.pilots import RULESET
from tests.harness.club import labels

SHIPS = {"One": "Z-95", "Two": "HWK-290", "Three": "A-Wing", "Four": "Y-Wing", "Five": "T-65"}


async def enlist(club, seats):
    await club.do("gm", "/campaign create ruleset:pilots name:Ours")
    for seat in seats:
        await club.do(seat, f"/campaign join name:{seat}")
        await club.do(seat, f"press {SHIPS[seat]}")
    await club.do("gm", "press Start")


async def launch(club, seats, name="Patrol"):
    await club.do("gm", "press Brief a mission")
    await club.do("gm", f"fill name:{name} bounty:5")
    for seat in seats:
        await club.do(seat, "press I'm flying")
    return await club.do("gm", "press Launch")


@pytest.fixture
async def flight(club):
    await enlist(club, ["One", "Two"])
    await launch(club, ["One", "Two"])
    return club


async def test_the_tally_is_one_private_card_and_fills_in_the_one_debrief_form(flight):
    cards = set()
    for label in ("Hit", "Hit", "Was hit", "Kill: Pilot Skill 4"):
        tapped = await flight.do("One", f"press {label}")
        assert not tapped.public
        cards |= {message.id for message in tapped.private}
    assert len(cards) == 1
    await flight.do("gm", "press Mission completed")
    assert [each["name"] for each in await flight.suggest("One", "/pilot report kills:")] == ["4", "none"]
    await flight.do("One", "/result")
    form = (await flight.do("One", "press Debrief")).form
    assert [each["component"].get("value") for each in form["components"]] == ["2", "4", "1", None]
    assert (
        "11 GC = 2 hits + 1 kill + 3 better pilot − 1 hit taken + 1 survived + 5 bounty"
        in (await flight.do("One", "fill")).text
    )
    assert not any(
        each["component"].get("value") for each in (await flight.do("Two", "press Debrief")).form["components"]
    )


async def test_in_a_shortage_the_same_form_asks_what_was_fired(club):
    await enlist(club, ["Four"])
    await club.do("gm", "/campaign set setting:weapons_shortage value:on")
    for _ in range(2):
        await club.do("Four", "/pilot buy item:Flechette Torpedoes")
    assert "That costs 2 GC, and you have 0." in await club.refused("Four", "/pilot buy item:Targeting Computer")
    await launch(club, ["Four"])
    await club.do("gm", "press Mission failed")
    await club.do("Four", "press Debrief")
    await club.do("Four", "fill fired:Flechette Torpedoes, Flechette Torpedoes #2")
    assert (await club.state()).pilots["Four"].cards == []


async def test_each_later_turn_of_a_jump_is_one_tap_answered_by_its_first_request(flight):
    await flight.do("Two", "/jump dice:crit hit")
    await flight.do("One", "/jump dice:hit hit")
    assert "for One to answer" in await flight.refused("Two", "press Jump: turn 2")
    await flight.server.restart()
    turn = await flight.do("One", "press Jump: turn 2")
    assert "3 dice = 2 + 1 for skill 1" in turn.text and turn.requests[0].json["type"] == 4
    await flight.do("gm", "/jump for:Two dice:blank blank crit")
    assert (await flight.state()).flight.sorties["Two"].jump.criticals == 2


async def test_the_gm_exports_and_reveals_the_squadron_and_pilots_cannot_peek(flight):
    assert await flight.suggest("One", "/emperor edit number:") == []
    assert "not revealed" in await flight.refused("One", "/emperor squadron")
    exported = await flight.do("gm", "press Export as XWS")
    assert not exported.public
    assert len(json.loads(await exported.private[0].attachments[0].read())["pilots"]) == 3
    assert "Academy Pilot" in (await flight.do("gm", "press Reveal")).public[0].embeds[0].description


async def test_a_jump_needs_no_campaign_and_its_buttons_outlast_a_restart(club):
    assert "skill" in await club.refused("visitor", "/jump")
    assert "3 × attack die" in await club.refused("visitor", "/jump skill:5 astromech:yes dice:crit")
    assert "55.1%" in (await club.do("visitor", "/jump skill:5 astromech:yes dice:crit hit hit")).text
    assert "someone else's" in await club.refused("other", "press Jump: turn 2")
    await club.server.restart()
    assert "1 critical in 6 dice" in (await club.do("visitor", "press Ionised")).text
    await club.do("visitor", "press Jump: turn 2 (table dice)")
    await club.do("visitor", "fill dice:hit hit hit hit hit hit")
    assert "away on turn 3" in (await club.do("visitor", "press Jump: turn 3")).text
    assert not [label for message in club.server.history("visitor") for label in labels(message)]
    assert club.sql("SELECT count(*) FROM journal") == [(0,)]


async def test_a_second_tap_before_the_buttons_go_rolls_nothing(war):
    (card,) = (await war.do("rebel", "/jump skill:1 dice:hit hit")).public
    actor, id_ = war.server.member("rebel"), next(iter(controls(card))).custom_id
    war.env.inject_error("PATCH", "/channels/*/messages/*", status=503, times=1)
    first, second = [await war.watch("rebel", actor.click(card, custom_id=id_)) for _ in range(2)]
    assert "turn 2" in first.text and not second.public and "answered already" in second.text


async def test_between_missions_a_jump_uses_the_callers_own_pilot(club):
    await enlist(club, ["Five"])
    await club.do("Five", "/pilot buy item:R2 Astromech")
    assert "3 dice = 2 + 1 astromech" in (await club.do("Five", "/jump")).text


async def test_the_demo_opens_with_no_refusal_and_its_advice_works(club):
    await club.script(RULESET.demo())
    assert not [m.content for who in club.server.members for m in club.server.history(who) if not m.embeds]
    assert "buys: E-Wing" in (await club.do("leader", "/pilot buy item:E-Wing trade_in:T-65")).text
    for topic in RULESET.reports.topics:
        assert f"Help: {topic}" in (await club.do("leader", f"/help topic:{topic}")).text


async def test_the_missions_date_is_the_deadline(club):
    await enlist(club, ["One", "Two"])
    await club.do("gm", "/mission brief name:Patrol bounty:5")
    await club.do("Two", "press Not this time")
    assert "due <t:" in (await club.do("gm", "/deadline set when:in 2 days")).text
    reminder = await club.skip("1 day")
    assert reminder.pinged == {club.id("One"), club.id("gm")} and "I'm flying" in reminder.labels


async def test_a_purchase_and_its_trade_in_take_no_typing(club):
    await enlist(club, ["One"])
    await club.do("One", "press Emporium")
    form = (await club.do("One", "press Buy a ship")).form
    assert all("options" in each["component"] for each in form["components"])
    bought = await club.do("One", "fill item:HWK-290 trade_in:Z-95 Headhunter")
    assert bought.public and "+6 GC: Traded in Z-95 Headhunter\n−16 GC: HWK-290\nNow 0 GC" in bought.text


async def test_the_card_form_offers_only_what_can_be_paid_for_and_a_guest_can_shop(club):
    await enlist(club, [])
    await club.do("gm", "/gm seat name:Guest")
    await club.do("gm", "/pilot enlist ship:T-65 for:Guest")
    for label in ("Emporium", "Emporium for Guest", "Buy a card"):
        await club.do("gm", f"press {label}")
    form = (await club.do("gm", "press Buy a card for Guest")).form
    offered = [option["value"] for each in form["components"] for option in each["component"].get("options", ())]
    assert "R2 Astromech" in offered and not {"R2-D2", "Z-95 Headhunter"} & set(offered)
    assert "Paid 1 GC. Now 0 GC" in (await club.do("gm", "fill item:R2 Astromech")).text
