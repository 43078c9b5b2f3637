"""Wars that were stored in older formats."""

from rules.core.ruleset import Stored, Upgrade
from rules.core.state import Texts, decision_id

_FIRST_EDITION_1 = "5f3dd6b82cc1a98e77fea2aa"  # the digest of the one card table that was built in


def _forces_1(war: Stored) -> None:
    settings = war["settings"]
    if war["tables"]["cards"] != _FIRST_EDITION_1:
        settings["cards"] = "own"
        war["tables"]["own cards"] = war["tables"]["cards"]
    if settings["scum"] != "none":
        settings[f"{settings['scum']}_as"] = "scum"


def _assaults_1(war: Stored) -> list[Stored]:
    """There was at most one battle, and the attacker of the turn had declared it."""
    assault = war.pop("assault")
    if assault is None or war["phase"] != "live":
        return []
    (battle,) = war["battles"]
    recruits = war["sides"][war["attacker"]]["recruits"] if war["settings"]["recruits"] else []
    waiting = [recruit["system"] for recruit in recruits if recruit["status"] == "waiting"]
    for_recruit = assault["kind"] == "system" and assault["system"] in waiting
    return [assault | {"battle": battle, "turn": war["turn"], "attacker": war["attacker"], "for_recruit": for_recruit}]


def _state_1(war: Stored, texts: Texts) -> None:
    """The flags for what each side owed become decisions, and the winner is taken out of the outcome's words."""
    _forces_1(war)
    owed = []
    counting_losses = {}
    for name, side in war["sides"].items():
        for kind, flag in (("war relocation", "relocation_owed"), ("war major victory", "major_victory_owed")):
            if entry := side.pop(flag):
                owed.append({"id": decision_id(kind, entry, name), "seats": [name]})
        if entry := side.pop("casualties_owed"):
            counting_losses[name] = entry
    turn_entry = war.pop("turn_entry")
    war["turn_over"] = bool(owed)
    war["assaults"] = _assaults_1(war)
    if not owed and not war["assaults"]:
        owed.append({"id": decision_id("war attack", turn_entry, war["attacker"]), "seats": [war["attacker"]]})
    if counting_losses:
        owed.append({"id": decision_id("war casualties", max(counting_losses.values())), "seats": [*counting_losses]})
    if war["phase"] == "live":
        war["decisions"] += owed
    if war["phase"] == "ended":
        war["winners"] = [name for name in war["sides"] if war["outcome"].startswith(f"{name} won")]


UPGRADES = {1: Upgrade(state=_state_1)}
