"""What a gang's territories come to, given the dice. Nothing here changes the state."""

from rules.games.necromunda.state import Hive, ReceiptLine
from rules.games.necromunda.territories import CHECKS, HIDEOUT, PIT_FIGHTERS, Territory

HIDEOUT_CREDITS = 10
# What a Corpse farm's income is multiplied by.
INJURED = 2
DIED = 3


def paying(hive: Hive, seat: str) -> list[Territory]:
    """The territories that were there when income was rolled, and still are."""
    return [each for each in hive.held(seat) if each.name in hive.gangs[seat].downtime.dice]


def single(hive: Hive, seat: str, territory: Territory) -> int:
    """Its income before any doubling."""
    return territory.credits * (sum(hive.gangs[seat].downtime.dice[territory.name]) or 1)


def triple(hive: Hive, seat: str, territory: Territory) -> bool:
    return len(set(hive.gangs[seat].downtime.dice[territory.name])) == 1


def poorest(hive: Hive) -> list[str]:
    least = min(gang.wealth for gang in hive.gangs.values())
    return [seat for seat, gang in hive.gangs.items() if gang.wealth == least]


def gambled_away(hive: Hive, seat: str, territory: Territory) -> bool:
    return territory.effect == "gambling" and triple(hive, seat, territory) and seat not in poorest(hive)


def workable(hive: Hive, seat: str) -> list[Territory]:
    """Where a worker can still be sent."""
    if hive.has(seat, "slaves"):
        return []
    worked = hive.gangs[seat].downtime.worked
    return [each for each in paying(hive, seat) if each.effect in CHECKS and each.name not in worked]


def pits_open(hive: Hive, seat: str) -> bool:
    downtime = hive.gangs[seat].downtime
    return downtime.main and len(downtime.pit_fighters) < PIT_FIGHTERS and hive.has(seat, "pits")


def income(hive: Hive, seat: str) -> list[ReceiptLine]:
    rolls = hive.gangs[seat].downtime.dice[HIDEOUT]
    working = f"{rolls[-1]} × {HIDEOUT_CREDITS}"
    if len(rolls) > 1:
        working += f", re-rolled from {rolls[0]}"
    hideout = ReceiptLine(what=f"{HIDEOUT} ({working})", credits=rolls[-1] * HIDEOUT_CREDITS)
    return [hideout, *(_from(hive, seat, territory) for territory in paying(hive, seat))]


def _from(hive: Hive, seat: str, territory: Territory) -> ReceiptLine:
    downtime = hive.gangs[seat].downtime
    credits = single(hive, seat, territory)
    effect = territory.effect
    rolls = downtime.dice[territory.name]
    notes = []
    if rolls:
        thrown = f"({' + '.join(map(str, rolls))})" if len(rolls) > 1 else rolls[0]
        notes.append(f"{thrown} × {territory.credits}")
    if effect in CHECKS and hive.has(seat, "slaves"):
        notes.append(f"{credits} × 2 with slave labour")
        credits *= 2
    elif effect == "corpses" and (aftermath := hive.aftermaths.get(downtime.id)) and aftermath.toll > 1:
        why = "a death" if aftermath.toll == DIED else "a permanent injury"
        notes.append(f"{credits} × {aftermath.toll} for {why}")
        credits *= aftermath.toll
    elif effect == "bazaar" and downtime.rarity:
        notes = [f"no income; +{sum(rolls)} to your rarity roll"]
        credits = 0
    elif gambled_away(hive, seat, territory):
        notes.append(f"a triple, so its {credits} credits go to the poorest gang")
        credits = 0
    elif effect == "gambling" and triple(hive, seat, territory):
        notes.append("a triple, but no gang is poorer")
    elif effect == "mine" and triple(hive, seat, territory):
        notes.append("a triple, so a fighter is injured")
    what = f"{territory.name} ({'; '.join(notes)})" if notes else territory.name
    return ReceiptLine(what=what, credits=credits, reputation=1 if effect == "guild" else 0)
