import pytest

from rules.core.model import Refused
from rules.core.settings import Set
from rules.games.club.setup import PRESETS, ShowRules, preset, read_rules
from tests.games.club.season import Season, upload
from tests.harness.table import GM

HEAD = 'name = "Ours"\n[counters]\npoints = 0\n'
MISTAKES = {
    "[battle]": "line 4, battle: There is no key called “battle”. Did you mean battles?",
    "[battles]\nwin = { pionts = 3 }": "line 5, battles.win.pionts: There is no counter called “pionts”",
    "[battles]\nper_round = true": "line 5, battles.per_round: it should be a whole number",
    "[battles]\nwin = 3": "line 5, battles.win: it should be in braces",
    "[battles]\nwin = { points = 1.5 }": "line 5, battles.win.points: it should be a whole number",
    '[battles]\nwin = { points = "2D" }': "line 5, battles.win.points: “2D” is not a number, or dice",
    '[[rounds]]\n[[rounds]]\npairing = "swis"': "line 6, rounds.pairing: There is no pairing called “swis”. Did",
    '[[rounds]]\nlasts = "a while"': "line 5, rounds.lasts: give a whole number of hours",
    '[[rounds]]\nstake = "held"': "line 5, rounds.stake: there is a stake, but there are no [territories]",
    '[[rounds]]\nstake = "held"\n[territories]\nA = {}': "nobody could hold a territory yet",
    '[territories]\n"Old Mill" = {}\nB = { links = ["Old Mil"] }': "line 6, territories.B.links: There is no territory",
    "[territories]\nA = { copies = 64 }\nB = { copies = 64 }\nC = {}": "at most 128 territories",
    '[tables.Loot]\ndice = "D6"\n"1-5" = "x"': "line 4, tables.Loot: there is no result for a roll of 6",
    '[tables.Loot]\ndice = "D6"\n"1-5" = "x"\n"5-6" = "y"': "line 7, tables.Loot.5-6: a roll of 5 is already covered",
    '[standings]\nby = ["point", "wins"]': "standings.by: There is no figure called “point”. Did you mean points?",
    '[battles]\nopponents = "other teams"': "line 5, battles.opponents: “other teams” needs teams",
    "[[claims]]\nname = “Painted”": "curly quotes",
    "[[claims]]\ngives = { points = 1 }": "line 4, claims.name: it is missing",
}


@pytest.mark.parametrize("text", MISTAKES)
def test_a_mistake_is_refused_with_its_line_and_its_cause(text):
    with pytest.raises(Refused) as refusal:
        read_rules(upload(HEAD + text))
    assert MISTAKES[text] in str(refusal.value)


def test_case_spacing_and_line_endings_make_no_difference():
    club = Season(
        'Counters.points = "0"\r\n[Battles]\r\nWin = { Points = "+3" }\r\n[[rounds]]\r\nPairing = "Round-Robin"'
    )
    club.games("Ann>Di")
    assert club.has("Ann") == 3


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_said_back_in_words_with_its_file(name):
    club = Season(name, start=False)
    club.do("outsider", ShowRules)
    assert club.last.entry is None and club.last.notices[0].card.file.text == preset(name)
    assert "Players rank by" in club.said or "The ladder starts" in club.said


def test_new_rules_are_previewed_and_rescore_nothing():
    club = Season("league")
    club.games("Ann>Bo")
    edited = upload(preset("league").replace("win = { points = 3 }", "win = { points = 5 }"))
    with pytest.raises(Refused, match="Only the GM"):
        club.do("Ann", ShowRules, file=edited)
    club.do(GM, ShowRules, file=edited)
    assert "From now on\nA win gives 5 points.\nNo longer\nA win gives 3 points." in club.said
    club.games("Ann>Bo")
    club.press(GM, "Apply")
    assert club.has("Ann") == 6
    club.games("Ann>Bo")
    assert club.has("Ann") == 11


def test_a_setting_changes_one_line_of_the_file():
    club = Season("league")
    club.do(GM, Set, setting="win", value="5")
    club.do(GM, Set, setting="per_round", value="1")
    with pytest.raises(Refused, match="no counter called “gold”"):
        club.do(GM, Set, setting="draw", value="2 gold")
    club.games("Ann>Bo Ann>Cy")
    assert club.has("Ann") == 5 and club.state.settings.win == "5 points"
    changed = set(club.state.table("rules").split("\n")) ^ set(preset("league").split("\n"))
    assert changed == {"win = { points = 3 }", "win = { points = 5 }", "per_round = 1"}
