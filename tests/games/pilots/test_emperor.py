"""The Imperial squadron, the dead aces, the collection and the group's own tables."""

import json

import pytest

from rules.core.action import options
from rules.core.settings import Set
from rules.core.upload import Upload
from rules.games.pilots.debriefs.debrief import Debrief
from rules.games.pilots.emperor.aces import AceFates, AcesKilled
from rules.games.pilots.emperor.collection import Count
from rules.games.pilots.emperor.dealing import pilot_card
from rules.games.pilots.emperor.editing import Edit, FieldList
from rules.games.pilots.emperor.reveal import Reroll, Reveal, Show
from rules.games.pilots.emporium.buying import Buy, Sell
from rules.games.pilots.enlisting import Enlistment
from rules.games.pilots.missions.briefing import Brief
from rules.games.pilots.missions.ending import Outcome
from rules.games.pilots.missions.launch import Launch
from rules.games.pilots.missions.roll_call import SignUp
from rules.games.pilots.setup import SetSpeciality, Tables, UploadTable
from rules.lists.cards import first_edition
from rules.lists.xws import pasted, priced
from tests.games.pilots.wing import SEATS, Wing
from tests.harness.table import GM

BOMBS = ["Proton Bombs", "Proton Bombs"]
TABLE = {
    "1": ("TIE Interceptor", []),
    "3": ("TIE Interceptor", []),
    "4": ("TIE Striker", ["Adaptive Ailerons", "Lightweight Frame"]),
    "5": ("TIE Adv. Prototype", ["Concussion Missiles"]),
    "6": ("TIE Advanced", ["TIE/x1", "Advanced Targeting Computer", "Concussion Missiles"]),
    "7": ("TIE Bomber", ["Proton Torpedoes", "Concussion Missiles", "Proton Bombs"]),
    "8": ("TIE Bomber", ["Proton Torpedoes", "Concussion Missiles", "Proton Bombs"]),
    "9": ("Lambda-class Shuttle", ["Weapons Engineer", "Anti-Pursuit Lasers", "Sensor Jammer"]),
    "10": ("TIE Punisher", ["Flechette Torpedoes", "Proton Torpedoes", "Cluster Missiles", "Assault Missiles", *BOMBS]),
}
DEFENDER = ("TIE Defender", ["Heavy Laser Cannon", "Ion Pulse Missiles"])
PHANTOM = ("TIE Phantom", ["Flight Instructor", "Stygium Particle Accelerator", "Advanced Cloaking Device"])
FIRESPRAY = (
    "Firespray-31",
    ["Heavy Laser Cannon", "Seismic Charges", "Expose", "Homing Missiles", "Mercenary Copilot"],
)


def enemy(wing):
    return wing.state.flight.enemy


def speciality(wing, dice):
    wing.do(GM, Reroll, dice=dice)
    return enemy(wing)[-1].model, enemy(wing)[-1].cards


def test_six_pilots_of_skill_two_face_four_academy_two_better_and_three_specials():
    wing = Wing(6)
    for seat in SEATS:
        wing.rig(seat, skill=2)
    dealt = wing.launch(dice="3 7 10").enemy
    assert [each.model for each in dealt] == [*["TIE Fighter"] * 6, "TIE Interceptor", "TIE Bomber", "TIE Punisher"]
    assert [each.pilot == "Academy Pilot" for each in dealt[:6]] == [True] * 4 + [False] * 2
    assert "1–4. Academy Pilot · Skill 1\n↳ TIE Fighter · 12 points each\n5. " in wing.said


@pytest.mark.parametrize(("share", "better"), [("none", 0), ("third", 1), ("half", 2), ("two thirds", 3), ("all", 5)])
def test_the_share_of_better_tie_pilots_and_the_number_of_specials_round_down(share, better):
    wing = Wing(5)
    if share != "third":
        wing.do(GM, Set, setting="better_ties", value=share)
    dealt = wing.launch().enemy
    assert (len(dealt), sum(each.pilot != "Academy Pilot" for each in dealt[:5])) == (7, better)


def test_each_row_of_the_speciality_table():
    wing = Wing(2).rig(skill=3)  # an average of 2 adds nothing
    wing.launch()
    assert {dice: speciality(wing, dice) for dice in TABLE} == TABLE
    wing.rig(skill=4)  # 2.5 rounds up, and adds 1
    assert speciality(wing, "3") == TABLE["4"]
    wing.rig(skill=7).rig("Two", skill=2)  # 4.5 adds 3
    for _ in range(12):
        assert speciality(wing, "8") == ("TIE Interceptor", ["Royal Guard TIE", "Shield Upgrade", "Targeting Computer"])
        assert pilot_card(wing.state.shop, enemy(wing)[-1]).skill >= 5
    rolls = ("9 1", "9 2", "10 3", "9 4", "9 5", "10 6")
    assert [speciality(wing, dice) for dice in rolls] == [DEFENDER, DEFENDER, PHANTOM, PHANTOM, FIRESPRAY, FIRESPRAY]


def test_the_squadron_is_secret_until_it_is_revealed():
    wing = Wing(2)
    wing.launch(dice="10")
    public = [notice for notice in wing.last.notices if notice.audience.everyone]
    assert public and not any("TIE" in each.model_dump_json() or each.table_dice for each in public)
    assert "TIE" not in wing.view("One").model_dump_json()
    assert not options(Edit)["number"].suggest(wing.view("One"), "One", {})
    assert "not revealed" in wing.refusal("One", Show)
    assert "Only the GM" in wing.refusal("One", Reveal)
    assert not any(notice.audience.everyone for notice in wing.do(GM, Reroll, dice="10").notices)
    wing.press(GM, "Reveal")
    wing.do("One", Show)
    assert "TIE Punisher" in wing.said
    wing.do(GM, Edit, ship="TIE Phantom")
    assert "TIE" not in wing.view("One").model_dump_json()


def test_the_xws_file_has_the_standard_ids_and_reads_back():
    wing = Wing(2)
    wing.launch(dice="6")
    wing.do(GM, Edit, number="3", pilot="darth vader")
    wing.do(GM, Edit, number="1", remove=True)
    text = wing.do(GM, Show).notices[0].card.file.text
    vader = {"title": ["tiex1"], "system": ["advtargetingcomputer"], "missile": ["concussionmissiles"]}
    assert json.loads(text)["pilots"] == [
        {"name": "academypilot", "ship": "tiefighter", "points": 12, "upgrades": {}},
        {"name": "darthvader", "ship": "tieadvanced", "points": 29 + 1 + 4, "upgrades": vader},
    ]
    wing.do(GM, Edit, pilot="Soontir Fel", upgrades="Push the Limit, Stealth Device")
    text = wing.do(GM, Show).notices[0].card.file.text
    assert json.loads(text)["pilots"][2]["upgrades"] == {"ept": ["pushthelimit"], "mod": ["stealthdevice"]}
    squad = priced(pasted(text), first_edition())
    assert (squad.faction, squad.points, squad.unknown) == ("imperial", 46 + 27 + 3 + 3, [])


def squad(*pilots, faction="imperial"):
    return Upload(name="scenario.json", data=json.dumps({"faction": faction, "pilots": pilots}).encode())


VADER = {"name": "darthvader", "ship": "tieadvanced", "upgrades": {"ept": ["predator"]}}
SHUTTLE = {"name": "omicrongrouppilot", "ship": "lambdaclassshuttle", "upgrades": {"crew": ["gunner"]}}


@pytest.mark.parametrize("copied", ["{}", "`{}`", "```json {} ```", "```\n{}\n```", " ```json\n{}\n```\n"])
def test_a_scenarios_own_list_replaces_the_deal_in_secret(copied):
    wing = Wing(2)
    wing.launch()
    wing.press(GM, "Paste a list", text=copied.format(squad(VADER, SHUTTLE).data.decode()))
    from_text = [each.model_dump(exclude={"id"}) for each in enemy(wing)]
    wing.do(GM, FieldList, file=squad(VADER, SHUTTLE))
    assert [each.model_dump(exclude={"id"}) for each in enemy(wing)] == from_text
    assert [(each.pilot, each.cards) for each in enemy(wing)] == [
        ("Darth Vader", ["Predator"]),
        ("Omicron Group Pilot", ["Gunner"]),
    ]
    assert f"{29 + 3 + 21 + 5} points" in wing.said and "Vader" not in wing.view("One").model_dump_json()
    assert not any(notice.audience.everyone for notice in wing.last.notices)
    wing.do(GM, Outcome.end, outcome="failed")
    assert [each.in_doubt(wing.state) for each in AceFates.open_in(wing.state)] == [["Darth Vader"]]
    assert "Vader" not in wing.view("One").model_dump_json()


@pytest.mark.parametrize(
    ("file", "why"),
    [
        (squad(VADER, VADER), "an ace appears only once"),
        (squad({"name": "howlrunner", "ship": "tiefighter"}), "is dead"),
        (squad({"name": "rookiepilot", "ship": "xwing"}, faction="rebel"), "not an Imperial pilot"),
        (squad(VADER | {"upgrades": {"ept": ["luck"]}}), "lacks: upgrade “luck”"),
        (squad(*[SHUTTLE] * 61), "at most 60 ships"),
    ],
)
def test_a_list_that_breaks_the_campaigns_rules_is_refused(file, why):
    wing = Wing()
    wing.do(GM, AcesKilled, aces="Howlrunner")
    wing.launch()
    assert why in wing.refusal(GM, FieldList, file=file)


def test_rerolling_one_ship_leaves_the_rest():
    wing = Wing(4)
    before = wing.launch(dice="1 4").enemy
    wing.do(GM, Reroll, number="5", dice="9")
    assert enemy(wing)[4].model == "Lambda-class Shuttle"
    assert enemy(wing)[:4] + enemy(wing)[5:] == before[:4] + before[5:]


def test_an_ace_flies_once_in_a_game_and_never_after_dying_in_any_ship():
    wing = Wing()
    wing.launch()
    assert "TIE Advanced or TIE Defender" in wing.refusal(GM, Edit, pilot="Maarek Stele")
    wing.do(GM, Edit, pilot="Maarek Stele", ship="TIE Advanced")
    assert "only once" in wing.refusal(GM, Edit, pilot="Maarek Stele", ship="TIE Defender")
    wing.do(GM, Outcome.end, outcome="failed")
    wing.do("One", Debrief.report)
    wing.do(GM, Brief, name="Next", bounty=0)
    wing.do("One", SignUp)
    assert "which Imperial aces died" in wing.refusal(GM, Launch)
    wing.press(GM, "Name the dead", aces="maarek stele")
    wing.do(GM, Launch)
    assert "is dead" in wing.refusal(GM, Edit, pilot="Maarek Stele", ship="TIE Defender")
    wing.do(GM, AcesKilled, aces="Maarek Stele", revive=True)
    wing.do(GM, Edit, pilot="Maarek Stele", ship="TIE Defender")


def test_with_every_ace_dead_generic_pilots_fly():
    wing = Wing(6)
    wing.do(GM, AcesKilled, aces=", ".join(wing.state.shop.aces))
    wing.launch()
    for _ in range(10):
        wing.do(GM, Reroll)
        assert len(enemy(wing)) == 9 and not any(pilot_card(wing.state.shop, each).unique for each in enemy(wing))


def test_the_collection_limits_the_shop_and_names_the_holder():
    wing = Wing(2, ship=None)
    assert "First list" in wing.refusal(GM, Set, setting="collection", value="on")
    wing.upload("Item;Qty\nX-Wing;1\nz-95;1\nHull Upgrade;1\n")
    wing.do("One", Enlistment.enlist, ship="T-65")
    assert wing.owed_by("Two") == ["Z-95 Headhunter (+10 GC)"]
    assert "the club owns 1, held by One" in wing.refusal("Two", Enlistment.enlist, ship="T-65")
    wing.do("Two", Enlistment.enlist, ship="Z-95")
    wing.rig(bank=50).buy("Hull Upgrade", "Two")
    assert "held by Two" in wing.refusal("One", Buy, item="Hull Upgrade")
    assert "has none" in wing.refusal("One", Buy, item="E-Wing")
    wing.do("Two", Sell, item="Hull Upgrade")
    wing.buy("Hull Upgrade")
    wing.do(GM, Count, item="e wing", count=1)
    wing.buy("E-Wing")


def test_a_collection_with_no_basic_ship_left_grounds_nobody():
    wing = Wing(ship=None)
    wing.upload("name,count\nTIE Fighter,2\n")
    wing.press("One", "Z-95 Headhunter (+10 GC)")
    wing.buy("Hull Upgrade")


def test_the_collection_limits_the_enemy():
    wing = Wing(6).rig(ships={"B-Wing": ["Proton Torpedoes"]})
    wing.upload("name,count\nTIE Fighter,4\nTIE Bomber,1\nTIE Defender,1\nProton Bombs,1\nProton Torpedoes,1\n")
    dealt = [(each.model, each.cards) for each in wing.launch(dice="10 10 10").enemy]
    assert dealt == [*[("TIE Fighter", [])] * 4, ("TIE Bomber", ["Proton Bombs"]), ("TIE Defender", [])]
    assert "3 ships left out" in wing.said


def test_the_speciality_table_can_be_edited_and_replaced():
    wing = Wing(2)
    wing.do(GM, SetSpeciality, roll="1-2", ship="tie silencer", upgrades="autothrusters")
    wing.launch()
    assert [speciality(wing, dice) for dice in "23"] == [("TIE Silencer", ["Autothrusters"]), TABLE["3"]]
    wing.upload(
        'roll,ship,upgrades\n1 to 4,TIE Bomber,"Seismic Charges, Hull Upgrade"\n5+,TIE Reaper,\n5+,TIE Phantom,\n'
    )
    assert speciality(wing, "4") == ("TIE Bomber", ["Seismic Charges", "Hull Upgrade"])
    assert [speciality(wing, dice)[0] for dice in ("5 3", "9 4")] == ["TIE Reaper", "TIE Phantom"]


def test_the_speciality_table_reads_as_the_source_prints_it():
    wing = Wing()
    wing.do(GM, Tables)
    assert all(row in wing.said for row in ("1–3: TIE Interceptor\n4:", "7–8: TIE Bomber", "12+, D6 3–4: TIE Phantom"))


def test_the_tables_that_the_gm_is_given_upload_unchanged():
    wing = Wing(2)
    wing.upload("name,count\nB-Wing,2\nTIE Fighter,2\nTIE Punisher,1\n")
    files = [notice.card.file.text for notice in wing.do(GM, Tables).notices]
    for text in files:
        wing.upload(text)
    assert [notice.card.file.text for notice in wing.do(GM, Tables).notices] == files
    assert wing.launch(dice="10").enemy[-1].cards == TABLE["10"][1]


def test_a_group_can_bring_its_own_cards_and_prices():
    wing = Wing(ship=None)
    wing.upload(
        "type,name,faction,ship,skill,points,slots\nPilot,Blue Escort,Rebel,T-65 X-wing,2,41,Astromech|Configuration\n"
        "Pilot,Cadet,Empire,TIE/ln Fighter,1,23,\nConfiguration,S-foils,,,,3,\n"
    )
    wing.upload("name,cost,basic\nT-65 X-wing,41,yes\n")
    wing.do(GM, Set, setting="grant", value="45")
    wing.do("One", Enlistment.enlist, ship="T-65 X-wing")
    wing.buy("S-foils")
    assert (wing["One"].bank, [each.pilot for each in wing.launch().enemy]) == (1, ["Cadet"])


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("name,count\nTIE Figter,2\n", "line 2: There is no ship or card called “TIE Figter”. Did you mean"),
        ("name,count\nTIE Fighter,some\n", "line 2: count should be a whole number"),
        ("name,count\nHull Upgrade,2\n", "no ship models"),
        ("roll,ship\n1,TIE Bomber\n3,TIE Bomber\n", "no ship for a roll of 2"),
        ("roll,ship\n01-Mar,TIE Bomber\n", "into a date"),
        ("roll,ship\n1,X-wing\n", "line 2: There is no Imperial ship"),
        ("name,cost,basic\nA-Wing,17,yes\n", "no B-Wing, which One owns"),
        ("name,cost,basic\nB-Wing,22,no\n", "no basic ship"),
        ("name,cost,basic\nB-Wing,22,yes\nZ-Wing,9,no\n", "card table has no Z-Wing"),
        ("hello", "none of this game's tables"),
    ],
)
def test_a_bad_table_is_refused_with_its_fault(text, why):
    assert why in Wing().refusal(GM, UploadTable, file=Upload(name="ours.csv", data=text.encode()))
