"""What the GM can adjust, and what history and undo report. A view has only the facts that its team may know."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial

from rules.core.context import Context
from rules.core.fact import Fact, changes, one_of
from rules.core.words.text import listing
from rules.games.imperial_storm import adjustments as gm
from rules.games.imperial_storm import intelligence, neutrals
from rules.games.imperial_storm.adjustments import Adjustment
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.scenario import PROBE
from rules.games.imperial_storm.state import Team, War


@dataclass
class _Secret(Fact):
    """One team's. Secrets are never pushed, so the team reads of an adjustment in its report."""

    seat: str
    _: KW_ONLY
    war: War
    change: Callable[[Adjustment], None]

    @property
    def adjustable(self) -> bool:
        return True

    def adjust(self, typed: str, reason: str, ctx: Context) -> None:
        before = self._known()
        self.change(Adjustment(self.war, self.seat, self.what, typed, self.choices, reason, ctx))
        lines = [*map(str, changes(before, self._known())), f"Reason: {reason}"]
        self.war.teams[self.seat].news.append(f"🛠️ The GM's adjustment. {'; '.join(lines)}")
        self.war.just_adjusted = self.seat

    def _known(self) -> list[Fact]:
        return list(facts(intelligence.view(self.war, self.seat, False)))


def adjusted(war: War, ctx: Context) -> None:
    if war.just_adjusted:
        ctx.add_lines(f"Nobody was pinged. {war.just_adjusted} reads of it in its report and its history.")


def facts(known: War) -> Iterator[Fact]:
    owners = (*known.scores, gm.NOBODY)
    for seat, team in known.teams.items():
        yield _Secret(seat, "funds", team.funds.balance, war=known, change=gm.set_funds)
    for seat, score in known.scores.items():
        yield Fact(seat, "victory_points", score, partial(gm.set_score, known, seat))
    for name in known.planet_types:
        yield one_of(None, name, known.control.get(name, gm.NOBODY), owners, partial(gm.set_control, known, name))
    for seat in known.scores:
        yield Fact(seat, "planets", len(known.planets(seat)))
    for seat, team in known.teams.items():
        yield from _fleet(known, seat, team)
        yield from _orders(known, seat, team)
    if intelligence.sees_all(known):
        for name in known.planet_types:
            if worth := neutrals.strength(known, name):
                yield Fact(None, f"neutral fleet at {name}", worth, partial(gm.set_garrison, known, name), ["0"])


def _fleet(known: War, seat: str, team: Team) -> Iterator[Fact]:
    def number(what: str, value: int, change: Callable[[Adjustment], None]) -> Fact:
        return _Secret(seat, what, value, absent=0, war=known, change=change)

    def choice(what: str, value: str, choices: Sequence[str], change: Callable[[Adjustment], None]) -> Fact:
        return _Secret(seat, what, value, choices=choices, war=known, change=change)

    scenario = known.scenario
    regions = list(scenario.regions)
    yield Fact(seat, "fleet value", units.fleet_value(scenario, team))
    yield number("convoy points to be scored", team.prize_points, gm.set_prize_points)
    for force in team.forces.values():
        yield choice(f"task force {force.name}", force.region, regions, partial(gm.move_force, force)).of(
            force.id, "at"
        )
    places = [gm.LOST, *units.names(team.forces.values()), *regions]
    for ship in team.ships.values():
        place = f"in {team.forces[ship.force].name}"
        damage = max(0, ship.damaged_until + 1 - max(known.turn, 1))
        yield choice(ship.name, place, places, partial(gm.place_ship, ship)).of(ship.id, "place")
        yield number(f"{ship.name} turns of damage", damage, partial(gm.set_damage, ship)).of(ship.id, "damage")
        yield number(f"{ship.name} probes", ship.probes, partial(gm.set_probes, ship)).of(ship.id, "probes")
    for each in team.squadrons.values():
        yield number(f"{each.name} craft", each.craft, partial(gm.set_craft, each)).of(each.id, "craft")
    bases = [*units.names(team.ships.values()), *known.planets(seat)]
    for wing in team.wings.values():
        base = team.name_of(wing.ship or wing.planet) or "adrift"
        yield choice(f"{wing.name} base", base, bases, partial(gm.set_base, wing)).of(wing.id, "base")
    # These never change: they are how the GM brings back what a wrong result destroyed.
    items = [*scenario.ships, *scenario.fighters, PROBE]
    for force in team.forces.values():
        yield choice(f"add to {force.name}", "none", items, partial(gm.add, force)).of(force.id, "add to")
    yield choice("add at home", "none", list(scenario.ships), partial(gm.add, None))


def _orders(known: War, seat: str, team: Team) -> Iterator[Fact]:
    """These change by an order, which the GM can give with “for”."""
    for force in team.forces.values():
        order = f"move to {force.to}" if force.to else "hold"
        yield Fact(seat, f"{force.name}'s order", order, absent="hold").of(force.id, "order")
    for wing in team.wings.values():
        if wing.target:
            flying = listing(each.name for each in units.squadrons_of(team, wing) if each.striking)
            yield Fact(seat, f"{wing.name}'s strike", f"{wing.target}, with {flying}").of(wing.id, "strike")
    for region, number in Counter(probe.to for probe in team.probes).items():
        yield Fact(seat, f"probes bound for {region}", number, absent=0)
    for (item, at), number in Counter((each.id or each.item, each.at) for each in team.purchases).items():
        what = f"{team.name_of(item)} on order for {team.name_of(at)}"
        yield Fact(seat, what, number, absent=0).of(at, f"{item} on order for")
    for region, contact in known.contacts.items():
        if (side := contact.sides.get(seat)) and side.choice:
            yield Fact(seat, f"choice at {region}", side.choice)
