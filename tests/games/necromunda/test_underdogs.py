import pytest

from rules.games.necromunda.battles.challenges import Challenge
from rules.games.necromunda.battles.equaliser import Equalise, PickBoons
from rules.games.necromunda.gangs.bookkeeping import SetRating
from tests.games.necromunda.game import A, B, Game

TABLE = [
    ((0, 95, 99), (0, 0), (0, 0)),
    ((100, 145, 149), (10, 0), (0, 0)),
    ((150, 195), (20, 1), (10, 0)),
    ((200, 245), (30, 1), (15, 1)),
    ((250, 295), (50, 1), (25, 1)),
    ((300, 345), (60, 2), (30, 1)),
    ((350, 395), (70, 2), (35, 1)),
    ((400, 445), (80, 2), (40, 2)),
    ((450, 495, 499), (90, 3), (45, 2)),
    ((500, 2000), (100, 3), (50, 2)),
]


def gained(game, seat):
    return game[seat].credits.balance, game[seat].reputation.balance - 1


@pytest.mark.parametrize(("gap", "win", "worthy"), [(gap, *pay) for gaps, *pay in TABLE for gap in gaps])
def test_each_edge_of_the_giant_killer_table(gap, win, worthy):
    assert gained(Game(a=1000 + gap).fight(B), B) == win
    assert gained(Game(a=1000 + gap).fight("draw"), B) == worthy
    game = Game(a=1000 + gap).fight(A)
    assert ("Worthy defeat" in game.offered(B)) == any(worthy) == ("bottle out" in game.said)
    assert gained(game, B) == (0, 0)
    if any(worthy):
        game.press(B, "Worthy defeat")
    assert gained(game, B) == worthy and gained(game, A) == (0, 0) and "Worthy defeat" not in game.offered(B)


def test_a_worthy_defeat_pays_only_if_claimed_which_can_follow_income():
    game = Game(a=1300).fight(A)
    game.press(B, "Not worthy")
    assert gained(game, B) == (0, 0)
    game = Game(a=1300).fight(A)
    assert game.collect(B) == 40
    game.press(B, "Claim a worthy defeat")
    assert gained(game, B) == (70, 1)


def test_ratings_are_from_before_the_battle_and_a_side_battle_counts():
    game = Game(b=1300).open(side=True)
    game.do(A, SetRating, value=1400)
    assert gained(game.settle(A), A) == (60, 2)


def test_the_equaliser_can_go_to_the_gang_with_the_higher_rating():
    game = Game(a=1400, b=1100).open()
    game.do(B, Equalise, crew=1100, enemy_crew=950)
    assert f"{A} have the cheaper crew.\n150 credits = 1100 − 950" in game.said
    game.press(A, "3 tactics cards · 150 credits")
    assert "All spent" in game.said
    game.do(B, Challenge, opponent=A)
    assert "Tactics cards: 3 at random" in game.said
    assert gained(game.settle(B), B) == (60, 2)


@pytest.mark.parametrize(
    ("gap", "cards", "hundreds", "third"),
    [(45, 0, 0, 0), (50, 1, 0, 0), (200, 4, 6, 0), (205, 0, 6, 0), (250, 0, 6, 1)],
)
def test_only_affordable_boons_are_offered(gap, cards, hundreds, third):
    game = Game().open()
    game.do(A, Equalise, crew=500, enemy_crew=500 + gap)
    labels = game.owed_by(A)
    assert sum("tactics" in label for label in labels) == cards
    assert sum(label.endswith("· 100 credits") and "tactics" not in label for label in labels) == hundreds
    assert sum(label.endswith("· 250 credits") for label in labels) == third
    assert f"Extra fighters · up to {min(gap, 200)} credits" in labels


def test_only_xp_repeats_and_change_is_lost():
    game = Game().open()
    game.do(A, Equalise, crew=500, enemy_crew=1150)
    for boon in ("xp", "xp", "nerve"):
        game.do(A, PickBoons.pick, boon=boon)
    assert "Only the XP boon" in game.refusal(A, PickBoons.pick, boon="nerve")
    assert "200 at most" in game.refusal(A, PickBoons.add_fighters, cost=205)
    assert "whole gap" in game.refusal(A, PickBoons.pick, boon="cards")
    assert "no Equaliser" in game.refusal(B, PickBoons.pick, boon="xp")
    game.do(A, PickBoons.add_fighters, cost=180)
    game.do(A, PickBoons.pick, boon="last")
    assert "+2 XP" in game.said and "70 of 650 is left over" in game.said and game[A].credits.balance == 0


def test_the_buttons_of_one_pick_do_not_work_for_the_next():
    game = Game().open()
    game.do(A, Equalise, crew=500, enemy_crew=1150)
    (before,) = (prompt.token for prompt in game.prompts if isinstance(prompt.decision, PickBoons))
    game.press(A, "Extra XP · 100 credits")
    assert "Extra XP · 100 credits" in game.owed_by(A) and before not in game.last.position.by_token
