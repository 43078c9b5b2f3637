"""Correcting a result that has been published."""

import random
import re
from contextlib import suppress

import pytest

from rules.core.action import options
from rules.core.model import Refused
from rules.games.imperial_storm.battles.corrections import Correct
from rules.games.imperial_storm.battles.results import Preview
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.orders.buying import Buy
from rules.games.imperial_storm.orders.organising import Organise
from tests.games.imperial_storm.game import by_name, clash
from tests.games.imperial_storm.test_in_discord import LOBBY
from tests.games.imperial_storm.test_random_play import check_balance, new_game, step
from tests.games.imperial_storm.test_results import at_convoy, at_wild
from tests.harness.table import GM


def test_a_ship_and_its_wing_return_as_themselves_and_the_enemy_sees_them():
    game = clash("VSD, X-wing, Y-wing, Probe, Corvette", "ISD")
    before = game.team("Red")
    game.fight("Blue", lost="Red VSD 1", survivors="Red X-wing 1: 0\nRed Y-wing 1: 4")
    assert game.base("Red") == "Redhome"
    game.correct(lost="", survivors="Red X-wing 1: 7")
    team = game.team("Red")
    assert (team.ships.keys(), team.squadrons.keys()) == (before.ships.keys(), before.squadrons.keys())
    assert game.strength("Red", "Near") == {"VSD 1": 1, "Corvette 1": 1, "X-wing 1": 7, "Y-wing 1": 12}
    assert (game.ships("Red")["VSD 1"].probes, team.lost) == (1, 5 * 50)
    assert game.team("Blue").seen["Storinal"].forces["Red"].value == 550 + 100 + 7 * 50 + 12 * 45
    assert not any(notice.audience.everyone for notice in game.last.notices)
    assert "Red loses 5 × X-wing (250 points)" in game.report("Blue")
    assert "VSD 1" not in game.report("Blue") and "Red loses 1 × Victory" not in game.report("Blue")


def test_a_changed_winner_holds_the_field_and_takes_the_planet_as_if_it_had_been_entered_so():
    right = {"lost": "Blue VSD 1", "survivors": "Blue X-wing 1: 3"}
    played, corrected = (clash("VSD, A-wing, Corvette", "VSD, X-wing, Lancer") for _ in range(2))
    played.fight("Red", **right)
    corrected.fight("Blue", lost="Red VSD 1")
    corrected.correct(winner="Red", **right)
    for game in (played, corrected):
        assert game.strength("Red", "Storinal") == {"VSD 1": 1, "Corvette 1": 1, "A-wing 1": 12}
        assert game.strength("Blue", "Far") == {"Lancer 1": 1} and game.base("Blue") == "Bluehome"
        game.turn()
        assert game.state.control["Storinal"] == "Red"


def test_once_fleets_have_moved_the_winner_stands_and_a_ship_rejoins_its_force():
    game = clash("VSD, Corvette", "ISD")
    game.fight("Blue", lost="Red Corvette 1")
    game.move("Red", "Redhome")
    game.turn()
    with pytest.raises(Refused, match="its winner stands"):
        game.correct("Storinal, turn 2", winner="Red")
    with pytest.raises(Refused, match="nothing to correct"):
        game.correct("Storinal, turn 2")
    game.correct("Storinal, turn 2", lost="")
    assert game.strength("Red", "Redhome") == {"VSD 1": 1, "Corvette 1": 1}


def test_a_ship_that_two_results_destroy_returns_only_when_both_are_corrected():
    game = clash("VSD, Corvette", "ISD")
    game.fight("Blue")
    game.move("Red", "Storinal")
    game.turn()
    with pytest.raises(Refused, match="once the halt is over"):
        game.do(GM, Correct, result=game.state.results[0].id, lost="Red Corvette 1")
    game.fight("Blue", lost="Red Corvette 1")
    game.correct("Storinal, turn 2", lost="Red Corvette 1")
    game.correct(lost="")
    assert (game.worth("Red"), game.team("Red").lost) == (550, 100)
    game.correct("Storinal, turn 2", lost="")
    assert (game.worth("Red"), game.team("Red").lost) == (650, 0)


def test_fighters_that_ran_out_of_fuel_return_with_their_ship():
    game = clash("ISD", "VSD, X-wing, Corvette")
    game.arrange(lambda war: war.control.pop("Bluehome"))
    game.fight("Red", lost="Blue VSD 1", survivors="Blue X-wing 1: 5")
    game.correct(survivors="Blue X-wing 1: 8")
    assert game.worth("Blue") == 100
    game.correct(lost="")
    assert game.strength("Blue", "Far") == {"VSD 1": 1, "Corvette 1": 1, "X-wing 1": 8}


def test_a_replacement_on_order_is_refunded_and_one_that_has_arrived_stays():
    for turns, squadrons in ((0, {"Y-wing 1"}), (2, {"Y-wing 1", "B-wing 1"})):
        game = clash("Corvette, Lancer", "VSD, Y-wing")
        game.fight("Blue", survivors="Blue Y-wing 1: 0")
        game.do("Blue", Buy, item="B-wing")
        game.turn(turns)
        funds = game.funds("Blue")
        game.correct("Storinal, turn 2" if turns else "Correct the losses", survivors="Blue Y-wing 1: 12")
        assert game.squadrons("Blue").keys() == squadrons and game.funds("Blue") == funds + (0 if turns else 720)
        assert game.base("Blue") == ("Storinal" if turns else "VSD 1")
        check_balance(game.state)


def test_a_new_winner_takes_the_field_even_if_it_has_been_reorganised():
    game = clash("Corvette, Lancer", "ISD")
    game.fight("Blue")
    game.do("Red", Organise, force="Alpha", ships="Lancer 1", name="Hammer")
    game.correct(winner="Red")
    assert (game.where("Red"), game.where("Red", "Hammer"), game.where("Blue")) == ("Storinal", "Storinal", "Far")


def test_a_convoy_that_was_not_captured_returns_and_what_was_spent_of_it_is_a_debt():
    game = at_convoy("VSD, 7 ISD")
    game.fight("Red", convoy="Red")
    game.do("Red", Buy, item="Nebulon", number=game.funds("Red") // 250)
    score, funds = game.state.scores["Red"], game.funds("Red")
    game.correct(winner="Neutral", convoy="Nobody", survivors="Neutral X-wing 1: 4")
    assert (game.state.scores["Red"], game.funds("Red")) == (score - 6, funds - 600) and game.funds("Red") < 0
    (public,) = (notice for notice in game.last.notices if notice.audience.everyone)
    assert "Near" not in str(public.card) and f"{score} → {score - 6}" in str(public.card)
    assert game.state.convoys == {"Near": "Ore"} and "📦 Ore at Near" in game.report("Red")
    assert units.fleet_value(game.state.scenario, game.state.neutral) == 4 * 50
    with pytest.raises(Refused, match="costs 25"):
        game.do("Red", Buy, item="Probe")
    game.turn()
    check_balance(game.state, debts=True)


def test_a_neutral_fleet_returns_when_it_really_won():
    game = at_wild()
    game.fight("Red")
    game.correct(winner="Neutral", lost="Neutral Corvette 1")
    assert game.where("Red") == "Redhome" and game.team("Red").seen["Wild"].forces["Neutral"].value == 150
    game.move("Red", "Wild")
    game.turn()
    assert "1 × Lancer frigate" in game.report("Red") and game.state.halted


def test_a_correction_that_is_not_published_changes_nothing_and_lapses_with_the_turn():
    game = clash("VSD, Corvette", "ISD")
    game.fight("Blue", lost="Red Corvette 1")
    game.press(GM, "Correct the losses", lost="")
    assert "Corvette 1 is back, in Alpha at Near." in game.said and game.worth("Red") == 550
    game.turn()
    assert "Publish correction" not in game.owed_by(GM)


async def test_the_gm_corrects_from_the_published_result_and_from_status_and_can_undo_it(club):
    async def red_ships():
        return by_name((await club.state()).teams["Red"].ships)

    await club.script(f"""{LOBBY}
        /campaign start
        /fleet move force:Alpha to:Storinal for:Red
        /fleet move force:Alpha to:Storinal for:Blue
        skip 8 days
        /result winner:Blue
        press Enter losses
        fill lost:Red ISD 1
        press Publish
        press Correct the losses
        fill survivors:Blue TIE Bomber 1: 2
    """)
    assert not (await club.do("gm", "press Publish correction")).public and "ISD 1" not in await red_ships()
    assert "Correct" not in str((await club.do("red", "/status")).private[0].components)
    await club.server.restart()
    await club.script("as gm\n/status\npress Correct the losses\nfill lost:Red Lancer 1\npress Publish correction")
    assert "ISD 1" in await red_ships()
    assert by_name((await club.state()).teams["Blue"].squadrons)["TIE Bomber 1"].craft == 2
    assert "ISD 1 is back" in (await club.do("red", "/fleet report")).text
    history = (await club.do("blue", "/history")).text
    assert "Blue: Corrected: Storinal, turn 3" in history and "TIE Bomber 1 craft: 12 → 2" in history
    assert "Meanwhile" not in history and "Red: Corrected" not in history and "GM-" not in history
    await club.script("as gm\n/undo\npress Undo it")
    assert "ISD 1" not in await red_ships()


async def test_the_gm_corrects_from_history_which_marks_the_result_for_the_gm_alone(club):
    await club.script(f"""{LOBBY}
        /campaign start
        /fleet move force:Alpha to:Storinal for:Red
        /fleet move force:Alpha to:Storinal for:Blue
        skip 8 days
        /result winner:Blue
        press Enter losses
        fill lost:Red ISD 1
        press Publish
    """)
    listed = (await club.do("gm", "/history")).text
    opening = f"/history entry:{re.search(r'#([0-9]+)', listed)[1]}"
    before = await club.do("red", opening)
    assert before.labels == ["◀ History"]
    assert (await club.do("gm", opening)).labels == ["Correct the losses", "Undo…", "◀ History"]
    await club.script("as gm\npress Correct the losses\nfill lost:Red Lancer 1\npress Publish correction")
    assert "ISD 1" in by_name((await club.state()).teams["Red"].ships)
    assert "(corrected)" in (await club.do("gm", "/history")).text
    assert "This result was corrected later" in (await club.do("gm", opening)).text
    assert (await club.do("red", opening)).text == before.text
    assert "(corrected)" not in (await club.do("red", "/history")).text
    await club.script("as gm\n/undo\npress Undo it")
    assert "corrected later" not in (await club.do("gm", opening)).text


def survivors_by_the_rules(war, region, winner, lost, left):
    """What each team's units come out of a battle with. `lost` and `left` go by side and id."""
    here = units.present(war, region)
    faded = [
        seat
        for seat, side in war.contacts[region].sides.items()
        if side.choice == "hit and fade"
        and (bars := [(s, i) for s in here if s != seat for i, x in here[s].ships.items() if x.kind == "Interdictor"])
        and all(each in lost for each in bars)
    ]
    after = {}
    for side, presence in here.items():
        after |= {(side, id_): int((side, id_) not in lost) for id_ in presence.ships}
        after |= {(side, id_): left.get((side, id_), each.craft) for id_, each in presence.squadrons.items()}
    if winner in faded:
        others = [s for s in here if s not in faded and any(n for (side, _), n in after.items() if side == s)]
        winner = others[0] if len(others) == 1 else None
    for seat in war.contacts[region].sides if winner else ():
        team = war.teams[seat]
        for force in team.forces.values():
            ships = [id_ for id_, each in here[seat].ships.items() if each.force == force.id and after[seat, id_]]
            if seat != winner and (force.retreated or any(team.ships[id_].damaged_until >= war.turn for id_ in ships)):
                aboard = [i for i, x in here[seat].squadrons.items() if team.wings[x.wing].ship in ships]
                after |= {(seat, id_): 0 for id_ in ships}
                after |= {(seat, id_): 0 for id_ in aboard if not team.squadrons[id_].striking}
    return {unit: number for unit, number in after.items() if unit[0] in war.teams}


def accounted_for(war):
    """Every ship and craft that is in play, or was lost only for want of a base."""
    found = {}
    for seat, team in war.teams.items():
        found |= {(seat, id_): number for id_, number in (team.stranded | units.strength(team)).items() if number > 0}
    return found


def purse_and_score(war, seat):
    team = war.teams[seat]
    return team.funds.balance + sum(war.scenario.price(each.item) for each in team.purchases), war.scores[seat]


def form_for(here, lost, left):
    names = {(side, unit.id): f"{side} {unit.name}" for side in here for unit in here[side].units}
    survivors = "\n".join(f"{names[each]}: {craft}" for each, craft in left.items())
    return {"lost": ", ".join(names[each] for each in lost), "survivors": survivors}


def correct_one(game, rng, war, preview):
    """Give the battle that `war` was about to publish another result, check it, and then put it back."""
    region, entered = preview.region, preview.outcome
    here = units.present(war, region)
    wrong_lost = [tuple(each.split(" ", 1)) for each in entered.lost]
    wrong_left = {tuple(each.split(" ", 1)): craft for each, craft in entered.survivors.items()}
    lost = [(side, id_) for side in here for id_ in here[side].ships if rng.random() < 0.3]
    left = {(side, id_): rng.randint(0, each.craft) for side in here for id_, each in here[side].squadrons.items()}
    winner = rng.choice([*here, None]) if game.state.turn == war.turn + 1 else entered.winner
    captor = rng.choice([*war.contacts[region].sides, ""]) if region in war.convoys else ""
    before = game.state
    game.do(GM, Correct, result=preview.about, winner=winner or "draw", convoy=captor, **form_for(here, lost, left))
    game.press(GM, "Publish correction")
    after = game.state

    expected = accounted_for(before)
    wrong = survivors_by_the_rules(war, region, entered.winner, wrong_lost, wrong_left)
    for unit, number in survivors_by_the_rules(war, region, winner, lost, left).items():
        expected[unit] = expected.get(unit, 0) + number - wrong[unit]
    assert accounted_for(after) == {unit: number for unit, number in expected.items() if number > 0}
    for seat in war.teams:
        funds, score = purse_and_score(before, seat)
        if change := (captor == seat) - (entered.captor == seat):
            convoy = war.schedule[war.convoys[region]]
            funds += change * convoy.resources
            score += change * convoy.points
        assert purse_and_score(after, seat) == (funds, score)
    assert after.control == before.control
    others = [[each for each in state.results if each.id != preview.about] for state in (before, after)]
    assert others[0] == others[1]
    check_balance(after, debts=True)

    as_entered = form_for(here, wrong_lost, wrong_left)
    game.do(GM, Correct, result=preview.about, winner=entered.winner or "draw", convoy=entered.captor, **as_entered)
    game.press(GM, "Publish correction")
    assert accounted_for(game.state) == accounted_for(before)
    assert all(purse_and_score(game.state, seat) == purse_and_score(before, seat) for seat in war.teams)
    check_balance(game.state, debts=True)


def test_correcting_any_result_leaves_later_battles_standing_and_accounts_for_everything(request):
    with_later_battles = 0
    for seed in range(request.config.getoption("campaigns") or 2):
        rng, game = random.Random(seed), new_game(2 * seed + 1 if seed % 3 else seed, turns=8)
        battles = []
        while game.state.phase == "live":
            made = len(game.moves)
            with suppress(Refused):
                step(game, rng)
            if len(game.moves) > made and (action := game.moves[-1][0].action).kind == "fleet publish":
                war = game.moves[-2][1].position.state
                battles.append((war, next(each for each in Preview.open_in(war) if each.id == action.decision)))
            check_balance(game.state, debts=True)
            if battles and game.state.phase == "live" and not game.state.halted and rng.random() < 0.2:
                played, at = game.last, rng.randrange(len(battles))
                try:
                    correct_one(game, rng, *battles[at])
                except Refused as refusal:
                    assert game.last is played, refusal
                else:
                    with_later_battles += at < len(battles) - 1
                game.last = played
    assert with_later_battles


def test_a_war_plays_on_to_its_end_through_any_corrections(request):
    published = 0
    for seed in range(request.config.getoption("campaigns") or 1):
        rng, game = random.Random(seed), new_game(2 * seed + 1, turns=8)
        while game.state.phase == "live":
            offered = [each for prompt in game.prompts for each in prompt.answers if each.action is Correct]
            with suppress(Refused):
                if offered and rng.random() < 0.15:
                    answer = rng.choice(offered)
                    name = rng.choice([each for each in answer.ask if each != "survivors"])
                    choice = rng.choice(list(options(Correct)[name].suggest(game.state, None, answer.values)))
                    game.do(GM, Correct, **{**answer.values, name: getattr(choice, "value", choice)})
                    game.press(GM, "Publish correction")
                    published += 1
                else:
                    step(game, rng)
            check_balance(game.state, debts=True)
    assert published
