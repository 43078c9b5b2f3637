"""A sixth game needs its own module and a line in the registry, and nothing in bot/."""

from rules.games.registry import RULESETS
from tests.ladder import Ladder


async def test_a_new_game_gets_commands_forms_results_undo_and_export(club, monkeypatch):
    monkeypatch.setitem(RULESETS, "ladder", Ladder())
    await club.server.restart()
    await club.do("gm", "/campaign create ruleset:ladder name:Club ladder")
    for name in ("Top", "Middle", "Bottom"):
        await club.do(name, f"/campaign join name:{name}")
    await club.do("gm", "press Start")
    assert "rungs above you" in await club.refused("Top", "/ladder challenge opponent:Bottom")
    assert "This channel plays Ladder league: use `/ladder`" in await club.refused("Top", "/attack base")
    await club.do("Bottom", "press Challenge")
    await club.do("Bottom", "fill opponent:Top")
    await club.do("Bottom", "press Bottom won")
    assert "1. Bottom · rung 1\n2. Top · rung 2\n3. Middle" in (await club.do("Top", "press Confirm")).text
    assert "Bottom, rung: 1 → 3" in await club.refused("gm", "/undo entry:8")
    await club.do("gm", "press Undo it")
    await club.do("gm", "/gm adjust seat:Middle what:rung value:1 reason:Seeded")
    assert (await club.state()).rungs == ["Middle", "Top", "Bottom"]
    assert (await club.do("Top", "/campaign export")).private[0].attachments
