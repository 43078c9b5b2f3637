"""Rebuild rules/lists/cards.csv from the npm package xwing-data 1.0.1: facts only, no card text or images.

npm pack xwing-data@1.0.1 && tar xf xwing-data-1.0.1.tgz
python scripts/tabulate_cards.py package/data > rules/lists/cards.csv
"""

import csv
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

COLUMNS = ["type", "name", "id", "faction", "ship", "size", "skill", "points", "unique", "limited", "slots", "grants"]
COLUMNS += ["removes", "needs", "min skill"]
FACTIONS = {
    "Rebel Alliance": "rebel",
    "Resistance": "rebel",
    "Galactic Empire": "imperial",
    "First Order": "imperial",
    "Scum and Villainy": "scum",
}
TWO_SLOTS = {
    "emperorpalpatine",
    "wookieecommandos",
    "jabbathehutt",
    "deathtroopers",
    "bombletgenerator",
    "unguidedrockets",
}
# Where the package differs from the printed upgrade cards.
PRINTED = {
    "pulsedrayshield": {"faction": "rebel|scum"},
    "arccaster": {"faction": "rebel|scum"},
    "r4e1": {"unique": "yes"},
    "rearadmiralchiraneau": {"size": "huge"},
    "azmorigan": {"ship": ""},
}
# Limits and slots that the package has only in a card's text.
IN_TEXT = {
    "awingtestpilot": {"min skill": 2},
    "r2d6": {"min skill": 3},
    "royalguardtie": {"min skill": 5},
    "blackone": {"min skill": 7},
    "havoc": {"removes": "Crew"},
    "longrangescanners": {"needs": "Torpedo|Missile"},
    "renegaderefit": {"grants": "Modification"},
    "smugglingcompartment": {"grants": "Illicit|Modification"},
}


def shared(card: dict[str, Any]) -> dict[str, Any]:
    return {
        "name": card["name"],
        "id": card["xws"],
        "faction": FACTIONS.get(card.get("faction", ""), ""),
        "points": 0 if card["points"] == "?" else card["points"],
        "unique": "yes" if card.get("unique") else "",
    }


def rows(data: Path) -> Iterator[dict[str, Any]]:
    ships, pilots, upgrades = (json.loads((data / f"{n}.js").read_bytes()) for n in ("ships", "pilots", "upgrades"))
    sizes = {ship["name"]: ship["size"] for ship in ships}
    for card in pilots:
        yield shared(card) | {
            "type": "Pilot",
            "ship": card["ship"],
            "size": sizes[card["ship"]],
            "skill": 0 if card["skill"] == "?" else card["skill"],
            "slots": "|".join(card["slots"]),
        }
    seen = set()
    for card in upgrades:
        # The two sides of a double-sided card are one card.
        if (card["slot"], card["xws"]) in seen:
            continue
        seen.add((card["slot"], card["xws"]))
        facts = {
            "type": card["slot"],
            "name": card["name"].partition(" (")[0],
            "ship": "|".join(card.get("ship", [])),
            "size": "|".join(card.get("size", [])),
            "limited": "yes" if card.get("limited") else "",
            "slots": "|".join([card["slot"]] * (2 if card["xws"] in TWO_SLOTS else 1)),
            "grants": "|".join(grant["name"] for grant in card.get("grants", []) if grant["type"] == "slot"),
        }
        if card["xws"] == "autothrusters":
            facts["ship"] = "|".join(ship["name"] for ship in ships if "Boost" in ship["actions"])
        yield shared(card) | facts | PRINTED.get(card["xws"], {}) | IN_TEXT.get(card["xws"], {})


if __name__ == "__main__":
    writer = csv.DictWriter(sys.stdout, COLUMNS, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows(Path(sys.argv[1])))
