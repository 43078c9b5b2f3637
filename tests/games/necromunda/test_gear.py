"""The stash, a fighter's gear and advances, and the crew's XP."""

import pytest

from rules.games.necromunda import RULESET
from rules.games.necromunda.battles.challenges import Challenge
from rules.games.necromunda.downtime.injuries import Injury
from rules.games.necromunda.gangs.bookkeeping import EditFighter
from rules.games.necromunda.gangs.experience import CrewXp
from rules.games.necromunda.gangs.gear import Give, Sell, Spend, Unequip
from rules.games.necromunda.gangs.imports import ImportGang
from tests.games.necromunda.game import A, B, C, Game


def test_what_is_bought_is_seen_given_taken_back_and_sold():
    game = Game(credits=100).listed()
    for _ in range(2):
        game.do(A, Spend, amount=15, item="Lasgun")
    game.do(A, Spend, amount=10, item="Axe", fighter="Zed")
    game.do(A, Spend, amount=5)
    assert "Stash\n2 × Lasgun · 15 credits\nTerritories" in game.roster(A) and game[A].rating == 1010
    assert "Did you mean Lasgun?" in game.refusal(A, Give, item="Lasgn", fighter="Zed")
    game.press(A, "Give from the stash", item="lasgun", fighter="Zed")
    assert (game[A].fighter("Zed").gear, game[A].rating, len(game[A].stash)) == ("Axe, Lasgun", 1025, 1)
    assert "costs 225 in all" in game.refusal(A, Unequip, item="Zed: Axe", cost=300)
    game.press(A, "Put gear in the stash", item="Zed: Axe", cost=10)
    game.press(A, "Sell from the stash", item="Axe", amount=5)
    assert (game[A].fighter("Zed").gear, game[A].rating, game[A].credits.balance) == ("Lasgun", 1015, 60)
    game.do(A, Sell, amount=5, item="Rope")
    assert "nothing was removed" in game.said and [item.name for item in game[A].stash] == ["Lasgun"]


def test_what_rebuilding_credits_buy_cannot_go_to_the_stash():
    game = Game().listed().fight()
    game.do(A, Injury, fighter="Zed", dice="66")
    game.press(A, "Rebuild")
    game.do(A, Spend, amount=50, item="Bolter", fighter="Boss")
    assert "can't go to the stash" in game.refusal(A, Unequip, item="Boss: Bolter", cost=50)


@pytest.mark.parametrize(
    "lines", ["Boss 2; Runt 1", "boss: +2 XP\nKrag: \nZed: 0\nRunt: 1", "Boss 2, Runt 1", "Boss, 2\nRunt+1;"]
)
def test_the_crews_xp_is_added_in_one_post(lines):
    game = Game().listed()
    game.do(A, EditFighter, name="Boss", xp=11)
    (notice,) = game.do(A, CrewXp, lines=lines).notices
    assert [each.xp for each in game[A].fighters] == [13, 0, 0, 1]
    assert notice.audience.everyone and "Boss: 13 XP = 11 + 2" in game.said


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        ("Boss 2; Rnut 1", "Did you mean Runt?"),
        ("Boss 2; Runt", "a name and then the XP"),
        ("Boss 2; boss 1", "named twice"),
        ("Boss -1", "has 0 XP"),
        ("Boss:", "Nobody gains"),
    ],
)
def test_unclear_xp_is_refused(lines, why):
    assert why in Game().listed().refusal(A, CrewXp, lines=lines)


def test_the_number_in_a_name_is_never_taken_for_xp():
    game = Game()
    game.do(A, ImportGang, lines="Ganger, 50\nGanger, 60")
    assert "is a fighter's name" in game.refusal(A, CrewXp, lines="Ganger 2")
    game.do(A, CrewXp, lines="Ganger: 2; Ganger 2 1")
    assert [each.xp for each in game[A].fighters] == [2, 1]


def test_advances_and_skills_are_added_to_and_can_be_rewritten():
    game = Game().listed()
    game.press(A, "Add XP or an advance", name="Krag", gained="+1 WS", advance=20)
    game.press(A, "Add XP or an advance", name="Krag", gained="+1 T", skill="Dodge")
    krag = game[A].fighter("Krag")
    assert (krag.advances, krag.skills, krag.cost) == ("+1 WS, +1 T", "Dodge", 320)
    game.do(A, EditFighter, name="Krag", skills="none", notes="Owes Boss")
    assert (game[A].fighter("Krag").skills, game[A].fighter("Krag").notes) == ("", "Owes Boss")


def test_club_night_pairs_gangs_that_have_no_battle_or_challenge_between_them():
    game = Game().open(A, C)
    match = RULESET.match(game.state, A, B)
    assert match.times == 1 and RULESET.match(game.state, A, C) is None
    game.do(A, match.answer.action, **match.answer.values)
    assert RULESET.match(game.state, B, A) is None
    game.do(B, Challenge, opponent=A)
    assert len(game.state.battles) == 2
