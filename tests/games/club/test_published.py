"""Eight sets of rules that clubs have published. Each table was worked out from the rules, game by game."""

import pytest

from rules.core.model import Refused
from rules.core.seats.seating import Join
from tests.games.club.season import Season
from tests.harness.table import GM, plain


def test_an_x_wing_league_scores_one_game_a_week_and_six_in_the_season():
    club = Season(
        """
        counters = { points = 0 }
        battles = { win = { points = 5 }, draw = { points = 1 }, per_round = 1, per_campaign = 6 }
        rounds = [{ lasts = "1 week", repeat = 7 }]
        claims = [{ name = "Modified win", after = "win", gives = { points = -2 } }]
        """,
        "Ann Bo Cy",
    )
    club.games("Ann>Bo Ann>Cy")  # Ann 5, and nothing for her second
    club.skip(weeks=1)
    club.game("Ann", "Bo", claims="Modified win")  # Ann 8
    club.games("Bo=Cy")  # Cy 1; it is Bo's second
    club.skip(weeks=1)
    club.pair("Bo v Cy")
    club.games("Bo>Cy Bo>Ann")  # a make-up game, and then the week's own: Bo 10
    for _ in range(3):
        club.skip(weeks=1)
        club.games("Ann>Cy")  # Ann 13, 18, 23
    club.skip(weeks=1)
    club.games("Ann>Bo")  # her seventh
    club.skip(weeks=1)
    assert club.table == ["Ann 23 8 7 0 1", "Bo 10 6 2 1 3", "Cy 1 6 0 1 5"]
    assert club.state.winners == ["Ann"]


def test_x_wing_achievements_stack_and_have_their_awards():
    club = Season(
        """
        counters = { points = 0 }
        battles = { scores = ["ships destroyed"], win = { points = 10 }, loss = { points = 5 } }
        claims = [
            { name = "First blood", after = "battle", gives = { points = 2 } },
            { name = "Ace", after = "battle", gives = { points = 3 } },
        ]
        standings.awards = { Victor = "wins", Regular = "games", Reaper = "ships destroyed" }
        """,
        "Ann Bo Cy",
    )
    club.game("Ann", "Bo", score="3-1", claims="First blood, Ace, ace")  # Ann 15, Bo 5
    club.report("Cy", "Bo", "lost", score="4-2")
    club.press("Bo", "Tick claims", claims="First blood")
    club.press("Cy", "Confirm")  # Bo 17, Cy 5
    club.game("Cy", "Bo", score="3-0")  # Cy 15, Bo 22
    club.game("Ann", "Cy", score="1-0")  # Ann 25, Cy 20
    assert club.table == ["Ann 25 2 2 0 0", "Bo 22 3 1 0 2", "Cy 20 3 1 0 2"]
    assert list(map(plain, club.rules.reports.honours(club.state)[3:])) == [
        "Victor: Ann, with 2 wins.",
        "Regular: Bo and Cy, with 3 games.",
        "Reaper: Cy, with 7 ships destroyed.",
    ]


def test_a_40k_escalation_has_a_winner_for_each_round_and_for_the_whole():
    rounds = ", ".join(f'{{ name = "{size} points", lasts = "2 weeks" }}' for size in (750, 1000, 1250, 1500))
    club = Season(
        f"rounds = [{rounds}]"
        """
        counters = { points = 0 }
        battles = { win = { points = 1 } }
        claims = [
            { name = "Small unit", gives = { points = 1 } },
            { name = "Medium unit", gives = { points = 2 } },
            { name = "Large unit", gives = { points = 3 } },
            { name = "Fully painted", after = "battle", limit = "round", gives = { points = "round" } },
        ]
        standings = { by = ["points"], each_round = true }
        """,
        "Ann Bo",
    )
    club.games("Ann>Bo")
    club.claim("Bo", "Large unit")  # Ann 1, Bo 3
    club.skip(weeks=2)
    club.game("Ann", "Bo", claims="Fully painted")
    club.game("Ann", "Bo", claims="Fully painted")  # Ann 1 + 2 + 1
    club.claim("Bo", "Medium unit")  # Bo 2
    club.skip(weeks=2)
    club.claim("Ann", "Small unit")
    club.games("Bo>Ann")  # 1 each
    club.skip(weeks=2)
    club.game("Bo", "Ann", "lost", claims="Fully painted")  # Ann 1, Bo 4
    club.skip(weeks=2)
    assert club.table == ["Bo 10 5 1 0 4", "Ann 7 5 4 0 1"]
    assert list(map(plain, club.state.round_winners)) == [
        "Round 1 goes to Bo.",
        "Round 2 goes to Ann.",
        "Round 3 has no winner: all are level.",
        "Round 4 goes to Bo.",
    ]
    assert club.state.winners == ["Bo"]


def test_an_infinity_slow_grow_is_swiss_with_late_entry_and_three_scores():
    club = Season("""
        battles.scores = ["tournament", "objective", "victory"]
        rounds = [{ pairing = "swiss", lasts = "1 week", repeat = 10 }]
        standings.by = ["tournament", "objective", "victory"]
    """)
    assert club.pairs == [{"Ann", "Bo"}, {"Cy", "Di"}]
    club.game("Ann", "Bo", score="5-0, 8-2, 200-100")
    club.game("Di", "Cy", score="victory 150-120, tournament 4-1, objective 6-4")
    club.do("Ed", Join, name="Ed")
    club.skip(weeks=1)
    # The order is Ann, Di, Cy, Bo, Ed, and the last has the bye.
    assert club.pairs == [{"Ann", "Di"}, {"Cy", "Bo"}]
    club.game("Di", "Ann", score="4-3, 7-5, 100-180")  # Ann 8, 13, 380; Di 8, 13, 250
    club.game("Bo", "Cy", "draw", score="3-2, 5-4, 90-300")  # Bo 3, 7, 190; Cy 3, 8, 420
    assert club.table == ["Ann 2 1 0 1", "Di 2 2 0 0", "Cy 2 0 1 1", "Bo 2 0 1 1", "Ed 0 0 0 0"]
    for _ in range(8):
        club.skip(weeks=1)
        if club.state.closing:
            club.press(GM, "Void")
    assert club.state.round == 10
    assert {player.season.byes for player in club.state.players.values()} == {1, 2}


def test_a_blood_bowl_league_meets_once_each_and_then_has_its_cup():
    club = Season(
        """
        counters = { points = 0 }
        battles = { scores = ["touchdowns", "injuries"], win = { points = 3 }, draw = { points = 1 }, repeats = "once" }
        rounds = [
            { name = "League" },
            { name = "Last game", win = { points = 5 }, draw = { points = 2 } },
            { name = "Cup", pairing = "gm", win = {}, draw = {}, scores = [] },
        ]
        standings.by = ["points", "touchdowns difference", "injuries"]
        """,
        "A B C D E F G H",
    )
    last = ["AB", "CD", "EF", "GH"]
    for one in "ABCDEFGH":
        for other in "ABCDEFGH":
            if one < other and one + other not in last:
                # The earlier letter wins, 1-0 but for D's 2-0. F causes an injury in each win.
                club.game(one, other, score=f"{1 + (one == 'D')}-0, {int(one == 'F')}-0")
    with pytest.raises(Refused, match="each opponent once"):
        club.report("H", "A", score="1-0, 0-0")
    club.next()  # A and B have 18, C and D 12, E and F 6
    club.game("B", "A", score="1-0, 0-0")
    club.game("C", "D", "draw", score="1-1, 9-0")
    club.game("E", "F", "draw", score="0-0, 0-0")
    club.game("G", "H", score="1-0, 0-0")
    assert club.table == [
        *("B 23 7 7 0 0", "A 18 7 6 0 1"),
        *("D 14 7 4 1 2", "C 14 7 4 1 2"),  # touchdown difference: +6 and +2
        *("F 8 7 2 1 4", "E 8 7 2 1 4"),  # both −3, and then injuries: 2 and 0
        *("G 5 7 1 0 6", "H 0 7 0 0 7"),
    ]
    club.next()
    club.pair("B v A")
    club.games("A>B")
    assert club.table[:2] == ["B 23 8 7 0 1", "A 18 8 7 0 1"]


def test_a_40k_ladder_swaps_a_lower_winner_and_lifts_a_higher_one():
    club = Season('standings = { ladder = "swap", reach = 5 }', "A B C D E F G")
    with pytest.raises(Refused, match="6 places from you"):
        club.report("G", "A")
    club.games("G>B")  # A G C D E F B
    club.games("D>F")  # A G D C E F B
    club.games("A>G E=D")
    club.games("F>A")  # F G D C E A B
    assert "".join(row[0] for row in club.table) == "FGDCEAB"


def test_a_necromunda_dominion_fights_for_unclaimed_ground_and_then_for_held():
    club = Season(
        """
        counters = { credits = 0 }
        rounds = [
            { name = "Occupation", pairing = "gm", stake = "unclaimed" },
            { name = "Occupation", repeat = 2, stake = "unclaimed" },
            { name = "Downtime", pairing = "none", everyone = { credits = 250 } },
            { name = "Takeover", repeat = 3, stake = "held" },
        ]
        standings.by = ["territories", "credits"]
        [territories]
        Forge = { income = { credits = 30 } }
        Hab = { income = { credits = 10 }, copies = 2 }
        """,
        "Ann Bo Cy",
    )
    with pytest.raises(Refused, match="The GM pairs"):
        club.report("Ann", "Bo")
    club.pair("Ann v Bo", territory="Forge")
    club.games("Ann>Bo")
    club.next()  # Ann 30
    with pytest.raises(Refused, match="this round is for what is unclaimed"):
        club.report("Bo", "Ann", territory="Forge")
    club.game("Bo", "Cy", territory="Hab 1")
    club.game("Cy", "Ann", territory="Hab 2")
    club.next()  # Ann 60, Bo 10, Cy 10
    club.game("Bo", "Ann", territory="Forge")  # none is unclaimed
    club.next()  # Ann 60, Bo 50, Cy 20; and then 250 each
    club.pair("Ann, Bo, Cy")
    club.press("Cy", "Cy won")
    club.press("Ann", "Confirm")
    club.next()  # Ann 310, Bo 340, Cy 280
    club.game("Ann", "Bo", "draw", territory="Forge")
    club.game("Ann", "Cy", territory="Hab 2")
    club.next(3)  # Ann 340, Bo 460, Cy 280
    assert club.table == ["Bo 460 5 2 1 2 2", "Ann 340 6 2 1 3 1", "Cy 280 4 2 0 2 0"]
    assert club.state.winners == ["Bo"]


def test_40k_planets_are_attacked_from_next_door_unless_they_are_empty():
    club = Season(
        """
        teams = ["Order", "Chaos"]
        counters = { resources = 0 }
        battles.opponents = "other teams"
        rounds = [{ repeat = 2, stake = "any" }]
        map = { held_by = "team", adjacent = true }
        [territories]
        West = { owner = "Order", income = { resources = 100 }, links = ["Core 1"] }
        "Core 1" = { income = { resources = 200 }, links = ["Core 2"] }
        "Core 2" = { income = { resources = 200 }, links = ["Core 3"] }
        "Core 3" = { income = { resources = 200 }, links = ["Core 4"] }
        "Core 4" = { income = { resources = 200 }, links = ["East"] }
        East = { owner = "Chaos", income = { resources = 100 } }
        """,
        "A B C D E V W X Y Z",
        teams="Order " * 5 + "Chaos " * 5,
    )
    with pytest.raises(Refused, match="not next to a territory of Order"):
        club.report("A", "V", territory="East")
    with pytest.raises(Refused, match="on your team"):
        club.report("A", "B")
    club.game("A", "V", territory="Core 4")
    club.game("W", "B", territory="Core 2")
    club.next()  # each side has 300, which is 60 an army
    club.game("A", "X", territory="East")
    club.game("C", "Y", territory="Core 1")
    club.next()  # Order gains 600, and Chaos 200
    assert club.table[:2] == ["A 180 2 2 0 0 4", "C 180 1 1 0 0 4"] and club.table[5] == "W 100 1 1 0 0 1"
    assert club.state.outcome.startswith("Order won") and club.state.winners == list("ABCDE")
