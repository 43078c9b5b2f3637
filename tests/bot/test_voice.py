"""The five games say the same things the same way, and fit a phone."""

import re
from pathlib import Path

import pytest

from rules.core.words.names import fold
from rules.games.registry import RULESETS
from tests.harness.club import text

ARCHITECTURE = Path(__file__).parents[2] / "docs" / "architecture.md"
# What a button might say in place of each word in the manual's table.
RIVALS = {
    "Accept": ["Approve", "Yes", "OK", "Agree"],
    "Decline": ["Reject", "Refuse", "Deny", "No"],
    "Withdraw": ["Retract", "Revoke"],
    "Confirm": ["Verify", "That's right"],
    "Dispute": ["Contest", "Disagree", "Object"],
    "Keep": ["Stick", "Accept the roll"],
    "Re-roll": ["Roll again", "Try again"],
    "Never mind": ["Cancel", "Abort", "Dismiss", "Close", "Go back"],
}
PAIRS = {"Accept": "Decline", "Dispute": "Confirm"}


def check_wording(cards):
    """Each card is the labels of its buttons."""
    section = re.split("^#+ Wording$", ARCHITECTURE.read_text("utf-8"), flags=re.MULTILINE)[1].split("\n#")[0]
    table = "\n".join(line for line in section.splitlines() if line.startswith("|"))
    words = re.findall(r"\*\*(.+?)\*\*", table)
    assert set(RIVALS) <= set(words)
    rivals = {fold(rival): word for word in RIVALS for rival in RIVALS[word]}
    for card in cards:
        # Buttons that read alike end in their owner's name, in brackets.
        labels = [label.partition(" (")[0] for label in card]
        for label in labels:
            assert fold(label) not in rivals, f"“{label}” should be “{rivals[fold(label)]}”"
            for word in words:
                if fold(word) in (fold(label), fold(label.split()[0])):
                    assert label.startswith(word), f"“{label}” should be spelt “{word}”"
            if label in PAIRS:
                assert PAIRS[label] in labels, card


@pytest.mark.parametrize("card", [["Reroll"], ["Nevermind"], ["Cancel (Red)"], ["Accept", "Not now"], ["Dispute"]])
def test_the_wording_check_sees_a_stray_word(card):
    with pytest.raises(AssertionError, match=card[0].split()[0]):
        check_wording([card])


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_reports_have_one_shape_and_buttons_fit_a_screen_and_use_the_manuals_words(club, ruleset):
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
    check_wording(buttons)
