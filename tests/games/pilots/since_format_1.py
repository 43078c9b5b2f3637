"""What the recordings of format 1 show differently now, and why."""

import re

PILOTS_OWN = ("Hit", "Kill: Pilot Skill 1", "Jump")


def translate(campaigns):
    for stop in (stop for campaign in campaigns for stop in campaign["stops"]):
        for press in stop["presses"]:
            result = press["result"]
            if "notices" in result:
                result["notices"] = [each for notice in result["notices"] for each in _as_now(notice)]


def _as_now(notice):
    # "− 1 hit" read as a hit that was scored.
    words = [re.sub(r"− 1 hit\b", "− 1 hit taken", line) for line in notice["words"]]
    asks = notice["asks"]
    # A card has at most five buttons: a launch is two cards, and one who sits out is not offered Stand down.
    if words[0].startswith("Launch:"):
        at = words.index("Flying")
        theirs = [ask for ask in asks if ask[1] in PILOTS_OWN]
        return [
            notice | {"words": words[:at], "asks": [ask for ask in asks if ask not in theirs]},
            notice | {"words": words[at:], "asks": theirs},
        ]
    if words[0].endswith("sits this one out"):
        asks = [ask for ask in asks if "Stand down" not in ask]
    return [notice | {"words": words, "asks": asks}]
