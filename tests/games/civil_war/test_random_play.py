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
from tests.harness.corrections import check_corrections
from tests.harness.table import GM

REPLIES = (ConfirmResult.confirm, ConfirmResult.dispute, PlayBattle.withdraw)
ANY_ACTION = [action for action in (*RULESET.all_actions, *ACTIONS, *REPLIES) if not issubclass(action, Query)]
SETTINGS = {"map": "short", "chances_keep": "on", "major_victories": "off", "scum": "empire", "first": "empire"}


def check(game, before):
    war = game.state
    assert len(war.owners) + len(war.ruined) + len(war.neutral) == len(war.systems)
    assert set(before.ruined) <= set(war.ruined)
    assert all(war.owners.get(name) == owner or name in war.ruined for name, owner in before.owners.items())
    assert sum(game.renown) - sum(side.renown for side in before.sides.values()) in (0, 1)
    assert (war.turn - before.turn, war.attacker) in ((0, before.attacker), (1, enemy(before.attacker)))
    assert war.sides[R].base != war.sides[E].base
    assert not (war.sides[R].banked and war.sides[E].banked)
    for name, side in war.sides.items():
        assert war.owners[war.home(name)] == name and len(war.held_by(name)) <= side.renown
        assert side.base not in war.ruined and war.owners.get(side.base, name) == name
        assert side.wins_running < 3 and side.own_turn_wins < 3 and side.chances >= 0
        assert all((each.status == "waiting") == (each.system in war.neutral) for each in side.recruits)
    if war.phase == "live":
        assert max(game.held) < war.majority and len(war.battles) == (war.assault is not None)


def meddle(game, rng):
    """Anyone tries anything, with any system. Most of it is illegal."""
    who, action = rng.choice([R, E, GM, "outsider"]), rng.choice(ANY_ACTION)
    values = {name: game.any_value(rng, who, R, action, name) for name in options(action)}
    values |= {name: rng.choice(list(game.state.systems)) for name in ("name", "system") if name in values}
    if "battle" in action.model_fields:
        values["battle"] = next(iter(game.state.battles), "1")
    game.do(who, action, **values)


def play(seed, adjusting=False):
    rng = random.Random(seed)
    game = Game(start=False, **{name: value for name, value in SETTINGS.items() if rng.random() < 0.3})
    if rng.random() < 0.6:
        game.press(R, "Deal recruits")
    game.do(GM, Start)
    for _ in range(3000):
        if game.state.phase == "ended":
            return game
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
            # What the buttons offer is never refused.
            prompt = rng.choice([each for each in game.prompts if not each.optional])
            answers = [each for each in prompt.answers if each.label != "Record a death"]
            if len(answers) == 2 and "Attack" in answers[1].label and rng.random() < 0.7:
                answers.pop()
            game.answer_at_random(rng, prompt, answers)
        if not adjusting:
            check(game, before)
    raise AssertionError(f"campaign {seed} never ended")


def test_random_campaigns_all_reach_an_ending_with_their_invariants_intact(request):
    endings, campaigns = set(), request.config.getoption("campaigns") or 30
    # A short run goes on until it has seen the rarest ending.
    for seed in range(max(campaigns, 30)):
        if seed >= campaigns and len(endings) == 3:
            break
        game = play(seed)
        assert game.state.outcome.startswith(("Rebels won", "Empire won")) and not game.prompts
        endings.add(game.state.outcome.split()[3])
    assert endings == {"hold", "destroyed", "won"}


def test_no_adjustment_strands_a_campaign(request):
    for seed in range(request.config.getoption("campaigns") or 10):
        assert play(seed, adjusting=True).state.phase == "ended"


@pytest.mark.parametrize("seed", range(3))
async def test_undo_redo_and_export_keep_the_game(seed, tmp_path):
    assert await check_corrections(play(seed, adjusting=seed == 2), tmp_path, random.Random(seed))
