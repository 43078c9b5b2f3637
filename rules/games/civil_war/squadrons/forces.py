"""The cards that the war is fought with, and the faction that each side is played as."""

from collections.abc import Iterator

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer, Menu
from rules.core.settings import Set, change
from rules.core.words.text import command, listing
from rules.games.civil_war.galaxy import SIDES
from rules.games.civil_war.renown import pilots_of
from rules.games.civil_war.state import FACTION_SETTINGS, USUAL_FACTIONS, War
from rules.lists.cards import faction_title
from rules.lists.editions import EDITIONS, edition_of

_OWN = "own cards"  # the table that was uploaded last, which is kept while a built-in one is tried


def take_cards(war: War, table: str) -> list[str]:
    """Play with an uploaded table. Returns the news."""
    name = edition_of(table) or "own"
    if name == "own":
        war.put_table(_OWN, table)
    change(war, "cards", name)
    return use_cards(war)


def use_cards(war: War) -> list[str]:
    """Play with the cards that the setting names. Returns the news."""
    edition = EDITIONS.get(war.settings.cards)
    if edition is None and _OWN not in war.tables:
        raise Refused(f"First upload your own card table, with {command('war upload')}.")
    table = edition.table if edition else war.table(_OWN)
    if edition and table != war.table("cards"):
        war.settings.battle_sizes = ", ".join(str(edition.standard * times) for times in (1, 2, 3))
        war.settings.max_points = 3 * edition.standard
    war.put_table("cards", table)
    sizes = f"Battles are {listing(dict.fromkeys(str(war.points(symbols)) for symbols in (1, 2, 3)))} points"
    lines = [f"{edition.title}. {sizes}." if edition else f"{sizes}, until you set battle_sizes and max_points."]
    if war.cards.loadouts:
        lines.append("Only ships count towards that. Each ship's upgrades must fit its loadout.")
    if war.cards.second_edition:
        lines.append("Renown caps initiative: 1 at the start, 2 at Renown 3, and 6 at Renown 9 (house rule).")
    if war.phase == "lobby":
        lines += _drop_missing_factions(war)
    _check_factions(war)
    return lines


def _drop_missing_factions(war: War) -> list[str]:
    lines = []
    for side in SIDES:
        if war.played_as(side) and not pilots_of(war.cards, war.faction(side)):
            usual = USUAL_FACTIONS[side]
            lines.append(f"These cards have no {war.played_as(side)} pilots, so {side} fly {usual.title()} ships.")
            change(war, FACTION_SETTINGS[side], usual)
    _note_scum(war)
    return lines


def _check_factions(war: War) -> None:
    for faction in map(war.faction, SIDES):
        if not pilots_of(war.cards, faction):
            raise Refused(
                f"The card table has no pilots whose faction is {faction_title(faction)}, and one side needs them."
            )


def _note_scum(war: War) -> None:
    scum = [side.lower() for side in SIDES if war.faction(side) == "scum"]
    change(war, "scum", "both" if len(scum) == len(SIDES) else next(iter(scum), "none"))


def setting_changed(war: War, setting: str, ctx: Context) -> None:
    if setting == "cards":
        ctx.add_lines(*use_cards(war))
    if setting == "scum":
        # It is a short way to set the two factions.
        for side in SIDES:
            if war.settings.scum in (side.lower(), "both"):
                change(war, FACTION_SETTINGS[side], "scum")
            elif war.faction(side) == "scum":
                change(war, FACTION_SETTINGS[side], USUAL_FACTIONS[side])
    if setting in ("scum", *FACTION_SETTINGS.values()):
        _note_scum(war)
        _check_factions(war)


def menus(war: War) -> Iterator[Menu]:
    if war.phase != "lobby":
        return
    present = war.settings.cards
    editions = [
        Answer(f"{edition.title}: {edition.standard} points", Set, {"setting": "cards", "value": name})
        for name, edition in EDITIONS.items()
        if name != present
    ]
    title = EDITIONS[present].title if present in EDITIONS else "Your own"
    yield Menu("cards", answers=editions, gm=True, menu=f"Cards: {title}", about=present)
    if present in EDITIONS and war.cards.second_edition:
        factions = [
            Answer(f"{side} as {title}", Set, {"setting": FACTION_SETTINGS[side], "value": title.lower()})
            for side in SIDES
            for title in map(faction_title, EDITIONS[present].factions)
            if title != faction_title(war.faction(side))
        ]
        playing = " v ".join(faction_title(war.faction(side)) for side in SIDES)
        yield Menu("factions", answers=factions, gm=True, menu=f"Factions: {playing}", about=playing)
