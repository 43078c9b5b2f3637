"""The campaign's tables: the built-in ones, the group's own, and the GM's changes to them."""

from itertools import groupby
from typing import Annotated

from pydantic import Field

from rules.core.action import Action, Option, Query
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, GM, Card, File
from rules.core.state import ANY_PHASE
from rules.core.upload import Upload
from rules.core.words.text import bold, command, count, listing
from rules.games.pilots import speciality, stock
from rules.games.pilots.catalogue import SHIP_COLUMNS, Catalogue, built_in, catalogue, several
from rules.games.pilots.collection import take_collection
from rules.games.pilots.speciality import (
    Loadout,
    imperial_model,
    loadout_cards,
    read_table,
    suggest_models,
    suggest_upgrades,
    write_table,
)
from rules.games.pilots.state import Squadron
from rules.lists import cards
from rules.lists.spreadsheets import has_columns, write_csv


def set_up(squadron: Squadron, file: Upload | None) -> None:
    squadron.put_table("cards", cards.first_edition())
    for table in ("ships", "speciality"):
        squadron.put_table(table, built_in(table))
    if file:
        _take(squadron, file)


def _take(squadron: Squadron, file: Upload) -> str:
    """Use a file as whichever table its columns show it to be."""
    if has_columns(file, speciality.COLUMNS, ["roll", "ship"]):
        table = [[_checked(squadron.shop, each) for each in entries] for entries in read_table(file.text(), file.name)]
        squadron.put_table("speciality", write_table(table))
        return f"A speciality table for rolls of 1 to {len(table)} or more."
    if has_columns(file, stock.COLUMNS, ["name", "count"]):
        return take_collection(squadron, file)
    if has_columns(file, SHIP_COLUMNS, ["name", "cost", "basic"]):
        shop = _restock(squadron, "ships", file, catalogue(squadron.table("cards"), file.text(), file.name))
        if strangers := [kind.model for kind in shop.ships.values() if kind.model not in shop.pilots]:
            raise Refused(
                f"The card table has no {listing(strangers)}. Give its name for each in a column headed model."
            )
        return f"The Emporium now sells {count(len(shop.ships), 'ship')}."
    if has_columns(file, cards.COLUMNS, cards.REQUIRED):
        read = cards.read_cards(file.text(), file.name)
        shop = _restock(squadron, "cards", file, catalogue(file.text(), squadron.table("ships")))
        strangers = [kind.name for kind in shop.ships.values() if kind.model not in shop.pilots]
        advice = f" It has no upgrade bar for the {listing(strangers)}, so upload a ship table too." * bool(strangers)
        return f"A card table of {count(len(read.pilots), 'pilot')} and {count(len(read.upgrades), 'upgrade')}.{advice}"
    raise Refused(
        f"{file.name} is none of this game's tables. Its header row needs name and count (a collection); roll and "
        "ship (speciality ships); name, cost and basic (the Emporium's ships); or type, name and points (cards)."
    )


def _restock(squadron: Squadron, table: str, file: Upload, shop: Catalogue) -> Catalogue:
    if unsettled := [
        each.name for each in squadron.missions if each.stage == "flying" or (each.over and (each.sorties or each.aces))
    ]:
        raise Refused(f"The {table} can't change until {unsettled[0]} is over and its paperwork is in.")
    for seat, pilot in squadron.pilots.items():
        types = [*(ship.type for ship in pilot.hangar), *filter(None, [pilot.lost])]
        if missing := [n for n in types if n not in shop.ships] + [n for n in pilot.cards if n not in shop.upgrades]:
            raise Refused(f"{file.name} has no {listing(missing, 'or')}, which {seat} owns.")
    squadron.put_table(table, file.text())
    return shop


def _checked(shop: Catalogue, loadout: Loadout) -> Loadout:
    try:
        model, names = imperial_model(shop, loadout.model), loadout_cards(shop, loadout.cards)
        if all(card.skill < loadout.skill for card in shop.imperials[model]):
            raise Refused(f"No {model} pilot has skill {loadout.skill} or more.")
    except Refused as refusal:
        raise Refused(f"{loadout.place}: {refusal}" if loadout.place else str(refusal)) from None
    return Loadout(model, names, loadout.skill)


class UploadTable(Action[Squadron]):
    """Use the club's collection, or your own speciality ships, prices or cards."""

    kind = "emperor upload"
    by = "gm"
    phases = ("lobby", "live")

    file: Annotated[Upload, Option("A CSV file; /emperor tables gives the present ones to start from")]

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        ctx.tell(EVERYONE, Card(title=f"Now playing with {self.file.name}", lines=[_take(squadron, self.file)]))


class SetSpeciality(Action[Squadron]):
    """Change a row of the speciality table."""

    kind = "emperor speciality"
    by = "gm"
    phases = ("lobby", "live")
    secret = True

    roll: Annotated[str, Option("The roll, or rolls, such as 4 or 7-8")]
    ship: Annotated[str, Option("The type of ship", suggest_models)]
    upgrades: Annotated[str, Option("Its cards, with commas", suggest_upgrades, most=400)] = ""
    skill: Annotated[int, Option("The least skill that its pilot may have"), Field(ge=0, le=20)] = 0

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        table, rolls = list(read_table(squadron.table("speciality"))), speciality.read_rolls(self.roll)
        if not rolls or rolls[0] > len(table) + 1:
            raise Refused(f"Give a roll from 1 to {min(len(table) + 1, speciality.HIGHEST)}, such as 4 or 7-8.")
        loadout = _checked(squadron.shop, Loadout(self.ship, tuple(several(self.upgrades)), self.skill))
        table[rolls[0] - 1 : rolls[-1]] = [[loadout]] * len(rolls)
        squadron.put_table("speciality", write_table(table))
        ctx.tell(GM, _speciality_card(squadron))


def _speciality_card(squadron: Squadron) -> Card:
    table, lines = read_table(squadron.table("speciality")), []
    last = 0
    for entries, alike in groupby(table, key=lambda entries: [each._replace(place="") for each in entries]):
        first, last = last + 1, last + len(list(alike))
        rolls = f"{first}+" if last == len(table) else f"{first}–{last}" if last > first else str(first)
        faces = 6 // len(entries)
        for index, each in enumerate(entries):
            d6 = f", D6 {index * faces + 1}" + f"–{(index + 1) * faces}" * (faces > 1)
            extras = ", ".join([f"Skill {each.skill} or more"] * bool(each.skill) + list(each.cards))
            lines.append(f"{bold(rolls + d6 * (faces < 6))}: {each.model}" + f"\n↳ {extras}" * bool(extras))
    return Card(title="Speciality ships", lines=lines)


class Tables(Query[Squadron]):
    """Get the collection, the speciality table and the ship prices, as files to edit."""

    kind = "emperor tables"
    by = "gm"
    phases = ANY_PHASE

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        shop, owned, table = squadron.shop, stock.collection(squadron), _speciality_card(squadron)
        table.file = File(name="speciality.csv", text=write_table(read_table(squadron.table("speciality"))))
        listed = owned or dict.fromkeys([*shop.ships, *shop.imperials], 0)
        lines = [
            f"The setting is {squadron.settings.collection}."
            if owned
            else "Fill in what the club owns, to limit the shop and the enemy.",
            ", ".join(f"{n} × {name}" for name, n in owned.items()),
        ]
        collection = File(name="collection.csv", text=write_csv(list(stock.COLUMNS), listed.items()))
        rows: list[list[str | int]] = [
            [kind.name, kind.cost, "yes" * kind.basic, kind.model, "|".join(kind.also)] for kind in shop.ships.values()
        ]
        ships = File(name="ships.csv", text=write_csv(list(SHIP_COLUMNS), rows))
        ctx.tell(GM, table)
        ctx.tell(GM, Card(title="The collection", lines=lines, file=collection))
        advice = f"Edit any of these files, and send it back with {command('emperor upload')}."
        ctx.tell(GM, Card(title="The Emporium's ships", lines=[advice], file=ships))
