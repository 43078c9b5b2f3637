"""Reports, rosters and standings. Each is made from a view, and shows whatever that view holds."""

from rules.core.context import Context
from rules.core.notices import Card, Section, only
from rules.core.ruleset import Standings
from rules.core.text import bold, command, count, listing
from rules.imperial_storm import buying, intelligence, neutrals, orders, units
from rules.imperial_storm.rearguard import needed
from rules.imperial_storm.state import COLOURS, Team, War

_REMEMBERED = 3  # turns for which a force that has moved on stays in the report


def prompt_ids(war: War, seat: str | None, ctx: Context) -> list[str]:
    """A team's prompts that have buttons, or the GM's."""
    prompts = (each for each in ctx.rules.prompts(war) if each.answers)
    return [each.id for each in prompts if (seat in each.seats if seat else each.gm)]


def age(known: War, turn: int) -> str:
    ago = known.turn - turn
    return f"turn {turn}" + (f", {count(ago, 'turn')} ago" if ago else "")


def headline(known: War) -> str:
    if known.phase != "live":
        return known.outcome or "The war has not started."
    waiting = listing(seat for seat in known.seats if seat not in known.ready)
    now = "play is halted for a contact" if known.halted else f"waiting for orders from {waiting}"
    return f"Turn {known.turn} of {known.settings.turns}: {now}."


def convoy_lines(known: War, ahead: int) -> list[str]:
    """The timetable, which is public. Whether a convoy is still there is not."""
    return [
        f"📦 {each.name}: due at {each.region} in turn{f's {each.turn} to' * (each.last > each.turn)} {each.last}, "
        f"worth {each.resources:,} and {count(each.points, 'victory point')}."
        for each in known.schedule.values()
        if each.turn - ahead <= known.turn <= each.last and each.turn <= known.settings.turns
    ]


def order_lines(known: War, seat: str) -> list[str]:
    team = known.teams[seat]
    return [
        *(orders.move_line(known, team, name) for name in team.forces),
        *(orders.strike_line(team, name) for name, wing in team.wings.items() if wing.target),
        *(orders.probe_line(known, probe) for probe in team.probes),
        *map(buying.due_line, team.purchases),
    ]


def _wing(known: War, team: Team, name: str) -> str:
    wing, fighters = team.wings[name], known.scenario.fighters
    squadrons = ", ".join(
        f"{key} ({each.craft}{', heavy rockets' * fighters[each.kind].bomber})"
        for key, each in units.squadrons_of(team, name).items()
    )
    return f"{name}: {squadrons}" + f"; strike on {wing.target}" * bool(wing.target)


def _force_title(known: War, team: Team, name: str) -> str:
    force, ships = team.forces[name], units.ships_of(team, name)
    aboard = {key: each.craft for key, each in team.squadrons.items() if team.wings[each.wing].ship in ships}
    worth = units.value(known.scenario, team, dict.fromkeys(ships, 1) | aboard)
    where = f"retreating to {force.region}" if force.retreated else f"at {force.region}"
    return f"{name} {where}" + f", bound for {force.to}" * bool(force.to) + f" ({worth:,})"


def _order_of_battle(known: War, team: Team) -> list[Section]:
    sections = []
    for name in team.forces:
        lines = []
        for key in units.ships_of(team, name):
            ship, wing = team.ships[key], units.wing_of(team, key)
            notes = [count(ship.probes, "probe")] * bool(ship.probes) + ([_wing(known, team, wing)] if wing else [])
            if ship.damaged_until >= max(known.turn, 1):
                notes.insert(0, f"damaged until turn {ship.damaged_until + 1}")
            lines.append(" · ".join((bold(key), *notes)))
        sections.append(Section(title=_force_title(known, team, name), lines=lines))
    ashore = [
        f"{bold(wing.planet or 'Adrift')} · {_wing(known, team, name)}"
        for name, wing in team.wings.items()
        if not wing.ship
    ]
    return [*sections, Section(title="Wings with no mothership", lines=ashore)]


def _sightings(known: War, team: Team, of: str | None = None) -> list[str]:
    lines = []
    for region, each in sorted(team.seen.items(), key=lambda item: (-item[1].turn, item[0])):
        forces = {side: force for side, force in each.forces.items() if of in (None, side)}
        if forces and (of or not each.gone or known.turn - each.turn <= _REMEMBERED):
            details = intelligence.described(forces)
            above = not of and (region in known.contacts or all(line in team.news for line in details))
            when = f"{bold(region)}, seen in {age(known, each.turn)}" + "; since gone" * each.gone
            lines += [f"{when}: as above."] if above else [when, *details]
    return lines


def _planets(known: War, seat: str) -> str:
    forces = known.teams[seat].forces.values() if seat in known.teams else ()
    held = {force.region for force in forces if not force.retreated}
    return listing(planet + " (held)" * (planet in held) for planet in sorted(known.planets(seat)))


def _totals(known: War, seat: str) -> list[str]:
    team = known.teams[seat]
    return [
        f"Funds: {bold(f'{team.funds:,}')}. Fleet value: {units.fleet_value(known.scenario, team):,}.",
        f"Planets: {_planets(known, seat)}.",
    ]


def _contacts(known: War, seat: str) -> list[Section]:
    team, sections = known.teams[seat], []
    positions = units.positions(team)
    for region, contact in known.contacts.items():
        if seat not in contact.sides:
            continue
        side, strength = contact.sides[seat], positions[region].strength
        worth = units.value(known.scenario, team, strength)
        own = listing(name if name in team.ships else f"{name} ({number})" for name, number in strength.items())
        lines = [*intelligence.described(team.seen[region].forces), f"{bold('Yours')}, {worth:,} points: {own}."]
        if contact.battle:
            lines.append(
                "The GM plays it out. To keep it secret I have pinged nobody: tell them, or press Call the GM."
            )
        elif "withdraw" in side.legal:
            lines.append(f"To withdraw costs a rearguard of {needed(side.threat):,}: a quarter of {side.threat:,}.")
        elif "hit and fade" in side.legal:
            lines.append("An Interdictor bars withdrawal. A hit and fade attacks it alone, and then escapes.")
        elif "surrender" in side.legal:
            lines.append(f"You can't withdraw: {worth:,} is less than a quarter of {side.threat:,}.")
        else:
            lines.append("You can't withdraw: your force has already retreated, or nothing of it could get away.")
        sections.append(Section(title=f"{'Battle' if contact.battle else 'Contact'} at {region}", lines=lines))
    return sections


def _news(known: War, seat: str) -> Section:
    last = known.turn if known.halted or known.phase == "ended" else known.turn - 1
    return Section(title=f"Turn {last}" if last > 0 else "Deployment", lines=list(known.teams[seat].news))


def brief(war: War, seat: str, ctx: Context) -> None:
    """Tell a team where the halt stands for it."""
    known = intelligence.view(war, seat, False)
    lines = [headline(known), *["None of your forces is in contact."] * (not known.contacts)]
    sections = [*_contacts(known, seat), _news(known, seat)]
    card = Card(title=f"{seat}: turn {war.turn} so far", lines=lines, sections=sections, colour=COLOURS[seat])
    ctx.tell(only(seat), card, ask=prompt_ids(war, seat, ctx))


def report(known: War, seat: str) -> Card:
    team = known.teams[seat]
    forces = [f"{_force_title(known, team, name)}: {', '.join(units.ships_of(team, name))}" for name in team.forces]
    forces += [f"{name} on {wing.planet}" for name, wing in team.wings.items() if wing.planet]
    coming = [*(orders.probe_line(known, probe) for probe in team.probes), *map(buying.due_line, team.purchases)]
    sections = [
        *_contacts(known, seat),
        _news(known, seat),
        Section(title="Your forces", lines=forces or [f"None. Buy ships with {command('fleet buy')}."]),
        Section(title="On the way", lines=coming),
        Section(title="Intelligence", lines=_sightings(known, team)),
        Section(title="Convoys", lines=convoy_lines(known, ahead=4)),
    ]
    lines = [headline(known), *_totals(known, seat)]
    if known.phase == "lobby" and not team.ships:
        lines.append(f"If you buy nothing, you start with the {next(iter(known.scenario.fleets))}.")
    return Card(title=f"Situation report: {seat}", lines=lines, sections=sections, colour=COLOURS[seat])


def contact_summary(war: War) -> list[str]:
    """For the GM."""
    lines = []
    for region, contact in war.contacts.items():
        choices = listing(f"{seat}: {side.decision or 'choosing'}" for seat, side in contact.sides.items())
        what = "Battle" if contact.battle else "Contact"
        lines.append(f"{what} at {bold(region)}, {' v '.join(units.present(war, region))} ({choices}).")
    return lines


def overview(known: War) -> Card:
    """Everything at a glance: for the GM, and for everyone once the war is over."""
    sections = [Section(title=seat, lines=[*_totals(known, seat), *order_lines(known, seat)]) for seat in known.teams]
    neutral = {name: neutrals.strength(known, name) for name in known.scenario.regions}
    lines = [f"Fleets: {listing(f'{name} {worth:,}' for name, worth in neutral.items() if worth)}."]
    lines += [f"{name} is at {region}." for region, name in known.convoys.items()]
    sections.append(Section(title="Neutrals", lines=lines))
    return Card(title="The whole war", lines=[headline(known), *contact_summary(known)], sections=sections)


def roster(known: War, seat: str) -> Card:
    if seat not in known.teams:
        seen = [line for team in known.teams.values() for line in _sightings(known, team, seat)]
        lines = [
            f"Planets: {_planets(known, seat)}.",
            *(seen or ["Its fleet is secret, and you have seen none of it."]),
        ]
        return Card(title=f"What you know of {seat}", lines=lines, colour=COLOURS[seat])
    team = known.teams[seat]
    ordered = Section(title="On order", lines=[buying.due_line(each) for each in team.purchases])
    sections = [*_order_of_battle(known, team), ordered]
    return Card(title=f"Order of battle: {seat}", lines=_totals(known, seat), sections=sections, colour=COLOURS[seat])


def status(known: War, seat: str | None) -> list[str]:
    scores = ", ".join(f"{name} {score}" for name, score in known.scores.items())
    own = _totals(known, seat) if seat in known.teams and seat else []
    everything = contact_summary(known) if intelligence.sees_all(known) else []
    return [headline(known), f"Victory points: {scores}.", *own, *everything]


def standings(known: War) -> Standings:
    """Fleet value breaks ties only once it is no longer secret; and then all is revealed."""
    over = known.phase == "ended"
    worth = {seat: units.fleet_value(known.scenario, known.teams[seat]) if over else 0 for seat in known.scores}
    seats = sorted(known.scores, key=lambda seat: (-known.scores[seat], -worth[seat]))
    lines = [
        f"{bold(seat)}: {count(known.scores[seat], 'victory point')}, {count(len(known.planets(seat)), 'planet')}"
        for seat in seats
    ]
    card = Card(title=f"Standings: {known.name}", lines=[headline(known), *lines])
    for seat in seats if over else ():
        team = known.teams[seat]
        books = f"Funds {team.funds:,}; fleet {worth[seat]:,}; earned {team.earned:,}; lost {team.lost:,}."
        forces = [f"{_force_title(known, team, name)}: {', '.join(units.ships_of(team, name))}" for name in team.forces]
        card.sections.append(Section(title=f"{seat} revealed", lines=[books, *forces]))
    if over:
        card.lines.append(f"Nothing is secret now: try {command('roster')} and {command('map')}.")
    rows = [(seat, len(known.planets(seat)), known.scores[seat]) for seat in seats]
    return Standings(card, ("name", "planets", "victory_points"), rows)
