"""Several attacks in a turn, and who flies each."""

import json

import pytest

from rules.core.battles.results import PlayBattle, Result
from rules.core.lifecycle import Start
from rules.core.model import Refused
from rules.core.settings import Set
from rules.core.undo.adjust import Adjust
from rules.games.civil_war import RULESET
from rules.games.civil_war.attacks import AttackBase, AttackSystem
from rules.games.civil_war.bases import Relocation
from rules.games.civil_war.squadrons.casualties import Casualties, Casualty
from rules.games.civil_war.squadrons.squads import CheckSquad
from rules.games.civil_war.tables import EndTurn, Fly
from tests.games.civil_war.game import E, Game, R
from tests.harness.club import labels
from tests.harness.table import GM, words


@pytest.fixture
def game():
    return Game(club=True, tables="3")


def buttons(game):
    return [answer.label for prompt in game.prompts for answer in prompt.answers]


def test_the_lobby_offers_tables_only_when_both_sides_have_several_players():
    assert "Play on 2 tables" not in buttons(Game(start=False))
    game = Game(start=False, club=True)
    game.press(GM, "Play on 2 tables")
    assert game.state.settings.tables == 2 and "Play on 2 tables" not in buttons(game)
    game.do(GM, Start)
    assert "Up to 2 attacks" in game.said


def test_the_turn_passes_when_every_table_is_settled(game):
    for system in ("Naboo", "Hoth", "Ilum"):
        game.do(R, AttackSystem, name=system)
    with pytest.raises(Refused, match="First finish the battle of Naboo"):
        game.do(R, AttackSystem, name="Endor")
    game.report("E", "Hoth")
    game.report("R", "Ilum")
    assert (game.renown, game.held, game.state.turn) == ((2, 2), (2, 2), 1)
    game.report("R", "Naboo")
    assert "Turn 1 is over: Rebels won 2, and Empire 1." in game.said
    assert (game.renown, game.state.turn, game.owed_by(E).count("Attack a system")) == ((3, 2), 2, 1)


def test_each_table_takes_a_different_system_even_after_a_draw(game):
    game.fight("D", "Hoth")
    with pytest.raises(Refused, match="already attacked Hoth"):
        game.do(R, AttackSystem, name="Hoth")


def test_a_side_may_end_its_turn_after_one_attack(game):
    with pytest.raises(Refused, match="at least one attack"):
        game.do(R, EndTurn)
    game.do(R, AttackSystem, name="Hoth")
    with pytest.raises(Refused, match="not your turn"):
        game.do(E, EndTurn)
    game.press(R, "End the turn")
    assert "Attack a system" not in buttons(game)
    game.press(R, "Withdraw")
    game.fight("R")
    game.press(R, "End the turn")
    assert game.state.turn == 2
    assert "Attack a system" in game.owed_by(E) and "Attack a system" not in game.owed_by(R)


def test_lowering_the_tables_ends_a_turn_that_has_used_them(game):
    game.fight("R")
    game.do(GM, Set, setting="tables", value="1")
    assert game.state.attacker == E and "Attack a system" in game.owed_by(E)


def test_a_turn_counts_once_towards_a_major_victory_for_the_side_that_won_more(game):
    game.play("RRR RER RED")
    assert game.state.sides[R].wins_running == 0 and "Decline" not in buttons(game)
    game.play("ERR RDD RR")
    assert "Decline" not in buttons(game)
    game.play("E")
    assert "Decline" in game.owed_by(R)


def test_a_chance_comes_on_the_next_turn_and_serves_one_table():
    game = Game(tables="3", recruits=[(R, "Han Solo", "Hoth"), (R, "Jan Ors", "Ilum")])
    game.play("RR")
    assert game.renown == (3, 1) and "Hoth" not in game.state.targets(R)
    game.play("D DDD")
    game.do(R, AttackSystem, name="Hoth")
    with pytest.raises(Refused, match="need a chance"):
        game.do(R, AttackSystem, name="Ilum")


def test_a_base_assault_takes_one_table_and_the_base_does_not_flee_into_a_battle(game):
    game.do(GM, Adjust, seat=R, what="enemy base found", value="yes", reason="A test")
    game.do(R, AttackBase)
    with pytest.raises(Refused, match="already attacked the Death Star"):
        game.do(R, AttackBase)
    game.do(R, AttackSystem, name="Hoth")
    game.press(R, "Empire won")
    game.press(E, "Confirm")
    with pytest.raises(Refused, match="another neutral system"):
        game.do(E, Relocation.move, system="Hoth")
    game.do(E, Relocation.move, system="Ilum")
    assert "1 table left for Rebels" in game.said


def test_each_battle_names_who_flew_it_and_the_standings_count_them(game):
    wingman, ace, empire = (game.key(who) for who in ("wingman", "ace", E))
    game.do("wingman", AttackSystem, name="Hoth")
    game.press(E, "Fly the defence")
    assert "Fly the defence" not in buttons(game)
    with pytest.raises(Refused, match="Only a player of Empire"):
        game.do(GM, Fly, for_=E)
    game.do("ace", Fly)
    assert f"take the place of {empire}" in game.said
    game.report("R")
    assert f"Flown by {wingman} for Rebels and {ace} for Empire." in game.said
    standings = words(RULESET.reports.standings(game.state).card)
    assert f"{wingman}: 1 won, 0 drawn, 0 lost" in standings and f"{ace}: 0 won, 0 drawn, 1 lost" in standings
    assert standings.count(" won, ") == 2


def test_a_squad_is_checked_against_its_players_own_battle(game):
    squad = json.dumps({"faction": "rebel", "pilots": [{"name": "prototypepilot", "ship": "awing"}]})
    game.do(R, AttackSystem, name="Bespin")
    game.do("wingman", AttackSystem, name="Hoth")
    for who, limit in [(R, 200), ("wingman", 100)]:
        game.do(who, CheckSquad, text=squad)
        assert f"of {limit} for this battle" in game.said


def test_each_table_is_asked_for_its_own_dead(game):
    game.do("wingman", AttackSystem, name="Hoth")
    game.report("R")
    game.fight("R", "Ilum")
    game.do("wingman", Casualty, name="R2-D2")
    assert [each.title for each in Casualties.open_in(game.state, seat=R)] == ["the battle of Ilum"]


async def test_a_club_plays_two_tables_by_buttons_and_no_card_has_more_than_five(club):
    await club.do("gm", "/campaign create ruleset:civil-war name:Club night")
    await club.do("gm", "/campaign set setting:first value:rebels")
    for who, line in [
        ("rebel", "press Join Rebels"),
        ("wingman", "press Join Rebels"),
        ("imperial", "press Join Empire"),
        ("ace", "press Join Empire"),
        ("gm", "press Play on 2 tables"),
        ("gm", "press Start"),
    ]:
        await club.do(who, line)
    for who, line in [
        ("rebel", "press Attack a system"),
        ("rebel", "fill name:Hoth"),
        ("ace", "press Fly the defence"),
        ("wingman", "press Attack a system"),
        ("wingman", "fill name:Ilum"),
        ("imperial", "press Fly the defence"),
        ("imperial", "press Empire won"),
        ("wingman", "press Confirm"),
        ("rebel", "press Rebels won"),
        ("ace", "press Confirm"),
    ]:
        reply = await club.do(who, line)
        assert all(len(labels(message)) <= 5 for message in reply.public), line
    assert "Hoth falls to Rebels" in reply.text and "Turn 2: Empire to attack" in reply.text
    assert "ace: 0 won, 0 drawn, 1 lost" in (await club.do("ace", "/standings")).text


def test_only_its_declarer_or_the_gm_withdraws_an_attack():
    game = Game(club=True, tables="2")
    game.do(R, AttackSystem, name="Hoth")
    with pytest.raises(Refused, match="only they or the GM"):
        game.press("wingman", "Withdraw")
    game.press(R, "Withdraw")
    game.do("wingman", AttackSystem, name="Ilum")
    game.do(GM, PlayBattle.withdraw, for_=R)
    assert not game.state.battles


def test_a_result_that_names_no_battle_is_for_the_one_that_its_reporter_flies():
    game = Game(club=True, tables="2")
    game.do(R, AttackSystem, name="Hoth")
    game.do("wingman", AttackSystem, name="Ilum")
    with pytest.raises(Refused, match="Say which battle"):
        game.do(E, Result, winner=E)
    game.do("wingman", Result, winner=R)
    assert [each.title for each in game.state.battles.values() if each.report] == ["the battle of Ilum"]


def test_club_night_is_offered_an_attack_for_each_table_that_is_left():
    game = Game(club=True, tables="2")
    assert RULESET.match(game.state, E, R) is None
    for who, system, left in ((R, "Hoth", 2), ("wingman", "Ilum", 1)):
        match = RULESET.match(game.state, R, E)
        assert match.times == left
        game.do(who, match.answer.action, **match.answer.values, name=system)
    assert game.state.under_attack == ["Hoth", "Ilum"] and RULESET.match(game.state, R, E) is None
