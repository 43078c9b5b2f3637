"""Where Necromunda's words differ on purpose from those that format 1 recorded."""


def translate(campaigns):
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
