"""The war as cards: standings, the battle, a side's roster and the status."""

from itertools import groupby

from rules.civil_war.board import SIDES
from rules.civil_war.squads import legal_pilots
from rules.civil_war.state import COLOURS, War, enemy
from rules.core.names import fold
from rules.core.notices import Card, Section
from rules.core.ruleset import Standings
from rules.core.seats import players
from rules.core.text import bold, command, count, listing
from rules.xwing.cards import XCard

FIRST_FIND = 10
RECRUIT_RENOWN = (3, 6, 9, 12, 15)


def next_find(renown: int) -> int:
    return max(FIRST_FIND, renown + 2 - renown % 2)


def label(war: War, side: str) -> str:
    return f"{side} (Scum)" if war.faction(side) == "scum" else side


def _standing(war: War, name: str) -> list[str]:
    side, held = war.sides[name], len(war.held_by(name))
    lines = [f"Renown {bold(side.renown)} · {bold(count(held, 'system'))}"]
    if war.phase == "ended":
        return lines
    lines[0] += f" · {war.majority - held} more to win"
    if war.settings.major_victories and (side.wins_running or side.own_turn_wins):
        lines.append(f"Wins running: {side.wins_running} of 3 · in own turns: {side.own_turn_wins} of 3")
    if side.banked:
        lines.append(f"Will cancel {count(side.banked, 'enemy Major Victory', 'enemy Major Victories')}")
    base = war.base_name(enemy(name))
    lines.append(f"🎯 Found the {base}" if side.found_base else f"Finds the {base} at Renown {next_find(side.renown)}")
    return lines


def standings(war: War) -> Standings:
    order = sorted(SIDES, key=lambda side: (-len(war.held_by(side)), -war.sides[side].renown))
    sections = [Section(title=label(war, side), lines=_standing(war, side)) for side in order]
    card = Card(title=f"Standings: {war.name}", lines=[war.outcome] if war.outcome else [], sections=sections)
    rows: list[list[str | int]] = [[side, war.sides[side].renown, len(war.held_by(side))] for side in order]
    return Standings(card, ("name", "renown", "systems"), rows)


def battle(war: War, title: str) -> Card:
    assault, dead = war.assault, war.dead()
    assert assault is not None
    lines = [f"{bold(f'{assault.points} points')} a side."]
    if assault.kind != "final":
        lines[0] = f"Attacker: {bold(war.attacker)}. {lines[0]}"
    if assault.kind == "system" and war.points(1) < assault.points:
        lines[0] += " That size is a house rule."
    if assault.kind == "base":
        lines.append(f"The base is at {assault.system}. If it falls, the war is over.")
    for side in SIDES:
        stars = [each.name for each in war.recruits(side) if each.status == "joined" and fold(each.name) not in dead]
        also = f", and {listing(stars)}" if stars else ""
        lines.append(f"{bold(label(war, side))}: Pilot Skill up to {war.sides[side].renown}{also}.")
    for side in SIDES:
        if recruit := war.waiting(side).get(assault.system):
            lines.append(f"⭐ At stake: {bold(recruit.name)} joins {side} if they win, and is lost if they lose.")
    lines.append(f"{command('roster')} lists your legal pilots; {command('war squad')} checks a list.")
    return Card(title=title, lines=lines, colour=COLOURS[war.attacker])


def _by_ship(pilots: list[XCard]) -> list[str]:
    ordered = sorted(pilots, key=lambda card: (card.ships[0].casefold(), card.skill, card.name))
    return [
        f"{bold(ship)}: {', '.join(f'{card.name} ({card.skill})' for card in cards)}"
        for ship, cards in groupby(ordered, key=lambda card: card.ships[0])
    ]


def roster(war: War, name: str) -> Card:
    side, dead = war.sides[name], war.dead()
    legal = legal_pilots(war, name, side.renown)
    coming = _by_ship(list(set(legal_pilots(war, name, side.renown + 1)) - set(legal)))
    if side.renown + 1 in RECRUIT_RENOWN and war.waiting(name):
        coming.insert(0, "⭐ A chance at a Special Recruit")
    if side.renown + 1 == next_find(side.renown):
        coming.insert(0, f"🎯 Your spies find the {war.base_name(enemy(name))}")
    fates = {"waiting": "waits on {}", "joined": "joined at {}", "locked": "was lost with {}"}
    recruits = [
        f"{bold(each.name)} {'is dead' if fold(each.name) in dead else fates[each.status].format(each.system)}"
        for each in war.recruits(name)
    ]
    lines = [
        f"Played by {players(war, name)}.",
        f"Renown {bold(side.renown)}. The {war.base_name(name)} is at {side.base}.",
        f"Systems: {listing(war.held_by(name))}.",
    ]
    sections = [
        Section(title="Special Recruits", lines=recruits),
        Section(title="The fallen", lines=[f"🪦 {each}" for each in side.fallen]),
        Section(title="Legal pilots, with their Pilot Skill", lines=_by_ship(legal)),
        Section(title=f"At Renown {side.renown + 1}", lines=coming),
    ]
    return Card(title=f"Roster: {label(war, name)}", lines=lines, sections=sections, colour=COLOURS[name])


def status(war: War) -> list[str]:
    scores = [f"{bold(s)}: Renown {war.sides[s].renown}, {count(len(war.held_by(s)), 'system')}" for s in SIDES]
    now = f" The open battle is {war.assault.points} points." if war.assault else ""
    return [f"Turn {war.turn}. It takes {war.majority} systems to win.{now}", *scores]
