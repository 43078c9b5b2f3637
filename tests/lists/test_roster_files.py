"""BattleScribe, New Recruit and YakTribe files."""

import io
import json
import zipfile

import pytest

from rules.core.model import Refused
from rules.core.upload import Upload
from rules.lists.battlescribe import MOST_MARKUP, MOST_UNPACKED
from rules.lists.reading import uploaded
from rules.lists.roster import ARMY, GANG, Stashed

ARMY_ROS = """<roster xmlns="http://www.battlescribe.net/schema/rosterSchema">
<costs><cost name="pts" value="380.0"/></costs><forces><force><selections>
 <selection name="Mission" type="unit"><categories><category name="Configuration" primary="true"/></categories>
 </selection>
 <selection name="Marshal" customName="Jäger" type="model"><costs><cost name="pts" value="80"/></costs>
  <categories><category name="HQ" primary="true"/></categories>
  <selections><selection name="Warlord" type="upgrade"/></selections></selection>
</selections><forces><force><selections>
 <selection name="Striders" type="unit"><categories><category name="Elites" primary="true"/></categories>
  <selections><selection name="Strider" type="model" number="2"><costs><cost name="pts" value="300"/></costs>
   <categories><category name="Vehicle"/></categories></selection></selections></selection>
</selections></force></forces></force></forces></roster>"""


def entry(name, credits=0, *selections, **more):
    return {"name": name, "costs": [{"name": "Credits", "value": credits}], "selections": selections, **more}


def zipped(method=zipfile.ZIP_DEFLATED, **members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, text in members.items():
            archive.writestr(name.replace("_", "."), text)
    return out.getvalue()


def read(data, kind):
    return uploaded(Upload(name="list", data=data if isinstance(data, bytes) else json.dumps(data).encode()), kind)


@pytest.mark.parametrize("data", [ARMY_ROS.encode("utf-16"), zipped(army_ros=ARMY_ROS)], ids=["ros", "rosz"])
def test_a_setting_is_no_unit_and_a_nested_vehicle_counts(data):
    army = read(data, ARMY)
    assert [(row.name, row.points, row.role, row.hero, row.vehicle, row.warlord, row.count) for row in army.rows] == [
        ("Jäger", 80, "HQ", True, False, True, 1),
        ("Striders", 300, "Elites", False, True, False, 2),
    ]
    assert army.stated == 380


def test_a_gang_from_a_builder_has_its_gear_skills_and_stash():
    kit = (entry("Axe", 10), entry("Skills", 0, entry("Overseer")), entry("Experience", number=7))
    selections = [
        entry("Leader", 120, *kit, customName="Nell", type="model"),
        entry("Juve", 35, type="model"),
        entry("Stash", 0, entry("Lasgun", 15), type="upgrade"),
    ]
    data = {"roster": entry("Ours", 180, forces=[{"selections": selections}])}
    gang = read(data, GANG)
    assert [(row.name, row.role, row.points, row.gear, row.skills, row.xp) for row in gang.rows] == [
        ("Nell", "Leader", 130, "Axe", "Overseer", 7),
        ("Juve", "Juve", 35, "", "", 0),
    ]
    assert (gang.stash, gang.questions(GANG)) == ([Stashed(name="Lasgun", cost=15)], [])
    with pytest.raises(Refused, match="no units with points"):
        read(data, ARMY)


def test_yaktribe_names_lose_their_entities_and_the_dead_are_not_rated():
    gangers = [
        {"name": "Ash &quot;Red&quot; O&#39;Dell", "type": "Leader", "cost": "200", "injuries": [{"name": "Eye"}]},
        {"name": "Late", "cost": "90", "xp": "1", "status": "Dead", "injuries": None},
    ]
    gang = read({"gang": {"gang_rating": "200", "credits": "45", "gangers": gangers}}, GANG)
    assert [(row.name, row.injuries) for row in gang.rows] == [('Ash "Red" O\'Dell', ["Eye"]), ("Late", [])]
    assert (gang.points, gang.credits, gang.questions(GANG)) == (200, 45, [])


BAD = {
    "Send the .rosz": b"<!DOCTYPE html>\n<html><body><h1>Ours [85pts]</h1></body></html>",
    "not valid XML": ARMY_ROS.encode()[:300],
    "DOCTYPE": b'<!DOCTYPE r [<!ENTITY a "b">]><roster>&a;</roster>',
    "not a BattleScribe": b"<catalogue/>",
    "can't be read": ARMY_ROS.replace('"80"', '"NaN"').encode(),
    "costs -80": ARMY_ROS.replace('"80"', '"-80"').encode(),
    "damaged": zipped(army_ros=ARMY_ROS)[:200],
    "one .ros roster": zipped(workbook_xml="<a/>"),
    "more than 8 MiB": zipped(army_ros=" " * (MOST_UNPACKED + 1)),
    "not packed as": zipped(zipfile.ZIP_BZIP2, army_ros=ARMY_ROS),
    "tags and attributes": zipped(army_ros=f"<roster>{'<a/>' * MOST_MARKUP}</roster>"),
    "not a text file": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0",
}


@pytest.mark.parametrize("why", BAD)
def test_a_bad_file_is_refused_with_its_cause_and_a_format_that_works(why):
    with pytest.raises(Refused, match=why) as refusal:
        read(BAD[why], ARMY)
    assert str(refusal.value).endswith(ARMY.advice)
