"""/gm import, in every game."""

import pytest

from rules.core.model import Refused
from rules.core.moving_in.importing import ImportSheet
from rules.core.seats.seating import Join
from rules.core.undo.adjust import Adjust
from rules.core.upload import Upload
from rules.games.registry import RULESETS
from rules.lists import seat_sheets
from tests.core.test_renaming import PLAYED, at
from tests.games.club.season import Season
from tests.harness.corrections import game, on_disk, take_back
from tests.harness.table import GM, Table

GANGS = """Gang;Player;Rating;Credits;Reputation;Main wins;Territories
Iron Lords;Sam;1.250;135;4;3;Old Ruins, iron slag
Wyld Cats;Kim;1000;0;2;;none
Total;;2250;135;6;3;
"""


def upload(table, text):
    table.do(GM, ImportSheet, file=seat_sheets.read(Upload(name="club.csv", data=text.encode())))


def accept(table, text):
    upload(table, text)
    table.press(GM, "Accept")


def facts(table, seat):
    return {fact.what: fact.value for fact in table.rules.all_facts(table.state) if fact.seat == seat}


def check_round_trip(table):
    sheets = [seat_sheets.roster(table.rules, table.view(seat), seat) for seat in table.state.playing]
    if table.rules.reports.standings(table.state).rows:
        sheets.append(seat_sheets.standings(table.rules, table.state))
    for sheet in sheets:
        with pytest.raises(Refused) as refusal:
            upload(table, sheet)
        assert str(refusal.value) == "club.csv would change nothing."


@pytest.mark.parametrize("name", PLAYED)
def test_the_bots_own_files_change_nothing_in_mid_campaign(name):
    played = PLAYED[name](0)
    live = [index for index, (_, each) in enumerate(played.moves) if each.position.state.phase == "live"]
    for index in live[:: len(live) // 4]:
        check_round_trip(at(played, index))


@pytest.mark.parametrize("key", ["civil-war", "imperial-storm"])
@pytest.mark.parametrize("start", [False, True])
def test_nor_do_those_of_fixed_sides(key, start):
    check_round_trip(Table(RULESETS[key], *RULESETS[key].seating.sides, start=start))


async def test_gangs_move_in_as_one_entry_which_can_be_undone(tmp_path):
    hive = Table(RULESETS["necromunda"])
    empty = game(hive.state)
    upload(hive, GANGS)
    assert not hive.state.seats and not any(notice.audience.everyone for notice in hive.last.notices)
    assert "Iron Lords is new\n↳ Rating 1250" in hive.said and "Territories Iron slag and Old ruins" in hive.said
    assert "Player is nothing that this campaign keeps" in hive.said and "Total is taken for a sum" in hive.said
    entry = hive.press(GM, "Accept").entry
    assert entry.label == "3" and len(hive.last.notices) == 1
    assert seat_sheets.standings(hive.rules, hive.state).splitlines() == [
        "\ufeffname,rating,credits,reputation,territories,main_wins,reputation_earned",
        "Iron Lords,1250,135,4,2,3,0",
        "Wyld Cats,1000,0,2,0,0,0",
    ]
    moved_in = game(hive.state)
    async with on_disk(hive, tmp_path) as (campaigns, campaign, gm):
        undone = await take_back(campaigns, campaign, gm, entry.label)
        assert game(campaign.state, without=["decisions"]) | {"decisions": []} == empty
        await take_back(campaigns, campaign, gm, undone)
        assert game(campaign.state) == moved_in
    hive.do("sam", Join, name="iron lords")
    hive.press(GM, "Welcome")
    assert hive.state.seat_of(hive.key("sam")) == "Iron Lords"


async def test_a_cell_that_changed_nothing_does_not_overrule_a_later_undo(tmp_path):
    season = Season("league")
    slip = season.do(GM, Adjust, seat="Ann", what="points", value="9", reason="A slip").entry
    accept(season, "name,points,wins\nAnn,9,2")
    async with on_disk(season, tmp_path) as (campaigns, campaign, gm):
        await take_back(campaigns, campaign, gm, slip.label)
    ann = campaign.state.players["Ann"]
    assert (ann.counters["points"].balance, ann.season.wins) == (0, 2)


def test_a_preview_that_play_has_overtaken_is_shown_again():
    season = Season("league")
    upload(season, "name,points\nAnn,10")
    season.games("Ann>Bo")
    season.press(GM, "Accept")
    assert facts(season, "Ann")["points"] == 3 and "points 3 → 10" in season.said
    season.press(GM, "Accept")
    assert facts(season, "Ann")["points"] == 10


def test_a_ladder_takes_its_order_and_a_figure_that_follows_is_checked():
    season = Season("ladder", "A B C D E")
    upload(season, "name,rung,wins,games\nA,4,1,1\nB,5,0,7\nC,3,0,0\nD,1,0,0\nE,2,0,0")
    assert "games follows from other things, and will not be as the file says for B (7)." in season.said
    season.press(GM, "Accept")
    assert season.state.rungs == ["D", "E", "C", "A", "B"]
    with pytest.raises(Refused, match="together with the rest"):
        upload(season, "name,rung\nA,1\nB,1")


def test_pilots_come_with_their_ships_and_a_lower_number_is_no_subtraction():
    wing = Table(RULESETS["pilots"])
    accept(
        wing,
        "pilot,elite slot,skill,kills,credits,ship,cards on T-65 X-Wing\nWedge,TRUE,5,7,12,x wing,R2 Astromech\nRook",
    )
    wanted = {"skill": 5, "kills": 7, "credits": 12, "elite slot": "yes", "cards on T-65 X-Wing": "R2 Astromech"}
    assert wanted.items() <= facts(wing, "Wedge").items() and wing.state.recruits == ("Rook",)
    hive = Table(RULESETS["necromunda"])
    accept(hive, "name,reputation earned\nGrim,5")
    accept(hive, "name,reputation earned\nGrim,-2")
    assert facts(hive, "Grim")["reputation earned"] == -2


def test_a_list_gives_places_on_the_map():
    war = Table(RULESETS["civil-war"], "Rebels", "Empire")
    home = war.state.home("Rebels")
    accept(war, f"side,renown,systems\nrebels,4,{home}; Naboo; Hoth")
    assert (war.state.holds("Rebels"), war.state.sides["Rebels"].renown) == (3, 4)
    upload(war, f'name,systems\nEmpire,"{war.state.home("Empire")}, Hoth"')
    assert "Rebels loses Hoth" in war.said

    planet = Table(RULESETS["planetary-empires"], "Orks", "Eldar")
    free = [name for name in planet.state.land if name not in planet.state.owners][:3]
    accept(planet, f'name,hexes,gp,wins\nOrks,"{free[0]}, {free[1]}",40,2\nTau,{free[2]},7,')
    assert sorted(planet.state.held_by("Orks")) == sorted(free[:2]) and planet.state.held_by("Tau") == free[2:]
    assert (facts(planet, "Orks")["gp"], facts(planet, "Tau")["gp"]) == (40, 7)


def test_under_fog_of_war_only_what_is_public_is_announced():
    storm = Table(RULESETS["imperial-storm"], "Red", "Blue")
    accept(storm, "team,funds\nRed,4321")
    assert not storm.last.entry.public and not any(notice.audience.everyone for notice in storm.last.notices)
    accept(storm, "team,funds,victory points\nRed,8765,3")
    assert storm.last.entry.public and "victory_points: 0 → 3" in storm.said and "8765" not in storm.said
    assert facts(storm, "Red")["funds"] == 8765
    assert "fleet" not in seat_sheets.standings(storm.rules, storm.state)


@pytest.mark.parametrize(
    ("key", "text", "why"),
    [
        ("necromunda", "credits\n5", "a column called name"),
        ("necromunda", "name,credits", "has 0 rows"),
        ("necromunda", "name,credits\nA,lots", r"line 2 \(A\), credits: It should be a whole number"),
        ("necromunda", "name,credits\nA,1.5", "a whole number"),
        ("necromunda", "name,credits\nA,-5", "must be from 0"),
        ("necromunda", "name,credits\nA,5\na,6", "A has two rows"),
        ("necromunda", "name,credits,Credits\nA,5,6", "two columns"),
        ("necromunda", "name,credits\n,5", "name is empty"),
        ("necromunda", "name,territories\nA,Old Runes", "Did you mean Old ruins"),
        ("necromunda", "name\n" + "\n".join(f"G{n}" for n in range(25)), "at most 24"),
        ("civil-war", "name,renown\nRebel,5", "Did you mean Rebels"),
        ("civil-war", "name,systems\nRebels,Hoth\nEmpire,Hoth", "Hoth is listed for Rebels too"),
        ("civil-war", "name,systems\nRebels,9", "change nothing.\nLeft out: systems follows from other things"),
    ],
)
def test_a_file_with_a_mistake_is_refused_whole(key, text, why):
    with pytest.raises(Refused, match=why):
        upload(Table(RULESETS[key]), text)


def test_a_clubs_csv_has_every_tie_break():
    season = Season('[battles]\nscores = ["VP"]\n[standings]\nby = ["wins", "VP difference", "head to head"]', "Ann Bo")
    season.game("Ann", "Bo", score="30-10")
    header, *rows = seat_sheets.standings(season.rules, season.state).splitlines()
    assert header.endswith("losses,VP difference,place") and [row[-6:] for row in rows] == ["0,20,1", ",-20,2"]
    check_round_trip(season)


def test_the_marks_of_a_code_block_are_no_seat():
    hive = Table(RULESETS["necromunda"])
    accept(hive, "```csv\nname,credits\nGrim,5\n```\n")
    assert hive.state.playing == ["Grim"]
