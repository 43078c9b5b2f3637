"""What has changed on purpose since format 1 was recorded."""

import re

LISTS = ["Upload a list", "Paste a list"]
LOCALS = "Play the locals at "


def translate(campaigns):
    for campaign in campaigns:
        for holder in (campaign, campaign["export"]):
            _restate(holder["shows"])
        for stop in campaign["stops"]:
            _translate_stop(stop)


def _translate_stop(stop):
    shows = stop["shows"]
    last = _last_round_if_out_of_reach(shows)
    wiped_out = any("record every unit fielded" in prompt["line"] for prompt in shows["prompts"])
    asked = [shows["prompts"][press["prompt"]] for press in stop["presses"]]
    _restate(shows)
    kept = []
    for press, prompt in zip(stop["presses"], asked, strict=True):
        if prompt in shows["prompts"] and not _mended(press["result"], wiped_out):
            _ask_for_the_locals_apart(press["result"])
            kept.append(press | {"prompt": shows["prompts"].index(prompt), "result": _goal(press["result"], last)})
    stop["presses"] = kept
    for name in ("tick", "lapse"):
        if stop[name]:
            result = stop[name]["result"]
            _ask_for_the_locals_apart(result)
            stop[name] = None if _mended(result, wiped_out) else stop[name] | {"result": _goal(result, last)}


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
    _offer_another_list(shows)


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
        marks = {"gm": False, "optional": True, "secret": False}
        at = sum("Agree to undo" not in prompt["buttons"] for prompt in shows["prompts"])
        shows["prompts"].insert(at, {"seats": seats, **marks, "line": "", "buttons": LISTS})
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
