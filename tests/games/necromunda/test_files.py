import json
import random
import re
from importlib import resources
from pathlib import Path

import pytest

from rules.core.seats.seating import Join
from rules.core.settings import Set
from rules.core.upload import Upload
from rules.games.necromunda import RULESET
from rules.games.necromunda.downtime.doctors import Doctor
from rules.games.necromunda.downtime.injuries import Injury
from rules.games.necromunda.gangs.bookkeeping import SetRating
from rules.games.necromunda.gangs.imports import ImportGang
from rules.games.necromunda.reports.tables import ShowInjuries
from rules.games.necromunda.setup import UploadTable
from tests.games.necromunda.game import LIST, A, Game
from tests.harness.table import GM

GANGERS = [
    {"name": "Krag", "type": "Champion", "cost": "245", "xp": "6", "status": "Alive", "injuries": ["Eye Injury"]},
    {"name": "Zoë", "type": "Juve", "cost": "55", "xp": "0", "status": "Recovery", "injuries": [], "ws": "5"},
    {"name": "Late", "type": "Ganger", "cost": "90", "xp": "1", "status": "Dead", "injuries": None},
]
YAKTRIBE = {"gang": {"gang_name": "X", "gang_rating": "300", "credits": "45", "reputation": "7", "gangers": GANGERS}}
TABLE = resources.files("rules.games.necromunda").joinpath("territories.csv").read_text("utf-8")


def upload(text, name="gang.csv", encoding="utf-8"):
    return Upload(name=name, data=text.encode(encoding))


def test_yaktribe_founds_a_gang_whose_rating_is_its_living_fighters():
    game = Game()
    game.do("Late", Join, name="Late")
    game.do("Late", ImportGang, file=upload(json.dumps(YAKTRIBE), "export.txt"))
    gang = game["Late"]
    assert (gang.rating, gang.credits.balance, gang.reputation.balance, len(gang.holdings)) == (300, 45, 1, 3)
    assert [(f.name, f.xp, f.state, f.injuries) for f in gang.fighters] == [
        ("Krag", 6, "fit", ["Eye Injury"]),
        ("Zoë", 0, "recovery", []),
        ("Late", 1, "dead", []),
    ]


@pytest.mark.parametrize(
    "given",
    [
        {"lines": "Krag, Champion, 245\n\nZoë, Juve, 55\n"},
        {"lines": "Krag, Champion, 245 Zoë, Juve, 55"},
        {"lines": "Krag, Champion, 245cr; Zoë, Juve, 55 credits;"},
        {"lines": "```csv\nKrag, Champion, 245\nZoë, Juve, 55\n```"},
        {"lines": "1. Krag,Champion,245\n2. Zoë,Juve,55"},
        {"lines": "Name\tType\tCost\nKrag\tChampion\t245\nZoë\tJuve\t55"},
        {"file": upload("Krag;Champion;245\r\nZoë;Juve;55\r\n", encoding="cp1252")},
        {"file": upload("Our gang\n\nCredits;Fighter;Role;Notes\n245,00;Krag;Champion;\n55;Zoë;Juve;x\n300;Total;;\n")},
        {"file": upload("name\trole\tcost\nKrag\tChampion\t245\nZoë\tJuve\t55", encoding="utf-16")},
    ],
)
def test_a_list_reads_the_same_however_it_is_saved_or_typed(given):
    game = Game(credits=10)
    game.do(A, ImportGang, **given)
    assert [(f.name, f.role, f.cost) for f in game[A].fighters] == [("Krag", "Champion", 245), ("Zoë", "Juve", 55)]
    assert (game[A].rating, game[A].credits.balance) == (300, 10)


@pytest.mark.parametrize(
    ("given", "why"),
    [
        ({"lines": "Krag"}, "like Krag, Champion, 245"),
        ({"lines": "name,cost\nKrag,lots"}, "line 2: cost should be a whole number"),
        ({"file": upload("")}, "no fighters"),
        ({"file": upload("x,1\n" * 101)}, "101 living fighters"),
        ({"file": upload('{"gang": {"gangers": 3}}')}, "not a YakTribe gang"),
        ({"file": upload('{"gang": {"gangers": [{"name": "Krag"}]}}')}, "ganger 1: cost is empty"),
        ({"file": upload('{"gang": [')}, "not valid JSON"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(given, why):
    assert why in Game().refusal(A, ImportGang, **given)


def test_the_examples_in_the_manual_can_be_read():
    page = (Path(__file__).parents[3] / "docs" / "necromunda.md").read_text("utf-8")
    *lists, table, injuries = re.findall(r"```(?:text|csv|json)\n(.*?)```", page, re.DOTALL)
    games = [Game(file=upload(table), dice={}) for _ in lists]
    for game, listed in zip(games, lists, strict=True):
        game.do(A, ImportGang, file=upload(listed))
    assert [game[A].rating for game in games] == [300, 245, 245] and games[0].state.territories["Vault"].rare
    games[0].do(GM, UploadTable, file=upload(injuries))
    assert "7 injury results" in games[0].said


def test_fighters_of_one_name_are_numbered():
    game = Game()
    game.do(A, ImportGang, lines="Ganger, 50\nGanger, 60\nganger, 70")
    assert game[A].who_are("fit") == ["Ganger", "Ganger 2", "ganger 3"] and game[A].rating == 180


def test_a_stale_list_undoes_nothing_that_the_campaign_did():
    game = Game().listed().fight()
    game.do(A, Injury, fighter="Krag, Zed", dice="62 66")
    assert "leaves out Krag" in game.refusal(A, ImportGang, lines="Boss, 400")
    game.do(A, Doctor, doctor="rogue", dice="4 2")
    game.do(A, ImportGang, lines=LIST.replace("Runt", "New"))
    game.press(A, "Accept")
    assert (game[A].who_are("recovery"), game[A].who_are("dead"), game[A].rating) == (["Krag"], ["Zed"], 800)
    assert game[A].fighter("Krag").injuries == ["-1 BS"] and "no longer in the gang: Runt" in game.said
    game.do(A, ImportGang, file=upload(json.dumps(YAKTRIBE)))
    game.press(A, "Accept")
    assert game[A].credits.balance == 0 and "45 credits are not used" in game.said


def test_a_list_replaces_another_only_after_a_private_preview():
    game = Game().listed()
    (notice,) = game.do(A, ImportGang, lines="Boss, Leader, 420\nNew, Juve, 50").notices
    assert not notice.audience.everyone and game[A].rating == 1000
    for line in ("no longer in the gang: Krag, Zed and Runt", "Cost: 400 → 420", "New: New", "Rating: 1000 → 470"):
        assert line in game.said
    game.press(A, "Decline")
    assert game[A].rating == 1000 and "Accept" not in game.offered(A)


def test_a_list_that_does_not_add_up_is_asked_about_and_founds_the_gang_with_its_credits():
    game = Game()
    game.do("Late", Join, name="Late")
    given = {"lines": "Krag, Champion, 245\nTotal: 300", "credits": 70}
    assert "with no dice" in game.refusal("Late", ImportGang, dice="11 15 21", **given)
    game.press("Late", "Paste a list", **given)
    assert (
        "total as 300 credits, but I read 1 fighter, adding up to 245" in game.said and "Late" not in game.state.gangs
    )
    game.press("Late", "Accept", dice="11 15 21")
    assert (game["Late"].rating, game["Late"].credits.balance, game.holds("Late")[0]) == (245, 70, "Toxic dump")


SHEET = """name,role,cost,status,weapons,skills,advances,notes,colour
Krag,Champion,245,Alive,"Axe, Stub gun",Dodge,+1 WS,=loud,red
Zed,Juve,55,Captured,,,,,
Late,Ganger,90,Dead,,,,,
Lasgun,Stash item,15,,,,,,
Stash,,60,,,,,,
Wealth,,375,,,,,,
"""


def test_a_spreadsheet_keeps_gear_skills_advances_notes_and_the_stash():
    game = Game()
    game.do(A, ImportGang, file=upload(SHEET))
    assert (game[A].rating, game[A].credits.balance, game[A].who_are("unavailable")) == (300, 60, ["Zed"])
    assert "Columns not kept: colour" in game.said
    assert "Gear: Axe, Stub gun\n↳ Skills: Dodge\n↳ Advances: +1 WS\n↳ Notes: =loud" in game.roster(A)
    assert "Stash\nLasgun · 15 credits" in game.roster(A)
    game.do(A, ImportGang, lines="Krag, 250")
    game.press(A, "Accept")
    assert (game[A].fighter("Krag").gear, game[A].stash[0].name) == ("Axe, Stub gun", "Lasgun")


@pytest.mark.parametrize("rating", [300, 1000])
def test_the_rosters_csv_imports_again_unchanged(rating):
    game = Game()
    game.do(A, ImportGang, file=upload(SHEET))
    game.do(A, SetRating, value=rating)
    game.fight().do(A, Injury, fighter="Krag", dice="52")
    before = game[A]
    game.do(A, ImportGang, file=upload(RULESET.reports.sheet(game.state, A)))
    assert "Nothing would change" in game.said
    game.press(A, "Accept")
    assert game[A] == before


def test_a_builders_gang_is_read():
    costs = '<costs><cost name="Credits" value="200.0"/></costs>'
    fighter = f'<selection name="Gang Queen" customName="Mira" type="model">{costs}</selection>'
    roster = f"<roster><forces><force><selections>{fighter}</selections></force></forces></roster>"
    game = Game()
    game.do(A, RULESET.list_action, file=upload(roster, "gang.ros"))
    assert [(each.name, each.cost) for each in game[A].fighters] == [("Mira", 200)]


INJURIES = """D66;Injury;Effect;Recovery
11 to 26;Out cold;;
31-36;Grievous injury;none;yes
41-46;Eye injury;permanent;yes
51-54;Hobbled;permanent;
55-56;Captured;unavailable;
61-65;Critical;critical;
66;Gone;dead;
"""


def test_a_groups_own_injury_table_is_rolled_on_and_serves_the_doctors():
    game = Game().listed().fight()
    game.do(GM, UploadTable, file=upload(INJURIES))
    game.do(A, Injury, fighter="Boss, Krag, Zed, Runt", dice="33 41 55 65")
    assert [each.state for each in game[A].fighters] == ["recovery", "recovery", "unavailable", "critical"]
    game.do(A, Doctor, doctor="rogue", dice="4 6")
    assert [each.injuries for each in game[A].fighters] == [[], ["Eye injury"], [], ["Hobbled"]]
    game.do(A, ShowInjuries)
    assert "41–46: Eye injury (permanent, into recovery)" in game.said and len(game.state.territories) == 21


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("51-54", "51-53", "no result for 54"),
        ("51-54", "51-55", "55 is already the roll for Hobbled"),
        ("unavailable", "caught", "effect should be"),
        ("permanent", "none", "the doctors need one"),
        ("dead;", "dead;yes", "can't also go into recovery"),
        ("Effect", "Does", "roll, result and effect"),
    ],
)
def test_a_bad_injury_table_is_refused_with_its_cause(old, new, why):
    assert why in Game().refusal(GM, UploadTable, file=upload(INJURIES.replace(old, new)))


def test_a_groups_own_table_sets_income_effects_and_boons():
    own = "D66;Territory;Income;Effect;Boon\n11 to 16;Sump;2d6 x 10;;\n21–36;Vault;25 cr;guild;Cover\n41-66;Pit;5;;"
    game = Game(file=upload(own), dice={A: "11 36 66"})
    assert "Vault: Cover" in game.open().said
    assert game.settle().collect(dice="1 2 3") == 10 + 50 + 25 + 5 and game[A].reputation.balance == 2
    assert "too few" in game.refusal(GM, Set, setting="territory_limit", value="4")


def test_a_table_of_incomes_alone_keeps_the_usual_effects():
    game = Game()
    short = "\n".join(",".join(line.split(",")[:3]) for line in TABLE.splitlines())
    game.do(GM, UploadTable, file=upload(short.replace("Toxic dump,10", "Toxic dump,50")))
    assert "choke gas" in game.open().said and game.settle().collect() == 80 and game.state.territories["Mine"].rare


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("11-12", "12-Nov", "line 2: roll should be like"),
        ("11-12", "11", "no territory for 12"),
        ("11-12", "11-13", "13 is already the roll for Toxic dump"),
        ("Iron slag", "toxic DUMP", "already a toxic DUMP"),
        ("Toxic dump", "Sump", "must keep those names"),
        ("strength", "magic", "effect should be"),
        ("Mine,3D6x5", "Mine,30", "three dice"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(old, new, why):
    assert why in Game().refusal(GM, UploadTable, file=upload(TABLE.replace(old, new)))


def padded(rng, header, rows):
    """Nearly 2 MB of spreadsheet, in columns that are not read and that do not compress."""
    cells = [[rng.randbytes(45_000 // len(rows)).hex() for _ in range(22)] for _ in rows]
    lines = [",".join([row, *padding]) for row, padding in zip(rows, cells, strict=True)]
    return "\n".join([header + ",padding" * 22, *lines])


def stored_bytes(club):
    return club.sql("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0]


async def test_large_spreadsheets_add_little_to_the_database_and_leave_the_campaign_exportable(hive, tmp_path):
    rng = random.Random(0)
    file = tmp_path / "large.csv"
    before = stored_bytes(hive)
    for number in range(6):
        file.write_text(padded(rng, "name,role,cost", [f"Krag,Champion,{240 + number}", "Runt,Juve,55"]))
        assert file.stat().st_size > 1_900_000
        reply = await hive.do("goliath", f"/gang import file:{file}")
        if number:
            reply = await hive.do("goliath", "press Accept")
        assert f"Rating {295 + number}" in reply.text
    header, *rows = TABLE.splitlines()
    file.write_text(padded(rng, header, rows))
    assert "21 territories" in (await hive.do("gm", f"/gang upload file:{file}")).text
    assert stored_bytes(hive) - before < 100_000

    exported = await hive.do("gm", "/campaign export")
    (attachment,) = (each for message in exported.messages for each in message.attachments)
    data = await attachment.read()
    assert len(data) < 20_000
    copy = tmp_path / attachment.filename
    copy.write_bytes(data)
    hive.server.channel = hive.server.guild.create_text_channel("another")
    await hive.do("gm", f"/campaign import file:{copy}")
    assert (await hive.state()).gangs["Goliath"].rating == 300
