"""What the recordings of format 1 show differently now, and why."""

import re

LAUNCH = "launch when all is set"
ACES = "say which aces died"
PRICE_LIST = "See the price list"
NEWER_MENUS = ("Set a date", "See the enemy", "Change the outcome")  # the GM's, by how each begins
ENEMY_DEALT = {"to": "everyone", "words": ["The enemy is dealt", "It is secret until the GM reveals it."]}
REWORDED = {
    # It read as a hit that was scored.
    r"− 1 hit\b(?! taken)": "− 1 hit taken",
    # A card names a button where it named a command.
    r"with /?pilot fit\.$": "with Move a card, in the Emporium.",
    r"over: /?pilot fit\.$": "over: Move a card, in the Emporium.",
    r"for /?pilot fly\.$": "for Fly another ship, in the Emporium.",
}


def translate(campaigns):
    for campaign in campaigns:
        for stop in campaign["stops"]:
            _translate_stop(stop)
        for holder in (campaign, campaign["export"], *campaign["stops"]):
            _translate_shown(holder["shows"])


def _translate_stop(stop):
    prompts = stop["shows"]["prompts"]
    for press in stop["presses"]:
        _same_button(press, prompts)
        for notice in press["result"].get("notices", ()):
            notice["words"] = [_reworded(line) for line in notice["words"] if not line.startswith("To set a date")]
        if any(notice["words"][0].startswith("Launch:") for notice in press["result"].get("notices", ())):
            # After the line-up, and before the GM's private card.
            press["result"]["notices"].insert(1, ENEMY_DEALT)
    for each in (*stop["presses"], stop["tick"], stop["lapse"]):
        if each and "owed" in each["result"]:
            each["result"]["owed"] = _as_asked_now(each["result"]["owed"])


def _reworded(line):
    for old, new in REWORDED.items():
        line = re.sub(old, new, line)
    return line


def _same_button(press, prompts):
    """Point a press at the button that now does what it did."""
    pressed = press["press"]
    if pressed["label"] == "Change a ship" and "number" not in pressed["form"]:
        pressed["label"] = "Add a ship"
    if pressed["label"] == "Emporium":
        (seat,) = press["result"]["notices"][0]["to"]
        pressed["label"] = PRICE_LIST
        menus = (at for at, each in enumerate(prompts) if "See the ledger" in each["buttons"] and seat in each["seats"])
        press["prompt"] = next(menus)


def _translate_shown(shows):
    for prompt in shows["prompts"]:
        if "See the ledger" in prompt["buttons"]:
            prompt["buttons"].insert(0, PRICE_LIST)
    for status in shows["status"].values():
        waits = any(ACES in line for line in status["words"])
        status["words"] = [_later(line) for line in status["words"] if not (waits and LAUNCH in line)]
    shows["prompts"] = _Prompts(shows["prompts"])


def _later(line):
    return line.replace("say how it ended", "after the game, say how it ended")


def _as_asked_now(prompts):
    """The launch waits for the aces' fates, and while pilots may yet sign up, Call it off is only in the GM's menu."""
    waits = any(ACES in prompt["line"] for prompt in prompts)
    calling = any("say if you are flying" in prompt["line"] for prompt in prompts)
    now = []
    for prompt in prompts:
        buttons = [] if calling and prompt["buttons"] == ["Call it off"] else prompt["buttons"]
        if not (waits and LAUNCH in prompt["line"]):
            now.append(prompt | {"line": _later(prompt["line"]), "buttons": buttons})
    return now


class _Prompts(list):
    """They keep their recorded places, by which presses find them. The GM has more menus now."""

    def __eq__(self, shown):
        expected = _as_asked_now(self)
        older = [each for each in shown if each in expected or not _is_newer(each)]
        return older == expected


def _is_newer(prompt):
    # The enemy can now be changed by buttons after the reveal, too.
    return prompt["gm"] and prompt["optional"] and prompt["buttons"][0] in (*NEWER_MENUS, "Re-roll one ship")
