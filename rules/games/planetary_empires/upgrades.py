"""Campaigns that were stored in older formats."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from rules.core.ruleset import Stored, Upgrade, rename_timer
from rules.core.state import Texts, decision_id
from rules.core.words.names import fold

_STRUCTURE_1 = re.compile("\x02(.+?) at ([A-Z][0-9]+)\x02(?:, D3 = ([1-3]))?")
_STEPS_1 = {
    "defeat": "planet defeat",
    "losses": "planet losses",
    "heroes": "planet fallen",
    "claim": "planet claim",
    "pick": "planet free pick",
    "advance": "planet advance",
}
_ORDEALS_1 = {
    "rescue": "planet rescue",
    "protect": "planet protection",
    "enemy protects": "planet enemy protection",
    "roll": "planet wound",
    "value": "planet printed value",
}


def _state_1(planet: Stored, texts: Texts) -> None:
    """Flags and steps become decisions, and GP a purse. A unit's id is its name, as it is for any listed unit."""
    planet["settings"] |= {"hexes_each": 8, "declare_total_hours": 0}
    pools = {f"pool {name}": f"pool {seat['id']}" for name, seat in planet["seats"].items()}
    planet["tables"] = {pools.get(name, name): digest for name, digest in planet["tables"].items()}
    owed = [*_armies_1(planet), *_round_1(planet), *_fights_1(planet), *_debriefs_1(planet), *_ordeals_1(planet)]
    for cession in planet.pop("cessions"):
        owed.append(_owed("planet cession", cession["id"], cession["seat"], near=cession["near"], to=cession["to"]))
    if planet["phase"] == "live":
        planet["decisions"] += owed
    if planet["phase"] == "ended":
        planet["fights"] = {}
        planet["debriefs"] = {}
        planet["round"]["projects"] = {}
        planet["winners"] = _winners_1(planet)


def _owed(kind: str, about: str, seat: str, **fields: Any) -> Stored:
    return {"id": decision_id(kind, about, seat), "about": about, "seats": [seat], **fields}


def _armies_1(planet: Stored) -> Iterator[Stored]:
    for seat, army in planet["armies"].items():
        army["gp"] = {"balance": army["gp"], "lines": [["", army["gp"], "Brought forward"]] if army["gp"] else []}
        hired: Counter[str] = Counter()
        for hire in army["hires"]:
            hired[fold(hire["name"])] += 1
            hire["id"] = f"{fold(hire['name'])} {hired[fold(hire['name'])]}"
        plan = army.pop("plan")
        if plan and planet["round"]["stage"] == "construction":
            yield _owed("planet builders", "", seat, hex=plan[0], structure=plan[1])


def _round_1(planet: Stored) -> Iterator[Stored]:
    now = planet["round"]
    number = str(now["number"])
    if unready := now.pop("unready"):
        yield {"id": decision_id("planet construction", number), "about": number, "seats": unready}
    if now.pop("slot") and now["to_declare"]:
        slot = _owed("planet slot", number, now["to_declare"][0])
        rename_timer(planet, "slot", slot["id"])
        yield slot
    planet["timers"].pop("slot", None)


def _fights_1(planet: Stored) -> Iterator[Stored]:
    for id_, fight in planet["fights"].items():
        unplayed = id_ in planet["battles"] and planet["battles"][id_]["report"] is None
        if used := _STRUCTURE_1.match(fight.pop("structure")):
            fight["defence"] = {"structure": used[1], "at": used[2], "strength": int(used[3] or 1)}
        if fight.pop("terms_owed"):
            yield _owed("planet terms", id_, fight["stand_in"] or fight["defender"])
        if fight["rival"] and not fight["detachment"]:
            rival = fight.pop("rival")
            if unplayed:
                yield _owed("planet rebellion", id_, rival)
        for loan in fight.pop("loans"):
            entry = loan.pop("id")
            if loan.pop("agreed"):
                fight.setdefault("loans", []).append(loan)
            elif unplayed:
                terms = {"maker": loan["borrower"], "unit": loan["unit"], "hero": loan["hero"], "fee": loan["fee"]}
                request = _owed("planet loan", fight["hex"], loan["owner"], **terms)
                yield request | {"id": decision_id("planet loan", fight["hex"], entry, loan["owner"])}


def _debriefs_1(planet: Stored) -> Iterator[Stored]:
    planet["debriefs"] = {debrief.pop("id"): debrief for debrief in planet["debriefs"]}
    for id_, debrief in planet["debriefs"].items():
        pick = debrief.pop("pick")
        has = {"claim": debrief.pop("may_claim"), "pick": pick, "advance": debrief.pop("may_advance")}
        steps = list(_STEPS_1)
        for step in steps[steps.index(debrief.pop("step")) :]:
            if has.get(step, True):
                fields = {"unit": pick[0], "category": pick[1]} if step == "pick" else {}
                yield _owed(_STEPS_1[step], id_, debrief["seat"], **fields)


def _ordeals_1(planet: Stored) -> Iterator[Stored]:
    for ordeal in planet.pop("ordeals"):
        fields = {"unit": ordeal["hero"], "round": ordeal["round"], "enemy": ordeal["enemy"]}
        if ordeal["step"] == "value":
            fields["attribute"] = ordeal["hit"]
        elif ordeal["step"] != "rescue":
            fields["protected"] = ordeal["protected"]
        yield _owed(_ORDEALS_1[ordeal["step"]], ordeal["id"], ordeal["seat"], **fields)


def _winners_1(planet: Stored) -> list[str]:
    """The best score won, and the outcome's words say whether it was shared."""
    armies = planet["armies"]
    named, won, _ = planet["outcome"].rpartition(" won. They hold")
    if not won:
        return []
    held = Counter(planet["owners"].values())
    scores = {seat: (held[seat], army["wins"]) for seat, army in armies.items() if army["master"] is None}
    winners = [seat for seat, score in scores.items() if score == max(scores.values()) and seat in named]
    return winners + [seat for winner in winners for seat, army in armies.items() if army["master"] == winner]


def _entry_1(entry: Stored) -> None:
    if entry["kind"] == "army queue":
        entry["secret"] = True
    if entry["kind"] == "army import" and (file := entry["action"].get("file")):
        columns = ("name", "points", "role", "hero", "vehicle")
        file["rows"] = [dict(zip(columns, unit, strict=True)) for unit in file.pop("units")]


UPGRADES = {1: Upgrade(state=_state_1, entry=_entry_1)}
