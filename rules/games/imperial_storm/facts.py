"""What the GM can adjust, and what history and undo report. A view has only the facts that its team may know."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from rules.core import fact
from rules.core.context import Context
from rules.core.fact import Fact, changes, one_of
from rules.core.words.text import listing
from rules.games.imperial_storm import adjustments as gm
from rules.games.imperial_storm import intelligence, neutrals
from rules.games.imperial_storm.adjustments import Adjustment
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.scenario import PROBE
from rules.games.imperial_storm.state import Team, Unit, War

_Change = Callable[[Adjustment], None]


def _secret(war: War, seat: str, what: str, value: str | int, change: _Change, choices: Sequence[str] = ()) -> Fact:
    """One team's. Secrets are never pushed, so the team reads of an adjustment in its report."""

    def known() -> list[Fact]:
        return list(facts(intelligence.view(war, seat, False)))

    def take(asked: fact.Adjustment) -> None:
        before = known()
        change(Adjustment(war, seat, what, asked.typed, choices, asked.reason, asked.ctx))
        lines = [*map(str, changes(before, known())), f"Reason: {asked.reason}"]
        war.teams[seat].news.append(f"🛠️ The GM's adjustment. {'; '.join(lines)}")

    return Fact(seat, what, value, choices=choices, absent=0 if isinstance(value, int) else "none", take=take)


def adjusted(war: War, ctx: Context) -> None:
    for seat in ctx.last_audience.seats:
        ctx.add_lines(f"Nobody was pinged. {seat} reads of it in its report and its history.")


def facts(known: War, other: War | None = None) -> Iterator[Fact]:
    """Without the ships, squadrons and wings that `other` has alike."""
    owners = (*known.scores, gm.NOBODY)
    for seat, team in known.teams.items():
        yield _secret(known, seat, "funds", team.funds.balance, gm.set_funds)
    for seat, score in known.scores.items():
        yield Fact(seat, "victory_points", score, partial(gm.set_score, known, seat)).leading()
    for name in known.planet_types:
        owner = known.control.get(name, gm.NOBODY)
        yield one_of(None, name, owner, owners, partial(gm.set_control, known, name)).leading()
    for seat in known.scores:
        yield Fact(seat, "planets", len(known.planets(seat)))
    for seat, team in known.teams.items():
        twin = other.teams.get(seat) if other and other.turn == known.turn else None
        yield from _fleet(known, seat, team, twin)
        yield from _orders(known, seat, team)
    if intelligence.sees_all(known):
        for name in known.planet_types:
            if worth := neutrals.strength(known, name):
                yield Fact(None, f"neutral fleet at {name}", worth, partial(gm.set_garrison, known, name), ["0"])


def _fleet(known: War, seat: str, team: Team, twin: Team | None) -> Iterator[Fact]:
    def number(what: str, value: int, change: _Change) -> Fact:
        return _secret(known, seat, what, value, change)

    def choice(what: str, value: str, choices: Sequence[str], change: _Change) -> Fact:
        return _secret(known, seat, what, value, change, choices)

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
        if twin and _alike(ship, twin.ships) and twin.forces[ship.force].name == team.forces[ship.force].name:
            continue
        damage = max(0, ship.damaged_until + 1 - max(known.turn, 1))
        yield choice(ship.name, place, places, partial(gm.place_ship, ship)).of(ship.id, "place")
        yield number(f"{ship.name} turns of damage", damage, partial(gm.set_damage, ship)).of(ship.id, "damage")
        yield number(f"{ship.name} probes", ship.probes, partial(gm.set_probes, ship)).of(ship.id, "probes")
    for each in team.squadrons.values():
        if twin and _alike(each, twin.squadrons):
            continue
        yield number(f"{each.name} craft", each.craft, partial(gm.set_craft, each)).of(each.id, "craft")
    bases = [*units.names(team.ships.values()), *known.planets(seat)]
    for wing in team.wings.values():
        base = team.name_of(wing.ship or wing.planet) or "adrift"
        if twin and _alike(wing, twin.wings) and twin.name_of(wing.ship) == team.name_of(wing.ship):
            continue
        yield choice(f"{wing.name} base", base, bases, partial(gm.set_base, wing)).of(wing.id, "base")
    # These never change: they are how the GM gives a team something new.
    items = [*scenario.ships, *scenario.fighters, PROBE]
    for force in team.forces.values():
        yield choice(f"add to {force.name}", "none", items, partial(gm.add, force)).of(force.id, "add to")
    yield choice("add at home", "none", list(scenario.ships), partial(gm.add, None))


def _alike(unit: Unit, others: Mapping[str, Unit]) -> bool:
    # Comparing the models themselves takes as long as listing their facts.
    return unit.id in others and vars(unit) == vars(others[unit.id])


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
