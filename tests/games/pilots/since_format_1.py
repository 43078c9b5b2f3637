"""What the recordings of format 1 show differently now, and why."""

import re

PILOTS_OWN = [
    ["", "Hit", "Was hit", "Hit a friend"],
    ["", *(f"Kill: Pilot Skill {skill}" for skill in range(1, 13))],
    ["", "Jump", "Jump (table dice)"],
]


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
    # A card has at most five buttons, so a launch is two cards, and others carry only the buttons that they bear on.
    if words[0].startswith("Launch:"):
        at = words.index("Flying")
        theirs = [ask for ask in asks if ask in PILOTS_OWN]
        return [
            notice | {"words": words[:at], "asks": [ask for ask in asks if ask not in theirs]},
            notice | {"words": words[at:], "asks": theirs},
        ]
    if words[0].endswith("sits this one out"):
        asks = [ask for ask in asks if "Stand down" not in ask]
    if words[0].endswith(("spends the re-roll", "The Imperial squadron")) and notice["to"] == "everyone":
        asks = [ask for ask in asks if ask in PILOTS_OWN]
    return [notice | {"words": words, "asks": asks}]
