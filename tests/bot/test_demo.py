import subprocess

import pytest
from PIL import Image

from bot.demo.player import Player
from rules.core.model import Refused
from rules.games.registry import RULESETS
from tests.harness.process import ADJUTANT


def test_the_demo_plays_a_script_from_standard_input_and_saves_its_pictures(tmp_path):
    script = """
        press Attack a system
        fill name:Naboo count_hex:no
        /atack system
        /result Rebels
        as imperial
        skip 1 day
        restart
        press Confirm
    """
    command = (*ADJUTANT, "demo", "--pictures", tmp_path)
    done = subprocess.run(command, input=script, capture_output=True, encoding="utf-8", timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
    for expected in ("200 points a side", "Did you mean attack system", "Naboo falls to Rebels", "Turn 8: Empire"):
        assert expected in done.stdout
    assert [Image.open(file).format for file in tmp_path.iterdir()] == ["PNG", "PNG"]


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_each_opening_is_played_without_a_refusal_and_every_report_then_answers(club, ruleset):
    player = Player(club.server)
    for line in RULESETS[ruleset].demo().splitlines():
        result = await player.do(line)
        # A refusal is bare text; everything else is a card.
        assert not getattr(result, "response", None) or result.response.embeds, f"{line}: {result.response.content}"
    assert (await club.state()).phase == "live"
    for line in ("/status", "/roster", "/standings", "/map", "/help", "/campaign settings"):
        assert (await club.do(player.name, line)).messages[0].embeds, line


@pytest.mark.parametrize(
    "line", ["/attack system planet:Hoth", "press Nothing", "fill name:Hoth", "skip ahead", "dance"]
)
async def test_a_line_that_cannot_be_carried_out_is_explained(war, line):
    with pytest.raises(Refused):
        await war.do("rebel", line)
