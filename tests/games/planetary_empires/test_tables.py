"""A GM's own tables of advances and warlord traits."""

import pytest

from rules.core.undo.adjust import Adjust
from rules.core.upload import Upload
from rules.games.planetary_empires.armies.warlords import RollWarlord
from rules.games.planetary_empires.paperwork.advances import Advance
from rules.games.planetary_empires.setup import Export, ReplaceTables
from tests.games.planetary_empires.front import Front, duel, refused
from tests.harness.table import GM

HONOURS = ["Grit", "Grit", "Marksmen", "Swift", "Sustained Hits (1)", "Stubborn"]


def rows(kind, table, names, takers=""):
    return [f"{kind},{table},{roll},{name},Rule {roll},{takers}" for roll, name in enumerate(names, 1)]


def sheet(*lines):
    return Upload(name="tables.csv", data="\n".join(["Kind,Table,D6,Name,Effect,For", *lines]).encode())


ADVANCES = sheet(*rows("advance", "Honours", HONOURS), *rows("advance", "Engines", "ABCDEF", "vehicles"))


def to_advance(**army):
    front = duel(**army)
    front.press("Red", "No losses")
    return front


def test_advances_come_from_the_gms_tables_and_old_ones_stay():
    front = to_advance(advances={"Line": {"Stealth": ""}})
    front.do(GM, ReplaceTables, file=ADVANCES)
    with refused("Honours"):
        front.do("Red", Advance.roll, unit="Line", category="Melee")
    with refused("It is for vehicles", "Choose Honours"):
        front.do("Red", Advance.roll, unit="Line", category="Engines")
    front.do("Red", Advance.roll, unit="Line", category="honours", dice="3")
    assert "Line gained Marksmen" in front.said and "Rule 3" in front.said
    front.do(GM, Adjust, seat="Red", what="advances of Line", value="Stealth, Sustained Hits (1)", reason="Misread")
    assert set(front.army("Red").advances["Line"]) == {"Stealth", "Sustained Hits (1)"}
    front.do("Red", RollWarlord, unit="Captain", table="Command", dice="5")
    assert front.army("Red").warlord.trait == "Target Priority"


def test_a_free_pick_from_a_table_that_has_gone_is_rolled_again():
    front = to_advance(advances={"Line": {"Shred": ""}})
    front.do("Red", Advance.roll, unit="Line", category="Melee", dice="5")
    front.do(GM, ReplaceTables, file=ADVANCES)
    assert "Advance a unit" in front.owed_by("Red") and "Hit and Run" not in front.owed_by("Red")


def test_a_warlord_keeps_his_trait_and_rerolls_on_the_new_table():
    lobby = Front(start=False)
    lobby.do("Red", RollWarlord, unit="Captain", table="Command", dice="5")
    lobby.do(GM, ReplaceTables, file=sheet(*rows("warlord", "Gifts", HONOURS)))
    assert "Target Priority" in lobby.roster("Red") and "Melee" in lobby.state.roll_tables.advances
    lobby.press("Red", "Re-roll", dice="4")
    assert "Gifts 4: Swift, in place of Target Priority.\nRule 4" in lobby.said
    lobby.press("Blue", "Choose a warlord", dice="6")
    assert lobby.army("Blue").warlord.trait == "Stubborn"


def test_the_exported_tables_come_back_the_same():
    lobby = Front(start=False)
    printed = lobby.state.roll_tables
    text = lobby.do("Red", Export, what="tables").notices[0].card.file.text
    lobby.do(GM, ReplaceTables, file=ADVANCES)
    lobby.do(GM, ReplaceTables, file=Upload(name="tables.csv", data=text.encode()))
    assert lobby.state.roll_tables == printed and printed.advances["Vehicle Crew"].results[0] == "+1 BS"


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        ([], "no rows"),
        (rows("advance", "T", "ABCD"), "none for 5 or 6"),
        (rows("advance", "T", "ABCDEFG"), "line 8: roll should be a whole number from 1 to 6"),
        (rows("advance", "T", "AB") * 2, "line 4: T already has a result for a roll of 1"),
        (rows("scar", "T", "ABCDEF"), "advance or warlord"),
        (rows("advance", "T", "ABCDEF", "monster"), "any, hero or vehicle"),
        (rows("advance", "T", [*"ABCDE", "warrior king"]), "Warrior King has rules of its own"),
        ([row for number in range(11) for row in rows("warlord", number, "ABCDEF")], "at most 10"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(lines, why):
    with refused(why):
        Front(start=False).do(GM, ReplaceTables, file=sheet(*lines))
