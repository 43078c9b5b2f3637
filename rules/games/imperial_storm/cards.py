"""/status, /roster and /standings. Each is made from a view, and shows whatever that view holds."""

from collections.abc import Iterator, Mapping

from rules.core.notice import Card, Section
from rules.core.words import reports
from rules.core.words.reports import Standings
from rules.core.words.text import bold, command, count
from rules.games.imperial_storm import lines, shipyard, units
from rules.games.imperial_storm.state import COLOURS, Squadron, Team, War


def status(known: War, seat: str | None) -> list[str]:
    scores = " · ".join(f"{name} {score}" for name, score in known.scores.items())
    public = [lines.headline(known), f"Victory points: {scores}"]
    return [*public, *lines.totals(known, seat)] if seat and seat in known.teams else public


def _squadrons(known: War, squadrons: Mapping[str, Squadron]) -> Iterator[str]:
    """Those of one kind and strength share a line."""
    alike: dict[tuple[str, int], list[str]] = {}
    for name, each in squadrons.items():
        alike.setdefault((each.kind, each.craft), []).append(name)
    for (kind, craft), names in alike.items():
        if known.scenario.fighters[kind].bomber:
            strength = count(craft, "bomber") + " each" * (len(names) > 1)
        else:
            strength = f"{craft} {'each' if len(names) > 1 else 'craft'}"
        yield f"↳ {lines.numbered(names)} · {strength}"


def _order_of_battle(known: War, team: Team) -> list[Section]:
    sections, carried, wings = [], units.carried(team), units.by_wing(team)
    for name, force in units.by_force(team).items():
        to = team.forces[name].to
        rows = [f"Bound for {to}."] * bool(to)
        for key, ship in force.ships.items():
            wing = carried.get(key, "")
            probes = count(ship.probes, "probe") * bool(ship.probes)
            rows.append(" · ".join(filter(None, (bold(key), wing, probes))))
            if ship.damaged_until >= max(known.turn, 1):
                rows.append(f"↳ Damaged until turn {ship.damaged_until + 1}")
            rows += _squadrons(known, wings.get(wing, {}))
        worth = units.value(known.scenario, team, force.strength)
        sections.append(Section(title=f"{name} {lines.whereabouts(team, name)} · {worth} points", lines=rows))
    ashore = [
        row
        for name, wing in team.wings.items()
        if not wing.ship
        for row in (f"{bold(name)} · {wing.planet or 'adrift'}", *_squadrons(known, wings[name]))
    ]
    return [*sections, Section(title="Wings with no mothership", lines=ashore)]


def roster(known: War, seat: str) -> Card:
    if seat not in known.teams:
        seen = [line for team in known.teams.values() for line in lines.sightings(known, team, of=seat)]
        section = Section(title="What you have seen", lines=seen or ["Nothing yet. Its fleet is secret."])
        return reports.roster(known, seat, [lines.planets(known, seat)], [section], COLOURS[seat])
    team = known.teams[seat]
    sections = [*_order_of_battle(known, team), Section(title="On order", lines=lines.on_order(team))]
    return reports.roster(
        known, seat, [*lines.totals(known, seat), lines.planets(known, seat)], sections, COLOURS[seat]
    )


def place(known: War, seat: str, details: list[str]) -> reports.Place:
    score, cells = known.scores[seat], (len(known.planets(seat)), known.scores[seat])
    # Fleets count only once they are no longer secret.
    rank = final_rank(known, seat) if known.phase == "ended" else (score,)
    return reports.Place(seat, rank, count(score, "victory point"), details, cells, lines.MARKS[seat])


def final_rank(war: War, seat: str) -> tuple[int, int, int]:
    """The last team with a capital ship comes first; then points count, and then fleet value."""
    afloat = [name for name, team in war.teams.items() if shipyard.hulls(team)]
    return afloat == [seat], war.scores[seat], units.fleet_value(war.scenario, war.teams[seat])


def standings(known: War) -> Standings:
    places = [place(known, seat, [count(len(known.planets(seat)), "planet")]) for seat in known.scores]
    table = reports.standings(known, [lines.headline(known)], ("planets", "victory_points"), places)
    if known.phase == "ended":
        table.card.lines.append(f"Nothing is secret now: see {command('roster')}.")
        for seat, team in known.teams.items():
            books = [f"Fleet value {units.fleet_value(known.scenario, team)} · {team.lost} lost"]
            books.append(f"{lines.money(team.funds)} unspent")
            table.card.sections.append(Section(title=f"{seat} revealed", lines=[*books, *lines.forces(known, team)]))
    return table
