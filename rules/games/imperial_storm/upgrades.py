"""Campaigns that were stored in older formats."""

from rules.core.ruleset import Stored, Upgrade
from rules.core.state import Texts, decision_id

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
    """Units get ids, funds become purses, and what was owed becomes decisions."""
    # Under fog of war, only the GM answers an application.
    for decision in war["decisions"]:
        if decision["id"].startswith("admit|"):
            decision["seats"] = []
    for team in war["teams"].values():
        # A task force may have been given the name of a ship that was bought later.
        _team_1(team, force_prefix="force ")
    _team_1(war["neutral"], force_prefix="")
    owed = [_turn_owed_1(war)]
    for region, contact in war["contacts"].items():
        owed += _contact_1(region, contact, war["tables"])
    war["tables"] = {"scenario": war["tables"]["scenario"]}
    if war["phase"] == "live":
        war["decisions"] += owed
    if war["phase"] == "ended":
        war["contacts"] = {}
        war["winners"] = [seat for seat in war["teams"] if war["outcome"].startswith(f"Victory for {seat}.")]


def _team_1(team: Stored, force_prefix: str) -> None:
    """Each unit's name becomes its id, so whatever referred to it by name still finds it."""
    del team["marks"]
    del team["squadrons_bought"]
    del team["bombers_bought"]
    team["funds"] = {"balance": team["funds"], "lines": [["", team["funds"], "Brought forward"]]}
    for units in ("ships", "wings", "squadrons"):
        team[units] = {name: unit | {"id": name, "name": name} for name, unit in team[units].items()}
    forces = [force | {"id": force_prefix + name, "name": name} for name, force in team["forces"].items()]
    team["forces"] = {force["id"]: force for force in forces}
    for ship in team["ships"].values():
        ship["force"] = force_prefix + ship["force"]
    for purchase in team["purchases"]:
        purchase["id"] = purchase["name"]


def _turn_owed_1(war: Stored) -> Stored:
    posted = war.pop("posted")
    ready = war.pop("ready")
    if war.pop("halted"):
        return {"id": decision_id("fleet halt", posted, *war["seats"]), "seats": list(war["seats"])}
    waiting = [seat for seat in war["seats"] if seat not in ready]
    return {"id": decision_id("fleet give orders", posted), "seats": waiting}


def _contact_1(region: str, contact: Stored, tables: Stored) -> list[Stored]:
    """Returns its decisions: any choice that is waiting to be confirmed, and any result that is being previewed."""
    owed = []
    for seat, side in contact["sides"].items():
        side["choice"] = side.pop("decision")
        for tactics in side["tactics"].values():
            table = tactics.pop("table")
            tactics["file"] = {"name": tactics["file"], "digest": tables[table]} if table else None
        id_ = decision_id("fleet proposal", side["id"], str(side.pop("proposals")), seat)
        proposed = side.pop("proposed")
        if proposed and not contact["battle"]:
            proposal = {"id": id_, "about": side["id"], "seats": [seat], "region": region, "choice": proposed}
            if proposed == "withdraw":
                proposal |= {"rearguard": side["rearguard"], "damaged": side["damaged"]}
            owed.append(proposal)
    if draft := contact.pop("draft"):
        id_ = decision_id("fleet preview", contact["id"], draft.pop("id"))
        final = draft.pop("final")
        owed.append({"id": id_, "about": contact["id"], "region": region, "final": final, "outcome": draft})
    return owed


UPGRADES = {1: Upgrade(state=_state_1, entry=_entry_1)}
