"""The points lists and factions."""

import json

import pytest

from rules.core.lifecycle import Start
from rules.core.model import Refused
from rules.core.settings import Set
from rules.core.upload import Upload
from rules.games.civil_war.attacks import AttackSystem
from rules.games.civil_war.renown import legal_pilots
from rules.games.civil_war.setup import UploadTable
from rules.games.civil_war.squadrons.casualties import Casualty
from rules.games.civil_war.squadrons.recruits import _SECOND_EDITION
from rules.games.civil_war.squadrons.squads import CheckSquad
from rules.lists.cards import faction_title
from rules.lists.editions import EDITIONS
from tests.games.civil_war.game import E, Game, R
from tests.harness.table import GM

OWN = """type,name,faction,ship,initiative,points,loadout
Pilot,Cadet,Rebel,X-wing,1,5,6
Pilot,Rookie,Empire,TIE,1,2,0
Torpedo,Spike,,,,6,
Modification,Plating,,,,1,
"""


def check(game, *pilots, faction="rebelalliance", **more):
    game.do(R, CheckSquad, text=json.dumps({"faction": faction, "pilots": pilots, **more}))
    return game.said


def upload(game, text):
    game.do(GM, UploadTable, file=Upload(name="cards.csv", data=text.encode()))


@pytest.mark.parametrize(("name", "standard"), [("legacy", 200), ("amg", 20), ("xwa", 50)])
def test_a_list_that_is_chosen_in_the_lobby_sets_the_battle_sizes(name, standard):
    game = Game(start=False)
    game.press(GM, f"{EDITIONS[name].title}: {standard} points")
    game.do(GM, Start)
    assert [game.state.sizes(system) for system in ("Hoth", "Naboo")] == [(standard,) * 2, (3 * standard, 2 * standard)]
    game.do(R, AttackSystem, name="Hoth")
    assert f"{standard} points a side" in game.said and "Rebels: initiative up to 1" in game.said


def test_renown_caps_initiative_at_two_thirds():
    war = Game(cards="xwa").state
    best = [max(card.skill for card in legal_pilots(war, R, renown)) for renown in range(1, 10)]
    assert best == [1, 1, 2, 3, 3, 4, 5, 5, 6]


@pytest.mark.parametrize("name", ["legacy", "amg", "xwa"])
def test_every_faction_is_dealt_its_own_five_recruits(name):
    for faction, usual in _SECOND_EDITION.items():
        game = Game(cards=name, start=False, map="short")
        if faction != "rebel":
            game.press(GM, f"Rebels as {faction_title(faction)}")
        game.press(R, "Deal recruits")
        assert {each.name.strip("“”"): each.system for each in game.state.recruits(R)} == usual


def test_a_side_flies_and_loses_only_its_factions_pilots():
    game = Game(cards="legacy", rebels_as="Republic", empire_as="separatist")
    assert game.state.base_name(E) == "Separatist base"
    assert "faction is Rebel, and yours is Republic" in check(game, {"id": "banditsquadronpilot"})
    game.do(R, Casualty, name="Obi-Wan")
    assert game.state.sides[R].fallen == ["Obi-Wan Kenobi"]
    with pytest.raises(Refused, match="does not fly for Rebels"):
        game.do(R, Casualty, name="Count Dooku")
    with pytest.raises(Refused, match="no pilots whose faction is Republic"):
        game.do(GM, Set, setting="cards", value="first")


def test_going_back_to_first_edition_drops_what_it_lacks():
    game = Game(cards="amg", rebels_as="resistance", scum="empire", start=False)
    game.press(GM, "First edition: 100 points")
    assert [game.state.faction(side) for side in (R, E)] == ["rebel", "scum"]
    assert "no Resistance pilots, so Rebels fly Rebel ships" in game.said
    assert game.state.sizes("Naboo") == (300, 200)
    game.do(GM, Set, setting="empire_as", value="imperial")
    assert game.state.settings.scum == "none"


def test_an_uploaded_table_with_loadouts_counts_only_the_ships():
    game = Game(battle_sizes="20, 40, 60")
    with pytest.raises(Refused, match="First upload"):
        game.do(GM, Set, setting="cards", value="own")
    upload(game, OWN)
    game.do(R, AttackSystem, name="Hoth")
    cadet = {"id": "cadet", "upgrades": {"torpedo": ["spike"]}}
    said = check(game, *[cadet] * 4, points=21)
    assert "This squad is legal\n20 points, of 20" in said and "loadout 6 of 6" in said
    assert "Your builder makes it 21 points" in said
    laden = {"id": "cadet", "upgrades": {"torpedo": ["spike"], "modification": ["plating"]}}
    assert "upgrades cost 7, over a loadout of 6" in check(game, laden)
    game.do(GM, Set, setting="cards", value="xwa")
    game.do(GM, Set, setting="cards", value="own")
    assert len(game.state.cards.pilots) == 2


def test_a_check_names_the_cap_an_unknown_id_and_a_price_that_is_missing():
    game = Game(cards="legacy")
    said = check(game, {"id": "lukeskywalker"}, {"id": "lukeskywalker-nosuchpack"}, {"id": "hortonsalm-swz106"})
    assert "Luke Skywalker has initiative 5, above your Renown of 1" in said
    assert "no pilot “lukeskywalker-nosuchpack”" in said and "no price for Horton Salm" in said
    game.play("RER")
    assert "above the 2 that Renown 3 allows" in check(game, {"id": "lukeskywalker"})
    with pytest.raises(Refused, match="Export XWS"):
        game.do(R, CheckSquad, text="https://yasb.app/?f=Rebel")


def test_first_edition_limits_and_granted_actions():
    game = Game(scum="rebels")
    boosted = {
        "name": "binayrepirate",
        "ship": "z95headhunter",
        "upgrades": {"mod": ["autothrusters", "engineupgrade"]},
    }
    assert "This squad is legal" in check(game, boosted, faction="scum")
    doubled = {"name": "binayrepirate", "ship": "z95headhunter", "upgrades": {"torpedo": ["extramunitions"] * 2}}
    assert "Extra Munitions is Limited" in check(game, doubled, faction="scum")
