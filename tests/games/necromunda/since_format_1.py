"""Where Necromunda's words differ on purpose from those that format 1 recorded."""

import re


ACCEPTING = ("Accept", "Make it my side battle")
OWN_CARDS = ("Downtime: ", "Before you play: ")
RESULT = re.compile(r"A draw: .*|Gang \d+ beat Gang \d+")


def translate(campaigns):
    _close_challenges(campaigns)
    _reword(campaigns)
    for stop in (stop for campaign in campaigns for stop in campaign["stops"]):
        stop["presses"] = [press for press in stop["presses"] if not _mended(press)]
        waits = [stop[name] for name in ("tick", "lapse") if stop[name]]
        for result in (each["result"] for each in (*stop["presses"], *waits)):
            if any(_is_shared(notice) for notice in result.get("notices", ())):
                result["notices"] = _SharedCards(result["notices"])


def _reword(data):
    """In place, wherever a button's label or a list of them is."""
    for key, value in list(data.items() if isinstance(data, dict) else enumerate(data)):
        if isinstance(value, dict | list):
            _reword(value)
        elif value in ("Reroll", "Reroll (table dice)"):
            data[key] = value.replace("Reroll", "Re-roll")
    if isinstance(data, list) and "Buy gear" in data:
        _more_menu(data)


def _more_menu(labels):
    if "Correct your rating or credits" not in labels:
        labels.insert(labels.index("Upload a list"), "Correct your credits")


def _mended(press):
    """Opening a battle no longer closes a downtime, nor waits for a doctor."""
    result = press["result"]
    if press["press"]["label"] in ACCEPTING and any(what == "downtime" for _, what, *_ in result.get("changed", ())):
        return True
    return "Critical injuries must be settled first" in result.get("refused", "")


def _is_shared(notice):
    return bool(RESULT.fullmatch(notice["words"][0])) or any("Draw" in ask for ask in notice["asks"])


class _SharedCards(list):
    """What is for one gang alone has moved from a battle's cards to its own. `owed` still compares every button."""

    def __eq__(self, shown):
        return _shared_words(self) == _shared_words(shown)


def _shared_words(notices):
    lines = [line for notice in notices if not notice["words"][0].startswith(OWN_CARDS) for line in notice["words"]]
    moved = ("A defeat is worthy", "• You ")
    return [line for line in lines if not line.startswith(moved) and "first finish their last" not in line]


def _close_challenges(campaigns):
    """A challenge is a decision, and the end of a campaign closes those. It used to stay open for good."""
    for campaign in campaigns:
        lapsed = _challenges(campaign["shows"]) if _has_ended(campaign["shows"]) else []
        if not lapsed:
            continue
        for shows in (campaign["shows"], campaign["export"]["shows"], *(stop["shows"] for stop in campaign["stops"])):
            if _has_ended(shows):
                shows["facts"] = [fact for fact in shows["facts"] if fact not in lapsed]
        changes = [f"{seat}, {what}: open → none" for seat, what, _ in lapsed]
        for history in campaign["history"].values():
            for entry in history["entries"].values():
                if entry[0].endswith(" is over"):
                    entry += ["What changed", *changes]


def _has_ended(shows):
    return "Ended by the GM." in shows["standings"]


def _challenges(shows):
    return [fact for fact in shows["facts"] if fact[1].startswith("challenge to ")]
