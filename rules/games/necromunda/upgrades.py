"""Campaigns that were stored in older formats."""

from collections.abc import Iterator

from rules.core.ruleset import Stored, Upgrade, rename_timer
from rules.core.state import Texts, decision_id
from rules.core.words.names import fold


def _state_1(hive: Stored, texts: Texts) -> None:
    """Balances become purses, fighters are referred to by id, and what was owed becomes decisions."""
    owed = [*_challenges_1(hive)]
    for fight in hive["fights"].values():
        owed += _before_play_1(hive, fight)
    for seat, gang in hive["gangs"].items():
        gang["credits"] = {"balance": gang["credits"]}
        gang["reputation"] = {"balance": gang["reputation"]}
        gang["rebuilding"] = {"balance": gang.pop("purse")}
        _fighters_1(gang, [fight["crews"][seat] for fight in hive["fights"].values() if seat in fight["crews"]])
        owed += _owed_1(seat, gang, hive["settings"]["territory_limit"])
        for downtime in (gang["downtime"], *gang["later"]):
            downtime["cycle"] = hive["cycle"]
            downtime["begun"] = downtime is gang["downtime"]
            downtime["banked"] = downtime.pop("stage") == "banked"
            for field in ("wounds", "cave_ins", "finds"):
                del downtime[field]
    if hive["phase"] == "ended":
        hive["fights"] = {}
    else:
        hive["decisions"] += owed


def _decision(kind: str, seat: str, about: str = "", origin: str = "", **fields: object) -> Stored:
    return {"id": decision_id(kind, about, origin, seat), "about": about, "seats": [seat], **fields}


def _challenges_1(hive: Stored) -> Iterator[Stored]:
    for entry, fight in hive.pop("challenges").items():
        del fight["calling_off"]
        challenger, opponent = fight["crews"]
        yield _decision("gang challenge", opponent, origin=entry, maker=challenger, fight=fight)
    for seat, doubt in hive.pop("doubts").items():
        entry = doubt.pop("id")
        yield _decision("gang duplicate", seat, origin=entry, **doubt)


def _before_play_1(hive: Stored, fight: Stored) -> Iterator[Stored]:
    battle = fight["id"]
    unplayed = battle in hive["battles"] and hive["battles"][battle]["report"] is None
    if equaliser := fight["equaliser"]:
        entry = equaliser.pop("id")
        if not equaliser.pop("done") and unplayed:
            yield _decision("gang boons", equaliser["seat"], battle, entry)
    maker = fight.pop("calling_off")
    if maker and unplayed:
        (enemy,) = (seat for seat in fight["crews"] if seat != maker)
        calling_off = _decision("gang calling off", enemy, battle, maker=maker)
        rename_timer(hive, f"call-off-{battle}", calling_off["id"])
        yield calling_off
    else:
        hive["timers"].pop(f"call-off-{battle}", None)


def _id_1(name: str) -> str:
    """Format 1 told fighters apart by name, so its history reads as it did if their ids come from their names."""
    return f"~{fold(name)}"


def _fighters_1(gang: Stored, crews: list[Stored]) -> None:
    # The note of a fighter who is kept elsewhere was dropped even if they had a flesh wound to come.
    known = {fold(fighter["name"]) for fighter in gang["fighters"]}
    wounded = {fold(name): name for holder in (gang, *crews) for name in holder["flesh_wounds"]}
    if gang["unlisted"]:
        gang["fighters"] += [{"name": name, "listed": False} for key, name in wounded.items() if key not in known]
    for fighter in gang["fighters"]:
        fighter["id"] = _id_1(fighter["name"])
    for holder in (gang, *crews):
        holder["flesh_wounds"] = [_id_1(name) for name in holder["flesh_wounds"]]
    downtime = gang["downtime"]
    for field in ("hurt", "fallen", "pit_fighters"):
        downtime[field] = [_id_1(name) for name in downtime[field]]
    for wound in downtime["wounds"]:
        wound["fighter"] = _id_1(wound["fighter"])


def _owed_1(seat: str, gang: Stored, limit: int) -> Iterator[Stored]:
    downtime = gang["downtime"]
    about = downtime["id"]
    if (discards := min(gang.pop("discards"), len(gang["holdings"]) - limit)) > 0:
        yield _decision("gang discard", seat, about, number=discards)
    if downtime["wounds"]:
        yield _decision("gang mould", seat, about, wounds=downtime["wounds"])
    for number in range(downtime["cave_ins"]):
        yield _decision("gang cave-in", seat, about, str(number))
    if downtime["finds"]:
        yield _decision("gang exchange", seat, about, finds=downtime["finds"])
    if plea := gang.pop("plea"):
        entry = plea.pop("id")
        yield _decision("gang plea", seat, origin=entry, **plea)


UPGRADES = {1: Upgrade(state=_state_1)}
