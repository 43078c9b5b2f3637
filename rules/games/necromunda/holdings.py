"""Gaining and losing territories."""

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.words.text import bold, listing
from rules.games.necromunda.state import Gang, Hive, Holding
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
    gang = hive.gangs[seat]
    rerolled = []
    while True:
        roll = ctx.dice.d66("a territory", seat)
        territory = rolled(hive, roll)
        if not territory.rare and not gang.owns(territory.name):
            break
        rerolled.append(f"{roll} ({'rare' if territory.rare else 'duplicate'})")
    holding = Holding(name=territory.name, since=gang.downtimes)
    gang.holdings.append(holding)
    working = f"D66 {roll}"
    if rerolled:
        working += f", after {listing(rerolled, most=3)}"
    return holding, working


def settle(hive: Hive, seat: str, ctx: Context) -> None:
    """At the start of a main downtime: new territories become the gang's own, and it comes back up to the limit."""
    gang = hive.gangs[seat]
    for holding in gang.holdings:
        if holding.status != "held" and holding.since < gang.downtime.number:
            holding.status = "held"
            gang.downtime.note(f"{bold(holding.name)} pays from now on")
    while len(gang.holdings) < hive.settings.territory_limit:
        holding, working = generate(hive, seat, ctx)
        gang.downtime.note(f"Back up to the limit with {bold(holding.name)} ({working})")


def remove(gang: Gang, name: str) -> None:
    gang.holdings = [holding for holding in gang.holdings if holding.name != name]


def lose(gang: Gang, name: str, battle: str) -> None:
    """To a takeover, or its discard. Income that is still to be collected from before that battle keeps it."""
    number = next((each.number for each in gang.every_downtime if each.id == battle), 0)
    if any(holding.name == name and holding.status == "held" for holding in gang.holdings):
        for downtime in gang.every_downtime:
            if downtime.number < number and not downtime.banked:
                downtime.lost.append(name)
    remove(gang, name)


def spare(hive: Hive, seat: str) -> list[str]:
    """What the gang may give up: anything that is not being fought over."""
    return [holding.name for holding in hive.gangs[seat].holdings if not hive.contested(seat, holding.name)]
