"""A sixth game needs its own module and a line in the registry, and nothing in bot/."""

import pytest

from rules.core.ruleset import Ruleset
from rules.core.state import State
from rules.games.registry import RULESETS
from tests.ladder import Ladder


class Bare(Ruleset[State]):
    key = "bare"
    title = "A game of no rules"
    state = State


async def begin(club, monkeypatch, rules):
    monkeypatch.setitem(RULESETS, rules.key, rules)
    await club.server.restart()
    await club.do("gm", f"/campaign create ruleset:{rules.key} name:Club ladder")
    for name in ("Top", "Middle", "Bottom"):
        await club.do(name, f"/campaign join name:{name}")
    await club.do("gm", "press Start")
    return club


@pytest.fixture
async def ladder(club, monkeypatch):
    return await begin(club, monkeypatch, Ladder())


async def test_a_new_game_gets_commands_results_undo_and_export(ladder):
    assert "rungs above you" in await ladder.refused("Top", "/ladder challenge opponent:Bottom")
    assert "This channel plays Ladder league: use `/ladder`" in await ladder.refused("Top", "/attack base")
    challenge = await ladder.do("Bottom", "/ladder challenge opponent:top")
    assert challenge.labels == ["Accept", "Decline", "Withdraw"] and challenge.pinged == {ladder.id("Top")}
    assert "That is for Top to answer" in await ladder.refused("Bottom", "press Accept")
    await ladder.do("Top", "press Accept")
    await ladder.do("Bottom", "press Bottom won")
    assert "Result: Bottom v Top\nIt is a win for Bottom." in (await ladder.do("Top", "press Confirm")).text
    assert "1. Bottom · rung 1\n2. Top · rung 2\n3. Middle" in (await ladder.do("Top", "/standings")).text
    assert "Bottom, rung: 1 → 3" in await ladder.refused("gm", "/undo entry:9")
    await ladder.do("gm", "press Undo it")
    assert (await ladder.state()).rungs == ["Top", "Middle", "Bottom"]
    assert (await ladder.do("Top", "/campaign export")).private[0].attachments


async def test_a_decision_is_reminded_of_and_takes_its_default(ladder):
    await ladder.do("Bottom", "/ladder challenge opponent:Middle")
    await ladder.server.restart()
    reminder = await ladder.skip("4 days")
    assert "Reminder: The answer to a challenge" in reminder.text and reminder.pinged == {ladder.id("Middle")}
    assert "Bottom climbs unopposed" in (await ladder.skip("3 days")).text
    state = await ladder.state()
    assert (state.rungs, state.decisions, state.timers) == (["Top", "Bottom", "Middle"], [], {})


async def test_an_answer_stays_with_its_own_decision_through_an_undo(ladder):
    await ladder.do("Bottom", "/ladder challenge opponent:Top")
    await ladder.do("Middle", "/ladder challenge opponent:Top")
    await ladder.do("Top", "press Accept")
    assert "Would no longer stand\n#8 Middle v Top" in await ladder.refused("gm", "/undo entry:7")
    await ladder.do("gm", "press Undo it")
    state = await ladder.state()
    assert not state.battles and [each.maker for each in state.decisions] == ["Bottom"]


@pytest.mark.parametrize("leaver", ["Top", "Bottom"])
async def test_an_offer_goes_when_either_side_leaves(ladder, leaver):
    await ladder.do("Bottom", "/ladder challenge opponent:Top")
    await ladder.do(leaver, "/campaign leave")
    state = await ladder.state()
    assert (state.decisions, state.timers) == ([], {})


async def test_a_game_with_no_hooks_answers_every_shared_command(club, monkeypatch):
    await begin(club, monkeypatch, Bare())
    for line, words in {
        "/deadline show": "Nothing is due",
        "/status": "You play Top",
        "/roster": "Roster: Top",
        "/standings": "1. Middle",
        "/map": "no map",
        "/help": "A game of no rules",
        "/history": "Club ladder begins",
        "/result winner:Top": "No battle is open",
        "/campaign chronicle": "The chronicle of Club ladder",
    }.items():
        assert words in (await club.do("Top", line)).text
    assert "do not repeat" in await club.refused("gm", "/deadline set when:friday every:1 week")
    await club.do("gm", "/campaign end")
    assert "Final standings" in (await club.do("gm", "press End the campaign")).text


async def test_a_corrected_winner_keeps_the_battle_that_only_the_wrong_one_allowed(ladder):
    for challenger, opponent in (("Bottom", "Top"), ("Middle", "Bottom")):
        await ladder.do(challenger, f"/ladder challenge opponent:{opponent}")
        await ladder.do(opponent, "press Accept")
        await ladder.do("gm", f"/result winner:{challenger}")
    assert (await ladder.state()).rungs == ["Middle", "Bottom", "Top"]
    assert "no longer stand" not in await ladder.refused("gm", "/undo entry:8 winner:Top")
    await ladder.do("gm", "press Undo it")
    assert (await ladder.state()).rungs == ["Top", "Middle", "Bottom"]
    assert "Result: Middle v Bottom" in await ladder.refused("Top", "/history")
