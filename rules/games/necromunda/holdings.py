"""Gaining and losing territories."""

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.words.text import bold, listing
from rules.games.necromunda.state import Entry, Hive, Holding
from rules.games.necromunda.territories import Territory


def rolled(hive: Hive, roll: int) -> Territory:
    return next(each for each in hive.territories.values() if each.first <= roll <= each.last)


def check_limit(hive: Hive) -> None:
    common = sum(not each.rare for each in hive.territories.values())
    if common < hive.settings.territory_limit:
        raise Refused(
            f"The table has {common} territories that are not rare, too few for a territory_limit of "
            f"{hive.settings.territory_limit}."
        )


def generate(hive: Hive, seat: str, ctx: Context) -> tuple[Holding, str]:
    """Give the gang a territory, re-rolling rare ones and duplicates. Returns it, and the working."""
    gang, rerolled = hive.gangs[seat], list[str]()
    while True:
        roll = ctx.dice.d66("a territory", seat)
        territory = rolled(hive, roll)
        if not territory.rare and all(holding.name != territory.name for holding in gang.holdings):
            break
        rerolled.append(f"{roll} ({'rare' if territory.rare else 'duplicate'})")
    gang.holdings.append(Holding(name=territory.name, since=gang.downtimes))
    return gang.holdings[-1], f"D66 {roll}" + f", after {listing(rerolled, most=3)}" * bool(rerolled)


def settle(hive: Hive, seat: str, ctx: Context) -> list[Entry]:
    """At the start of a main downtime: new territories become the gang's own, and it returns to the limit."""
    gang, limit, entries = hive.gangs[seat], hive.settings.territory_limit, []
    for holding in gang.holdings:
        if holding.status != "held" and holding.since < gang.downtime.number:
            holding.status = "held"
            entries.append(Entry(what=f"{bold(holding.name)} pays from now on"))
    while len(gang.holdings) < limit:
        holding, working = generate(hive, seat, ctx)
        entries.append(Entry(what=f"Back up to the limit with {bold(holding.name)} ({working})"))
    gang.discards = len(gang.holdings) - limit
    return entries


def remove(hive: Hive, seat: str, name: str) -> Holding:
    holdings = hive.gangs[seat].holdings
    return holdings.pop([holding.name for holding in holdings].index(name))


def capture(hive: Hive, winner: str, loser: str, name: str, ctx: Context) -> list[str]:
    gang, beaten, limit = hive.gangs[winner], hive.gangs[loser], hive.settings.territory_limit
    gang.record.takeovers += 1
    remove(hive, loser, name)
    lines = [f"🚩 {bold(winner)} take {bold(name)}."]
    if any(holding.name == name for holding in gang.holdings):
        lines[0] += " They have one already, so that copy is their discard."
    else:
        gang.holdings.append(Holding(name=name, status="won", since=gang.downtimes))
        gang.discards = hive.discards(winner) + 1
        lines[0] += " It counts from their next main battle."
    if len(beaten.holdings) < limit:
        holding, working = generate(hive, loser, ctx)
        holding.status = "coming"
        lines.append(f"{loser} gain {bold(holding.name)} ({working}) after their next main battle.")
    return lines


def spare(hive: Hive, seat: str) -> list[str]:
    """What the gang may give up: anything that is not being fought over."""
    threat = hive.threat(seat)
    return [holding.name for holding in hive.gangs[seat].holdings if not threat or holding.name != threat[1]]


def default_discard(hive: Hive, seat: str) -> str:
    """House: the poorest payer, and an old one before a new one."""
    new = {holding.name for holding in hive.gangs[seat].holdings if holding.status == "won"}
    return min(spare(hive, seat), key=lambda name: (name in new, hive.territories[name].average))


def discard(hive: Hive, seat: str, name: str) -> Entry:
    hive.gangs[seat].discards = hive.discards(seat) - 1
    remove(hive, seat, name)
    return Entry(what=f"Gave up {bold(name)}")
