"""The cards of a challenge and of an open battle. They leave out whatever does not apply."""

from collections.abc import Mapping

from rules.core.notice import Card, Section
from rules.core.words.text import bold, listing
from rules.games.necromunda import boons, underdogs
from rules.games.necromunda.state import Fight, Hive
from rules.games.necromunda.territories import EFFECTS, Territory


def in_play(hive: Hive, fight: Fight, seat: str) -> list[Territory]:
    """Whose boons apply. A territory that has just been won first counts in a main battle."""
    table, counting = hive.territories, ("held", "won") if fight.crews[seat].main else ("held",)
    return [table[each.name] for each in hive.gangs[seat].holdings if each.status in counting]


def kinds(main: Mapping[str, bool]) -> list[str]:
    """Whether it is a main or a side battle, for each gang."""
    whose = dict.fromkeys(["both"], all(main.values())) if len(set(main.values())) == 1 else main
    return [f"A {bold('main' if is_main else 'side')} battle for {who}." for who, is_main in whose.items()]


def takeovers(fight: Fight) -> list[str]:
    return [
        f"🚩 {bold(seat)} take {bold(declared.territory)} if they win."
        + f"\n↳ They stake {declared.stake} reputation" * bool(declared.stake)
        for seat, crew in fight.crews.items()
        if (declared := crew.takeover)
    ]


def _crew(hive: Hive, fight: Fight, seat: str) -> Section:
    crew, lines = fight.crews[seat], []
    for territory in in_play(hive, fight, seat):
        workshop = (crew.workshop or EFFECTS["workshop"]) * (territory.effect == "workshop")
        if boon := ". ".join(filter(None, (territory.boon, workshop))):
            lines.append(f"{bold(territory.name)}: {boon}.")
    if fight.equaliser and fight.equaliser.seat == seat:
        lines += boons.chosen(fight.equaliser)
    if recovering := hive.gangs[seat].who_are("recovery"):
        lines.append(f"In recovery: {listing(recovering)}.")
    if crew.flesh_wounds:
        lines.append(f"Starting with a flesh wound from the pits: {listing(crew.flesh_wounds)}.")
    return Section(title=seat, lines=lines)


def battle(hive: Hive, fight: Fight) -> Card:
    ratings = " v ".join(str(crew.rating) for crew in fight.crews.values())
    lines = [*kinds({seat: crew.main for seat, crew in fight.crews.items()}), f"Rating {ratings}", *takeovers(fight)]
    sections = [*(_crew(hive, fight, seat) for seat in fight.crews), underdogs.on_offer(fight)]
    return Card(title=fight.title, lines=lines, sections=[each for each in sections if each.lines])
