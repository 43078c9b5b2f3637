"""Campaigns that were stored in older formats."""

import re

from rules.core.ruleset import Stored, Upgrade
from rules.core.state import Texts, decision_id
from rules.core.words.names import fold

_SECRET_IN_1 = ("tally", "emperor reroll", "emperor edit", "emperor list", "emperor speciality")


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
    to = offer["to"]
    return {
        "id": decision_id("pilots swap", offer["id"], to),
        "seats": [to],
        "maker": maker,
        "give": _goods_1(squadron, maker, offer["give"], offer["terms"]),
        "take": _goods_1(squadron, to, offer["take"], offer["terms"]),
        "credits": offer["credits"],
        "terms": offer["terms"],
    }


def _goods_1(squadron: Stored, seat: str, typed: str, terms: str) -> str:
    """The id of goods that were stored as they were typed. The terms spell out any short name, such as T-65."""
    if not typed:
        return ""
    pilot = squadron["pilots"][seat]
    cards = [*pilot["reserve"], *(card for ship in pilot["hangar"] for card in ship["cards"])]
    for ship in pilot["hangar"]:
        if fold(ship["name"]) == fold(typed):
            return str(ship["id"])
    goods = [(ship["type"], ship["id"]) for ship in pilot["hangar"]] + [(card, card) for card in cards]
    for name, id_ in goods:
        if re.search(rf"(^|\. ){re.escape(f'{seat} gives {name}')}( \(with | and \d+ GC|\.)", terms):
            return str(id_)
    # It has been sold since, so the offer can't be accepted.
    return typed


def _entry_1(entry: Stored) -> None:
    if entry["kind"] in _SECRET_IN_1:
        entry["secret"] = True


UPGRADES = {1: Upgrade(state=_state_1, entry=_entry_1)}
