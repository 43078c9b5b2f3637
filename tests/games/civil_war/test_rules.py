"""The rules, with expected values from the rule text's own examples and tables."""

import pytest

from rules.core.battles.results import Cancel
from rules.core.lifecycle import Start
from rules.core.model import Refused
from rules.core.settings import Set
from rules.core.undo.adjust import Adjust
from rules.games.civil_war import RULESET
from rules.games.civil_war.attacks import AttackBase, AttackSystem
from rules.games.civil_war.bases import Relocation
from rules.games.civil_war.major_victories import MajorVictory, targets
from rules.games.civil_war.renown import legal_pilots
from rules.games.civil_war.squadrons.casualties import Casualty
from rules.games.civil_war.squadrons.recruits import AssignRecruit, DismissRecruit
from tests.games.civil_war.game import E, Game, R, small_map
from tests.harness.table import GM, Table, plain

LANDO = (R, "Lando Calrissian", "Bespin")


def legal(game, side):
    return {card.name for card in legal_pilots(game.state, side, game.state.sides[side].renown)}


def ruin(game, side):
    game.do(side, MajorVictory.use, system=targets(game.state, side)[0])


def test_the_defender_takes_the_system_of_a_lost_attack(game):
    game.fight("E", "Naboo")
    assert (game.state.owners["Naboo"], game.renown, game.state.attacker) == (E, (1, 2), E)


@pytest.mark.parametrize(
    ("system", "count_hex", "points"),
    [
        ("Naboo", True, 300),
        ("Naboo", False, 200),
        ("Bespin", True, 200),
        ("Bespin", False, 100),
        ("Hoth", True, 100),
        ("Hoth", False, 100),
    ],
)
def test_battle_sizes(game, system, count_hex, points):
    game.do(R, AttackSystem, name=system, count_hex=count_hex)
    assert f"{points} points" in game.said


def test_a_group_can_cap_or_replace_the_sizes():
    assert Game(max_points="150").state.sizes("Naboo") == (150, 150)
    assert Game(battle_sizes="200 400 600", max_points="600").state.sizes("Bespin") == (400, 200)


def test_the_coin_falls_both_ways():
    assert {Table(RULESET, seed=seed).state.attacker for seed in range(12)} == {R, E}


def test_three_wins_in_own_turns_give_a_major_victory(game):
    game.play("RERE")
    assert "Decline" not in game.owed_by(R)
    game.play("R")
    assert "Decline" in game.owed_by(R)
    with pytest.raises(Refused, match="Major Victory"):
        game.do(E, AttackSystem, name="Yavin")
    ruin(game, R)
    assert (game.held, game.renown, game.state.attacker) == ((4, 2), (4, 3), E)


def test_three_wins_in_enemy_turns_alone_give_none(game):
    game.play("ERERER")
    assert game.state.turn == 7 and not game.state.ruined and game.state.sides[R].banked == 0


def test_forfeited_major_victories_cancel_the_enemys(game):
    for turn, winner in enumerate("R" * 6 + "E" * 9, 1):
        game.fight(winner)
        assert ("forfeited, and will" in game.said) == (turn in (3, 6))
        assert ("cancels it" in game.said) == (turn in (9, 12))
        assert ("Decline" in game.owed_by(E)) == (turn == 15)
    ruin(game, E)
    assert (game.renown, game.held, len(game.state.ruined)) == ((7, 10), (6, 10), 1)


def test_declining_banks_nothing_and_resets_the_run(game):
    game.play("ERRR")
    game.press(R, "Decline")
    game.play("RR")
    assert game.state.sides[R].banked == 0 and "Decline" not in game.owed_by(R)


def test_a_major_victory_spares_homes_and_neutrals_and_is_for_good(game):
    game.fight("E", "Hoth")
    game.play("RRR")
    for system in ("Coruscant", "Yavin", "Alderaan"):
        with pytest.raises(Refused, match=r"won in battle.*: Hoth"):
            game.do(R, MajorVictory.use, system=system)
    game.do(R, MajorVictory.use, system="Hoth")
    with pytest.raises(Refused, match="out of play"):
        game.do(R, AttackSystem, name="Hoth")


def test_a_draw_breaks_both_runs_but_only_the_attackers_own_turn_run(game):
    game.play("RE")
    game.fight("D", "Yavin")
    rebels, empire = game.state.sides.values()
    assert (game.renown, game.state.attacker, "Yavin" in game.state.open_systems) == ((2, 2), E, True)
    assert (rebels.own_turn_wins, empire.own_turn_wins, empire.wins_running) == (0, 1, 0)


@pytest.mark.parametrize(("removed", "needed"), [(0, 17), (1, 16), (2, 16), (3, 15)])
def test_the_majority_follows_the_systems_in_play(game, removed, needed):
    assert game.state.model_copy(update={"ruined": game.state.neutral[:removed]}).majority == needed


def test_ending_by_majority():
    game = Game(major_victories="off")
    game.play("R" * 15)
    assert (game.state.phase, game.held) == ("live", (16, 1))
    game.play("R")
    assert game.state.outcome == "Rebels won. They hold 17 of the 32 systems in play."
    assert not game.prompts and not game.state.timers


def test_holding_sixteen_and_removing_a_system_wins_at_once(game):
    game.play("E")
    for _ in range(4):
        game.play("RRR")
        game.press(R, "Decline")
    game.play("RRR")
    assert (game.state.phase, game.held) == ("live", (16, 2))
    ruin(game, R)
    assert "16 of the 31" in game.state.outcome


def found_base(**settings):
    """Renown 10 against 6, on the Rebels' turn."""
    game = Game(major_victories="off", **settings)
    game.play("E" * 5 + "R" * 9)
    assert (game.renown, game.state.attacker) == ((10, 6), R)
    return game


def test_ending_by_base_attack():
    game = found_base()
    game.storm("R")
    assert game.state.outcome == "Rebels won. They destroyed the Death Star at Coruscant."


def test_a_failed_base_attack_moves_the_base_until_it_is_found_again():
    game = found_base()
    game.storm("E")
    assert (game.renown, game.held) == ((10, 7), (10, 6))
    with pytest.raises(Refused, match="another neutral system"):
        game.do(E, Relocation.move, system="Alderaan")
    game.do(E, Relocation.move, system="Yavin")
    game.play("R")
    with pytest.raises(Refused, match="Renown 12, and you have 11"):
        game.do(R, AttackBase)
    with pytest.raises(Refused, match="Death Star is at Yavin"):
        game.do(R, AttackSystem, name="Yavin")
    game.play("RD")
    game.storm("E")
    assert game.state.owners["Yavin"] == E
    assert "Move the base" in game.owed_by(E)


@pytest.mark.parametrize(("result", "is_target"), [("E", True), ("D", False)])
def test_a_former_home_is_a_major_victorys_target_once_a_battle_was_won_there(result, is_target):
    game = found_base()
    game.storm(result)
    assert "Coruscant" not in targets(game.state, R)
    game.do(E, Relocation.move, system="Yavin")
    assert ("Coruscant" in targets(game.state, R)) == is_target


def test_a_base_whose_home_is_out_of_play_leaves_the_last_hideout_for_another_system_of_its_own():
    game = Game(file=small_map(26), major_victories="off")
    game.play("E" * 11 + "R" * 9)
    game.storm("E")
    game.do(E, Relocation.move, system=game.state.neutral[-1])
    game.do(GM, Set, setting="major_victories", value="on")
    game.do(GM, Adjust, seat=R, what="wins running", value="2", reason="A test")
    game.play("R")
    game.do(R, MajorVictory.use, system="B")
    game.play("ER")
    assert game.state.ruined == ["B"] and game.state.targets(E) == game.state.neutral
    assert game.state.owners[game.state.sides[E].base] == E


def test_on_the_short_map_a_win_gives_two_renown_and_thresholds_count_when_passed():
    game = Game(map="short", major_victories="off", recruits=[LANDO])
    chances = []
    for _ in range(5):
        game.play("R")
        chances.append("A chance at a Special Recruit, on" in game.said)
    # Renown 3, 5, 7, 9 and 11 pass 3, nothing, 6, 9 and 10.
    assert (game.renown, chances) == ((11, 1), [True, False, True, True, False])
    assert "spies find the Death Star" in game.said
    assert "At Renown 13" in [section.title for section in RULESET.reports.roster(game.state, R).sections]
    game.play("E")
    game.storm("R")
    assert "destroyed the Death Star" in game.state.outcome


def test_a_recruit_who_is_lost_does_not_seem_to_go_over_to_the_enemy():
    game = Game(recruits=[(E, "Boba Fett", "Hoth")])
    game.fight("R", "Hoth")
    assert "Boba Fett will now never join Empire." in game.said


def test_starting_with_an_empty_side_says_who_plays_it():
    said = Table(RULESET, R).said
    assert "Nobody plays Empire yet, so the GM acts for them" in said and "Nobody plays Rebels" not in said
    assert said.count("campaign join") == 1


def test_a_drawn_base_attack_moves_the_base_and_earns_nothing():
    game = found_base()
    game.storm("D")
    assert game.renown == (10, 6) and "Move the base" in game.owed_by(E)


@pytest.mark.parametrize(("settings", "keeps"), [({}, False), ({"chances_keep": "on"}, True)])
def test_a_found_base_is_open_for_one_turn_unless_chances_keep(settings, keeps):
    game = found_base(**settings)
    game.play("DD")
    assert ("Attack the Death Star" in game.owed_by(R)) == keeps


def test_withdrawing_spends_no_chance():
    game = found_base()
    game.do(R, AttackBase)
    game.press(R, "Withdraw")
    assert "Attack the Death Star" in game.owed_by(R)


def test_a_last_hideout_opens_and_its_base_goes_home():
    game = Game(file=small_map(22), major_victories="off")
    game.play("E" * 9 + "R" * 9)
    game.storm("D")
    hideout, other = game.state.neutral
    game.do(E, Relocation.move, system=hideout)
    game.fight("R", other)
    assert (game.state.sides[E].base, game.state.targets(R)) == ("B", [hideout])


def test_ending_by_a_final_battle_which_is_replayed_until_someone_wins():
    game = Game(map="short", major_victories="off")
    game.play("RE" * 7)
    assert game.held == (8, 8) and "The final battle: Rebels v Empire" in game.said and "300 points" in game.said
    game.report("D")
    game.do(GM, Cancel)
    assert "Withdraw" not in [answer.label for prompt in game.prompts for answer in prompt.answers]
    game.report("E")
    assert game.state.outcome == "Empire won. They won the final battle."


def test_a_recruit_who_joins_ignores_the_cap():
    game = Game(recruits=[LANDO])
    with pytest.raises(Refused, match="Renown 3, 6, 9, 12 or 15"):
        game.do(R, AttackSystem, name="Bespin")
    game.play("RR")
    assert "Lando Calrissian on Bespin" in game.said
    game.fight("R", "Bespin")
    assert game.renown == (4, 1)
    assert {"Lando Calrissian", "Red Squadron Pilot"} <= legal(game, R) and "Biggs Darklighter" not in legal(game, R)


@pytest.mark.parametrize(("winner", "status"), [("R", "joined"), ("E", "locked"), ("D", "waiting")])
def test_the_enemy_may_attack_a_recruits_system_at_any_time(winner, status):
    game = Game(recruits=[LANDO])
    game.play("D")
    game.fight(winner, "Bespin")
    assert game.state.sides[R].recruits[0].status == status
    assert ("Lando Calrissian" in {card.name for card in legal_pilots(game.state, R, 9)}) == (status == "joined")


@pytest.mark.parametrize(("settings", "keeps"), [({}, False), ({"chances_keep": "on"}, True)])
def test_a_recruit_chance_lasts_one_turn_unless_chances_keep(settings, keeps):
    game = Game(recruits=[LANDO], **settings)
    game.play("RR DD")
    assert ("Bespin" in game.state.targets(R)) == keeps


def test_a_recruits_system_is_open_when_it_is_the_only_target():
    game = Game(file=small_map(5), recruits=[(R, "Han Solo", "S2")])
    game.play("RE")
    assert game.state.targets(R) == ["S2"]


def test_recruits_are_five_unique_pilots_of_the_faction_on_neutral_systems():
    game = Game(start=False)
    for pilot, system, why in [
        ("Darth Vader", "Hoth", "no unique Rebel pilot"),
        ("Rookie Pilot", "Hoth", "no unique Rebel pilot"),
        ("Han Solo", "Mon Calamari", "home system"),
    ]:
        with pytest.raises(Refused, match=why):
            game.do(R, AssignRecruit, pilot=pilot, system=system)
    game.do(R, AssignRecruit, pilot="luke skywalker", system="Dagobah")
    game.press(E, "Deal recruits")
    assert game.state.waiting(R)["Dagobah"].name == "Luke Skywalker"
    assert [len(game.state.waiting(side)) for side in (R, E)] == [5, 5]
    with pytest.raises(Refused, match="all 5"):
        game.do(R, AssignRecruit, pilot="Jan Ors", system="Ilum")
    game.do(R, DismissRecruit, pilot="Han Solo")
    game.do(R, AssignRecruit, pilot="Jan Ors", system="Ilum")
    game.do(GM, Start)
    with pytest.raises(Refused, match="lobby only"):
        game.do(R, AssignRecruit, pilot="Jan Ors", system="Hoth")


def test_a_side_played_as_scum_has_scum_pilots_and_recruits():
    game = Game(start=False, recruits=[LANDO])
    game.do(GM, Set, setting="scum", value="Rebels")
    assert "dropped: Lando Calrissian" in game.said
    game.press(R, "Deal recruits")
    assert "Bossk" in game.said and "Binayre Pirate" in legal(game, R) and "Prototype Pilot" not in legal(game, R)


def test_winning_the_last_recruit_earns_no_chance_at_another():
    game = Game(recruits=[LANDO])
    game.play("R")
    game.fight("R", "Bespin")
    assert game.renown == (3, 1) and "A chance" not in game.said


def test_larger_sizes_say_when_the_cap_holds_them_down(game):
    game.do(GM, Set, setting="battle_sizes", value="200 400 600")
    assert "stop at 300 points" in game.said
    game.do(GM, Set, setting="battle_sizes", value="60 120 180")
    assert "stop at" not in game.said


def test_whoever_destroys_the_base_heads_the_standings_with_fewer_systems():
    game = Game(major_victories="off")
    game.play("E" * 11 + "R" * 9)
    game.storm("R")
    assert RULESET.reports.standings(game.state).rows == [[R, 11, 10], [E, 12, 12]]


def test_the_roster_has_the_sides_own_forces_then_what_comes_next_then_the_legal_pilots():
    game = Game(recruits=[LANDO])
    game.play("R")
    game.do(R, Casualty, name="R2-D2")
    sections = {
        section.title: plain("\n".join(section.lines)) for section in RULESET.reports.roster(game.state, R).sections
    }
    assert list(sections) == ["Special Recruits", "The fallen", "At Renown 3", "Legal pilots"]
    assert "A chance" in sections["At Renown 3"] and "Tarn Mison" in sections["At Renown 3"]
    assert "Rookie Pilot" in sections["Legal pilots"] and "Tarn Mison" not in sections["Legal pilots"]


def test_a_turn_lapses_into_a_nudge_and_never_a_forfeit(game):
    game.skip(days=60)
    assert [notice.card.title for notice in game.notices if notice.reminder] == ["Reminder: Turn 1"] * 2 + [
        "Time is up: Turn 1"
    ]
    game.fight("R")
    assert game.renown == (2, 1)
