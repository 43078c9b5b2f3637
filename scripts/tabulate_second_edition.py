"""Tabulate a checkout of xwing-data2, or of a fork with other points: facts only, no card text or images.

python scripts/tabulate_second_edition.py xwing-data2/data > rules/lists/amg.csv

Then give the commit in rules/lists/CREDIT.txt, and the month in rules/lists/editions.py.
"""

import csv
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

COLUMNS = ["type", "id", "name", "faction", "ship id", "ship", "size", "agility", "initiative", "points", "loadout"]
COLUMNS += ["limited", "restricted", "slots", "fixed upgrades", "standard"]


def as_id(name: str) -> str:
    return re.sub("[^a-z0-9]", "", name.lower())


def price(cost: Any) -> Any:
    if not isinstance(cost, dict):
        return cost
    if "variable" not in cost:
        return cost.get("value")
    return f"{cost['variable']}:" + "|".join(f"{step.lower()}={value}" for step, value in cost["values"].items())


def shared(card: dict[str, Any]) -> dict[str, Any]:
    return {
        "id": card["xws"],
        "name": card["name"],
        "points": price(card.get("cost")),
        "limited": card.get("limited") or "",
        "restricted": card.get("restricted") or "",
        "standard": "yes" if card.get("standard") else "",
    }


def pilots(ship: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for card in ship["pilots"]:
        yield shared(card) | {
            "type": "Pilot",
            "faction": as_id(ship["faction"]),
            "ship id": ship["xws"],
            "ship": ship["name"],
            "size": ship["size"].lower(),
            "agility": next((stat["value"] for stat in ship["stats"] if stat["type"] == "agility"), 0),
            "initiative": card["initiative"],
            "loadout": card.get("loadout"),
            "slots": "|".join(card.get("slots", [])),
            "fixed upgrades": "|".join(card.get("standardLoadout", [])),
        }


def upgrade(card: dict[str, Any]) -> dict[str, Any]:
    def limits(key: str) -> str:
        return "|".join(as_id(each) for limit in card.get("restrictions", []) for each in limit.get(key, []))

    front = card["sides"][0]
    return shared(card) | {
        "type": front["type"],
        "faction": limits("factions"),
        "ship id": limits("ships"),
        "size": limits("sizes"),
        "slots": "|".join(front["slots"]),
    }


def rows(data: Path) -> Iterator[dict[str, Any]]:
    for file in sorted(data.glob("pilots/*/*.json")):
        yield from pilots(json.loads(file.read_bytes()))
    for file in sorted(data.glob("upgrades/*.json")):
        yield from map(upgrade, json.loads(file.read_bytes()))


if __name__ == "__main__":
    writer = csv.DictWriter(sys.stdout, COLUMNS, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows(Path(sys.argv[1])))
