"""Necromunda as a club plays it, on the simulated server."""

import asyncio
import json
import re
from itertools import count

import discord
import pytest

from bot.demo.server import controls
from rules.campaigns.buttons import Press
from rules.campaigns.callers import Caller
from rules.core.model import Refused
from rules.games.necromunda import RULESET
from rules.games.necromunda.downtime.income import KeepIncome
from tests.games.necromunda.game import fight
from tests.harness.club import labels, picture, text

GANGS = {"gm": "Anvils", "escher": "Blades", "orlock": "Crows", "cawdor": "Drakes"}


@pytest.mark.board
async def test_four_members_play_from_an_empty_channel_to_the_chronicle_by_buttons_and_forms_alone(club):
    await club.do("gm", "/campaign create ruleset:necromunda name:Sump")
    for (who, name), dice in zip(GANGS.items(), ("11 15 21", "25 35 45", "51 11 25", "15 21 35"), strict=True):
        await club.script(f"as {who}\npress Join\nfill name:{name}\npress Found your gang\nfill dice:{dice}")
    await club.script("""
        press Start
        press Challenge a gang
        fill opponent:Blades
        as escher
        press Accept
        as gm
        press Try a takeover
        fill territory:Road block
        press Anvils won
        as escher
        press Confirm
        press Enter casualties
        fill fighter:Nyx dice:61
        press Roll income (table dice)
        fill dice:3
    """)
    # The doctor is asked for on the receipt, which is the newest message, and then on the fee's card.
    receipt = (await club.do("escher", "press Keep")).messages[-1]
    assert "Receipt: Blades" in text(receipt) and "Blades: find Nyx a doctor" in text(receipt)
    await club.do("escher", "press Ask the chirurgeon's fee (table dice)")
    (fee,) = (await club.do("escher", "fill dice:2 2")).messages
    assert "Chirurgeon · 40 credits" in text(fee) and "Pay 40 credits" in labels(fee)
    await club.script("""
        as escher
        press Pay 40 credits (table dice)
        fill dice:6
        as gm
        press Discard Toxic dump
        press Roll income
        press Keep
        as orlock
    """)
    # Any gang's card leads to a gang's own menu, and from there to its next battle.
    assert {"Challenge a gang", "Buy gear"} <= set((await club.do("orlock", "press Open my downtime")).labels)
    await club.script("""
        as orlock
        press Challenge a gang
        fill opponent:Drakes
        as cawdor
        press Accept
        press Draw
        as orlock
        press Confirm
        skip 2 weeks
        as gm
        press What do I owe?
    """)
    await club.do("gm", "press Close the season")
    ending = (await club.do("gm", "fill end:yes")).text
    assert "Most takeovers: Anvils, with 1" in ending and "Anvils are the champions" in ending
    assert "Victory: " in ending and "Anvils" in (await club.state()).winners
    assert "chronicle.html" in [each.filename for post in club.server.history("gm") for each in post.attachments]


async def test_from_confirm_to_banked_income_is_four_taps_at_worst_and_one_public_post(hive):
    await hive.do("goliath", "/attack territory opponent:Escher territory:Drug den")
    await hive.do("escher", "press Accept")
    await hive.do("escher", "press Goliath won")
    taps = {"goliath": ["Confirm", "Discard Iron slag"], "escher": ["Worthy defeat"]}
    for who, first in taps.items():
        for label in (*first, "Roll income"):
            reply = await hive.do(who, f"press {label}")
            assert bool(reply.public) == (label == "Confirm") and reply.requests[0].path.endswith("/callback")
        # The last of those took the place of the private card that it was pressed on.
        assert reply.requests[0].json["type"] == 7
        (receipt,) = (await hive.do(who, "press Keep")).public
        gang = (await hive.state()).gangs[who.title()]
        assert f"In all: +{gang.credits.balance} credits" in text(receipt) and gang.credits.balance >= 30


async def test_a_downtime_is_finished_at_home_after_a_restart(hive):
    await fight(hive, "Escher")
    await hive.do("goliath", "press Enter rewards")
    await hive.do("goliath", "fill credits:25")
    await hive.do("goliath", "/gang income dice:2")
    await hive.server.restart(down_for=86400)
    assert "In all: +60 credits" in (await hive.do("goliath", "press Open my downtime")).text
    await hive.do("goliath", "press Work Iron slag")
    await hive.do("goliath", "fill fighter:Big one target:4 dice:3")
    await hive.do("goliath", "press Re-roll (table dice)")
    assert "In all: +135 credits" in (await hive.do("goliath", "fill dice:5")).text
    assert "paid once" in await hive.refused("goliath", "/gang income")
    table = await (await hive.do("gm", "/standings format:csv")).public[0].attachments[0].read()
    assert table.decode("utf-8-sig").splitlines() == [
        "name,rating,credits,reputation,territories,main_wins,reputation_earned",
        "Escher,1000,50,2,3,1,1",
        "Goliath,1250,135,1,3,0,0",
    ]


async def test_keep_and_reroll_pressed_at_once_pay_once(hive):
    await fight(hive)
    await hive.do("goliath", "/gang income dice:2")
    campaigns, channel = hive.server.bot.campaigns, hive.server.channel
    campaign = await campaigns.find(channel.id)
    (prompt,) = (each for each in campaign.position.prompts if isinstance(each.decision, KeepIncome))
    caller = Caller(hive.id("goliath"), "goliath", campaign.guild, channel.id, discord.utils.utcnow())
    presses = [Press(campaign.id, prompt.token, answer.key) for answer in (*prompt.answers, prompt.answers[0])]
    outcomes = await asyncio.gather(*(campaigns.press(caller, each, {}) for each in presses), return_exceptions=True)
    assert [isinstance(each, Refused) for each in outcomes] == [False, True, True]
    assert campaign.state.gangs["Goliath"].credits.balance == 60


async def test_a_gang_is_founded_listed_and_nursed_by_forms_alone(hive):
    await hive.do("orlock", "/campaign join name:Orlock")
    await hive.do("orlock", "press Found your gang")
    await hive.do("cawdor", "/campaign join name:Cawdor")
    assert "Rating 1000 · 200 credits" in (await hive.do("orlock", "fill credits:200 dice:11 15 21")).text
    await hive.do("orlock", "/gang import")
    await hive.do("orlock", "press Paste a list")
    await hive.do("orlock", r"fill lines:Krag, Champion, 245\nZed, Juve, 55")
    await hive.do("goliath", "press Challenge a gang")
    await hive.do("goliath", "fill opponent:Orlock")
    await hive.do("orlock", "press Make it my side battle")
    await hive.do("gm", "/result winner:Goliath")
    await hive.do("orlock", "press Not worthy")
    form = (await hive.do("orlock", "press Enter casualties")).form
    assert [each["value"] for each in form["components"][0]["component"]["options"]] == ["Krag", "Zed"]
    await hive.do("orlock", "fill fighter:Krag,Zed dice:61 12")
    await hive.do("orlock", "press Ask the chirurgeon's fee (table dice)")
    await hive.do("orlock", "fill dice:2 3")
    await hive.do("orlock", "press Pay 50 credits (table dice)")
    await hive.do("orlock", "fill dice:6")
    await hive.do("orlock", "press Search for a territory, for 1 (table dice)")
    await hive.do("orlock", "fill dice:61 62 63")
    await hive.do("orlock", "press Take Slave market")
    await hive.do("orlock", "fill give:Toxic dump")
    assert "In all: -50 credits · -1 reputation" in (await hive.do("orlock", "press Finish downtime")).text
    roster = (await hive.do("orlock", "/roster")).text
    assert "Krag · Champion · 245 credits\n↳ in recovery" in roster and "Slave market" in roster


async def test_no_card_of_a_takeover_has_too_many_buttons_or_spills_into_a_second_message(hive):
    turn = [
        ("escher", "/attack territory opponent:Goliath territory:Iron slag"),
        ("goliath", "press Accept"),
        ("gm", "/result winner:Goliath"),
        ("goliath", "/gang injury fighter:Runt dice:61"),
        ("goliath", "/gang doctor doctor:none"),
        ("goliath", "/gang income"),
        ("goliath", "press Keep"),
    ]
    for who, line in turn:
        messages = (await hive.do(who, line)).messages
        (status,) = (await hive.do("goliath", "/status")).messages
        for message in (*messages, status):
            # /status ends with the button that every game has.
            most = 8 + (message is status) if message.flags.ephemeral else 5
            assert sum(hasattr(control, "label") for control in controls(message)) <= most, labels(message)


async def test_the_menu_stays_at_hand_from_one_purchase_to_the_next(hive):
    await hive.do("goliath", "/status")
    await hive.do("goliath", "press Correct your rating or credits")
    await hive.do("goliath", "fill credits:100")
    await hive.do("goliath", "press Hire a fighter")
    hired = await hive.do("goliath", "fill name:Runt cost:55")
    assert "Paid 55 credits. Now 45 credits.\nRating 1305 = 1250 + 55" in text(hired.public[-1])
    assert {"Buy gear", "Add XP or an advance"} <= set(labels(hired.private[0]))


async def test_a_large_gang_with_awkward_names_is_paged_and_drawn(hive, tmp_path):
    names = [f"_Fighter_ {number} of the @everyone line, with a long name" for number in range(100)]
    file = tmp_path / "gang.json"
    file.write_text(json.dumps({"gang": {"gangers": [{"name": n, "type": "Ganger", "cost": "10"} for n in names]}}))
    await hive.do("gm", "/campaign set setting:territory_limit value:16")
    await hive.do("orlock", "/campaign join name:Ørks Волки 🔥")
    assert not (await hive.do("orlock", f"/gang import file:{file}")).pinged - {hive.id("orlock")}
    seen = (await hive.do("orlock", "/roster")).text
    for page in count(1):
        if re.search(rf"Page {page} of {page}\b", seen):
            break
        seen += (await hive.do("orlock", "press More")).text
    assert page > 1 and all(seen.replace("\u200b", "").count(name) == 1 for name in names)
    (message,) = (await hive.do("visitor", "/map")).public
    assert "Ørks Волки 🔥" in message.attachments[0].description and (await picture(message)).height > 1000


async def test_autocomplete_offers_the_opponents_territories_and_the_map_marks_the_attack(hive):
    offered = await hive.suggest("goliath", "/attack territory opponent:Escher territory:")
    assert [each["value"] for each in offered] == ["Toxic dump", "Stinger Mould batch", "Drug den"]
    before = await picture((await hive.do("escher", "/map")).public[0])
    assert (
        hive.id("escher") in (await hive.do("goliath", "/attack territory opponent:Escher territory:Drug den")).pinged
    )
    (message,) = (await hive.do("escher", "/map")).public
    assert "Drug den (under attack)" in text(message) and (await picture(message)).tobytes() != before.tobytes()


async def test_an_outage_as_long_as_three_cycles_uses_up_none(hive):
    reply = await hive.watch("gm", hive.server.restart(down_for=45 * 86400))
    (post,) = reply.public
    assert "Cycle 1 is now due" in text(post)


async def test_the_demo_opens_on_a_battle_and_its_suggestions_work(club):
    demo = RULESET.demo()
    await club.script(demo)
    assert len((await club.state()).battles) == 1
    await club.script("\n".join(["as goliath", *(line[7:] for line in demo.splitlines() if line.startswith("note ·"))]))
    assert "Drug den" in (await club.state()).gangs["Furnace Kings"].controlled
    for topic in RULESET.reports.topics:
        assert f"Help: {topic}" in (await club.do("goliath", f"/help topic:{topic}")).text
    assert "66 Techno Bazaar" in (await club.do("visitor", "/gang territories")).text


async def test_the_crews_xp_is_one_form_that_starts_with_their_names(hive):
    await hive.do("goliath", "/gang import lines:Boss, Leader, 400; Runt, Juve, 50")
    await hive.do("goliath", "/gang downtime")
    form = (await hive.do("goliath", "press Add the crew's XP")).form
    assert form["components"][0]["component"]["value"] == "Boss: \nRunt: "
    (post,) = (await hive.do("goliath", r"fill lines:Boss: 2\nRunt: 1")).public
    assert "Runt: 1 XP = 0 + 1" in text(post)
