"""Seeded random wars: each ends, loses track of nothing, and shows each team only its own view."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from rules.core.model import Refused
from rules.games.imperial_storm import RULESET
from rules.games.imperial_storm.battles.results import Result, Sheet, Void
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.orders.buying import Buy, Cancel
from rules.games.imperial_storm.orders.moves import Move
from rules.games.imperial_storm.orders.organising import Organise
from rules.games.imperial_storm.reports.situation import Report
from rules.games.imperial_storm.scenario.reading import built_in
from rules.games.imperial_storm.turns import Submit
from tests.games.imperial_storm.game import Game, by_name
from tests.games.imperial_storm.test_contact import CONVOY
from tests.harness.corrections import check_corrections
from tests.harness.table import GM


def check_balance(war, *, debts=False):
    scenario = war.scenario
    for team in war.teams.values():
        probes = len(team.probes) + sum(ship.probes for ship in team.ships.values())
        ships = sum(scenario.ships[ship.kind].value for ship in team.ships.values())
        craft = sum(scenario.fighters[each.kind].value * each.craft for each in team.squadrons.values())
        ordered = sum(scenario.price(each.item) for each in team.purchases)
        funds = team.funds.balance
        assert funds == sum(line.amount for line in team.funds.ledger(war))
        assert war.settings.budget + team.earned == funds + ships + craft + 25 * probes + ordered + team.lost
        assert (debts or funds >= 0) and {ship.force for ship in team.ships.values()} == set(team.forces)
        aboard = Counter(team.wings[each.wing].ship for each in team.squadrons.values())
        assert all(aboard[name] <= scenario.ships[ship.kind].squadrons for name, ship in team.ships.items())
        assert all(number == 1 for ship, number in Counter(w.ship for w in team.wings.values()).items() if ship)
        if not war.halted:
            placed = [name for presence in units.positions(team).values() for name in presence.strength]
            assert sorted(placed) == sorted([*team.ships, *team.squadrons])
            assert not any(force.to and units.immobile_until(war, team, force) for force in team.forces.values())


def check_changes(war, before):
    for seat, team in war.teams.items():
        earlier = before.teams[seat]
        for name, each in team.squadrons.items():
            was = earlier.squadrons.get(name)
            assert 0 < each.craft <= was.craft and each.wing == was.wing if was else each.craft == 12
        if war.turn == before.turn + 1:
            income = sum(war.planet(planet).resources for planet in war.planets(seat))
            prizes = {0, *(convoy.resources for convoy in war.schedule.values())}
            assert team.earned - earlier.earned - income in prizes


def check_prompts_need_no_secrets(game):
    for seat in (None, *game.state.seats):
        known = RULESET.view(game.state, seat, False)
        shown = [prompt for prompt in RULESET.prompts(game.state) if prompt.known_to(seat, False)]
        assert shown == [prompt for prompt in RULESET.prompts(known) if prompt.known_to(seat, False)]
        assert all(seat in each.seats for each in known.decisions if each.secret)


def play_battle(game, rng, region):
    here = units.present(game.state, region)
    game.do(GM, Sheet, battle=region)
    if rng.random() < 0.05:
        return game.do(GM, Void, battle=region)
    game.do(GM, Result, battle=region, winner=rng.choice([*here, *here, "draw"]))
    lost = [f"{side} {name}" for side in here for name in by_name(here[side].ships) if rng.random() < 0.3]
    left = {f"{s} {n}": rng.randint(0, each.craft) for s in here for n, each in by_name(here[s].squadrons).items()}
    captor = rng.choice(list(game.state.contacts[region].sides)) if region in game.state.convoys else None
    survivors = "\n".join(f"{name}: {craft}" for name, craft in left.items())
    game.losses(region, lost=", ".join(lost), survivors=survivors, convoy=captor)
    return game.publish(region)


def press(game, rng, seat, prompt):
    answer, filled = rng.choice(list(prompt.answers)), {}
    for name in answer.ask:
        if answer.action.model_fields[name].is_required() or (name != "file" and rng.random() < 0.4):
            filled[name] = game.any_value(rng, seat, seat, answer.action, name)
    game.do(seat, answer.action, **{**answer.values, **filled})


def step(game, rng):
    war, roll = game.state, rng.random()
    seat = rng.choice(list(war.seats))
    battles = [region for region, contact in war.contacts.items() if contact.battle]
    own = [prompt for prompt in game.prompts if prompt.secret and seat in prompt.seats]
    if roll < 0.02:
        game.skip(days=2) if roll < 0.015 else game.outage(days=3)
    elif roll < 0.05:
        game.do(rng.choice([seat, GM]), Report)
        RULESET.reports.roster(game.view(seat), rng.choice(list(war.seats)))
    elif battles and roll < 0.6:
        play_battle(game, rng, rng.choice(battles))
    elif not war.halted and roll < 0.25:
        game.do(seat, Submit)
    elif not war.halted and roll < 0.28:
        game.do(seat, Cancel, item=game.any_value(rng, seat, seat, Cancel, "item"))
    elif not war.halted and roll < 0.45 and war.teams[seat].forces:
        enemies = [force.region for other, team in war.teams.items() if other != seat for force in team.forces.values()]
        game.do(seat, Move, force=rng.choice(list(game.forces(seat))), to=rng.choice([*enemies, "Storinal"]))
    elif own and (prompt := rng.choice(own)).answers:
        press(game, rng, seat, prompt)


def new_game(seed, **options):
    small = "Nebulon, X-wing, A-wing, Probe, VSD, Y-wing, Corvette, Carrier" + (
        ", Interdictor" if seed % 3 == 0 else ""
    )
    fleet, scenario = (small, CONVOY) if seed % 2 else ("", built_in())
    return Game(fleet, fleet, fleet if seed % 4 < 2 else None, scenario=scenario, seed=seed, **options)


def play(seed, *, adjusting=False, turns=12):
    rng, game = random.Random(seed), new_game(seed, turns=turns)
    for _ in range(5000):
        before = game.state
        with suppress(Refused):
            game.adjust_at_random(rng) if adjusting and rng.random() < 0.3 else step(game, rng)
        check_balance(game.state)
        if not adjusting:
            check_changes(game.state, before)
        if game.state.phase == "ended":
            return game
        if game.state.halted:
            check_prompts_need_no_secrets(game)
    raise AssertionError(f"war {seed} never ended")


def test_random_wars_end_and_conserve_every_craft_and_point(request):
    events, heard = ("holds the field", "withdraws", "lost its base", "takes control"), set()
    for seed in range(request.config.getoption("campaigns") or 2):
        news = " ".join(line for notice in play(seed).notices for line in notice.card.lines)
        heard |= {event for event in events if event in news}
    assert heard == set(events)


def test_no_adjustment_strands_a_war_or_unbalances_its_books(request):
    for seed in range(request.config.getoption("campaigns") or 2):
        assert not play(seed, adjusting=True, turns=4).prompts


def long_turn(seed):
    """Undo stays within a turn, so the war stops in one with many orders: in the lobby, at a halt, or neither."""
    rng, game = random.Random(seed), new_game(seed, start=seed % 4 != 3)
    while (
        game.state.phase == "live"
        and game.state.turn < (5 if seed % 2 else 2)
        and not (game.state.halted and seed % 4 == 1)
    ):
        with suppress(Refused):
            step(game, rng)
    # Enough that the last third of the journal, where the check begins, lies within this turn.
    for _ in range(len(game.moves) + 30):
        seat = rng.choice(list(game.state.seats))
        own = [p for p in game.prompts if p.secret and seat in p.seats and p.answers]
        with suppress(Refused):
            if (roll := rng.random()) < 0.15:
                game.adjust_at_random(rng)
            elif roll < 0.3:
                game.do(seat, Buy, item=rng.choice(["Corvette", "Nebulon", "Probe", "TIE Fighter"]))
            elif roll < 0.45 and (ships := game.ships(seat)):
                ship = rng.choice(list(ships))
                game.do(seat, Organise, force=game.force_of(seat, ship), ships=ship)
            elif own and game.state.phase != "ended":
                press(game, rng, seat, rng.choice(own))
    return game


@pytest.mark.parametrize("part", range(2))
async def test_undo_redo_and_export_keep_the_war(part, tmp_path, request):
    compared = 0
    for seed in range(part, request.config.getoption("campaigns") or 2, 2):
        (folder := tmp_path / str(seed)).mkdir()
        compared += await check_corrections(long_turn(seed), folder, random.Random(seed), undos=3, moves=1000)
    assert compared
