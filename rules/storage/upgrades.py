"""The core's upgrades of stored data. Each game has its own, which run after these."""

import re

from rules.core.notice import OUTDATED
from rules.core.ruleset import Stored, Upgrade, rename_timer
from rules.core.state import Texts, decision_id


def _state_1(state: Stored, texts: Texts) -> None:
    """Seats get ids, and reports, applications and undo requests become decisions."""
    for name, seat in state["seats"].items():
        seat["id"] = name
    state["decisions"] = []
    for battle in state["battles"].values():
        _answer_owed_1(state, battle)
    for applicant in state.pop("applicants"):
        asked = {"id": decision_id("admit", applicant["id"]), "seats": [applicant["seat"]]}
        state["decisions"].append(applicant | asked)
    for request in state.pop("undo_requests"):
        asked = {"id": decision_id("undo request", request["id"]), "seats": request.pop("waiting")}
        state["decisions"].append(request | asked)


def _answer_owed_1(state: Stored, battle: Stored) -> None:
    reported_in = battle.pop("reported_in")
    if battle["report"] is None:
        return
    if battle["disputed"]:
        state["decisions"].append({"id": decision_id("dispute", battle["id"], reported_in), "about": battle["id"]})
        return
    id_ = decision_id("confirm", battle["id"], reported_in)
    state["decisions"].append({"id": id_, "about": battle["id"]})
    rename_timer(state, f"confirm-{battle['id']}", id_)


def _entry_1(entry: Stored) -> None:
    """An entry says for itself what its action's class and its card used to be asked for."""
    kind = entry["kind"]
    action = entry["action"]
    entry["seat_id"] = entry["seat"]
    entry["secret"] = kind in ("gm adjust", "undo", "tick")
    if kind in ("result", "confirm", "gm rule") and action.get("battle"):
        entry["battles"] = [action["battle"]]
    if kind == "tick":
        timers = action["ran_out"] or []
        entry["battles"] = [name.removeprefix("confirm-") for name in timers if name.startswith("confirm-")]
    if kind in ("campaign create", "campaign export", "campaign import") and entry["notices"]:
        seal = re.search(r"\b[0-9a-f]{64}$", entry["notices"][0]["card"]["lines"][-1])
        entry["seal"] = seal[0] if seal else ""
    # Whole files were journalled, and a few of them made a campaign too large to export.
    if isinstance(action.get("file"), dict):
        action["file"].pop("data", None)


def _notice_1(notice: Stored) -> None:
    """Prompts have other ids now."""
    for ask in notice["asks"]:
        ask["prompt"] = OUTDATED


UPGRADES = {1: Upgrade(state=_state_1, entry=_entry_1, notice=_notice_1)}
