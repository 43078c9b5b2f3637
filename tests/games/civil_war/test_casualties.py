"""Dead uniques, and the names that players type for them."""

import pytest

from rules.core.model import Refused
from rules.games.civil_war.attacks import AttackSystem
from rules.games.civil_war.renown import legal_pilots
from rules.games.civil_war.squadrons.casualties import Casualty, Revive
from tests.games.civil_war.game import E, R


def test_death_is_by_name_and_holds_nothing_up(game):
    game.play("R")
    game.do(E, AttackSystem, name="Hoth")
    game.do(R, Casualty, name="poe dameron and Hobbie Klivian")
    assert game.state.sides[R].fallen == ["Poe Dameron", '"Hobbie" Klivian']
    assert "Poe Dameron" not in {card.name for card in legal_pilots(game.state, R, 9)}
    game.do(R, Revive, name="Poe Dameron")
    assert [card.skill for card in legal_pilots(game.state, R, 9) if card.name == "Poe Dameron"] == [9, 8]


def test_casualties_are_checked_against_the_cards_but_other_names_are_accepted(game):
    for name, why in [("Rookie Pilot", "not unique"), ("Darth Vader", "does not fly for Rebels"), (" , ", "Name who")]:
        with pytest.raises(Refused, match=why):
            game.do(R, Casualty, name=name)
    for name in ("Millennium Falcon", "R2-D2", "Squad Leader"):
        with pytest.raises(Refused, match=name):
            game.do(E, Casualty, name=name)
    game.do(R, Casualty, name="Wingmate Oola")
    assert "bars no card" in game.said and game.state.sides[R].fallen == ["Wingmate Oola"]


def test_part_of_a_name_means_the_one_unique_who_has_it(game):
    game.do(R, Casualty, name="Biggs, porkins and Falcon")
    assert game.state.sides[R].fallen == ["Biggs Darklighter", "Jek Porkins", "Millennium Falcon"]
    assert "Biggs Darklighter" not in {card.name for card in legal_pilots(game.state, R, 9)}
    with pytest.raises(Refused, match="Darth Vader does not fly for Rebels"):
        game.do(R, Casualty, name="Vader")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("Wedge Antiles", "Wedge Antilles"), ("Bigs", "Biggs Darklighter"), ("Wexley", "Norra Wexley.*Snap")],
)
def test_a_near_miss_or_a_shared_name_is_asked_about_unless_it_is_meant_as_typed(game, typed, meant):
    with pytest.raises(Refused, match=f"Did you mean .*{meant}.*as_typed"):
        game.do(R, Casualty, name=typed)
    game.do(R, Casualty, name=typed, as_typed=True)
    assert game.state.sides[R].fallen == [typed]


def test_a_droid_in_a_slot_that_a_title_grants_can_die(game):
    # The Rebels' Captain Nym flies the Scurrg, whose Havoc title adds a Salvaged Astromech.
    game.do(R, Casualty, name="Genius")
    assert game.state.sides[R].fallen == ['"Genius"']
