"""Wars that were stored in older formats."""

from rules.core.ruleset import Stored, Upgrade
from rules.core.state import Texts, decision_id


def _state_1(war: Stored, texts: Texts) -> None:
    """The flags for what each side owed become decisions, and the winner is taken out of the outcome's words."""
    owed = []
    counting_losses = {}
    for name, side in war["sides"].items():
        for kind, flag in (("war relocation", "relocation_owed"), ("war major victory", "major_victory_owed")):
            if entry := side.pop(flag):
                owed.append({"id": decision_id(kind, entry, name), "seats": [name]})
        if entry := side.pop("casualties_owed"):
            counting_losses[name] = entry
    turn_entry = war.pop("turn_entry")
    if not owed and war["assault"] is None:
        owed.append({"id": decision_id("war attack", turn_entry, war["attacker"]), "seats": [war["attacker"]]})
    if counting_losses:
        owed.append({"id": decision_id("war casualties", max(counting_losses.values())), "seats": [*counting_losses]})
    if war["phase"] == "live":
        war["decisions"] += owed
    if war["phase"] == "ended":
        war["assault"] = None
        war["winners"] = [name for name in war["sides"] if war["outcome"].startswith(f"{name} won")]


UPGRADES = {1: Upgrade(state=_state_1)}
