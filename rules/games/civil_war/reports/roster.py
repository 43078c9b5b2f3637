"""A side's roster: what it holds, who it has won and lost, and who it may field."""

from rules.core.notice import Card, Section
from rules.core.words import reports
from rules.core.words.names import fold
from rules.core.words.text import bold, listing
from rules.games.civil_war import renown
from rules.games.civil_war.reports.standings import score
from rules.games.civil_war.state import COLOURS, War, enemy
from rules.lists.cards import XCard

_FATES = {"waiting": "{} waits on {}", "joined": "⭐ {} has joined", "locked": "{} is lost"}


def _by_ship(pilots: list[XCard]) -> list[str]:
    ships: dict[str, dict[str, None]] = {}
    for card in pilots:
        ships.setdefault(card.ships[0], {})[card.name] = None
    # A huge ship is its own pilot.
    named = ((ship, ", ".join(ships[ship])) for ship in sorted(ships, key=str.casefold))
    return [bold(ship) if names == ship else f"{bold(ship)}: {names}" for ship, names in named]


def _coming(war: War, name: str, level: int, legal: list[XCard]) -> list[str]:
    """What the side unlocks at that Renown."""
    now = war.sides[name].renown
    known = set(map(id, legal))
    pilots = sorted({card.name for card in renown.legal_pilots(war, name, level) if id(card) not in known}, key=fold)
    lines = []
    if renown.next_find(now) <= level:
        lines.append(f"🎯 Your spies find the {war.base_name(enemy(name))}")
    if any(renown.earns_chance(war, name, each) for each in range(now + 1, level + 1)):
        lines.append("⭐ A chance at a Special Recruit")
    if pilots:
        lines.append(", ".join(pilots))
    return lines


def card(war: War, name: str) -> Card:
    side = war.sides[name]
    dead = war.dead()
    legal = renown.legal_pilots(war, name, side.renown)
    lines = [score(war, name), f"{bold(war.base_name(name))}: {side.base}"]
    if war.cards.second_edition:
        lines.append(f"{bold('Initiative')}: up to {war.cap(side.renown)} (house rule)")
    if (held := war.held_by(name)) != [side.base]:
        lines.append(f"{bold('Systems')}: {listing(held)}")
    living = (each for each in war.recruits(name) if fold(each.name) not in dead)
    # Ten to a line, so that a page never breaks inside a name.
    fallen = [", ".join(side.fallen[start : start + 10]) for start in range(0, len(side.fallen), 10)]
    sections = [
        Section(
            title="Special Recruits", lines=[_FATES[each.status].format(each.name, each.system) for each in living]
        ),
        Section(title="The fallen", lines=fallen),
    ]
    if war.phase != "ended":
        next_win = side.renown + war.renown_per_win
        sections += [
            Section(title=f"At Renown {next_win}", lines=_coming(war, name, next_win, legal)),
            Section(title="Legal pilots", lines=_by_ship(legal)),
        ]
    return reports.roster(war, name, lines, sections, COLOURS[name])
