"""Seeded campaigns, in which players press whatever they are offered, go quiet, join late and quit."""

import random
from collections import Counter
from contextlib import suppress

import pytest

from rules.core import engine
from rules.core.action import options
from rules.core.battles.results import Cancel
from rules.core.lifecycle import Start
from rules.core.model import Refused
from rules.core.rolls import Secret
from rules.core.seats.seating import Join, Leave
from rules.core.settings import Set
from rules.core.time.timers import next_tick
from rules.core.undo import replay
from rules.core.undo.journal import Standing
from rules.core.words.names import fold
from rules.games.planetary_empires import RULESET
from rules.games.planetary_empires.armies.lists import Import, Muster
from rules.games.planetary_empires.armies.muster import Add
from rules.games.planetary_empires.battles.loans import Borrow
from rules.games.planetary_empires.economy import HireUnit
from rules.games.planetary_empires.land import hexes
from rules.games.planetary_empires.rounds.construction import unready
from rules.lists import reading
from rules.lists.roster import ARMY
from tests.harness.corrections import change_a_winner, check_corrections
from tests.harness.table import GM, Table, words

POOL = "Lord, 200, HQ; Seer, 100, HQ; Line, 310, Troops; Levy, 90, Troops; Tank, 400, Elites, vehicle; Guard, 500"
ADDED = "added\n"  # begins the id of a unit that was added on its own


class Crowd(Table):
    def any_value(self, rng, who, seat, action, name):
        if name == "points":
            return rng.randint(1, 60) if action is HireUnit else rng.choice([None, None, 500])
        if name in ("type", "fled", "withdrew", "leaders") and rng.random() < 0.8:
            return None
        return super().any_value(rng, who, seat, action, name)


def seeds(config):
    return range(config.getoption("campaigns") or 1)


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        metafunc.parametrize("seed", seeds(metafunc.config))


def check(planet):
    now, armies = planet.round, planet.armies
    assert set(planet.fights) == set(planet.battles)
    assert set(planet.structures) <= set(planet.owners) <= set(planet.land)
    assert set(planet.owners.values()) <= set(planet.sovereigns) and set(armies) == set(planet.playing)
    assert max(Counter(planet.owners.values()).values(), default=0) < planet.to_win
    for name, kind in planet.structures.items():
        assert kind not in map(planet.structures.get, hexes.around(name))
    standing = [attack for attack in now.attacks if attack.outcome != "withdrawn"]
    for once in (
        [a.attacker for a in now.attacks],
        [a.hex for a in standing],
        [a.defender for a in standing if a.defender],
    ):
        assert len(once) == len(set(once))
    for fight in planet.fights.values():
        assert planet.owners.get(fight.hex) == fight.defender and 500 <= fight.points <= 2500
    for seat, army in armies.items():
        assert army.gp.balance >= 0 and 0 <= army.ceasefires <= 2 and army.master in (None, *planet.sovereigns)
        assert {*army.advances, *army.absences} <= set(planet.pool(seat))
        assert not army.master or seat not in (*now.to_declare, *unready(planet))
        assert all(len(has) <= 2 + ("Revered Hero" in has) for has in army.advances.values())


def look_around(table):
    """Every autocomplete and card works for everyone, at any moment."""
    for who in (GM, *table.state.playing):
        view, seat = table.view(who), None if who == GM else who
        for option in (option for action in RULESET.all_actions for option in options(action).values()):
            offered = option.suggest(view, seat, {"player": who}) if option.suggest else ()
            assert all(0 < len(getattr(each, "value", each)) <= 100 for each in offered)
        named = [(fact.seat, fold(fact.what)) for fact in RULESET.facts(view)]
        assert len(named) == len(set(named))
        assert not any(ADDED in f"{fact.what} {fact.value}" for fact in RULESET.facts(view))
        assert seat is None or ADDED not in words(RULESET.reports.roster(view, seat))
        assert RULESET.reports.status(view, seat) and RULESET.reports.map(view, seat).picture


def meddle(table, rng):
    seats = table.state.playing
    seat, chance = rng.choice(seats or ["nobody"]), rng.random()
    if chance < 0.04:
        table.do(seat, Leave)
    elif chance < 0.1:
        name = f"Late {len(table.state.seats)}"
        table.do(name, Join, name=name)
        table.do(name, Import, lines=rng.choice([POOL, "Few, 320, Troops"]))
    elif chance < 0.25:
        table.do(GM, Cancel, battle=rng.choice([*table.state.battles, None]))
    elif chance < 0.5:
        table.do(seat, HireUnit, name="Levy", points=rng.randint(1, 60), source="PDF")
    else:
        table.do(seat, Borrow, player=rng.choice(seats or ["nobody"]), unit="Levy")


def muster(table, seat, one_by_one):
    """A unit that is added on its own has an id that is not its name."""
    if not one_by_one:
        table.do(seat, Import, lines=POOL)
        return
    for unit in reading.pasted(POOL, ARMY).rows:
        table.do(seat, Add, **unit.model_dump(include={"name", "points", "role", "hero", "vehicle"}))


def play(seed, adjusting=False, moves=20000):
    rng = random.Random(seed)
    seats = [f"Army {n}" for n in range(2 + seed * 5 % 11)]
    table = Crowd(RULESET, *seats, seed=seed, start=False)
    silent = {seat for seat in seats if rng.random() < (0, 0.3, 0.3, 1)[seed % 4]}
    for seat in seats:
        if seat not in silent or rng.random() < 0.5:
            muster(table, seat, one_by_one=rng.random() < 0.5)
    if seed % 5 == 4:
        table.do(GM, Set, setting="rounds", value="20")
    look_around(table)
    table.do(GM, Start)
    for move in range(moves):
        if move % 150 == 40 or table.state.phase == "ended":
            look_around(table)
        if table.state.phase == "ended":
            break
        check(table.state)
        shown = [table.said, *(ask.line for notice in table.last.notices for ask in notice.asks)]
        assert ADDED not in " ".join(shown)
        ids = [prompt.id for prompt in table.prompts]
        assert len(ids) == len(set(ids))
        heard = [p for p in table.prompts if not silent & set(p.seats) and p.name != Muster.kind]
        owed, due = [prompt for prompt in heard if not prompt.optional], next_tick(table.state)
        assert owed or due, "nobody can move, and no clock is running"
        with suppress(Refused):
            if due and (not owed or rng.random() < 0.02):
                table.skip(seconds=(due - table.now).total_seconds())
            elif adjusting and rng.random() < 0.15:
                table.adjust_at_random(rng)
            elif rng.random() < 0.04:
                meddle(table, rng)
            else:
                prompt = rng.choice(heard if rng.random() < 0.2 else owed)
                keen = [answer for answer in prompt.answers if answer.label not in ("Pass", "Dispute", "No advance")]
                table.answer_at_random(rng, prompt, keen if rng.random() < 0.8 else None)
    return table


@pytest.mark.parametrize("adjusting", [False, True])
def test_a_campaign_always_ends(seed, adjusting):
    table = play(seed, adjusting)
    assert not table.prompts and table.state.outcome
    assert all(RULESET.reports.roster(table.state, seat).lines for seat in table.state.seats)


async def test_undo_redo_and_export_keep_the_game(request, tmp_path_factory):
    # An undo that moves a round's end also moves its dice, and then the oracle has nothing to compare.
    judged = [
        await check_corrections(play(seed, seed % 2, 220), tmp_path_factory.mktemp("game"), random.Random(seed), 3)
        for seed in seeds(request.config)
    ]
    assert sum(judged) >= len(judged)


async def test_a_changed_winner_loses_no_battle(seed, tmp_path):
    # These seeds have players who answer, and so battles.
    table = play(seed + seed // 3, moves=260)
    planet, results = await change_a_winner(table, tmp_path, random.Random(seed))
    wins = Counter(result.winner for result in results)
    assert {seat: army.wins for seat, army in planet.armies.items()} == {seat: wins[seat] for seat in planet.armies}
    if planet.phase == "live":
        assert set(planet.fights) == set(planet.battles)
        assert set(planet.structures) <= set(planet.owners) and set(planet.owners.values()) <= set(planet.sovereigns)
        assert all(not planet.armies[seat].master for seat in planet.round.to_declare)


def test_whatever_is_undone_the_rest_replays_to_a_sound_game(seed):
    table, rng = play(seed, seed % 2, moves=150), random.Random(seed)
    entries = [outcome.entry for _, outcome in table.moves]
    for index in rng.sample(range(1, len(entries)), 4):
        base, will = table.moves[index - 1][1].position.state, Standing(struck={entries[index].label})
        rewound = replay.rewind(table.last.position, base, entries[index:], Standing(), will, Secret(table.secret))
        position = engine.Position.load(RULESET, rewound.state.model_dump_json().encode(), rewound.state.texts, {})
        if position.state.phase == "live":
            check(position.state)
            assert next_tick(position.state) or any(not prompt.optional for prompt in position.prompts)
