"""Wording that has changed since format 1 was recorded. No fact is translated, and no press is dropped."""

import json

LOBBY = "campaign 1 after 1 entries (campaign create)"
CONTACT = "campaign 1 after 83 entries (fleet choose)"
BATTLE = "campaign 1 after 91 entries (fleet losses)"
CONVOY = "campaign 2 after 68 entries (fleet losses)"
TACTICS = "campaign 3 after 17 entries (fleet tactics)"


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
    # A published result carries the way to correct it.
    published = notice(BATTLE, "Publish", 1001, at=1)
    _reword(published, "words", "/gm adjust can restore ships and move task forces", "/status has Correct the losses")
    published["asks"].append(["", "Correct the losses"])


def _reword(holder, key, old, new):
    reworded = json.loads(json.dumps(holder[key], ensure_ascii=False).replace(old, new))
    if isinstance(reworded, dict):
        holder[key].update(reworded)
    else:
        holder[key] = reworded
