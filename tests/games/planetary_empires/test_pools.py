"""Force pools, the files that they come from, and warlords."""

import io
import json
import zipfile
from dataclasses import replace

import pytest

from rules.core.lifecycle import Start
from rules.core.seats.seating import Join
from rules.core.settings import Set
from rules.core.upload import Upload
from rules.games.planetary_empires.armies import forces
from rules.games.planetary_empires.armies.lists import Import
from rules.games.planetary_empires.armies.muster import Add, Edit, Remove
from rules.games.planetary_empires.armies.warlords import RollWarlord
from rules.lists import battlescribe, reading
from rules.lists.roster import ARMY
from tests.games.planetary_empires.front import Front, refused
from tests.harness.table import GM

ROS = """<?xml version="1.0" encoding="UTF-8"?>
<roster xmlns="http://www.battlescribe.net/schema/rosterSchema" name="Ours">
 <costs><cost name=" PL" value="20.0"/><cost name="pts" value="415.0"/></costs>
 <forces><force name="Patrol">
  <selections>
   <selection name="Doctrine" type="upgrade"><costs><cost name="pts" value="0"/></costs></selection>
   <selection name="Commander" customName="Der Jäger" type="model" number="1">
    <costs><cost name="pts" value="80.0"/><cost name="CP" value="-1"/></costs>
    <categories><category name="Character" primary="false"/><category name="HQ" primary="true"/></categories>
   </selection>
   <selection name="Squad" type="unit" number="1">
    <selections><selection name="Trooper" type="model" number="10"><costs><cost name="pts" value="100.0"/></costs>
     <selections><selection name="Gun" type="upgrade" number="2"><costs><cost name="pts" value="10.0"/></costs>
     </selection></selections></selection></selections>
    <categories><category name="Troops" primary="true"/></categories>
   </selection>
  </selections>
  <forces><force name="Support"><selections>
   <selection name="Squad" type="unit"><costs><cost name="pts" value="75"/></costs>
    <categories><category name="BATTLELINE" primary="true"/></categories></selection>
   <selection name="Walker" type="upgrade"><costs><cost name="pts" value="150"/></costs>
    <categories><category name="Vehicle"/><category name="Elites" primary="true"/></categories></selection>
  </selections></force></forces>
 </force></forces>
</roster>"""
UNITS = [
    ("Der Jäger", 80, "HQ", True, False),
    ("Squad", 110, "Troops", False, False),
    ("Squad 2", 75, "Battleline", False, False),
    ("Walker", 150, "Elites", False, True),
]


def selection(name, points, role, *keywords, **more):
    categories = [{"name": role, "primary": True}, *({"name": word, "primary": False} for word in keywords)]
    return {"name": name, "type": "unit", "costs": [{"name": "pts", "value": points}], "categories": categories, **more}


def zipped(method=zipfile.ZIP_DEFLATED, **members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, text in members.items():
            archive.writestr(name.replace("_", "."), text)
    return out.getvalue()


FORCE = {
    "selections": [
        selection("Commander", 80, "HQ", customName="Der Jäger"),
        selection("Squad", 10, "Troops", selections=[selection("Trooper", 100, "Model", number=10)]),
    ],
    "forces": [{"selections": [selection("Squad", 75, "Battleline"), selection("Walker", 150, "Elites", "Vehicle")]}],
}
LINES = "Der Jäger, 80, hq\nSquad, 110 pts, troop\n\nSquad, 75, Battleline\nWalker, 150, Elite, vehicle\n"
SHEET = "My army\r\nUnit;Role;Pts;Vehicle\r\nDer Jäger;HQ;80;\r\nSquad;Troops;110;\r\nSquad;Battleline;75;\r\n"
FILES = {
    "army.ros": ROS.encode(),
    "army.rosz": zipped(army_ros=ROS),
    "plain.rosz": ROS.encode("utf-8-sig"),
    "army.json": json.dumps({"roster": {"forces": [FORCE]}}).encode(),
    "army.csv": f"{SHEET}Walker;Elites;150;yes\r\nTotal;;415;\r\n".encode("cp1252"),
    "army.txt": LINES.encode(),
}


def listed(front, seat):
    return [unit[:5] for unit in front.state.pool(seat).values()]


@pytest.fixture
def lobby():
    return Front(start=False)


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_pool(lobby, name):
    lobby.do("Red", Import, file=Upload(name=name, data=FILES[name]))
    assert listed(lobby, "Red") == UNITS
    assert "415 of 3500 points" in lobby.said and "legal army of 2500" in lobby.said and "add up" not in lobby.said


@pytest.mark.parametrize(
    ("typed", "units"),
    [
        ("Captain, 150, HQ; Squad, 90, Troops", [("Captain", 150, "HQ"), ("Squad", 90, "Troops")]),
        ("Captain; 150; HQ", [("Captain", 150, "HQ")]),
        ("Captain\t150\tHQ\nSquad\t90", [("Captain", 150, "HQ"), ("Squad", 90, "Other")]),
        ("Lord, the Unbroken, 265, HQ", [("Lord, the Unbroken", 265, "HQ")]),
        ("- 10 Guardsmen (50 points)\n- Captain [150pts] HQ", [("10 Guardsmen", 50, "Other"), ("Captain", 150, "HQ")]),
        ("name, role, points\nCaptain, HQ, 150", [("Captain", 150, "HQ")]),
        ("Captain, HQ, 150", [("Captain", 150, "HQ")]),
        ("HQ, 150, Captain", [("Captain", 150, "HQ")]),
    ],
)
def test_lines_are_read_as_people_type_them(typed, units):
    assert [(row.name, row.points, row.role) for row in reading.pasted(typed, ARMY).rows] == units


BAD = {
    "over.txt": (b"Titan, 3501, Lord of War", "1 over the limit of 3500"),
    "points.txt": (b"Captain, 150, HQ\nSquad, lots, Troops", "line 2"),
    "thousand.txt": (b"Titan, 1,200, Lord of War", "too many parts"),
    "minus.csv": (b"name,points\nSquad,-5", "whole number from 0"),
    "many.txt": (b"Squad, 1\n" * 101, "at most 100"),
    "empty.csv": (b"name,points\n", "no units"),
    "cut.ros": (ROS.encode()[:400], "not valid XML"),
    "entity.ros": (b'<!DOCTYPE r [<!ENTITY a "b">]><roster>&a;</roster>', "DOCTYPE"),
    "catalogue.ros": (b"<catalogue/>", "not a BattleScribe"),
    "cost.ros": (ROS.replace('"75"', '"NaN"').encode(), "can't be read"),
    "cut.rosz": (zipped(army_ros=ROS)[:200], "damaged"),
    "sheet.xlsx": (zipped(workbook_xml="<a/>"), "Save a spreadsheet as CSV"),
    "huge.rosz": (zipped(army_ros=" " * (battlescribe.MOST_UNPACKED + 1)), "more than 8 MiB"),
    "bzip2.rosz": (zipped(zipfile.ZIP_BZIP2, army_ros=ROS), "not packed as a .rosz is"),
    "tags.rosz": (zipped(army_ros=f"<roster>{'<a/>' * battlescribe.MOST_MARKUP}</roster>"), "tags and attributes"),
    "squad.json": (b'{"pilots": []}', "not a BattleScribe"),
    "shape.json": (b'{"roster": {"forces": [3]}}', "can't be read"),
    "photo.png": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0", "not a text file"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_pool_is_refused_with_its_cause_and_the_old_one_stays(lobby, name):
    with refused(BAD[name][1]):
        lobby.do("Red", Import, file=Upload(name=name, data=BAD[name][0]))
    assert forces.strength(lobby.state, "Red") == 3500


def test_the_journal_keeps_a_rosters_units_and_not_its_file(lobby):
    padded = ROS.replace("</roster>", f"<notes>{'Rules text. ' * 50_000}</notes></roster>")
    lobby.do("Red", Import, file=Upload(name="army.ros", data=padded.encode()))
    journalled = lobby.moves[-1][0].action.model_dump_json()
    assert len(journalled) < 500
    lobby._play(replace(lobby.moves[-1][0], action=Import.model_validate_json(journalled), member=lobby.key("Blue")))
    assert listed(lobby, "Blue") == UNITS


@pytest.mark.parametrize("copied", ["`{}; {}`", "```\n{}; {}\n```", "```csv\n{}\n{}\n```"])
def test_a_list_can_be_copied_out_of_a_discord_message(lobby, copied):
    lobby.do("Red", Import, lines=copied.format("Captain, 165, HQ", "Scouts, 130, Troops"))
    units = [(unit.name, unit.points, unit.role) for unit in lobby.state.pool("Red").values()]
    assert units == [("Captain", 165, "HQ"), ("Scouts", 130, "Troops")]


def test_a_pool_is_edited_until_the_start_and_then_only_its_flags(lobby):
    with refused("5 over"):
        lobby.do("Red", Add, name="Servitor", points=5)
    with refused("already has a pool of 3500"):
        lobby.do(GM, Set, setting="pool", value="3000")
    lobby.do("Red", Remove, name="guns")
    lobby.do("Red", Add, name="Line", points=90, role="troops", hero=True)
    assert listed(lobby, "Red")[-1] == ("Line 2", 90, "Troops", True, False)
    lobby.do(GM, Start)
    for action, values in (
        (Remove, {"name": "Line"}),
        (Edit, {"name": "Line", "points": 1}),
    ):
        with refused("fixed for the whole campaign"):
            lobby.do("Red", action, **values)
    lobby.do("Red", Edit, name="Line 2", hero=False, vehicle=True)
    assert listed(lobby, "Red")[-1][3:] == (False, True)
    lobby.give("Red", advances={"Tank": {"Skyfire": ""}})
    with refused("flag must stay"):
        lobby.do("Red", Edit, name="Tank", vehicle=False)


def test_a_latecomer_lands_far_away_and_musters_until_the_round_ends():
    front = Front()
    front.do("late", Join, name="Late")
    assert front.state.held_by("Late") == ["A8"] and "Upload a list" in front.owed_by("Late")
    front.do("late", Import, lines="Horde, 900, Troops")
    front.do("late", Add, name="Boss", points=100, role="HQ")
    with refused("fixed"):
        front.end_round().do("late", Add, name="More", points=100)


def test_names_with_commas_can_be_listed():
    assert forces.named("lord, the unbroken, Lord,Line", ["Lord", "Lord, the Unbroken", "Line"], "unit") == [
        "Lord, the Unbroken",
        "Lord",
        "Line",
    ]


TRAITS = {
    "Command": "Inspiring Presence, Intimidating Presence, The Dust of a Thousand Worlds, Master of the Vanguard, "
    "Target Priority, Coordinated Assault",
    "Personal": "Master of Defence, Master of Offence, Master of Manoeuvre, Legendary Fighter, Tenacity, "
    "Immovable Object",
    "Strategic": "Conqueror of Cities, Night Attacker, Master of Ambush, Strategic Genius, Divide to Conquer, "
    "Princeps of Deceit",
}


@pytest.mark.parametrize("table", TRAITS)
@pytest.mark.parametrize("roll", range(1, 7))
def test_each_warlord_trait(lobby, table, roll):
    lobby.do("Red", RollWarlord, unit="Captain", table=table, dice=str(roll))
    assert lobby.army("Red").warlord.trait == TRAITS[table].split(", ")[roll - 1]


def test_a_warlord_has_one_reroll_however_the_title_moves(lobby):
    with refused("not a hero", "Captain or Priest"):
        lobby.do("Red", RollWarlord, unit="Line", table="Command")
    lobby.do("Red", RollWarlord, unit="Captain", table="Command", dice="5")
    lobby.press("Red", "Re-roll", table="Personal", dice="5")
    lobby.do("Red", RollWarlord, unit="Priest", table="Strategic")
    with refused("Priest keeps Tenacity"):
        lobby.do("Red", RollWarlord, table="Command")
    lobby.do(GM, Start)
    with refused("one warlord at a time"):
        lobby.do("Red", RollWarlord, unit="Captain")
