"""Taking control of planets, and what they pay at the end of a turn."""

from rules.core.context import Context
from rules.core.words.text import bold, count
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.state import War, money


def take_control(war: War) -> list[str]:
    """A capital ship that has stayed unopposed for a whole turn takes its planet. Returns the public news."""
    changes = []
    for seat, team in war.teams.items():
        for region, presence in units.positions(team).items():
            owner = war.control.get(region)
            if not war.planet(region) or owner == seat or not presence.ships:
                continue
            stayed = any(ship.arrived < war.turn for ship in presence.ships.values())
            if stayed and region not in war.opposed:
                war.control[region] = seat
                loser = f" from {owner}" if owner else ""
                changes.append(f"{bold(seat)} takes control of {bold(region)}{loser}.")
            else:
                team.news.append(f"Stay unopposed at {region} through turn {war.turn + 1}, and it is yours.")
    return sorted(changes)


def pay(war: War, seat: str, ctx: Context) -> str:
    """Give a team its income and its victory points. Returns the public working of its score."""
    team = war.teams[seat]
    planets = {name: war.planet_types[name] for name in sorted(war.planets(seat))}
    income = sum(each.resources for each in planets.values())
    team.funds.add(income, f"Income for turn {war.turn}", ctx)
    team.earned += income
    sources = " + ".join(f"{each.resources} {name}" for name, each in planets.items())
    working = f" = {sources}" if planets else ""
    team.news.append(f"💰 {money(income)}{working}. Now {money(team.funds.balance)}.")

    points = sum(each.points for each in planets.values())
    gain = f"+{points} from {count(len(planets), 'planet')}"
    if team.prize_points:
        gain += f" · +{team.prize_points} from convoys"
    war.scores[seat] += points + team.prize_points
    team.prize_points = 0
    return gain
