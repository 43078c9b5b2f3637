"""Campaigns that were stored in older formats."""

from rules.core.ruleset import Stored, Upgrade
from rules.core.state import Texts

_SECRET_IN_1 = (
    "fleet buy",
    "fleet cancel",
    "fleet organise",
    "fleet move",
    "fleet strike",
    "fleet probe",
    "fleet hold",
    "fleet submit",
    "fleet rebase",
    "fleet choose",
    "fleet rearguard",
    "fleet call",
    "fleet tactics",
    "fleet role",
    "fleet result",
    "fleet losses",
    "fleet publish",
    "fleet void",
)


def _entry_1(entry: Stored) -> None:
    if entry["kind"] in _SECRET_IN_1:
        entry["secret"] = True


def _state_1(war: Stored, texts: Texts) -> None:
    # Under fog of war, only the GM answers an application.
    for decision in war["decisions"]:
        if decision["id"].startswith("admit|"):
            decision["seats"] = []


UPGRADES = {1: Upgrade(state=_state_1, entry=_entry_1)}
