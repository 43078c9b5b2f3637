"""Mistakes put right, and a GM who stands in, on the simulated server."""

import re

from tests.games.necromunda.game import fight
from tests.harness.club import text


def entry(reply):
    return re.match(r"#(\d+)", reply.messages[-1].embeds[0].footer.text)[1]


async def gang(club, name="Goliath"):
    return (await club.state()).gangs[name]


async def undo(club, label):
    preview = await club.refused("gm", f"/undo entry:{label}")
    return preview, await club.do("gm", "press Undo it")


async def test_hire_advance_die_and_undo_the_death(hive):
    await hive.do("gm", "/gm adjust seat:Goliath what:credits value:50 reason:Left over")
    await hive.do("goliath", "/gang hire name:Runt cost:50")
    await hive.do("goliath", "/gang fighter name:Runt advance:20")
    await fight(hive)
    assert (await gang(hive)).rating == 1320
    await hive.do("goliath", "/gang injury fighter:Runt dice:65")
    assert ((await gang(hive)).rating, (await gang(hive, "Escher")).credits.balance) == (1250, 20)
    preview = await hive.refused("goliath", "/undo")
    assert "Injuries: Goliath" in preview and "rating: 1250 → 1320" in preview and "Runt: dead → fit" in preview
    assert "Escher, or the GM, must agree" in preview
    await hive.do("goliath", "press Ask to undo it")
    await hive.do("escher", "press Agree to undo")
    assert ((await gang(hive)).rating, (await gang(hive, "Escher")).credits.balance) == (1320, 0)


async def test_undoing_a_takeover_names_the_purchase_and_leaves_other_gangs_alone(hive):
    for who in ("orlock", "cawdor"):
        await hive.do(who, f"/campaign join name:{who.title()}")
        await hive.do(who, "/gang found rating:1000")
    await hive.do("goliath", "/attack territory opponent:Escher territory:Drug den")
    await hive.do("escher", "press Accept")
    await hive.do("goliath", "/result winner:Goliath")
    confirmed = entry(await hive.do("escher", "press Confirm"))
    await hive.script("as goliath\npress Discard Iron slag\n/gang income dice:2\npress Keep")
    bolter = entry(await hive.do("goliath", "/gang spend amount:40 item:a bolter"))
    await hive.script("as orlock\n/gang battle opponent:Cawdor\nas cawdor\npress Accept\nas gm\n/result winner:Orlock")
    await hive.script("as orlock\n/gang income\npress Keep")
    others = await gang(hive, "Orlock"), await gang(hive, "Cawdor")
    preview, _ = await undo(hive, confirmed)
    assert "Receipt: Goliath" in preview.partition("Would no longer stand")[2] and "Orlock" not in preview
    assert f"#{bolter} Paying 40 credits leaves a debt of 40" in preview.partition("Would still stand")[2]
    assert (await gang(hive, "Escher")).controlled == ["Toxic dump", "Stinger Mould batch", "Drug den"]
    assert (await gang(hive)).controlled == ["Iron slag", "Fighting pits", "Weapon workshop"]
    assert (await gang(hive, "Orlock"), await gang(hive, "Cawdor")) == others
    assert (await gang(hive)).credits.balance == -40


async def test_the_gm_replaces_the_winner_and_the_income_stands(hive):
    confirmed = entry(await fight(hive))
    await hive.script("as escher\npress Worthy defeat\n/gang income dice:3\npress Keep")
    assert (await gang(hive, "Escher")).credits.balance == 25 + 30 + 40
    await undo(hive, f"{confirmed} winner:Escher")
    escher = await gang(hive, "Escher")
    assert (escher.credits.balance, escher.record.main_wins, (await gang(hive)).record.main_wins) == (
        50 + 30 + 40,
        1,
        0,
    )


async def test_the_gm_confirms_and_collects_for_an_absent_player(hive):
    await hive.script("as goliath\n/gang battle opponent:Escher\nas escher\npress Accept\npress Escher won")
    await hive.do("gm", "press Confirm")
    confirmed = await hive.do("gm", "press Confirm for Goliath")
    await hive.do("gm", "/gang income for:Goliath dice:4")
    await hive.do("gm", "press Keep")
    receipt = await hive.do("gm", "press Keep for Goliath")
    assert all("gm for Goliath" in text(reply.public[0]) for reply in (confirmed, receipt))
    ledger = (await hive.do("goliath", "/history player:Goliath")).text
    assert ledger.count("gm for Goliath") == 3 and "credits: 0 → 80 (+80)" in ledger


async def test_thirty_credits_buy_one_twenty_credit_item_by_any_route(hive):
    await hive.do("gm", "/gm adjust seat:Goliath what:credits value:30 reason:Left over")
    first = entry(await hive.do("goliath", "/gang spend amount:20 item:an axe"))
    await hive.do("goliath", "/gang downtime")
    await hive.do("goliath", "press Buy gear")
    again = [
        ("goliath", "fill amount:20"),
        ("goliath", "/gang spend amount:20 fighter:Runt"),
        ("goliath", "/gang hire name:Runt cost:20"),
        ("gm", "/gang spend amount:20 for:Goliath"),
    ]
    for who, line in again:
        assert "you have 10" in await hive.refused(who, line)
    _, undone = await undo(hive, first)
    club = entry(await hive.do("goliath", "/gang spend amount:20 item:a club"))
    preview, _ = await undo(hive, entry(undone))
    assert f"#{club} Paying 20 credits leaves a debt of 10" in preview.partition("Would still stand")[2]
    assert (await gang(hive)).credits.balance == -10
    assert "you have -10" in await hive.refused("goliath", "/gang spend amount:1")


async def test_income_that_is_undone_rolls_the_same_again(hive):
    await fight(hive)
    rolls = set()
    for _ in range(4):
        rolled = await hive.do("goliath", "/gang income")
        rolls.add(re.search(r"hideout \((\d)", rolled.text)[1])
        assert "must agree" in await hive.refused("goliath", "/undo")
        await undo(hive, entry(rolled))
    assert len(rolls) == 1


async def test_an_adjustment_follows_its_fighter_when_a_rename_is_undone(hive):
    await hive.script("as goliath\n/gang hire name:Krag cost:0 role:Champion\n/gang hire name:Runt cost:0 role:Juve")
    first = entry(await hive.do("goliath", "/gang fighter name:Krag rename:Boss"))
    await hive.do("goliath", "/gang fighter name:Runt rename:Krag")
    await hive.do("gm", "/gm adjust seat:Goliath what:fighter Krag value:dead reason:Fell off a gantry")
    await undo(hive, first)
    fighters = [(each.name, each.role, each.state) for each in (await gang(hive)).fighters]
    assert fighters == [("Krag", "Champion", "fit"), ("Runt", "Juve", "dead")]


async def test_a_purchase_follows_its_fighter_when_a_rename_is_undone(hive):
    await hive.do("gm", "/gm adjust seat:Goliath what:credits value:50 reason:Left over")
    await hive.do("goliath", "/gang hire name:Krag cost:10")
    renamed = entry(await hive.do("goliath", "/gang fighter name:Krag rename:Boss"))
    await hive.do("goliath", "/gang spend amount:30 fighter:Boss")
    await undo(hive, renamed)
    assert [(each.name, each.cost) for each in (await gang(hive)).fighters] == [("Krag", 40)]


async def test_a_fighter_kept_elsewhere_outlasts_the_entry_that_first_named_them(hive):
    await fight(hive)
    first = entry(await hive.do("goliath", "/gang injury fighter:Zed dice:52"))
    await hive.do("goliath", "/gang pits fighter:Zed target:4 dice:4")
    await undo(hive, first)
    assert [(each.name, each.injuries, each.xp) for each in (await gang(hive)).fighters] == [("Zed", [], 2)]


async def test_a_fee_that_could_not_be_paid_never_becomes_an_operation(hive):
    await hive.do("gm", "/gm adjust seat:Goliath what:credits value:120 reason:Left over")
    spent = entry(await hive.do("goliath", "/gang spend amount:120"))
    await fight(hive)
    await hive.do("goliath", "/gang injury fighter:Zed dice:61")
    assert "can't pay" in (await hive.do("goliath", "/gang doctor doctor:chirurgeon")).text
    await undo(hive, spent)
    assert ((await gang(hive)).who_are("critical"), (await gang(hive)).credits.balance) == (["Zed"], 120)


async def test_a_casualty_never_takes_the_die_of_one_who_is_gone(hive):
    hired = entry(await hive.do("goliath", "/gang hire name:Krag cost:0"))
    await hive.do("goliath", "/gang hire name:Runt cost:0")
    await fight(hive)
    await hive.do("goliath", "/gang injury fighter:Krag, Runt dice:66 52")
    await undo(hive, hired)
    assert [(each.name, each.state, each.injuries) for each in (await gang(hive)).fighters] == [
        ("Runt", "fit", ["-1 BS"])
    ]
