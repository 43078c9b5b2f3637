"""What the GM can adjust, and what history and undo report. A view has only the facts that its team may know."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from rules.core.context import Context
from rules.core.fact import Fact, number, one_of
from rules.core.words.reports import honour
from rules.core.words.text import bold, count, listing
from rules.games.imperial_storm import adjustments as gm
from rules.games.imperial_storm import intelligence, neutrals, units
from rules.games.imperial_storm.scenario import PROBE
from rules.games.imperial_storm.state import Team, War


def facts(known: War) -> Iterator[Fact]:
    planets, owners = known.scenario.planets_for[known.settings.teams], (*known.scores, gm.NOBODY)
    for seat, team in known.teams.items():
        yield Fact(seat, "funds", team.funds, partial(gm.set_funds, known, seat))
    for seat, score in known.scores.items():
        yield Fact(seat, "victory_points", score, partial(gm.set_score, known, seat))
    for name in planets:
        yield one_of(None, name, known.control.get(name, gm.NOBODY), owners, partial(gm.set_control, known, name))
    for seat in known.scores:
        yield Fact(seat, "planets", len(known.planets(seat)))
    for seat, team in known.teams.items():
        yield from _fleet(known, seat, team)
        yield from _orders(known, seat, team)
    for name in planets if intelligence.sees_all(known) else ():
        if worth := neutrals.strength(known, name):
            yield Fact(None, f"neutral fleet at {name}", worth, partial(gm.set_garrison, known, name), ["0"])


def _fleet(known: War, seat: str, team: Team) -> Iterator[Fact]:
    scenario, regions = known.scenario, list(known.scenario.regions)
    yield Fact(seat, "fleet value", units.fleet_value(scenario, team))
    yield number(seat, "convoy points to be scored", team, "prize_points", most=1000)
    for name, force in team.forces.items():
        yield one_of(seat, f"task force {name}", force.region, regions, partial(gm.move_force, known, seat, name))
    places = [gm.LOST, *team.forces, *regions]
    for name, ship in team.ships.items():
        yield Fact(seat, name, f"in {ship.force}", partial(gm.place_ship, known, seat, name), places)
        damage = max(0, ship.damaged_until + 1 - max(known.turn, 1))
        yield Fact(seat, f"{name} turns of damage", damage, partial(gm.set_damage, known, seat, name), absent=0)
        yield Fact(seat, f"{name} probes", ship.probes, partial(gm.set_probes, known, seat, name), absent=0)
    for name, squadron in team.squadrons.items():
        yield Fact(seat, f"{name} craft", squadron.craft, partial(gm.set_craft, known, seat, name), absent=0)
    bases = [*team.ships, *known.planets(seat)]
    for name, wing in team.wings.items():
        base = wing.ship or wing.planet or "adrift"
        yield Fact(seat, f"{name} base", base, partial(gm.set_base, known, seat, name), bases)
    # These never change: they are how the GM brings back what a wrong result destroyed.
    items = [*scenario.ships, *scenario.fighters, PROBE]
    for name in team.forces:
        yield one_of(seat, f"add to {name}", "none", items, partial(gm.add, known, seat, name))
    yield one_of(seat, "add at home", "none", list(scenario.ships), partial(gm.add, known, seat, ""))


def _orders(known: War, seat: str, team: Team) -> Iterator[Fact]:
    """These change by an order, which the GM can give with “for”."""
    for name, force in team.forces.items():
        yield Fact(seat, f"{name}'s order", f"move to {force.to}" if force.to else "hold", absent="hold")
    for name, wing in team.wings.items():
        if wing.target:
            flying = listing(key for key, each in units.squadrons_of(team, name).items() if each.striking)
            yield Fact(seat, f"{name}'s strike", f"{wing.target}, with {flying}")
    bound = Counter(f"probes bound for {probe.to}" for probe in team.probes)
    ordered = Counter(f"{each.name or each.item} on order for {each.at}" for each in team.purchases)
    for what, many in (bound | ordered).items():
        yield Fact(seat, what, many, absent=0)
    for region, contact in known.contacts.items():
        if (side := contact.sides.get(seat)) and side.decision:
            yield Fact(seat, f"choice at {region}", side.decision)


def adjusted(war: War, ctx: Context) -> None:
    """Secrets are never pushed, so a team hears of a change to its own in its report."""
    notice = ctx.told[-1][0]
    for seat in notice.audience.seats:
        war.teams[seat].news.append(f"🛠️ The GM's adjustment. {'; '.join(notice.card.lines)}")
        notice.card.lines.append(f"Nobody was pinged. {seat} reads of it in its report and its history.")


def honours(known: War) -> list[str]:
    titles = [
        ("Most victory points", known.scores),
        ("Most planets", {seat: len(known.planets(seat)) for seat in known.scores}),
    ]
    if known.phase == "ended":
        teams = known.teams.items()
        titles += [
            ("Greatest fleet", {seat: units.fleet_value(known.scenario, team) for seat, team in teams}),
            ("Most resources earned", {seat: team.earned for seat, team in teams}),
            ("Heaviest losses", {seat: team.lost for seat, team in teams}),
        ]
    lines = []
    for title, scores in titles:
        lines += honour(title, ((bold(seat), score) for seat, score in scores.items()), above=min(scores.values()))
    return lines or [f"Honours are even after {count(known.turn, 'turn')}."]
