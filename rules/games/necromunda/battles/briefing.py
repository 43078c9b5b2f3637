"""The cards of a challenge and of an open battle. They leave out whatever does not apply."""

from collections.abc import Mapping

from rules.core.battles.results import PlayBattle
from rules.core.context import Context
from rules.core.notice import EVERYONE, Card, Section
from rules.core.prompt import Topic
from rules.core.words.text import bold, listing
from rules.games.necromunda import giant_killer
from rules.games.necromunda.battles import bars, boons
from rules.games.necromunda.state import Fight, Hive
from rules.games.necromunda.territories import EFFECTS, Territory

# The prompts that a battle's cards carry.
COUNTER = "gang counter"
WORKSHOP = "workshop"
BEFORE_PLAY = "before play"


def buttons(fight: Fight) -> list[Topic]:
    """Those that work for both gangs."""
    return [Topic(each, about=fight.id) for each in (PlayBattle, BEFORE_PLAY)]


def own_buttons(fight: Fight, seat: str) -> list[Topic]:
    return [Topic(each, about=fight.id, seat=seat) for each in (COUNTER, WORKSHOP)]


def offer_own(hive: Hive, fight: Fight, seat: str, ctx: Context) -> None:
    """What only one gang may do has a card of its own."""
    lines = ["Your workshop can improve one weapon."] if workshop_ready(hive, fight, seat) else []
    if lines or bars.may_counter(hive, fight, seat):
        card = Card(title=f"Before you play: {seat}", lines=lines, colour=hive.colour(seat))
        ctx.tell(EVERYONE, card, ask=own_buttons(fight, seat))


def workshop_ready(hive: Hive, fight: Fight, seat: str) -> bool:
    if fight.crews[seat].workshop:
        return False
    return any(each.effect == "workshop" for each in in_play(hive, fight, seat))


def in_play(hive: Hive, fight: Fight, seat: str) -> list[Territory]:
    """Whose boons apply. A territory that has just been won first counts in a main battle."""
    counting = ("held", "won") if fight.crews[seat].main else ("held",)
    return [hive.territories[each.name] for each in hive.gangs[seat].holdings if each.status in counting]


def kinds(main: Mapping[str, bool]) -> list[str]:
    """Whether it is a main or a side battle, for each gang."""
    if len(set(main.values())) == 1:
        main = {"both": all(main.values())}
    return [f"A {bold('main' if is_main else 'side')} battle for {who}." for who, is_main in main.items()]


def takeovers(fight: Fight) -> list[str]:
    lines = []
    for seat, crew in fight.crews.items():
        if crew.takeover:
            line = f"🚩 {bold(seat)} take {bold(crew.takeover.territory)} if they win."
            if crew.takeover.stake:
                line += f"\n↳ They stake {crew.takeover.stake} reputation"
            lines.append(line)
    return lines


def _crew(hive: Hive, fight: Fight, seat: str) -> Section:
    gang = hive.gangs[seat]
    crew = fight.crews[seat]
    lines = []
    for territory in in_play(hive, fight, seat):
        effects = [territory.boon] if territory.boon else []
        if territory.effect == "workshop":
            effects.append(crew.workshop or EFFECTS["workshop"])
        if effects:
            lines.append(f"{bold(territory.name)}: {'. '.join(effects)}.")
    if fight.equaliser and fight.equaliser.seat == seat:
        lines += boons.chosen(fight.equaliser)
    if recovering := gang.who_are("recovery"):
        lines.append(f"In recovery: {listing(recovering)}.")
    if critical := gang.who_are("critical"):
        lines.append(f"Can't fight until a doctor has seen them: {listing(critical)}.")
    if away := gang.who_are("unavailable"):
        lines.append(f"Unavailable: {listing(away)}.")
    if wounded := gang.with_ids(*crew.flesh_wounds):
        lines.append(f"Starting with a flesh wound from the pits: {listing(each.name for each in wounded)}.")
    return Section(title=seat, lines=lines)


def card(hive: Hive, fight: Fight) -> Card:
    ratings = " v ".join(str(crew.rating) for crew in fight.crews.values())
    lines = [*kinds({seat: crew.main for seat, crew in fight.crews.items()}), f"Rating {ratings}", *takeovers(fight)]
    sections = [*(_crew(hive, fight, seat) for seat in fight.crews), giant_killer.on_offer(fight)]
    return Card(title=fight.title, lines=lines, sections=[each for each in sections if each.lines])
