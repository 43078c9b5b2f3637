"""What Renown brings: pilots, chances at Special Recruits, and news of the enemy's base."""

from functools import lru_cache

from rules.core.words.names import fold
from rules.core.words.text import bold
from rules.games.civil_war.state import War, enemy
from rules.lists.cards import Cards, XCard

FIRST_FIND = 10
RECRUIT_RENOWN = (3, 6, 9, 12, 15)


def next_find(renown: int) -> int:
    return max(FIRST_FIND, renown + 2 - renown % 2)


@lru_cache(maxsize=16)
def pilots_of(cards: Cards, faction: str) -> list[tuple[str, XCard]]:
    """With their folded names, the most skilled first."""
    serving = (card for card in cards.pilots if card.serves(faction))
    return [(fold(card.name), card) for card in sorted(serving, key=lambda card: -card.skill)]


def legal_pilots(war: War, side: str, renown: int) -> list[XCard]:
    gone = war.dead() | set(war.barred())
    joined = war.joined(side)
    pilots = pilots_of(war.cards, war.faction(side))
    cap = war.cap(renown)
    return [card for name, card in pilots if (card.skill <= cap or name in joined) and name not in gone]


def earns_chance(war: War, side: str, renown: int) -> bool:
    return renown in RECRUIT_RENOWN and bool(war.waiting(side))


def gain(war: War, winner: str) -> str:
    side = war.sides[winner]
    before = side.renown
    side.renown += war.renown_per_win
    line = f"{winner}: {bold(f'Renown {side.renown}')} = {before} + {war.renown_per_win}"
    return line if war.renown_per_win == 1 else f"{line} (house rule for a small map)"


def unlock(war: War, name: str, before: int, after: int) -> list[str]:
    """Give what the side has earned by that rise in Renown. A threshold counts when it is passed."""
    side = war.sides[name]
    lines = []
    for level in range(before + 1, after + 1):
        if earns_chance(war, name, level):
            side.chances += 1
            lines.append("⭐ A chance at a Special Recruit, on their next turn.")
    if next_find(before) <= after:
        side.found_base = True
        lines.append(f"🎯 Their spies find the {war.base_name(enemy(name))}.")
    return lines
