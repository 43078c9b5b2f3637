"""Main and side battles, downtimes left unfinished, the calendar and seasons."""

import re
from datetime import UTC, datetime, timedelta

from rules.core.battles.results import Cancel, Result
from rules.core.lifecycle import End
from rules.core.seats.seating import Join, Leave
from rules.core.time.deadlines import ExtendDeadline, Pause, Resume, SetDeadline
from rules.games.necromunda import RULESET
from rules.games.necromunda.battles.challenges import Challenge
from rules.games.necromunda.battles.takeovers import AttackTerritory
from rules.games.necromunda.downtime.income import Income, KeepIncome
from rules.games.necromunda.downtime.injuries import Injury
from rules.games.necromunda.downtime.rewards import Rewards
from rules.games.necromunda.gangs.bookkeeping import Hire
from rules.games.necromunda.gangs.founding import Found
from rules.games.necromunda.seasons import CloseSeason
from tests.games.necromunda.game import A, B, C, Game
from tests.harness.table import GM, START, words


def kinds(game):
    found = re.findall(r"A (main|side) battle for (\w+)", game.said)
    return [kind for kind, who in found for _ in range(1 + (who == "both"))]


def due(game):
    return game.state.timers["deadline"].due


def test_main_or_side_is_per_gang_and_a_slot_can_be_saved():
    game = Game()
    assert kinds(game.open(side=True)) == ["side", "main"]
    game.settle().do(A, Challenge, opponent=C)
    game.press(C, "Make it my side battle")
    assert kinds(game) == ["main", "side"]
    assert kinds(game.settle(A, A, C).open()) == ["main", "main"]
    assert kinds(game.settle().open(A, C)) == ["side", "main"]


def test_a_battle_opens_only_when_it_is_accepted():
    game = Game()
    game.do(A, Challenge, opponent=B)
    assert f"{B} press Accept" in game.refusal(A, Result, winner=A)
    assert "already challenged" in game.refusal(A, Challenge, opponent=B) and game.state.mains_left(B) == 2


def test_slots_do_not_carry_over_and_a_battle_keeps_its_cycle():
    game = Game().open().open(A, C)
    game.skip(weeks=2)
    assert f"left unplayed: {B} (1) and {C} (1)" in game.said
    game.do(A, AttackTerritory, opponent=B, territory="Water still")
    game.do(GM, Cancel, battle=f"{A} v {C}")
    assert game.settle(B).collect() == 40 and game[A].tried == {1: B}
    assert [game.state.mains_left(seat) for seat in (A, B, C)] == [2, 2, 2]


def test_income_is_paid_once():
    game = Game().fight()
    game.do(A, Income)
    shown = game.said
    game.do(A, Income)
    assert game.said == shown and "Nothing is rolled" in game.refusal(A, Income, dice="6")
    game.press(A, "Keep")
    credits = game[A].credits.balance
    assert "paid once" in game.refusal(A, Income) and "paid once" in game.refusal(A, KeepIncome.reroll)
    game.open().do(GM, Cancel)
    assert "paid once" in game.refusal(A, Income) and game[A].credits.balance == credits


def test_income_left_until_the_end_of_the_next_cycle_is_collected_with_no_optional_rolls():
    game = Game().give(A, "Iron slag", "Fighting pits", "Hab block").fight()
    game.do(B, Income, dice="2")
    game.open().skip(weeks=2)
    assert (game[A].credits.balance, game[B].credits.balance) == (0, 0)
    game.skip(weeks=2)
    (roll,) = game.last.entry.rolls
    assert (game[A].credits.balance, game[B].credits.balance) == (int(roll.faces[0]) * 10 + 50, 50)
    assert [notice.card.title for notice in game.last.notices] == [f"Receipt: {A}", f"Receipt: {B}", "Cycle 3"]
    assert "end of the next cycle" in game.refusal(A, Rewards, credits=5)


def test_a_rival_who_accepts_an_older_challenge_costs_the_gang_nothing():
    game = Game(b=1300).listed()
    game.do(A, Challenge, opponent=C)
    game.fight(B).press(C, "Accept")
    game.press(A, "Worthy defeat")
    game.do(A, Rewards, credits=25)
    game.do(A, Injury, fighter="Zed", dice="52")
    assert game.collect(dice="2") == 50
    assert (game[A].credits.balance, game[A].fighter("Zed").injuries) == (30 + 25 + 50, ["-1 BS"])


def test_a_finished_downtime_takes_late_entries_after_the_next_result():
    game = Game(b=1300).listed().fight(B)
    first = game[A].downtime.id
    game.collect()
    game.fight(A, A, C).do(A, Injury, fighter="Zed", dice="52")
    game.press(A, f"Worthy defeat in #{first} v {B}")
    game.do(A, Rewards, credits=25, battle=B)
    game.do(A, Injury, fighter="Zed", dice="53", battle=first)
    game.do(A, Rewards, credits=5)
    assert game.collect() == 40 and game[A].fighter("Zed").injuries == ["-1 BS", "-1 WS"]
    assert game[A].credits.balance == 40 + 30 + 25 + 5 + 40


def test_a_territory_lost_in_the_second_game_still_pays_for_the_first():
    game = Game().fight()
    game.do(C, AttackTerritory, opponent=A, territory="Bone shrine")
    game.press(A, "Accept")
    game.settle(C, A, C)
    assert "oldest battle comes first" in game.refusal(A, Rewards, credits=5, battle=C)
    assert (game.collect(), game.collect()) == (10 + 30, 10 + 20)


def test_a_gang_with_two_battles_open_gets_both_downtimes_in_turn():
    game = Game(b=1200, c=1300).open().open(A, C).settle(B).settle(C, A, C)
    game.press(A, "Worthy defeat")
    assert game.collect(dice="2") == 50 and game[A].credits.balance == 15 + 50
    game.press(A, "Worthy defeat")
    assert game.collect(dice="3") == 60 and game[A].credits.balance == 15 + 50 + 30 + 60


def test_reminders_go_only_to_gangs_with_main_battles_left():
    game = Game().fight().fight().open()
    game.notices.clear()
    game.skip(weeks=2)
    assert [notice.card.title for notice in game.notices] == ["Reminder: Cycle 1"] * 2 + ["Cycle 2"]
    assert [notice.pings for notice in game.notices] == [[game.key(C)]] * 2 + [[game.key(s) for s in (A, B, C)]]


def test_an_outage_of_three_cycles_makes_one_post_and_keeps_the_calendar():
    game = Game()
    game.outage(weeks=7, days=5)
    assert [notice.card.title for notice in game.last.notices] == ["Cycle 4"]
    assert "Cycles 1 to 3 ended" in game.said and due(game) == START + timedelta(weeks=8)
    game.notices.clear()
    game.skip(hours=1)
    assert not game.notices


def test_cycles_keep_their_local_hour_and_return_to_club_night_after_an_extension():
    game = Game(timezone="Europe/London")
    game.do(GM, SetDeadline, when=datetime(2027, 3, 18, 19, tzinfo=UTC), every="1 week")
    game.do(GM, ExtendDeadline, extra="2 days")
    game.skip(days=81)
    assert game.state.cycle == 3 and due(game) == datetime(2027, 4, 1, 18, tzinfo=UTC)


def test_a_pause_stops_the_cycles():
    game = Game()
    game.do(GM, Pause)
    game.skip(weeks=5)
    game.do(GM, Resume)
    assert game.state.cycle == 1 and due(game) == START + timedelta(weeks=7)


def test_a_late_joiner_plays_at_once_and_a_quitter_leaves_the_standings():
    game = Game().fight()
    game.skip(weeks=3)
    game.do("Late", Join, name="Late")
    assert "/gang found" in game.refusal(A, Challenge, opponent="Late")
    game.do("Late", Found, rating=1000)
    game.do(A, Leave)
    assert game.collect(B) == 40 and kinds(game.open("Late", B)) == ["main", "main"]
    assert [row[0] for row in RULESET.reports.standings(game.state).rows] == [B, C, "Late"]
    assert "Retired" in game.roster(A)


def test_standings_rank_main_wins_then_reputation_earned():
    game = Game().fight(A, side=True).fight(B, B, C).fight(C, C, A)
    game.do(C, Rewards, reputation=1)
    standings = RULESET.reports.standings(game.give(B, reputation=9).state)
    assert standings.columns == ("name", "rating", "credits", "reputation", "territories")
    assert [(row[0], row[3], row[4]) for row in standings.rows] == [(C, 2, 3), (B, 9, 3), (A, 1, 3)]


def test_a_season_closes_with_honours_and_play_carries_on():
    assert "No battle" in Game().refusal(GM, CloseSeason)
    game = Game(credits=5).fight(B)
    game.do(GM, CloseSeason)
    assert f"Champions: {B}" in game.said
    assert (game[B].titles, game[B].record.main_wins, game[B].credits.balance, game.collect(B)) == (1, 0, 5, 40)
    game.set("season_cycles", 2)
    game.fight(A).skip(weeks=4)
    assert "Season 2 is over" in game.said and f"Champions: {A}" in game.said and game.state.cycle == 3


def test_a_bar_is_dated_by_club_night_and_not_by_an_extension():
    game = Game()
    game.do(GM, SetDeadline, when=START + timedelta(days=3), every="1 week")
    game.do(GM, ExtendDeadline, extra="2 days")
    game.do(A, AttackTerritory, opponent=B, territory="Water still")
    game.press(B, "Accept")
    opens = int((START + timedelta(days=10)).timestamp())
    assert f"cycle 3, from {opens}" in game.settle(B).refusal(A, AttackTerritory, opponent=B, territory="Water still")


def test_an_earlier_deadline_shortens_only_this_cycle():
    game = Game().fight()
    game.do(GM, SetDeadline, when=START + timedelta(days=2))
    assert game.state.mains_left(A) == 1
    game.skip(days=2)
    assert (game.state.cycle, game.state.mains_left(A), due(game)) == (2, 2, START + timedelta(days=16))


def test_a_battle_with_a_quiet_opponent_is_called_off_with_no_gm():
    game = Game().open()
    game.press(A, "Ask to call it off")
    game.skip(hours=47)
    assert game.state.battles
    game.skip(hours=1)
    assert not game.state.battles and game.state.mains_left(A) == 2 and list(game.state.timers) == ["deadline"]


def test_an_objection_or_a_result_stops_a_call_off():
    game = Game().open()
    game.press(A, "Ask to call it off")
    game.press(B, "Decline")
    game.skip(days=3)
    game.press(A, "Ask to call it off")
    game.skip(days=1)
    game.do(B, Result, winner=B)
    game.skip(days=2)
    assert game[B].record.main_wins == 1


def test_a_battle_card_leaves_out_what_does_not_apply():
    game = Game(b=1095).give(A, "Iron slag", "Hab block", "Old ruins").give(B, "Drug den", "Corpse farm", "Mine")
    assert game.open().said == f"{A} v {B}\nA main battle for both.\nRating 1000 v 1095"
    assert Game(b=1100).open().said.endswith(f"Giant Killer for {A}\nWin: +10 credits")
    assert Game(a=1150).open().said.endswith("Win: +20 credits · +1 reputation\nWorthy: +10 credits")


def test_whoever_asks_to_call_off_can_withdraw_that():
    game = Game().open()
    game.press(A, "Ask to call it off")
    game.press(A, "Withdraw")
    game.skip(days=3)
    assert game.state.battles and "Ask to call it off" in game.offered(A)


def test_a_gang_with_no_main_battles_left_still_has_a_way_to_challenge():
    game = Game().fight().fight()
    game.press(A, "Challenge to a side battle", opponent=C)
    assert kinds(game) == ["side", "main"]


def test_a_gang_that_has_joined_but_is_not_founded_comes_last():
    game = Game().fight()
    game.do(B, Rewards, reputation=-1)
    game.do("Late", Join, name="Late")
    assert words(RULESET.reports.standings(game.state).card).endswith("4. Late · not yet founded")
    assert [row[0] for row in RULESET.reports.standings(game.state).rows] == [A, C, B]


def test_a_results_cards_have_at_most_five_buttons_that_work_for_every_gang_named():
    def cards(game):
        return {each.card.title: [b.label for ask in each.asks for b in ask.buttons] for each in game.last.notices}

    usual = ["Roll income", "Roll income (table dice)", "Enter rewards", "Enter casualties", "Open my downtime"]
    assert cards(Game().fight()) == {f"{A} beat {B}": usual}
    assert cards(Game(a=1300).fight()) == {
        f"{A} beat {B}": [],
        f"Downtime: {A}": usual,
        f"Downtime: {B}": ["Worthy defeat", "Not worthy", "Open my downtime"],
    }


def test_no_public_card_offers_to_keep_a_roll_that_it_does_not_show():
    game = Game().fight()
    game.do(A, Income)
    (notice,) = game.do(C, Leave).notices
    assert "Keep" in game.owed_by(A) and "Keep" not in [button.label for ask in notice.asks for button in ask.buttons]


def test_rebuilding_credits_end_with_their_downtime_when_another_is_waiting():
    game = Game(a=800).open().open(A, C).settle().settle(A, A, C)
    game.press(A, "Rebuild")
    assert game[A].rebuilding.balance == 100 and "banking ends this one" in game.said
    game.collect()
    assert game[A].rebuilding.balance == 0


def test_shopping_after_a_battle_opens_leaves_its_giant_killer_alone():
    game = Game(b=1150, credits=100).open()
    game.do(A, Hire, name="Late", cost=100)
    assert "stays at 1000" in game.said and game.settle()[A].credits.balance == 20


def test_six_gangs_play_six_cycles_with_no_gm():
    gangs = [A, B, C, "Drakes", "Eels", "Fangs"]
    game = Game(900, 950, 1000)
    for seat, rating in zip(gangs[3:], (1050, 1100, 1150), strict=True):
        game.do(seat, Join, name=seat)
        game.do(seat, Found, rating=rating)
    set_up = len(game.moves)
    for cycle in range(1, 7):
        ring = [A, *gangs[1:][cycle % 5 :], *gangs[1:][: cycle % 5]]
        pairs = list(zip(ring[:3], ring[:2:-1], strict=True))
        for attacker, defender in pairs:
            wanted = [name for name in game[defender].controlled if not game[attacker].owns(name)]
            if wanted and len(game[defender].controlled) == 3:
                game.do(attacker, AttackTerritory, opponent=defender, territory=wanted[0])
            else:
                game.do(attacker, Challenge, opponent=defender)
            game.press(defender, "Accept")
        assert len(game.state.battles) == 3
        # One result stands by silence, and one gang never touches its downtime.
        for attacker, defender in pairs:
            game.do(attacker, Result, winner=attacker)
            if attacker != A:
                game.press(defender, "Confirm")
        game.skip(days=3)
        for seat in gangs[:5]:
            game.collect(seat, dice=None)
        game.skip(days=11)
    records = [game[seat].record for seat in gangs]
    assert game.state.cycle == 7 and [record.battles for record in records] == [6] * 6
    assert sum(record.main_wins for record in records) == 18 and sum(record.takeovers for record in records) >= 6
    assert all(game[seat].credits.balance >= 5 * 20 for seat in gangs)
    titles = [notice.card.title for notice in game.notices if notice.audience.everyone]
    assert sum(title.startswith("Receipt: ") for title in titles) == 35
    assert sum(title.startswith("Reminder: Cycle") for title in titles) == 12
    assert [titles.count(f"Cycle {number}") for number in range(2, 8)] == [1] * 6
    assert all(move.member != game.key(GM) for move, _ in game.moves[set_up:])


def test_ending_the_campaign_names_the_champions_of_its_last_season():
    game = Game().fight(A)
    game.press(GM, "Close the season")
    game.fight(B, B, C).do(GM, End)
    assert game.state.winners == [B] and "Blades are the champions" in game.said and "🏆 Champions: Blades" in game.said


def test_a_campaign_that_ends_just_after_a_season_goes_by_the_seasons_won():
    game = Game().fight(B)
    game.press(GM, "Close the season")
    game.press(GM, "Close the season", end=True)
    assert game.state.winners == [B] and "1. Blades · 1 season won" in game.said
    assert "2. Anvils · 0 seasons won" in game.said and "Richest" not in game.said


def test_a_campaign_with_no_main_win_has_no_champions():
    game = Game().fight("draw")
    game.do(GM, End)
    assert (game.state.winners, game.state.outcome) == ([], "Ended by the GM.")
