"""The built-in card lists, each with the shop, the grant and the speciality table that go with it."""

from collections.abc import Iterator
from typing import NamedTuple

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer, Menu
from rules.core.settings import Set
from rules.core.words.text import bold, command, listing
from rules.games.pilots.catalogue import built_in
from rules.games.pilots.enlisting import cashback
from rules.games.pilots.state import Pilot, Squadron
from rules.lists.editions import EDITIONS


class _Kit(NamedTuple):
    ships: str
    speciality: str
    grant: int
    news: tuple[str, ...] = ()


_KITS = {
    "first": _Kit("ships", "speciality", 22),
    "legacy": _Kit(
        "legacy_ships",
        "legacy_speciality",
        40,
        (
            "The source is for first edition, so the shop, the grant and the speciality table are house rules.",
            "Pilot Skill is initiative, and stops at 6. Talents are elite cards, and gunners are crew (house rules).",
        ),
    ),
}


def lay_out(squadron: Squadron) -> None:
    """Copy in the tables of the list that the setting names."""
    kit = _KITS[squadron.settings.cards]
    squadron.put_table("cards", EDITIONS[squadron.settings.cards].table)
    squadron.put_table("ships", built_in(kit.ships))
    squadron.put_table("speciality", built_in(kit.speciality))
    squadron.settings.grant = kit.grant


def change_cards(squadron: Squadron, ctx: Context) -> None:
    """In the lobby. Whoever has enlisted keeps their ship, and has its cashback worked out again."""
    name = squadron.settings.cards
    if name not in _KITS:
        raise Refused(f"To play with your own card table, upload it with {command('emperor upload')}.")
    enlisted = {seat: pilot for seat, pilot in squadron.pilots.items() if pilot.enlisted}
    paid = {seat: _cashback(squadron, pilot) for seat, pilot in enlisted.items()}
    lay_out(squadron)
    if shoppers := [seat for seat, pilot in enlisted.items() if not _has_only_a_basic_ship(squadron, pilot)]:
        raise Refused(
            f"What {listing(shoppers)} bought is not in the other shop at that price. "
            f"First take it back with {command('undo')}."
        )
    ctx.add_lines(f"{EDITIONS[name].title}, with its own shop and speciality table.")
    ctx.add_lines(f"The grant is {bold(f'{squadron.settings.grant} GC')}.", *_KITS[name].news)
    for seat, pilot in enlisted.items():
        if difference := _cashback(squadron, pilot) - paid[seat]:
            pilot.purse.add(difference, "Cashback at the new prices", ctx)
            ctx.add_lines(f"{bold(seat)} keeps the {pilot.hangar[0].name}. {pilot.purse.now}")
    if squadron.tables.pop("collection", None):
        squadron.settings.collection = "off"
        ctx.add_lines("The collection named the other edition's ships and cards, so list it again.")


def _cashback(squadron: Squadron, pilot: Pilot) -> int:
    return sum(cashback(squadron, squadron.shop.ships[ship.type]) for ship in pilot.hangar)


def _has_only_a_basic_ship(squadron: Squadron, pilot: Pilot) -> bool:
    basic = [kind.name for kind in squadron.shop.ships.values() if kind.basic]
    return not pilot.cards and len(pilot.hangar) == 1 and pilot.hangar[0].type in basic


def menus(squadron: Squadron) -> Iterator[Menu]:
    if squadron.phase == "lobby":
        present = squadron.settings.cards
        others = [name for name in _KITS if name != present]
        answers = [Answer(EDITIONS[name].title, Set, {"setting": "cards", "value": name}) for name in others]
        title = EDITIONS[present].title if present in _KITS else "Your own"
        yield Menu("cards", answers=answers, gm=True, menu=f"Cards: {title}", about=present)
