"""Correcting a result keeps the battles that were played since."""

import pytest

from rules.campaigns.corrections import plans, undo
from rules.core.settings import Set
from rules.games.civil_war.attacks import AttackSystem
from rules.games.civil_war.bases import Relocation
from rules.games.civil_war.major_victories import MajorVictory
from rules.games.civil_war.squadrons.casualties import Casualty
from tests.games.civil_war.game import E, Game, R
from tests.harness.corrections import on_disk
from tests.harness.table import GM, words

LUKE = (R, "Luke Skywalker", "Tatooine")


@pytest.fixture
def correct(tmp_path):
    async def correct(game, label, winner=None):
        """The GM changes an entry's winner, or undoes it. Gives the preview."""
        async with on_disk(game, tmp_path) as (campaigns, campaign, gm):
            plan = await plans.plan(await campaigns.journal(campaign), gm.user, label, winner)
            await undo.carry_out(campaigns, plan, gm.now)
        game.carry_on_from(campaign.state)
        return words(plan.preview)

    return correct


def result(game, number):
    """The entry that settled the nth battle."""
    return [outcome.entry.label for _, outcome in game.moves if outcome.entry.results][number - 1]


async def test_a_major_victory_that_a_correction_earns_is_owed_now_and_erases_nothing(game, correct):
    for system, winner in zip(["Naboo", "Hoth", "Ilum", "Kessel", "Rodia", "Ryloth"], "ERREER", strict=True):
        game.fight(winner, system)
    preview = await correct(game, result(game, 4), R)
    assert game.renown == (5, 3)
    assert game.state.held_by(R) == ["Hoth", "Ilum", "Kessel", "Mon Calamari", "Ryloth"]
    assert game.state.held_by(E) == ["Coruscant", "Naboo", "Rodia"]
    assert "Rebels: put an enemy system out of play" in preview
    game.do(R, MajorVictory.use, system="Rodia")
    assert "Turn 7: Rebels to attack" in game.said


async def test_a_battle_stands_without_the_recruit_chance_that_it_used(correct):
    game = Game(recruits=[LUKE], major_victories="off")
    game.play("RR")
    game.fight("R", "Tatooine")
    game.play("EE")
    await correct(game, result(game, 1), E)
    assert (game.renown, game.held, game.state.turn) == ((3, 4), (3, 4), 6)
    assert game.state.joined(R) == {"lukeskywalker"}


async def test_a_death_entry_loses_only_the_recruit_who_never_joined(correct):
    game = Game(recruits=[LUKE])
    game.play("D")
    game.fight("R", "Tatooine")
    game.do(R, Casualty, name="Luke Skywalker, R2-D2")
    preview = await correct(game, result(game, 2), E)
    assert game.state.sides[R].fallen == ["R2-D2"]
    assert "Luke Skywalker is a Special Recruit who has not joined" in preview


async def test_a_battle_for_a_system_that_is_now_taken_gives_renown_and_no_ground(game, correct):
    game.fight("D", "Hoth")
    game.fight("E", "Hoth")
    preview = await correct(game, result(game, 1), R)
    assert (game.renown, game.state.owners["Hoth"]) == ((2, 2), R)
    assert "Renown and no ground" in preview


async def test_an_old_battle_that_is_opened_again_counts_in_its_own_turn(correct):
    game = Game(recruits=[LUKE])
    game.play("ERRE")
    await correct(game, result(game, 1))
    assert (game.renown, game.state.turn) == ((3, 2), 4)
    assert "Confirm" in game.owed_by(E) and "Attack a system" not in game.owed_by(R)
    game.report("R")
    # Rebels won turns 1 to 3, and reached Renown 3 in turn 2, so that chance was for turn 3.
    assert (game.renown, game.state.sides[R].chances, game.state.sides[E].wins_running) == ((4, 2), 0, 1)
    assert "Decline" in game.owed_by(R)


async def test_the_use_of_a_major_victory_stands_when_it_is_earned_sooner(game, correct):
    game.fight("E", "Hoth")
    game.play("ERRR")
    game.do(R, MajorVictory.use, system="Hoth")
    await correct(game, result(game, 2), R)
    assert game.state.ruined == ["Hoth"] and "Decline" not in game.owed_by(R)


async def test_a_battle_keeps_the_size_at_which_it_was_declared(game, correct):
    label = game.do(GM, Set, setting="max_points", value="150").entry.label
    game.do(R, AttackSystem, name="Naboo")
    await correct(game, label)
    assert [assault.points for assault in game.state.unsettled] == [150]


async def test_an_assault_stands_though_the_base_would_not_have_been_found(correct):
    game = Game(major_victories="off")
    game.play("E" * 5 + "R" * 9)
    game.storm("E")
    game.do(E, Relocation.move, system="Yavin")
    await correct(game, result(game, 6), E)
    assert (game.renown, game.state.sides[E].base) == ((9, 8), "Yavin")


def level_war():
    game = Game(map="short", major_victories="off")
    game.play("RE" * 7)
    return game


async def test_a_final_battle_that_was_played_stands_but_decides_nothing_while_a_system_is_neutral(correct):
    game = level_war()
    game.report("E")
    preview = await correct(game, result(game, 1), "draw")
    assert (game.state.phase, game.renown, game.held) == ("live", (13, 17), (7, 8))
    assert "does not decide the war" in preview and "Attack a system" in game.owed_by(R)


async def test_a_final_battle_that_was_not_played_is_called_off_while_a_system_is_neutral(correct):
    game = level_war()
    await correct(game, result(game, 1), "draw")
    assert not game.state.battles and "Attack a system" in game.owed_by(R)


async def test_a_final_battle_that_followed_a_declined_major_victory_stands_without_it(correct):
    game = Game(map="short")
    game.play("RRE RRE RRE ER EEE")
    game.press(E, "Decline")
    game.report("R")
    preview = await correct(game, result(game, 14), "draw")
    # Each side has 1 Renown, and 2 for each win. Rebels won seven systems and the final battle.
    assert (game.state.phase, game.renown, game.held) == ("live", (17, 13), (8, 7))
    assert "does not decide the war" in preview and "Attack a system" in game.owed_by(R)
