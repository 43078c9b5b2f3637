"""Bringing a list: doubts, previews, repricing, the GM's say, and the sheet that comes back out."""

import pytest

from rules.core.lifecycle import Start
from rules.core.upload import Upload
from rules.games.planetary_empires import RULESET
from rules.games.planetary_empires.armies.lists import Import, Preview
from rules.games.planetary_empires.armies.muster import Add, Edit, Remove
from rules.games.planetary_empires.armies.warlords import RollWarlord
from rules.games.planetary_empires.rounds.construction import Build
from rules.games.planetary_empires.upgrades import UPGRADES
from tests.games.planetary_empires.front import POOL, Front, refused
from tests.harness.table import GM

APP = """The Long Watch (455 Points)

Space Marines
Incursion (1000 Points)

CHARACTERS

Chaplain (60 Points)
  • 1x Crozius arcanum

Captain (80 Points)
  • Warlord
  • 1x Power fist

BATTLELINE

Intercessor Squad (80 Points)
  • 5x Intercessor

OTHER DATASHEETS

Ballistus Dreadnought (140 Points)
  • 1x Ballistus lascannon

Gladiator Lancer (95 Points)
  • 1x Armoured hull
"""
CHEAPER = POOL.replace("Line, 180", "Line, 160").replace("Tank, 595", "Tank, 605")


def prices(front, seat="Red"):
    return {unit.name: unit.points for unit in front.state.pool(seat).values()}


def as_file(text, name="list.txt"):
    return Upload(name=name, data=text.encode())


@pytest.fixture
def lobby():
    return Front(start=False)


@pytest.fixture
def front():
    front = Front()
    front.give("Red", advances={"Line": {"Stealth": ""}, "Scouts": {"Fleet": ""}})
    return front


def test_the_apps_text_gives_heroes_vehicles_and_the_warlord(lobby):
    lobby.do("Red", Import, lines=APP)
    assert "455 of 3500 points · 5 units" in lobby.said
    assert "Heroes: Chaplain and Captain." in lobby.said
    assert "Vehicles: Ballistus Dreadnought and Gladiator Lancer." in lobby.said
    lobby.press("Red", "Choose a warlord", dice="1")
    assert "Captain leads Red" in lobby.said


def test_a_list_that_does_not_add_up_is_asked_about_in_private(lobby):
    asked = lobby.do("Red", Import, lines=APP.replace("455", "500"))
    assert "total as 500 points, but I read 5 units, adding up to 455" in lobby.said
    assert not any(notice.audience.everyone for notice in asked.notices)
    lobby.press("Red", "Cancel")
    assert lobby.state.pool_points("Red") == 3500
    lobby.do("Red", Import, file=as_file(APP.replace("455", "500")))
    assert lobby.press("Red", "Accept").notices[0].audience.everyone
    assert lobby.state.pool_points("Red") == 455 and lobby.army("Red").warlord.unit == "Captain"


def test_columns_that_a_pool_has_no_place_for_are_named(lobby):
    lobby.do("Red", Import, file=as_file("name,points,wargear,painted\nBoss,90,Klaw,yes", "army.csv"))
    assert "Columns not kept: wargear and painted." in lobby.said


def test_a_button_previews_a_list_that_would_remove_units(lobby):
    lobby.press("Red", "Paste a list", lines="Bikes, 90, Fast Attack")
    assert "Removed: Guns, 1000 points" in lobby.said and lobby.state.pool_points("Red") == 3500
    lobby.press("Red", "Accept")
    assert prices(lobby) == {"Bikes": 90}
    lobby.do("Red", Add, name="Boss", points=50)
    lobby.do("Red", Import, lines="Bikes, 90, Fast Attack")
    assert "Removed: Boss" in lobby.said and "Boss" in prices(lobby)


def test_a_list_reprices_a_fixed_pool_and_keeps_what_its_units_have(front):
    front.do("Red", Edit, name="Guns", vehicle=True)
    front.do("Red", Import, lines=CHEAPER.replace("Line,", "LINE,"))
    assert "Line: 180 → 160 points\nTank: 595 → 605 points\nThe pool: 3500 → 3490 points." in front.said
    assert prices(front)["Line"] == 180
    front.press("Red", "Accept")
    assert (prices(front)["Line"], prices(front)["Tank"]) == (160, 605)
    assert front.army("Red").advances["Line"] == {"Stealth": ""} and front.state.pool("Red")["Guns"].vehicle


def test_an_old_preview_cannot_be_accepted(front):
    front.do("Red", Import, lines=CHEAPER)
    (first,) = Preview.open_in(front.state)
    front.do("Red", Import, lines=POOL.replace("Line, 180", "Line, 10"))
    with refused("no longer waiting"):
        front.do("Red", Preview.accept, decision=first.id)
    with refused("no longer waiting"):
        front.do("Blue", Preview.accept, decision=Preview.open_in(front.state)[0].id)
    front.do("Red", Edit, name="Guns", vehicle=True)
    assert not Preview.open_in(front.state)


def test_other_units_need_the_gm(front):
    for answer in ("Refuse the list", "Allow the list"):
        front.do("Red", Import, lines=POOL.replace("Scouts, 130", "Bikes, 120"))
        assert "Removed: Scouts, 130 points, with Fleet" in front.said and "needs the GM" in front.said
        front.press("Red", "Accept")
        assert "Scouts" in prices(front) and front.owed_by(GM) == ["Allow the list", "Refuse the list"]
        front.press(GM, answer)
    assert prices(front)["Bikes"] == 120 and front.army("Red").advances == {"Line": {"Stealth": ""}}


def test_the_gm_needs_nobodys_leave(front):
    front.do(GM, Import, for_="Red", lines=POOL.replace("Scouts", "Bikes"))
    front.press(GM, "Accept")
    assert "Bikes" in prices(front)


def test_prices_may_pass_the_limit_if_the_gm_allows_but_a_new_unit_may_not(front):
    with refused("5 over the limit"):
        front.do("Red", Import, lines=f"{POOL}\nServitor, 5")
    front.do("Red", Import, lines=POOL.replace("Line, 180", "Line, 200"))
    front.press("Red", "Accept")
    front.press(GM, "Allow the list")
    front.do("Red", Edit, name="Guns", vehicle=True)
    assert "3520 of 3500 points" in front.said


def test_a_unit_that_is_at_work_cannot_leave(front):
    front.do("Red", Build, hex="A1", structure="Bastion", units="Tank")
    with refused("Tank must stay"):
        front.do("Red", Import, lines=POOL.replace("Tank", "Walker"))


def test_the_sheet_imports_again_unchanged(lobby):
    lobby.do("Red", Remove, name="Guns")
    for name in ("=Sum, the “Bold”", "Total", "Line"):
        lobby.do("Red", Add, name=name, points=50)
    lobby.do("Red", Edit, name="Captain", hero=False)
    lobby.do("Red", RollWarlord, unit="Priest", table="Command")
    sheet = RULESET.reports.sheet(lobby.state, "Red")
    lobby.do("Blue", Import, file=as_file(sheet, "red.csv"))
    red, blue = ([unit[:5] for unit in lobby.state.pool(seat).values()] for seat in ("Red", "Blue"))
    assert blue == red and lobby.army("Blue").warlord.unit == "Priest" and "not kept" not in lobby.said
    lobby.do(GM, Start)
    lobby.do("Red", Import, file=as_file(sheet, "red.csv"))
    assert "Your pool is unchanged" in lobby.said


def test_a_file_that_format_1_journalled_is_still_an_import():
    entry = {"kind": "army import", "action": {"file": {"units": [["Boss", 90, "HQ", True, False]], "stated": 90}}}
    UPGRADES[1].entry(entry)
    (row,) = Import.model_validate(entry["action"]).file.rows
    assert (row.name, row.points, row.role, row.hero) == ("Boss", 90, "HQ", True)
