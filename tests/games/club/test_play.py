import pytest

from rules.core.battles.results import Result, Rule
from rules.core.lifecycle import End
from rules.core.model import Refused
from rules.core.seats.seating import Leave
from rules.games.club.battles import Challenged, MakeChallenge, Target
from rules.games.club.earnings import RollOnClubTable
from tests.games.club.season import Season
from tests.harness.table import GM

SCORED = 'counters = { points = 0 }\nbattles = { scores = ["VP"], win = { points = "VP" } }\n'


@pytest.mark.parametrize("typed", ["1085-60", "1,085–60", "1085 : 60", "vp 1085 to 60", "1085 60"])
def test_a_score_is_mine_and_then_theirs(typed):
    club = Season(SCORED)
    club.game("Bo", "Ann", score=typed)
    assert club.last.entry.results[0].scores == {"VP": {"Bo": 1085, "Ann": 60}} and club.has("Bo") == 1085


@pytest.mark.parametrize("typed", [None, "85", "85-60-3", "85-60, 1-0", "8.5-6", "-5-60", "lots"])
def test_a_score_that_is_missing_or_unclear_is_refused_with_an_example(typed):
    with pytest.raises(Refused, match="Give the VP of Bo, then Ann, such as 85-60"):
        Season(SCORED).report("Bo", "Ann", score=typed)


def test_both_players_reporting_one_game_settles_it_once():
    club = Season(SCORED)
    club.report("Ann", "Bo", score="85-60")
    club.report("Bo", "Ann", "lost", score="60-85")
    assert club.table[0] == "Ann 85 1 1 0 0" and not club.state.battles


def test_scores_that_differ_are_a_dispute_and_giving_way_takes_the_other_side_s():
    club = Season(SCORED)
    club.report("Ann", "Bo", score="85-60")
    club.report("Bo", "Ann", "lost", score="60-75")
    assert "Ann 85, Bo 60" in club.said and "Ann 75, Bo 60" in club.said and club.has("Ann") == 0
    club.press("Ann", "Give way")
    assert club.has("Ann") == 75


def test_the_gm_may_rule_with_other_scores():
    club = Season(SCORED)
    club.report("Ann", "Bo", score="85-60")
    club.press("Bo", "Dispute")
    club.press(GM, "Bo won", score="50-70")
    assert club.has("Bo") == 70


def test_in_doubles_a_partner_can_t_confirm_and_both_partners_earn():
    club = Season("league")
    club.pair("ann & Bo vs Cy and Di")
    club.press("Bo", "Ann & Bo won")
    with pytest.raises(Refused, match="waiting for the other side"):
        club.do("Ann", Result, winner="Ann & Bo")
    club.press("Di", "Confirm")
    assert club.table == ["Ann 3 1 1 0 0", "Bo 3 1 1 0 0", "Cy 0 1 0 0 1", "Di 0 1 0 0 1"]


def test_a_battle_has_up_to_six_sides_whose_scores_follow_its_title():
    club = Season(SCORED, "A B C D E F G")
    with pytest.raises(Refused, match="2 to 6 sides"):
        club.pair("A, B, C, D, E, F, G")
    club.pair("A, B, C, D, E, F")
    club.press("F", "C won", score="1-2-30-4-5-6")
    club.press("A", "Confirm")
    assert club.table[0] == "C 30 1 1 0 0"


def test_head_to_head_and_opponents_break_ties_and_the_rest_share_a_place():
    rules = "counters = { points = 0 }\nbattles.win = { points = 3 }\nstandings.by = ['points', '%s']"
    club = Season(rules % "head to head")
    club.games("Bo>Ann Ann>Cy")
    assert [row[:2] for row in club.table] == ["Bo", "An", "Cy", "Di"]
    assert "3. Cy" in str(lines := club.rules.reports.standings(club.state).card.lines) and "3. Di" in str(lines)
    club = Season(rules % "opponents")
    club.games("Ann>Di Cy>Bo Bo>Di")  # opponents' means: Ann 0, Bo 1.5, Cy 3
    assert [row[:2] for row in club.table] == ["Cy", "Bo", "An", "Di"]


def test_leapfrog_puts_a_lower_winner_just_above_the_loser():
    club = Season("ladder")
    club.games("Di>Bo Ann>Cy")
    assert club.state.rungs == ["Ann", "Di", "Bo", "Cy"]


@pytest.mark.parametrize(("repeats", "then"), [("not twice running", "Ann>Cy Bo>Di"), ("once a round", "")])
def test_a_repeat_is_refused_until_its_rule_allows_it(repeats, then):
    club = Season(f'battles.repeats = "{repeats}"\nrounds = [{{ repeat = 2 }}]')
    club.games("Ann>Bo")
    with pytest.raises(Refused, match=repeats.removeprefix("not ")):
        club.report("Bo", "Ann")
    club.next()
    club.games(f"{then} Bo>Ann")


def test_a_game_against_a_guest_stands_unless_the_gm_says_otherwise():
    club = Season("counters = { points = 0 }\nbattles = { win = { points = 3 }, guests = 1 }")
    club.report("Ann", "guest")
    club.skip(days=2)
    assert club.has("Ann") == 3
    with pytest.raises(Refused, match="1 game a round against a guest"):
        club.report("Ann", "guest")


def test_a_challenge_holds_its_stake_and_declining_loses_it():
    club = Season("territories")
    free = next(name for name in club.state.book.places if name not in club.state.owners)
    club.do("Ann", MakeChallenge, opponent="Bo", territory=free)
    assert free not in [each.value for each in Target.suggest(club.state, "Cy", {"opponent": "Di"})]
    with pytest.raises(Refused, match="already at stake"):
        club.report("Cy", "Di", territory=free)
    club.press("Bo", "Decline")
    assert club.state.owners[free] == "Ann" and not Challenged.suggest(club.state, "Ann", {})
    club.do("Ann", Leave)
    assert len(club.state.owners) == 3


def test_claims_are_limited_approved_and_never_overdraw():
    club = Season("""
        counters = { gold = 60 }
        claims = [
            { name = "Doctor", gives = { gold = -50 }, roll = "Surgery" },
            { name = "Story", gives = { gold = "amount" }, approve = true, limit = "campaign" },
        ]
        tables.Surgery = { dice = "2D6", 2-6 = "Dies.", "7+" = { text = "Lives.", gives = { gold = "D3x10+1" } } }
    """)
    club.claim("Ann", "doctor", dice="3 4 2")
    assert "Lives." in club.said and club.has("Ann", "gold") == 31
    with pytest.raises(Refused, match="costs 50 gold, and you have 31"):
        club.claim("Ann", "Doctor")
    club.claim("Ann", "Story", amount=9)
    with pytest.raises(Refused, match="once a campaign"):
        club.claim("Ann", "Story", amount=9)
    assert club.has("Ann", "gold") == 31
    club.press(GM, "Approve")
    club.do("Ann", RollOnClubTable, name="Surgery", dice="6 6 1")
    assert club.has("Ann", "gold") == 51


def test_a_game_that_is_carried_over_earns_what_its_own_round_gave():
    club = Season("""
        counters = { points = 0 }
        rounds = [{ pairing = "swiss", lasts = "1 week", win = { points = 1 } }, { win = { points = 5 } }]
    """)
    club.skip(weeks=1)
    assert club.state.round == 1 and club.owed_by(GM) == ["Draw", "Void", "Carry over"]
    club.do(GM, Rule, winner="Cy")
    club.press(GM, "Carry over")
    club.games("Ann>Bo Ann>Bo")
    assert (club.state.round, club.has("Ann"), club.has("Cy")) == (2, 6, 1)


def test_the_campaign_ends_at_its_target():
    club = Season("counters = { points = 0 }\nbattles.win = { points = 3 }\nstandings.ends_at = 5")
    club.games("Bo>Ann Bo>Cy")
    assert club.state.outcome == "Bo won. Bo reached 5 points."


def test_a_claim_can_be_unticked_and_an_empty_form_confirms_nothing():
    club = Season("escalation")
    club.report("Ann", "Bo", claims="Fully painted")
    with pytest.raises(Refused, match="nothing has changed"):
        club.press("Bo", "Tick claims")
    club.press("Ann", "Tick claims")
    club.press("Bo", "Confirm")
    assert (club.has("Ann"), club.has("Ann", "painting")) == (3, 0)


def test_club_night_is_offered_only_the_challenges_that_are_legal():
    club = Season('battles.challenges = 2\nstandings = { ladder = "swap", reach = 1 }')
    assert club.rules.match(club.state, "Ann", "Cy") is None
    match = club.rules.match(club.state, "Bo", "Cy")
    club.do("Bo", match.answer.action, **match.answer.values)
    assert club.owed_by("Cy") == ["Accept", "Decline"]
    assert (match.times, club.rules.match(club.state, "Bo", "Ann").times) == (2, 1)


def test_the_chart_and_the_digest_follow_what_the_table_is_ranked_by():
    season = Season("territories")
    table = season.rules.reports.standings(season.state)
    assert table.score_title == "Territories"
    assert table.scores == {seat: len(season.state.held_by(seat)) for seat in season.state.playing}


def test_an_endless_league_that_the_gm_ends_has_its_winner_and_awards():
    season = Season("league")
    season.games("Bo>Ann Bo>Cy")
    season.do(GM, End)
    assert "🏆 Bo won" in season.said and "Busiest: Bo, with 2 games." in season.said
    assert (season.state.winners, season.state.outcome) == (["Bo"], "Bo won. Ended by the GM.")


@pytest.mark.parametrize(("rules", "games"), [("league", ""), ("escalation", "Bo>Ann")])
def test_a_campaign_that_is_ended_unplayed_or_cut_short_has_no_winner(rules, games):
    season = Season(rules)
    season.games(games)
    season.do(GM, End)
    assert not season.state.winners and "🏆" not in season.said


def test_the_button_that_ends_a_round_is_for_that_round_alone():
    season = Season("escalation")
    (first,) = (prompt.token for prompt in season.prompts if prompt.gm)
    season.press(GM, "End round 1")
    assert season.state.round == 2 and first not in {prompt.token for prompt in season.prompts}


def test_a_player_sits_out_and_rolls_and_the_gm_pairs_by_buttons():
    season = Season("swiss")
    season.press("Ann", "Sit out the next round, or come back in")
    assert season.state.players["Ann"].sits_out
    season = Season("territories")
    season.press("Ann", "Roll on a table", name="Salvage", dice="3")
    assert season.has("Ann", "credits") == 10
    season.press(GM, "Pair a battle", players="Ann v Bo")
    assert season.pairs == [{"Ann", "Bo"}]
