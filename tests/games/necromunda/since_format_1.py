"""Where Necromunda's words differ on purpose from those that format 1 recorded."""

import re
from unittest.mock import ANY

ACCEPTING = ("Accept", "Make it my side battle")
BEFORE_INCOME = "campaign 1 after 242 entries (gang discard)"
IMPORT_ADVICE = (
    "Write one fighter a line, like Krag, Champion, 245. Or bring the .rosz from New Recruit or BattleScribe (Export), "
    "YakTribe's JSON, or a spreadsheet with name and cost, saved as CSV."
)
NEWER_ENTRIES = {
    "Add the crew's XP",
    "Change or retire a fighter",
    "Correct your credits",
    "Give up all and start again",
    "Lie low for a main battle",
    "See your roster",
}
OWN_CARDS = ("Downtime: ", "Before you play: ")
RESULT = re.compile(r"A draw: .*|Gang \d+ beat Gang \d+")


def translate(campaigns):
    _close_challenges(campaigns)
    _reword(campaigns)
    _menus_rearranged(campaigns)
    _income_before_the_doctor(campaigns[0])
    _no_xp_for_the_dead(campaigns[4])
    for stop in (stop for campaign in campaigns for stop in campaign["stops"]):
        stop["presses"] = [press for press in stop["presses"] if not _mended(press)]
        waits = [stop[name] for name in ("tick", "lapse") if stop[name]]
        for result in (each["result"] for each in (*stop["presses"], *waits)):
            for notice in result.get("notices", ()):
                if notice["words"][0] == "Import a list":
                    notice["words"][1] = IMPORT_ADVICE
                notice["words"] = [line for line in notice["words"] if not line.startswith("⚠️ Accepting closes")]
            if any(_is_shared(notice) for notice in result.get("notices", ())):
                result["notices"] = _SharedCards(result["notices"])


def _reword(data):
    """In place, wherever a button's label or a list of them is."""
    for key, value in list(data.items() if isinstance(data, dict) else enumerate(data)):
        if isinstance(value, dict | list):
            _reword(value)
        elif value in ("Reroll", "Reroll (table dice)"):
            data[key] = value.replace("Reroll", "Re-roll")


def _income_before_the_doctor(campaign):
    """At this stop Gang 5 has a critical injury and income to roll, so every press and wait shows the new order."""
    stop = next(each for each in campaign["stops"] if each["name"] == BEFORE_INCOME)
    stop.update(presses=[], tick=None, lapse=None)
    shows = stop["shows"]
    shows["facts"][shows["facts"].index(["Gang 5", "downtime", "doctor to find"])][2] = "income to roll"
    asked = "enter any rewards and casualties, then roll income"
    for status in shows["status"].values():
        status["words"] = [line.replace("find Zed a doctor", asked) for line in status["words"]]
        status["asks"] = ANY
    shows["prompts"] = _OthersPrompts(shows["prompts"])
    for history in campaign["history"].values():
        entry = history["entries"].get("242", [])
        entry[:] = [line.replace("→ doctor to find", "→ income to roll") for line in entry]


class _OthersPrompts(list):
    def __eq__(self, shown):
        recorded, now = ([each for each in prompts if each["seats"] != ["Gang 5"]] for prompts in (self, shown))
        return _as_in_both(recorded) == _as_in_both(now)


def _menus_rearranged(campaigns):
    for campaign in campaigns:
        for shows in (campaign["shows"], campaign["export"]["shows"], *(stop["shows"] for stop in campaign["stops"])):
            shows["prompts"] = _Prompts(shows["prompts"])
        for stop in campaign["stops"]:
            prompts = stop["shows"]["prompts"]
            gangs = [each["seats"][0] for each in prompts if "Buy gear" in each["buttons"]]
            for press in stop["presses"]:
                if press["press"]["label"] == "Open my downtime":
                    prompts[press["prompt"]]["seats"] = gangs


class _Prompts(list):
    """All the gangs now share one way into their downtimes, and a gang's own menu has a new order and more entries."""

    def __eq__(self, shown):
        return _as_in_both(self) == _as_in_both(shown)


def _as_in_both(prompts):
    kept = []
    for prompt in prompts:
        if "Buy gear" in prompt["buttons"]:
            kept.append(prompt | {"buttons": sorted(set(prompt["buttons"]) - NEWER_ENTRIES)})
        elif prompt["buttons"] not in (["Open my downtime"], ["Close the season"]):
            kept.append(prompt)
    return kept


def _no_xp_for_the_dead(campaign):
    """The only fighter that Anvils have named is dead."""
    for shows in (campaign["shows"], campaign["export"]["shows"], *(stop["shows"] for stop in campaign["stops"])):
        for prompt in shows["prompts"]:
            prompt["buttons"] = [label for label in prompt["buttons"] if "XP" not in label]


def _mended(press):
    label = press["press"]["label"]
    downtimes = [change[2:] for change in press["result"].get("changed", ()) if change[1] == "downtime"]
    # Neither a battle nor lying low closes a downtime now.
    if (label in ACCEPTING and downtimes) or label == "Lie low for a main battle":
        return True
    # The doctor follows income, and the XP form adds to a fighter.
    return any(now == "doctor to find" for _, now in downtimes) or label == "Add XP or an advance"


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
