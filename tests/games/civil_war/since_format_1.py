"""How today's game differs, on purpose, from what format 1 recorded."""

import re

SMALL_MAP = 16
COIN = "Start (table dice)"  # the lobby card has no room for it, so a tossed coin is given to /campaign start
# A side now picks its own recruits by buttons, so the cards no longer name the commands.
REWORDED = {
    "Optional: deal Special Recruits, or pick your own with /war recruit.": (
        "Optional: deal Special Recruits, five famous pilots for each side to win."
    ),
    "Change your own with /war recruit and /war dismiss.": (
        "Each joins their side if it wins that system. To pick another, first drop one."
    ),
}
NEW_IN_THE_LOBBY = (
    "Change first: Who has the first turn",
    "Drop a recruit",
)  # the first button of each menu that format 1 lacked


def translate(campaigns):
    for campaign in campaigns:
        _reword([campaign["shows"], campaign["export"]["shows"], campaign["stops"]])
        for stop in campaign["stops"]:
            stop["presses"] = [each for each in stop["presses"] if each["press"]["label"] != COIN]
        for shows in (campaign["shows"], campaign["export"]["shows"], *(stop["shows"] for stop in campaign["stops"])):
            for prompt in shows["prompts"]:
                prompt["buttons"] = [label for label in prompt["buttons"] if label != COIN]
                # The battle's card has no room for it, so it is on /status alone.
                if prompt["buttons"] == ["Check a squad"]:
                    prompt["secret"] = True
            shows["prompts"] = _WithoutNewMenus(shows["prompts"])
            systems = [what for seat, what, _ in shows["facts"] if seat is None and what != "side to attack"]
            if len(systems) <= SMALL_MAP:
                shows["rosters"] = {name: _TwoRenownAWin(lines) for name, lines in shows["rosters"].items()}


def _reword(recorded):
    for key, value in recorded.items() if isinstance(recorded, dict) else enumerate(recorded):
        if isinstance(value, dict | list):
            _reword(value)
        elif value in REWORDED:
            recorded[key] = REWORDED[value]


class _WithoutNewMenus(list):
    def __eq__(self, shown):
        return list(self) == [each for each in shown if not set(each["buttons"]) & set(NEW_IN_THE_LOBBY)]


class _TwoRenownAWin(list):
    """A win on a small map now gives 2 Renown, so a roster looks one Renown further ahead. The rest is as it was."""

    def __eq__(self, shown):
        return _without_outlook(shown, 0) == _without_outlook(self, 1)


def _without_outlook(lines, further):
    for at, line in enumerate(lines):
        if heading := re.fullmatch("At Renown ([0-9]+)", line):
            return [*lines[:at], int(heading[1]) + further, *lines[lines.index("Legal pilots") :]]
    return list(lines)
