"""Wording that has changed since format 1 was recorded. No fact is translated, and no press is dropped."""

import json
import re

from rules.games.imperial_storm.state import Settings

LOBBY = "campaign 1 after 1 entries (campaign create)"
CONTACT = "campaign 1 after 83 entries (fleet choose)"
BATTLE = "campaign 1 after 91 entries (fleet losses)"
CONVOY = "campaign 2 after 68 entries (fleet losses)"
ORDERS = "campaign 1 after 99 entries (fleet submit)"
TACTICS = "campaign 3 after 17 entries (fleet tactics)"
# Each new button, by the first button of its prompt and the one that it follows.
NEW_BUTTONS = {
    ("Review my orders", "Review my orders"): "Show my map and report",
    ("Buy", "Deploy"): "Review my fleet",
    ("Skirmish sheet", "Ping everyone"): "Void the battle",
}
FOR_THE_GM = {"seats": [], "gm": True, "optional": True, "secret": True, "line": ""}
SETTINGS = ("teams", "turns", "budget", "turn", "timezone", "confirm_hours", "reminders", "table_dice")
IN_THE_LOBBY = "change your fleet as you like, until the GM starts the war."
ELSEWHERE = "None of your forces is in contact."


def translate(campaigns):
    stops = {stop["name"]: stop for campaign in campaigns for stop in campaign["stops"]}

    def notice(stop, label, user, at=0):
        presses = stops[stop]["presses"]
        press = next(each for each in presses if (each["press"]["label"], each["press"]["user"]) == (label, user))
        return press["result"]["notices"][at]

    # Tactics that have been sent are not asked for again. At TACTICS, Blue has sent none.
    sent = "wait for the GM to play Storinal, or change your tactics"
    _reword(stops, BATTLE, "send tactics for Storinal", sent)
    _reword(stops, TACTICS, "Red: send tactics for Storinal", f"Red: {sent}")
    _reword(stops[TACTICS]["shows"]["status"], "Red", "send tactics for Storinal", sent)
    _reword(notice(TACTICS, "Read my report", 3002), "asks", "send tactics for Storinal", sent)
    # A withdrawal says where to: the way that each force came.
    notice(CONTACT, "Change rearguard", 1002)["words"].insert(-1, "Alpha would retreat to Ash Drift.")
    notice(CONTACT, "Withdraw", 1003)["words"].insert(-1, "Alpha would retreat to Ember Run.")
    # A preview tells of orphaned fighters, and of the escort that goes with a captured convoy.
    notice(BATTLE, "Blue won", 1001)["words"].insert(-1, "Blue's Wing 1 loses its base, and moves to Carrier 1.")
    lost = "Neutral loses 4 × X-wing (200 points)."
    rest = "The rest is gone for good (house rule): 8 × X-wing (400 points)."
    _reword(notice(CONVOY, "Draw", 2001), "words", lost, f"{lost} {rest}")
    # A published result has the button to correct it.
    published = notice(BATTLE, "Publish", 1001, at=1)
    published["words"] = [line for line in published["words"] if "/gm adjust can restore" not in line]
    notice(ORDERS, "Move", 1002)["words"].append("Not moving: Beta and Delta.")
    for campaign in campaigns:
        for shows in (campaign["shows"], campaign["export"]["shows"], *(stop["shows"] for stop in campaign["stops"])):
            _add_to_lobby(shows)
    _reword_cards(campaigns)


def _add_to_lobby(shows):
    prompts = shows["prompts"]
    if not any("Build my fleet" in prompt["buttons"] for prompt in prompts):
        return
    for prompt in prompts:
        if "Deploy" in prompt["buttons"]:
            (seat,) = prompt["seats"]
            prompt["line"] = f"{seat}: {IN_THE_LOBBY}"
            for reader, status in shows["status"].items():
                words = status["words"]
                end = words.index("Waiting for") if "Waiting for" in words else len(words)
                if status["to"] == [seat]:
                    words.insert(end, f"You: {IN_THE_LOBBY}")
                elif reader == "Importer":
                    words.insert(end, prompt["line"])
    prompts.append({**FOR_THE_GM, "buttons": ["Download the scenario", "Upload a scenario"]})
    changes = [f"Change {name}: {Settings.model_fields[name].description}" for name in SETTINGS]
    prompts.append({**FOR_THE_GM, "secret": False, "buttons": changes})


class _Ships(str):
    """A task force's ships, which are now followed by the number of its squadrons."""

    __hash__ = str.__hash__

    def __eq__(self, shown):
        return str(self) == re.sub(r" · \d+ squadrons?$", "", str(shown))


def _reword_cards(recorded):
    for each in recorded.values() if isinstance(recorded, dict) else recorded:
        if isinstance(each, dict | list):
            _reword_cards(each)
    if isinstance(recorded, list) and recorded and all(isinstance(line, str) for line in recorded):
        for at, line in enumerate(recorded):
            if line == ELSEWHERE:
                recorded[at] += " You will be pinged when play resumes."
            elif at and re.search(r" (at|retreating to) .+ · \d+ points$", recorded[at - 1]):
                recorded[at] = _Ships(line)
        if recorded[0].startswith("Situation report"):
            _put_contacts_last(recorded)
        for (first, last), new in NEW_BUTTONS.items():
            if recorded[0] == first and last in recorded:
                recorded.insert(recorded.index(last) + 1, new)


def _put_contacts_last(lines):
    """A report in contact had the contacts, the news and the intelligence. It now has them the other way round."""

    def start(heading, otherwise):
        return next((at for at, line in enumerate(lines) if re.fullmatch(heading, line)), otherwise)

    end = start("Next|Waiting for|Picture.*", len(lines))
    seen = start("Intelligence", end)
    news = start(r"Turn \d+", seen)
    contacts = start("(Contact|Battle) at .+", None)
    if contacts:
        lines[contacts:end] = [*lines[seen:end], *lines[news:seen], *lines[contacts:news]]


def _reword(holder, key, old, new):
    reworded = json.loads(json.dumps(holder[key], ensure_ascii=False).replace(old, new))
    if isinstance(reworded, dict):
        holder[key].update(reworded)
    else:
        holder[key] = reworded
