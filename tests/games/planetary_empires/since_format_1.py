"""What has changed on purpose since format 1 was recorded."""

import re

from rules.games.planetary_empires.settings import Settings

EDITS = ["Mark a hero or a vehicle", "Correct a role or points", "Add a unit", "Remove a unit"]
LISTS = [*EDITS, "Upload a list", "Paste a list"]
MAP_TOOLS = ["See the map", "Make a new map", "Change a hex", "Upload a board"]
SETTINGS = ["rounds", "round", "victory_share", "pool", "hexes_each", "usual_points", "xenos"]
WIPE_OUT = "A wipe-out costs a hex and every unit fielded"
LOCALS = "Play the locals at "


def translate(campaigns):
    for campaign in campaigns:
        for holder in (campaign, campaign["export"]):
            _restate(holder["shows"])
        for stop in campaign["stops"]:
            _translate_stop(stop)
    campaigns[:] = _reworded(campaigns)


def _reworded(recorded):
    """A slot offers the map, a defeat says what a wipe-out costs, and a captive's prompt says what to report."""
    if isinstance(recorded, dict):
        if recorded.get("buttons") == ["Attack", "Pass"]:
            recorded = recorded | {"buttons": ["Attack", "Pass", "See the map"]}
        # What was posted in format 1 stays as it was.
        return {key: value if key in ("history", "posts") else _reworded(value) for key, value in recorded.items()}
    if isinstance(recorded, list):
        return [_reworded(each) for each in recorded]
    if not isinstance(recorded, str):
        return recorded
    text = recorded.replace("(default: ordinary).", f"(default: ordinary). {WIPE_OUT}.")
    return re.sub(r": rescue ([^.]+)\.", r": try to rescue \1, and say how it went.", text)


def _translate_stop(stop):
    shows = stop["shows"]
    last = _last_round_if_out_of_reach(shows)
    wiped_out = any("record every unit fielded" in prompt["line"] for prompt in shows["prompts"])
    asked = [shows["prompts"][press["prompt"]] for press in stop["presses"]]
    _restate(shows)
    kept = []
    for press, prompt in zip(stop["presses"], asked, strict=True):
        if prompt in shows["prompts"] and not _mended(press["result"], wiped_out):
            _retell(press["result"])
            kept.append(press | {"prompt": shows["prompts"].index(prompt), "result": _goal(press["result"], last)})
    stop["presses"] = kept
    for name in ("tick", "lapse"):
        if stop[name]:
            result = stop[name]["result"]
            _retell(result)
            stop[name] = None if _mended(result, wiped_out) else stop[name] | {"result": _goal(result, last)}


def _retell(result):
    """Declarations open with the usual size of a battle. A kept trait is public, to carry Join and Start."""
    _ask_for_the_locals_apart(result)
    for notice in result.get("notices", ()):
        words = notice["words"]
        if "A slot that lapses is a pass." in words:
            words.append("The usual battle is 1500 points.")
        if " keeps " in words[0]:
            notice.update(to="everyone", words=[words[0].replace(" keeps ", " kept ")])


def _ask_for_the_locals_apart(result):
    """A battle's card has five buttons of its own, so the one for playing the locals has another card."""
    notices = result.get("notices", [])
    for notice in list(notices):
        asks = [ask for ask in notice["asks"] if len(ask) == 2 and ask[1].startswith(LOCALS)]
        battle = re.fullmatch(".+ v locals at ([A-Z][0-9]+)", notice["words"][0])
        if battle and asks:
            notice["asks"].remove(asks[0])
            card = notice | {"words": [f"Who will play the locals at {battle[1]}?"], "asks": asks[:1]}
            notices.insert(notices.index(notice) + 1, card)


def _mended(result, wiped_out):
    """Whether a press or a run of the clock meets a rule that is not what it was."""
    for notice in result.get("notices", ()):
        title = notice["words"][0]
        labels = [label for ask in notice["asks"] for label in ask[1:]]
        # The defender sizes a battle by their own pool, and they and a rival have a card of their own.
        choices = (re.match("Set other terms|Lead the rebels|Use the|Send |Hand back", label) for label in labels)
        if re.fullmatch(".+ v .+ at [A-Z][0-9]+", title) and any(choices):
            return True
        # Each battle against the locals has its own button.
        if sum(label.startswith(LOCALS) for label in labels) > 1:
            return True
        # A wipe-out loses every unit, and may cost a hex that is under attack.
        if wiped_out and re.search("osses at|paperwork has lapsed", title):
            return True
        if title.endswith("lost no more ground"):
            return True
        # A pool that is still open keeps the buttons for another list.
        if title.endswith("mustered"):
            return True
    return False


def _restate(shows):
    shows.update(_goal(shows, _last_round_if_out_of_reach(shows)))
    _split_the_locals(shows)
    _offer_the_battles(shows)
    _offer_another_list(shows)
    _offer_the_set_up(shows)


def _menu(seats, buttons):
    return {"seats": seats, "gm": not seats, "optional": True, "secret": False, "line": "", "buttons": buttons}


def _offer_the_battles(shows):
    """Once all have declared, those with a battle to play can open it. That is listed just before hiring."""
    prompts = shows["prompts"]
    seats = [
        seat for prompt in prompts if re.search(": play.* then report", prompt["line"]) for seat in prompt["seats"]
    ]
    if seats and re.search(r"Round \d+ of \d+: battles", str(shows["status"])):
        at = sum(not {"Hire PDF", "Agree to undo"} & set(prompt["buttons"]) for prompt in prompts)
        prompts.insert(at, _menu(list(dict.fromkeys(seats)), ["Open my battle"]))


def _offer_the_set_up(shows):
    """In the lobby the GM has a menu, which comes after Start."""
    for at, prompt in enumerate(list(shows["prompts"]), 1):
        if "Start" in prompt["buttons"]:
            changes = [f"Change {name}: {Settings.model_fields[name].description}" for name in SETTINGS]
            shows["prompts"].insert(at, _menu([], [*MAP_TOOLS, *changes]))


def _status_of(shows, seat):
    return [status for status in shows["status"].values() if f"You play {seat}." in status["words"]]


def _split_the_locals(shows):
    """Each battle against the locals has its own button, which its attacker is not offered."""
    attackers = {LOCALS + value[3:]: seat for seat, what, value in shows["facts"] if what == "attack"}
    for prompt in list(shows["prompts"]):
        labels = prompt["buttons"]
        if len(labels) > 1 and labels[0].startswith(LOCALS):
            at = shows["prompts"].index(prompt)
            shows["prompts"][at : at + 1] = [
                prompt | {"buttons": [label], "seats": [seat for seat in prompt["seats"] if seat != attackers[label]]}
                for label in labels
            ]
            for seat in prompt["seats"]:
                for status in _status_of(shows, seat):
                    at = status["asks"].index(["", *labels])
                    status["asks"][at : at + 1] = [["", label] for label in labels if attackers[label] != seat]


def _offer_another_list(shows):
    """The buttons for a list stay on offer while a pool is open."""
    facts = {(seat, what): value for seat, what, value in shows["facts"]}
    pooled = [seat for (seat, what), value in facts.items() if what == "pool points" and value]
    seats = [seat for seat in pooled if facts.get((seat, "pool"), "open") == "open"]
    if seats and shows["prompts"]:
        at = sum("Agree to undo" not in prompt["buttons"] for prompt in shows["prompts"])
        shows["prompts"].insert(at, _menu(seats, LISTS))
        readers = [status for seat in seats for status in _status_of(shows, seat)]
        # After an import the GM answers for the empty seats.
        for status in readers or filter(None, [shows["status"].get("Importer")]):
            status["asks"].append(["", *LISTS])


def _last_round_if_out_of_reach(shows):
    pattern = r"(?:[Rr]ound (\d+)(?: of (\d+))?|Before the war) · (\d+) of \d+ hexes to win"
    heading = re.search(pattern, str(shows["maps"]))
    number = int(heading[1] or 1)
    last = int(heading[2] or (number if "the most after" in str(shows["standings"]) else 8))
    leader = max((row[1] for row in shows["rows"][1:]), default=0)
    return last if int(heading[3]) > max(1 + last, leader + last + 1 - number) else None


def _goal(recorded, last):
    """A winning share that a hex a round would not reach is no longer given as the goal."""
    if isinstance(recorded, dict):
        return {key: _goal(value, last) for key, value in recorded.items()}
    if isinstance(recorded, list):
        return [_goal(each, last) for each in recorded]
    if not isinstance(recorded, str) or last is None:
        return recorded
    text = re.sub(r"\d+ hexes win|\d+ of \d+ hexes to win", f"most hexes after round {last}", recorded)
    text = re.sub(r"Take \d+ hexes to win at once, or hold the most", "To win, hold the most hexes", text)
    text = re.sub(r"Now 1 of the \d+ hexes needed", "Now 1 hex", text)
    return re.sub(r"Now (\d+) of the \d+ hexes needed", r"Now \1 hexes", text)
