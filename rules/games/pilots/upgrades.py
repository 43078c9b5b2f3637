"""Campaigns that were stored in older formats."""

import re

from rules.core.ruleset import Stored, Upgrade
from rules.core.state import Texts, decision_id
from rules.core.words.names import fold

_SECRET_IN_1 = ("tally", "emperor reroll", "emperor edit", "emperor list", "emperor speciality")
_FIRST_EDITION_1 = "5f3dd6b82cc1a98e77fea2aa"  # the digest of the one card table that was built in


def _state_1(squadron: Stored, texts: Texts) -> None:
    """Ledgers become purses, ships get ids, and offers and what the GM owed become decisions."""
    for seat, pilot in squadron["pilots"].items():
        newest_page = squadron["tables"].pop(f"ledger {seat}", "")
        pilot["purse"] = _purse_1(pilot.pop("bank"), pilot.pop("ledger"), newest_page, texts)
        for ship in pilot["hangar"]:
            ship["id"] = f"{ship['name']} of {seat}"
    for mission in squadron["missions"]:
        for number, enemy in enumerate(mission["enemy"], 1):
            enemy["id"] = f"{mission['id']}.{number}"
        # A death struck its pilot off every such list, so each payment was to the seat's present pilot.
        mission["paid"] = [
            {"seat": seat, "career": squadron["pilots"][seat]["career"], "amount": amount}
            for seat, amount in mission["paid"].items()
        ]
    del squadron["reveals"]
    if squadron["tables"]["cards"] != _FIRST_EDITION_1:
        squadron["settings"]["cards"] = "own"
    owed = [_offer_1(squadron, maker, offer) for maker, offer in squadron.pop("offers").items()]
    for mission in squadron["missions"]:
        if mission["aces"]:
            owed.append({"id": decision_id("pilots ace fates", mission["id"]), "about": mission["id"]})
    since = squadron.pop("since")
    all_over = all(mission["stage"] in ("completed", "failed") for mission in squadron["missions"])
    if squadron["phase"] == "live" and all_over:
        owed.append({"id": decision_id("pilots next mission", since)})
    if squadron["phase"] == "ended":
        squadron["missions"] = [mission for mission in squadron["missions"] if mission["stage"] != "flying"]
    else:
        squadron["decisions"] += owed


def _purse_1(bank: int, rows: str, digest: str, texts: Texts) -> Stored:
    """A line was a row with tabs in it, and each full page began with the digest of the page before."""
    while digest:
        try:
            digest, _, page = texts[digest].partition("\n")
        except KeyError:
            # An export left out all but the newest page.
            break
        rows = page + rows
    cells = (row.split("\t") for row in rows.splitlines())
    lines = [(entry, int(amount), text) for entry, amount, text in cells]
    if digest:
        missing = bank - sum(amount for _, amount, _ in lines)
        lines.insert(0, ("", missing, "Brought forward: the earlier lines were not in the export"))
    return {"balance": bank, "lines": lines}


def _offer_1(squadron: Stored, maker: str, offer: Stored) -> Stored:
    """Its goods were stored as they were typed, and only the words of its terms say what was shown."""
    to = offer["to"]
    given, _, taken = offer["terms"].removeprefix(f"{maker} gives ").removesuffix(".").partition(f". {to} gives ")
    lots = [
        _lot_1(squadron["pilots"][maker], offer["give"], given, max(0, offer["credits"])),
        _lot_1(squadron["pilots"][to], offer["take"], taken, max(0, -offer["credits"])),
    ]
    return {"id": decision_id("pilots swap", offer["id"], to), "seats": [to], "maker": maker, "lots": lots}


def _lot_1(pilot: Stored, typed: str, shown: str, credits: int) -> Stored:
    if not typed:
        return {"credits": credits}
    name, _, fitted = shown.removesuffix(f" and {credits} GC").partition(" (with ")
    cards = re.split(", | and ", fitted.removesuffix(")")) if fitted else []
    ships = [ship for ship in pilot["hangar"] if fold(ship["name"]) == fold(typed)]
    ships += [ship for ship in pilot["hangar"] if ship["type"] == name]
    return {"id": ships[0]["id"] if ships else name, "name": name, "cards": cards, "credits": credits}


def _entry_1(entry: Stored) -> None:
    if entry["kind"] in _SECRET_IN_1:
        entry["secret"] = True


UPGRADES = {1: Upgrade(state=_state_1, entry=_entry_1)}
