import random
from contextlib import suppress

import pytest

from rules.core.action import Query, options
from rules.core.battles.results import ACTIONS, ConfirmResult, PlayBattle
from rules.core.lifecycle import Start
from rules.core.model import Refused
from rules.games.civil_war import RULESET
from rules.games.civil_war.state import enemy
from tests.games.civil_war.game import E, Game, R
from tests.harness.corrections import change_a_winner, check_corrections
from tests.harness.table import GM

REPLIES = (ConfirmResult.confirm, ConfirmResult.dispute, PlayBattle.withdraw)
ANY_ACTION = [action for action in (*RULESET.all_actions, *ACTIONS, *REPLIES) if not issubclass(action, Query)]
SETTINGS = {
    "tables": "3",
    "map": "short",
    "chances_keep": "on",
    "major_victories": "off",
    "scum": "empire",
    "first": "empire",
}


def renown_for_a_win(war):
    return 2 if war.settings.map == "short" else 1


def check(game, before):
    war = game.state
    assert len(war.owners) + len(war.ruined) + len(war.neutral) == len(war.systems)
    assert set(before.ruined) <= set(war.ruined)
    assert all(war.owners.get(name) == owner or name in war.ruined for name, owner in before.owners.items())
    # The clock can settle every table at once.
    gains = [wins * renown_for_a_win(war) for wins in range(war.settings.tables + 1)]
    assert sum(game.renown) - sum(side.renown for side in before.sides.values()) in gains
    assert (war.turn - before.turn, war.attacker) in ((0, before.attacker), (1, enemy(before.attacker)))
    assert war.sides[R].base != war.sides[E].base
    assert not (war.sides[R].banked and war.sides[E].banked)
    for name, side in war.sides.items():
        assert war.owners.get(war.home(name), name) == name and len(war.held_by(name)) <= side.renown
        assert side.base not in war.ruined and war.owners.get(side.base, name) == name
        assert side.wins_running < 3 and side.own_turn_wins < 3 and side.chances >= 0
        assert all((each.status == "waiting") == (each.system in war.neutral) for each in side.recruits)
    if war.phase == "live":
        assert max(game.held) < war.majority and len(war.battles) <= war.settings.tables
        assert list(war.battles) == [assault.battle for assault in war.unsettled]


def meddle(game, rng):
    """Anyone tries anything, with any system. Most of it is illegal."""
    who, action = rng.choice([R, E, GM, "outsider"]), rng.choice(ANY_ACTION)
    values = {name: game.any_value(rng, who, R, action, name) for name in options(action)}
    values |= {name: rng.choice(list(game.state.systems)) for name in ("name", "system") if name in values}
    if "battle" in action.model_fields:
        values["battle"] = next(iter(game.state.battles), "1")
    game.do(who, action, **values)


def press_at_random(game, rng):
    """What the buttons offer is never refused."""
    prompt = rng.choice([each for each in game.prompts if not each.optional])
    answers = [each for each in prompt.answers if each.label != "Record a death"]
    if len(answers) > 1 and "Attack" in answers[1].label and rng.random() < 0.7:
        answers.pop(1)
    game.answer_at_random(rng, prompt, answers)


def new_game(rng):
    game = Game(start=False, club=True, **{name: value for name, value in SETTINGS.items() if rng.random() < 0.3})
    if rng.random() < 0.6:
        game.press(R, "Deal recruits")
    game.do(GM, Start)
    return game


def play(seed, adjusting=False, moves=3000):
    rng = random.Random(seed)
    game = new_game(rng)
    for _ in range(moves):
        if game.state.phase == "ended":
            break
        before, snapshot, chance = game.state, game.last.position.snapshot, rng.random()
        if adjusting and chance > 0.9:
            with suppress(Refused):
                game.adjust_at_random(rng)
        elif chance < 0.25:
            try:
                meddle(game, rng)
            except Refused:
                assert game.state.model_dump_json().encode() == snapshot
        elif chance < 0.3:
            game.skip(days=rng.randrange(20))
        else:
            press_at_random(game, rng)
        if not adjusting:
            check(game, before)
    return game


def test_random_campaigns_all_reach_an_ending_with_their_invariants_intact(request):
    endings, campaigns = set(), request.config.getoption("campaigns") or 8
    # A short run goes on until it has seen the rarest ending.
    for seed in range(max(campaigns, 30)):
        if seed >= campaigns and len(endings) == 3:
            break
        game = play(seed)
        assert game.state.outcome.startswith(("Rebels won", "Empire won")) and not game.prompts
        endings.add(game.state.outcome.split()[3])
    assert endings == {"hold", "destroyed", "won"}


def test_no_adjustment_strands_a_campaign(request):
    for seed in range(request.config.getoption("campaigns") or 2):
        assert play(seed, adjusting=True).state.phase == "ended"


@pytest.mark.parametrize("seed", range(3))
async def test_undo_redo_and_export_keep_the_game(seed, tmp_path):
    assert await check_corrections(play(seed, adjusting=seed == 2), tmp_path, random.Random(seed))


def check_against_tally(war, tally, declared):
    """`declared` has each battle as it was declared at the table."""
    for name, side in war.sides.items():
        assert side.renown == 1 + renown_for_a_win(war) * sum(result.winner == name for result in tally)

    # The first win at a system takes it. A hideout can also be taken by defending it, wherever the base now is.
    owners = {war.home(R): R, war.home(E): E}
    for result in tally:
        if result.winner and declared[result.battle].kind == "system":
            owners.setdefault(declared[result.battle].system, result.winner)
    hideouts = {each.system for each in declared.values() if each.kind == "base"}
    for system in war.systems.keys() - hideouts:
        if system in war.ruined:
            assert system in owners
        else:
            assert war.owners.get(system) == owners.get(system)

    if war.phase == "live" and war.settings.major_victories:
        unfinished = {assault.battle for assault in war.assaults}
        turns = {}
        for result in tally:
            assault = declared[result.battle]
            if assault.kind != "final" and result.battle not in unfinished:
                turns.setdefault((assault.turn, assault.attacker), []).append(result.winner)
        for name, side in war.sides.items():
            assert (side.wins_running, side.own_turn_wins) == runs(name, turns)


def runs(side, turns):
    running = 0
    in_own_turns = 0
    for (_, attacker), winners in turns.items():
        won = winners.count(side) > winners.count(enemy(side))
        running = running + 1 if won else 0
        if attacker == side:
            in_own_turns = in_own_turns + 1 if won else 0
        if 3 in (running, in_own_turns):
            running = 0
            in_own_turns = 0
    return running, in_own_turns


async def test_changing_a_winner_keeps_every_later_battle_and_leaves_a_war_that_plays_on(request, tmp_path_factory):
    for seed in range(request.config.getoption("campaigns") or 2):
        rng = random.Random(seed)
        game = play(seed, moves=rng.choice([80, 160, 3000]))
        declared = {each.battle: each for _, outcome in game.moves for each in outcome.position.state.unsettled}
        war, tally = await change_a_winner(game, tmp_path_factory.mktemp("war"), rng)
        check_against_tally(war, tally, declared)
        game.carry_on_from(war)
        for _ in range(3000):
            if game.state.phase == "live":
                press_at_random(game, rng)
        assert game.state.phase == "ended"
