"""The five games say the same things the same way, and fit a phone."""

import re

import pytest

from rules.games.registry import RULESETS
from tests.harness.club import text


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_reports_have_one_shape_and_no_message_has_more_than_a_screen_of_buttons(club, ruleset):
    await club.script(RULESETS[ruleset].demo())
    state = await club.state()
    standings = text((await club.do("gm", "/standings")).messages[0])
    assert standings.startswith(f"Standings: {state.name}\n")
    assert len(re.findall(r"^\d+\. .+ · ", standings, re.MULTILINE)) == len(state.playing)
    assert (await club.do("gm", "/map")).text.startswith(f"Map: {state.name}")
    for seat in state.playing:
        assert (await club.do("gm", f"/roster player:{seat}")).text.startswith(f"Roster: {seat}\nPlayed by ")
    for who in list(club.server.members):
        await club.do(who, "/status")
    sent = [
        request.json.get("data") or request.json for request in club.env.http_requests if isinstance(request.json, dict)
    ]
    buttons = [
        [each["label"] for row in body.get("components", ()) for each in row.get("components", ()) if "label" in each]
        for body in sent
    ]
    assert 0 < max(map(len, buttons)) <= 9, max(buttons, key=len)
