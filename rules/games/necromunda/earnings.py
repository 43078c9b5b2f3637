"""What a gang's territories come to, given the dice. Nothing here changes the state."""

from collections.abc import Iterator

from rules.games.necromunda.state import Entry, Hive
from rules.games.necromunda.territories import CHECKS, HIDEOUT, PIT_FIGHTERS, Territory

HIDEOUT_CREDITS = 10


def paying(hive: Hive, seat: str) -> list[Territory]:
    """The territories that were there when income was rolled, and still are."""
    return [each for each in hive.held(seat) if each.name in hive.gangs[seat].downtime.dice]


def single(hive: Hive, seat: str, territory: Territory) -> int:
    return territory.credits * (sum(hive.gangs[seat].downtime.dice[territory.name]) or 1)


def triple(hive: Hive, seat: str, territory: Territory) -> bool:
    return len(set(hive.gangs[seat].downtime.dice[territory.name])) == 1


def poorest(hive: Hive) -> list[str]:
    wealth = {seat: gang.rating + gang.credits for seat, gang in hive.gangs.items()}
    least = min(wealth.values())
    return [seat for seat in wealth if wealth[seat] == least]


def gambled_away(hive: Hive, seat: str, territory: Territory) -> bool:
    return territory.effect == "gambling" and triple(hive, seat, territory) and seat not in poorest(hive)


def workable(hive: Hive, seat: str) -> list[Territory]:
    """Where a worker can still be sent."""
    downtime = hive.gangs[seat].downtime
    held = hive.held(seat) if downtime.stage != "fresh" else []
    idle = [t for t in held if t.effect in CHECKS and t.name in downtime.dice and t.name not in downtime.worked]
    return [] if idle and hive.has(seat, "slaves") else idle


def pits_open(hive: Hive, seat: str) -> bool:
    downtime = hive.gangs[seat].downtime
    return downtime.main and len(downtime.pit_fighters) < PIT_FIGHTERS and hive.has(seat, "pits")


def income(hive: Hive, seat: str) -> Iterator[Entry]:
    rolls = hive.gangs[seat].downtime.dice[HIDEOUT]
    rerolled = f", re-rolled from {rolls[0]}" * (len(rolls) > 1)
    yield Entry(what=f"{HIDEOUT} ({rolls[-1]} × {HIDEOUT_CREDITS}{rerolled})", credits=rolls[-1] * HIDEOUT_CREDITS)
    for territory in paying(hive, seat):
        yield _from(hive, seat, territory)


def _from(hive: Hive, seat: str, territory: Territory) -> Entry:
    downtime, credits, effect = hive.gangs[seat].downtime, single(hive, seat, territory), territory.effect
    rolls = downtime.dice[territory.name]
    thrown = f"({' + '.join(map(str, rolls))})" if len(rolls) > 1 else sum(rolls)
    notes = [f"{thrown} × {territory.credits}"] * bool(rolls)
    if effect in CHECKS and hive.has(seat, "slaves"):
        notes, credits = [*notes, f"{credits} × 2 with slave labour"], credits * 2
    elif effect == "corpses" and (aftermath := hive.aftermaths.get(downtime.id)) and aftermath.toll > 1:
        why = "a death" if aftermath.toll == 3 else "a permanent injury"
        notes, credits = [*notes, f"{credits} × {aftermath.toll} for {why}"], credits * aftermath.toll
    elif effect == "bazaar" and downtime.rarity:
        notes, credits = [f"no income; +{sum(rolls)} to your rarity roll"], 0
    elif gambled_away(hive, seat, territory):
        notes, credits = [*notes, f"a triple, so its {credits} credits go to the poorest gang"], 0
    elif effect == "gambling" and triple(hive, seat, territory):
        notes.append("a triple, but no gang is poorer")
    elif effect == "mine" and triple(hive, seat, territory):
        notes.append("a triple, so a fighter is injured")
    what = territory.name + f" ({'; '.join(notes)})" * bool(notes)
    return Entry(what=what, credits=credits, reputation=int(effect == "guild"))
