"""Contact, withdrawal, battles, wings, neutrals and convoys."""

import re
from base64 import b64encode
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.core.model import Refused
from rules.games.imperial_storm.battles import sheet
from rules.games.imperial_storm.battles.results import Result, Sheet, Void
from rules.games.imperial_storm.battles.tactics import SendTactics
from rules.games.imperial_storm.contact.rearguard import Withdrawal
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.orders.buying import Buy
from rules.games.imperial_storm.orders.moves import Strike
from rules.games.imperial_storm.orders.organising import Organise
from rules.games.imperial_storm.state import Ship, Squadron, Team
from tests.games.imperial_storm.game import SCENARIO, Game, by_name, clash, upload
from tests.harness.table import GM

CONVOY = (
    SCENARIO + 'convoy = [{ name = "Ore", turn = 2, region = "Near", escort = "X-wing", resources = 600, points = 6 }]'
)


def joined(red, blue, **options):
    game = clash(red, blue, **options)
    game.press("Red", "Fight")
    game.press("Blue", "Fight")
    return game


def test_fleets_that_swap_regions_meet_in_one_of_them_by_a_roll():
    places = set()
    for seed in range(8):
        game = Game("ISD", "Storinal: ISD", seed=seed)
        game.move("Red", "Storinal")
        game.turn()
        game.move("Blue", "Near")
        game.turn()
        assert game.where("Red") == game.where("Blue") and list(game.state.contacts) == [game.where("Red")]
        places.add(game.where("Red"))
    assert places == {"Near", "Storinal"}


@pytest.mark.parametrize(
    ("red", "blue", "legal"),
    [
        ("VSD, Corvette", "Nebulon", ["Fight", "Withdraw"]),
        ("VSD, Corvette", "Interdictor", ["Fight", "Hit and fade", "Scuttle"]),
        ("Corvette", "ISD, Interdictor", ["Fight", "Scuttle", "Surrender"]),
        ("VSD", "ISD", ["Fight", "Scuttle"]),
    ],
)
def test_only_the_legal_choices_are_offered(red, blue, legal):
    assert clash(red, blue).choices("Red") == legal


def test_if_both_withdraw_neither_pays():
    game = clash("VSD, Lancer", "Nebulon, Carrier")
    game.withdraw("Red")
    game.withdraw("Blue")
    assert (game.worth("Red"), game.worth("Blue"), game.where("Red"), game.where("Blue")) == (700, 550, "Near", "Far")


def test_a_choice_is_sealed_and_silence_means_fight():
    game = clash("VSD, Lancer", "Nebulon, Carrier")
    before = game.report("Blue")
    game.withdraw("Red")
    assert game.report("Blue") == before
    game.skip(days=2)
    assert (game.state.turn, game.worth("Red"), game.where("Red")) == (3, 550, "Near")


def test_an_outage_or_an_unplayed_battle_forfeits_nothing():
    game = clash("ISD", "ISD")
    game.outage(days=5)
    assert "Fight" in game.choices("Red")
    game.skip(days=20)
    assert game.state.contacts["Storinal"].battle and (game.state.turn, game.worth("Red")) == (2, 1200)


@pytest.mark.parametrize(("choice", "confirm"), [("Scuttle", "scuttling"), ("Surrender", "surrender")])
def test_scuttling_and_surrender_lose_the_force_after_a_second_tap(choice, confirm):
    game = clash("Corvette", "ISD")
    game.press("Blue", "Fight")
    game.press("Red", choice)
    assert game.worth("Red") == 100
    game.press("Red", f"Confirm {confirm}")
    assert game.worth("Red") == 0 and game.state.outcome.startswith("Victory for Blue")


def test_the_admiral_may_change_the_rearguard():
    game = clash("Nebulon, X-wing, Lancer", "VSD, Carrier, Lancer")
    game.press("Red", "Withdraw")
    assert "250 points\n↳ X-wing 1: 5\n" in game.said
    for typed, cause in (
        ("X-wing 1: 13", "from 0 to 12"),
        ("ISD 1", "no ship or squadron"),
        ("Lancer 1", "you need 250"),
    ):
        with pytest.raises(Refused, match=cause):
            game.press("Red", "Change rearguard", rearguard=typed)
    game.press("Red", "Change rearguard", rearguard="lancer 1\nx-wing 1 x2")
    game.press("Red", "Confirm withdrawal")
    game.press("Blue", "Fight")
    assert (list(game.ships("Red")), game.squadrons("Red")["X-wing 1"].craft) == (["Nebulon 1"], 10)


WAR = Game().state


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(list(WAR.scenario.ships)), max_size=3),
    st.lists(st.tuples(st.sampled_from(list(WAR.scenario.fighters)), st.integers(1, 5)), max_size=2),
    st.integers(1, 3000),
)
def test_the_proposed_rearguard_is_the_cheapest_of_all_that_the_rules_allow(kinds, flights, threat):
    ships = {f"S{n}": Ship(id=f"S{n}", name="", kind=kind, force="Alpha") for n, kind in enumerate(kinds)}
    squadrons = {
        f"F{n}": Squadron(id=f"F{n}", name="", kind=kind, wing="", craft=craft)
        for n, (kind, craft) in enumerate(flights)
    }
    presence = units.Presence(ships, squadrons)
    withdrawal = Withdrawal(WAR, Team(ships=ships, squadrons=squadrons), presence, threat)
    whole, allowed = presence.strength, []
    for numbers in product(*(range(most + 1) for most in whole.values())):
        given_up = dict(zip(whole, numbers, strict=True))
        worth = withdrawal.value(given_up)
        clause = all(given_up[name] == whole[name] for name in squadrons) and threat / 4 - worth < 20
        if given_up != whole and 4 * withdrawal.value(whole) >= threat and (4 * worth >= threat or clause):
            allowed.append(worth)
    cheapest = withdrawal.cheapest()
    assert (None if cheapest is None else withdrawal.value(cheapest)) == min(allowed, default=None)
    if cheapest is not None:
        assert bool(withdrawal.check(cheapest, None)) == (4 * min(allowed) < threat)


def test_a_damaged_ship_fights_with_no_orders_and_cannot_leave_a_lost_battle():
    game = Game("Corvette, Lancer", "Storinal: Nebulon")
    game.arrange(lambda war: setattr(by_name(war.teams["Blue"].ships)["Nebulon 1"], "damaged_until", 3))
    game.move("Red", "Storinal")
    game.turn(2)
    assert "Withdraw" not in game.choices("Blue")
    game.skip(days=2)
    game.do(GM, Sheet)
    assert "Nebulon-B frigate\n↳ No Orders · Primary" in game.said
    game.fight("Red")
    assert game.worth("Blue") == 0


def test_a_retreat_into_an_unseen_enemy_is_a_new_contact_with_no_second_retreat():
    game = Game("VSD, Corvette", "Storinal: Nebulon, Carrier", "ISD")
    game.arrange(lambda war: setattr(by_name(war.teams["Gold"].forces)["Alpha"], "region", "Far"))
    game.move("Red", "Storinal")
    game.turn(2)
    game.skip(days=1, hours=23)
    game.fight("Red")
    assert list(game.state.contacts) == ["Far"] and game.choices("Blue") == ["Fight", "Scuttle"]
    game.skip(hours=1)
    assert "Fight" in game.choices("Gold"), "nobody had been told of this contact, so its choices must not lapse"
    game.fight("Gold")
    assert (game.worth("Blue"), game.state.turn) == (0, 3)


def test_a_three_way_contact_counts_both_enemies_for_the_rearguard():
    game = Game("ISD, Nebulon, Lancer", "Storinal: VSD", "Carrier, Lancer")
    game.move("Red", "Storinal")
    game.move("Gold", "Storinal")
    game.turn(2)
    game.withdraw("Red")
    game.fight("Gold", lost="Gold Lancer 1")
    assert [game.worth(seat) for seat in ("Red", "Blue", "Gold")] == [1350, 550, 300]
    assert [game.where(seat) for seat in ("Red", "Blue", "Gold")] == ["Near", "Far", "Storinal"]
    assert "Gold loses" not in game.report("Red") and "Gold loses 1 × Lancer" in game.report("Blue")


@pytest.mark.parametrize(
    ("lost", "red", "blue"), [("Blue Interdictor 1", "Near", "Storinal"), (None, "Storinal", "Far")]
)
def test_a_hit_and_fade_escapes_free_only_if_every_interdictor_dies(lost, red, blue):
    game = clash("VSD, Corvette", "Interdictor, VSD")
    game.press("Red", "Hit and fade")
    game.press("Blue", "Fight")
    game.do(GM, Sheet)
    assert re.findall(r"(.*) · .*\n↳ .* · Primary", game.said) == ["Interdictor 1"]
    game.fight("Red", lost=lost)
    assert (game.where("Red"), game.where("Blue"), game.worth("Red")) == (red, blue, 650)


def test_opposition_restarts_the_count():
    game = Game("ISD", "Nebulon, X-wing")
    game.move("Red", "Storinal")
    game.move("Blue", "Far")
    game.turn(2)
    game.do("Blue", Strike, force="Alpha", to="Storinal")
    game.turn()
    game.fight("Red")
    assert game.state.control["Storinal"] == "Blue"
    game.turn()
    assert game.state.control["Storinal"] == "Red"


def striking(red="Nebulon, 2 X-wing", blue="Storinal: Corvette, Corvette", **options):
    """Red is at Near in turn 2, and has ordered a strike on Storinal."""
    game = Game(red, blue, **options)
    game.move("Red", "Near")
    game.turn()
    game.do("Red", Strike, force="Nebulon 1", to="Storinal")
    return game


def test_fighters_break_a_hold_but_take_no_control_and_rejoin_a_mothership_that_moved():
    game = striking()
    game.move("Red", "Redhome")
    game.turn()
    game.fight("Red", survivors="Red X-wing 1: 7, Red X-wing 2: 0")
    game.do("Red", Buy, item="A-wing")
    game.turn(2)
    assert game.state.control["Storinal"] == "Blue" and "Storinal (held)" not in game.report("Blue")
    assert game.strength("Red", "Redhome") == {"Nebulon 1": 1, "X-wing 1": 7, "A-wing 1": 12}


@pytest.mark.parametrize(
    ("carrier_at", "planets", "base"),
    [("Redhome", ["Redhome"], "Carrier 1"), ("Wild", ["Redhome"], "Redhome"), ("Wild", ["Wild"], None)],
)
def test_a_strike_whose_mothership_is_gone_needs_a_base_within_two_regions(carrier_at, planets, base):
    game = striking("Nebulon, 2 X-wing, Carrier", "Storinal: ISD")
    game.do("Red", Organise, force="Alpha", ships="Carrier 1")

    def place(war):
        by_name(war.teams["Red"].forces)["Beta"].region = carrier_at
        war.control |= {"Wild": "Blue", "Redhome": "Blue"} | dict.fromkeys(planets, "Red")
        by_name(war.teams["Blue"].forces)["Alpha"].region = "Near"

    game.arrange(place)
    game.turn()
    game.fight("Blue", lost="Red Nebulon 1")
    assert game.base("Red") == base
    assert ("missing in action" in game.report("Red")) == (base is None)


def test_an_orphaned_wing_takes_a_spare_carrier_and_the_admiral_breaks_ties():
    game = clash("ISD, 3 X-wing, VSD, Carrier, Cruiser, ISD, A-wing", "ISD")
    game.fight("Red", lost="Red ISD 1")
    assert list(map(game.team("Red").name_of, game.wings("Red")["Wing 1"].offers)) == ["Carrier 1", "Cruiser 1"]
    game.press("Red", "Wing 1 to Cruiser 1")
    assert game.base("Red") == "Cruiser 1"


def test_an_orphaned_wing_moves_from_planet_to_planet_and_is_lost_when_there_is_none():
    game = clash("ISD", "Nebulon, X-wing, Corvette")
    game.fight("Red", lost="Blue Nebulon 1")
    assert game.wings("Blue")["Wing 1"].planet == "Bluehome"
    game.move("Blue", "Rim")
    game.move("Red", "Far")
    game.turn()
    game.move("Red", "Bluehome")
    game.do("Blue", Strike, force="Wing 1", to="Far")
    game.turn()
    game.turn()
    game.fight("Red")
    assert game.wings("Blue")["Wing 1"].planet == "Storinal"
    game.arrange(lambda war: war.control.update(Storinal="Red"))
    game.turn()
    assert not game.wings("Blue") and "runs out of fuel" in game.report("Blue")


@pytest.mark.parametrize(("fleet", "halted"), [("VSD, Carrier, Lancer", False), ("VSD, Carrier, Corvette", True)])
def test_a_neutral_fleet_of_250_gives_way_to_1000_and_fights_950(fleet, halted):
    game = Game(fleet)
    game.move("Red", "Wild")
    game.turn()
    assert game.state.halted == halted
    if halted:
        game.fight("Neutral", lost="Neutral Corvette 1")
        assert game.where("Red") == "Redhome"
        game.move("Red", "Wild")
        game.turn()
        assert "950 is at least 4 × 150" in game.report("Red")
    game.turn()
    assert game.state.control["Wild"] == "Red"


@pytest.mark.parametrize(("captor", "funds", "points"), [("Red", 600, 6), ("Nobody", 0, 0)])
def test_only_a_captured_convoy_pays(captor, funds, points):
    game = Game("ISD", scenario=CONVOY)
    game.move("Red", "Near")
    game.turn(2)
    game.fight("Red", convoy=captor)
    assert (game.funds("Red"), game.state.scores["Red"]) == (8800 + 2 * 500 + funds, 2 * 5 + points)
    game.turn()
    assert not game.state.halted


def test_a_convoy_leaves_after_three_turns_and_takes_no_rearguard():
    game = Game("Corvette", scenario=CONVOY)
    game.turn(3)
    game.move("Red", "Near")
    game.turn()
    game.withdraw("Red")
    assert (game.where("Red"), game.worth("Red")) == ("Redhome", 100)
    game.move("Red", "Near")
    game.turn()
    assert not game.state.halted


def test_a_preview_changes_nothing_and_mistakes_in_it_are_refused():
    game = joined("Nebulon, X-wing", "VSD")
    before = game.report("Red")
    game.do(GM, Result, winner="blue")
    game.losses("Storinal", survivors="red x-wing 1 = 5")
    assert "Red loses 7 × X-wing (350 points)" in game.said and game.report("Red") == before
    for losses, cause in (
        ({"lost": "Blue VSD 1"}, "Blue would have nothing left"),
        ({"lost": "Blue VSD 2"}, "Did you mean Blue VSD 1"),
        ({"survivors": "Red X-wing 1: 13"}, "from 0 to 12"),
        ({"survivors": "Red X-wing 1"}, "Say how many"),
        ({"convoy": "Red"}, "no convoy at Storinal"),
    ):
        with pytest.raises(Refused, match=cause):
            game.losses("Storinal", **losses)
    with pytest.raises(Refused, match="Only the GM"):
        game.do("Red", Result, winner="Red")
    game.press(GM, "Publish")
    assert game.worth("Red") == 250 + 5 * 50


def test_the_gm_is_warned_before_a_result_that_cannot_be_undone_and_told_how_to_mend_it():
    game = joined("VSD, Corvette", "VSD, Corvette")
    game.do(GM, Result, winner="Red")
    assert "Publishing ends turn 2, and can't be undone." in game.said
    assert game.owed_by(GM)[:3] == ["Read my report", "Enter losses", "Publish with no losses"]
    game.press(GM, "Enter losses", lost="All of Blue")
    assert "Publishing ends the war, and can't be undone or corrected. Victory for Red." in game.said
    assert (game.state.phase, game.state.turn, game.worth("Blue")) == ("live", 2, 650)
    assert not any(notice.audience.everyone or notice.audience.seats for notice in game.last.notices)
    game.press(GM, "Change losses", lost="Blue VSD 1")
    game.press(GM, "Publish")
    offered = [button.label for notice in game.last.notices for ask in notice.asks for button in ask.buttons]
    assert "Correct the losses" in offered and game.worth("Blue") == 100


def test_a_result_that_has_become_the_last_of_its_turn_is_previewed_again_with_the_warning():
    game = Game("VSD, Corvette", "Storinal: VSD")
    game.do("Red", Organise, force="Alpha", ships="Corvette 1")
    game.move("Red", "Storinal")
    game.turn()
    game.move("Red", "Wild", "Beta")
    game.turn()
    game.skip(days=2)
    for region in ("Storinal", "Wild"):
        game.do(GM, Result, winner="Red", battle=region)
        assert "can't be undone" not in game.said
    game.press(GM, "Publish with no losses: Wild")
    assert "If that is wrong, use /undo" in game.said
    with pytest.raises(Refused, match="now the last battle"):
        game.publish("Storinal")
    game.press(GM, "Preview it")
    assert "ends turn 2, and can't be undone" in game.said
    game.press(GM, "Publish with no losses")
    assert game.state.turn == 3


def test_a_rearguard_that_gives_up_a_mothership_says_so():
    # Against 1200 the carrier alone makes the 300, where 7 A-wings would cost 315.
    game = clash("Carrier, A-wing, VSD", "ISD")
    game.press("Red", "Withdraw")
    assert "Without Carrier 1, Wing 1 must find a new base" in game.said
    game.press("Red", "Change rearguard", rearguard="A-wing 1: 7")
    assert "new base" not in game.said


def test_after_a_draw_both_retreat_and_after_a_void_both_stay():
    game = joined("ISD", "ISD")
    game.fight("draw")
    assert (game.where("Red"), game.where("Blue")) == ("Near", "Far")
    game = joined("ISD", "ISD")
    game.do(GM, Void, reason="The game crashed")
    assert game.state.turn == 3 and "The game crashed" in game.report("Blue")
    game.turn()
    assert list(game.state.contacts) == ["Storinal"]


def test_the_sheet_has_waves_primaries_warheads_orders_and_tactics():
    game = joined("ISD, X-wing, Y-wing, A-wing", "Lancer")
    game.do("Red", SendTactics, groups="A-wing 1", order="Recon", waves="3x4")
    game.do("Blue", SendTactics, text="Hold the line", file=upload("\0skirmish", "plan.SKM"))
    with pytest.raises(Refused, match="is a capital ship"):
        game.do("Red", SendTactics, groups="ISD 1", order="Capture")
    with pytest.raises(Refused, match=r"is not a \.SKM"):
        game.do("Red", SendTactics, file=upload("x", "plan.exe"))
    game.do(GM, Sheet)
    for line in (
        "Start 4 km apart · AI Veteran",
        "ISD 1 · Imperial Star Destroyer\n↳ Superiority · Primary",
        "X-wing 1 · 2x6 · Superiority",
        "Y-wing 1 · 2x6 · Strike\n↳ Heavy rockets",
        "A-wing 1 · 3x4 · Recon",
    ):
        assert f"\n{line}\n" in game.said
    assert game.said.count("Heavy rockets") == 1
    assert "Hold the line" in game.said and "Hold the line" not in game.report("Red")
    kept = b64encode(b"\0skirmish").decode()
    assert kept in game.state.texts.needed_by(game.last.position.snapshot).values()
    game.fight("Red")
    assert kept not in game.state.texts.needed_by(game.last.position.snapshot).values()


@pytest.mark.parametrize("most", [4, 6])
def test_waves_hold_every_craft_and_never_more_than_six(most):
    for craft in range(1, 13):
        groups = sheet.waves(craft, most)
        assert sum(number * size for number, size in groups) == craft and all(0 < size <= most for _, size in groups)


def test_a_great_battle_is_fitted_into_sixteen_flight_groups_with_nothing_left_out():
    every = (
        "2 Carrier, TIE Fighter, TIE Interceptor, 2 A-wing, Gunboat, X-wing, TIE Advanced, TIE Defender, 14 Corvette"
    )
    war = joined(every, every).state
    parts = sheet.skirmishes(sheet.flight_groups(war, "Storinal"))
    assert len(parts) == 2 and all(len(part) <= 16 and {g.side for g in part} == {"Red", "Blue"} for part in parts)
    groups = [group for part in parts for group in part]
    assert sum(g.waves * g.size for g in groups) == 2 * (16 + 8 * 12) and max(g.size for g in groups) == 6


def test_a_wing_on_a_planet_may_board_a_spare_carrier_that_calls_there():
    game = clash("ISD", "Nebulon, X-wing, Corvette")
    game.fight("Red", lost="Blue Nebulon 1")
    game.do("Blue", Buy, item="Carrier", at="Bluehome")
    game.turn(2)
    game.press("Blue", "Wing 1 to Carrier 1")
    game.move("Blue", "Rim", "Beta")
    game.turn()
    assert game.strength("Blue", "Rim") == {"Carrier 1": 1, "X-wing 1": 12}
