import json
import random
import re
from importlib import resources
from pathlib import Path

import pytest

from rules.core.seats.seating import Join
from rules.core.settings import Set
from rules.core.upload import Upload
from rules.games.necromunda.downtime.doctors import Doctor
from rules.games.necromunda.downtime.injuries import Injury
from rules.games.necromunda.gangs.imports import ImportGang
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
        ({"lines": "Krag, Champion, 245\nZed, Juve, lots"}, "line 2: cost should be a whole number"),
        ({"lines": "Krag"}, "like Krag, Champion, 245"),
        ({"lines": "Krag, 245, 6"}, "role comes before the cost"),
        ({"lines": "Krag, Champion, 1,245"}, "without a comma"),
        ({"lines": "Krag, Champion, -5"}, "from 0"),
        ({"lines": "name,cost,status\nKrag,5,Captured"}, "Alive, Recovery or Dead"),
        ({"file": upload("")}, "0 living fighters"),
        ({"file": upload("x,1\n" * 101)}, "101 living fighters"),
        ({"file": upload("x,1\n" * 100_000)}, "at most 100"),
        ({"file": upload('{"gang": {"gangers": 3}}')}, "not a YakTribe gang"),
        ({"file": upload('{"gang": {"gangers": [{"name": "Krag"}]}}')}, "ganger 1: cost is empty"),
        ({"file": upload('{"gang": [')}, "not valid JSON"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(given, why):
    assert why in Game().refusal(A, ImportGang, **given)


def test_the_examples_in_the_manual_can_be_read():
    page = (Path(__file__).parents[3] / "docs" / "necromunda.md").read_text("utf-8")
    *lists, table = re.findall(r"```(?:text|csv|json)\n(.*?)```", page, re.DOTALL)
    games = [Game(file=upload(table), dice={}) for _ in lists]
    for game, listed in zip(games, lists, strict=True):
        game.do(A, ImportGang, file=upload(listed))
    assert [game[A].rating for game in games] == [300, 245, 245] and games[0].state.territories["Vault"].rare


def test_fighters_of_one_name_are_numbered():
    game = Game()
    game.do(A, ImportGang, lines="Ganger, 50\nGanger, 60\nganger, 70")
    assert game[A].who_are("fit") == ["Ganger", "Ganger 2", "ganger 3"] and game[A].rating == 180


def test_a_stale_list_undoes_nothing_that_the_campaign_did():
    game = Game().listed().fight()
    game.do(A, Injury, fighter="Krag, Zed", dice="62 66")
    assert "settle" in game.refusal(A, ImportGang, lines=LIST)
    game.do(A, Doctor, doctor="rogue", dice="4 2")
    game.do(A, ImportGang, lines=LIST.replace("Runt", "New"))
    assert (game[A].who_are("recovery"), game[A].who_are("dead"), game[A].rating) == (["Krag"], ["Zed"], 800)
    assert game[A].fighter("Krag").injuries == ["-1 BS"] and "no longer in the gang: Runt" in game.said
    game.do(A, ImportGang, file=upload(json.dumps(YAKTRIBE)))
    assert game[A].credits.balance == 0 and "45 credits are not used" in game.said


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
    return "\n".join([header + ",notes" * 22, *lines])


def stored_bytes(club):
    return club.sql("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0]


async def test_large_spreadsheets_add_little_to_the_database_and_leave_the_campaign_exportable(hive, tmp_path):
    rng = random.Random(0)
    file = tmp_path / "large.csv"
    before = stored_bytes(hive)
    for number in range(6):
        file.write_text(padded(rng, "name,role,cost", [f"Krag,Champion,{240 + number}", "Runt,Juve,55"]))
        assert file.stat().st_size > 1_900_000
        assert f"Rating {295 + number}" in (await hive.do("goliath", f"/gang import file:{file}")).text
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
