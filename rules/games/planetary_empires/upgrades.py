"""Campaigns that were stored in older formats."""

from rules.core.ruleset import Stored, Upgrade

_SECRET_IN_1 = ("army queue",)


def _entry_1(entry: Stored) -> None:
    if entry["kind"] in _SECRET_IN_1:
        entry["secret"] = True


UPGRADES = {1: Upgrade(entry=_entry_1)}
