"""Setting up: the built-in tables, the group's own, and the GM's changes to them."""

import json
from dataclasses import asdict
from itertools import groupby
from typing import Annotated, Literal

from pydantic import Field

from rules.core.action import Action, Option, Query
from rules.core.context import Context
from rules.core.model import Model, Refused
from rules.core.notice import EVERYONE, GM, Card, File
from rules.core.state import ANY_PHASE
from rules.core.upload import Kept, Upload
from rules.core.words.reports import line_up
from rules.core.words.text import bold, command, count, listing
from rules.games.pilots import editions, stock
from rules.games.pilots.catalogue import SHIP_COLUMNS, Catalogue, catalogue, several, ship_rows
from rules.games.pilots.emperor import collection, speciality
from rules.games.pilots.emperor.aces import AceFates
from rules.games.pilots.emperor.speciality import (
    Loadout,
    imperial_model,
    loadout_cards,
    suggest_models,
    suggest_upgrades,
    table_of,
    write_table,
)
from rules.games.pilots.missions.briefing import NextMission
from rules.games.pilots.news import EMPORIUM
from rules.games.pilots.state import REBEL_COLOUR, Squadron
from rules.lists import cards
from rules.lists.spreadsheets import Row, has_columns, read_csv, tidied, write_csv


class Table(Model):
    """A group's own table. All but the cards are kept as rows, each with its line, for faults that the move finds."""

    of: Literal["speciality", "collection", "ships", "cards"]
    kept: Kept

    def rows(self, squadron: Squadron) -> list[Row]:
        return [Row(**row) for row in json.loads(self.kept.read(squadron))]


def read_table(file: Upload) -> Table:
    """A file is whichever table its columns show it to be."""

    def kept(rows: list[Row]) -> Kept:
        return Kept.of(file, json.dumps([asdict(row) for row in rows]))

    if has_columns(file, speciality.COLUMNS, speciality.REQUIRED):
        rows = read_csv(file.name, file.text(), speciality.COLUMNS, speciality.REQUIRED)
        return Table(of="speciality", kept=kept(rows))
    if has_columns(file, stock.COLUMNS, ["name", "count"]):
        return Table(of="collection", kept=kept(read_csv(file.name, file.text(), stock.COLUMNS, ["name", "count"])))
    if has_columns(file, SHIP_COLUMNS, ["name", "cost", "basic"]):
        return Table(of="ships", kept=kept(ship_rows(file.text(), file.name)))
    if has_columns(file, cards.COLUMNS, cards.REQUIRED):
        return Table(of="cards", kept=Kept.of(file, cards.uploaded(file, file.name)))
    raise Refused(
        f"{file.name} is none of this game's tables. Its header row needs name and count (a collection); roll and "
        "ship (speciality ships); name, cost and basic (the Emporium's ships); or type, name and points (cards)."
    )


def set_up(squadron: Squadron, file: Upload | None, ctx: Context) -> None:
    editions.lay_out(squadron)
    if file:
        _take(squadron, read_table(file), ctx)


def setting_changed(squadron: Squadron, setting: str, ctx: Context) -> None:
    if setting == "cards":
        editions.change_cards(squadron, ctx)
    collection.setting_changed(squadron, setting, ctx)


def start(squadron: Squadron, ctx: Context) -> None:
    ctx.open(NextMission())
    lines = [*line_up(squadron), f"Latecomers: {command('campaign join')}."]
    ctx.tell(EVERYONE, Card(title=f"{squadron.name} begins", lines=lines, colour=REBEL_COLOUR), ask=[EMPORIUM])


def _take(squadron: Squadron, table: Table, ctx: Context) -> str:
    """Play with the table, and return the news."""
    if table.of == "cards":
        return _take_cards(squadron, table, ctx)
    if table.of == "ships":
        return _take_ships(squadron, table, ctx)
    if table.of == "collection":
        return collection.take_collection(squadron, table.rows(squadron), table.kept.name)
    read = speciality.read_table(table.rows(squadron), table.kept.name)
    checked = [[_checked(squadron.shop, each) for each in entries] for entries in read]
    squadron.put_table("speciality", write_table(checked))
    return f"A speciality table for rolls of 1 to {len(checked)} or more."


def _take_ships(squadron: Squadron, table: Table, ctx: Context) -> str:
    rows = table.rows(squadron)
    shop = Catalogue(cards.read_cards(squadron.table("cards")), rows)
    if not any(kind.basic for kind in shop.ships.values()):
        raise Refused(f"{table.kept.name} has no basic ship to enlist in. Put yes in a column headed basic.")
    _check_restock(squadron, table, shop, ctx)
    if strangers := [kind.model for kind in shop.ships.values() if kind.model not in shop.pilots]:
        raise Refused(f"The card table has no {listing(strangers)}. Give its name for each in a column headed model.")
    squadron.put_table("ships", tidied(rows, SHIP_COLUMNS))
    return f"The Emporium now sells {count(len(shop.ships), 'ship')}."


def _take_cards(squadron: Squadron, table: Table, ctx: Context) -> str:
    text = table.kept.read(squadron)
    shop = catalogue(text, squadron.table("ships"))
    _check_restock(squadron, table, shop, ctx)
    if text != squadron.table("cards"):
        squadron.settings.cards = "own"
    squadron.put_table("cards", text)
    read = cards.read_cards(text)
    news = f"A card table of {count(len(read.pilots), 'pilot')} and {count(len(read.upgrades), 'upgrade')}."
    if strangers := [kind.name for kind in shop.ships.values() if kind.model not in shop.pilots]:
        news += f" It has no upgrade bar for the {listing(strangers)}, so upload a ship table too."
    return news


def _check_restock(squadron: Squadron, table: Table, shop: Catalogue, ctx: Context) -> None:
    for mission in squadron.missions:
        too_soon = f"The {table.of} can't change until {mission.name} is over and its paperwork is in."
        if mission.stage == "flying" or any(sortie.crash for sortie in mission.sorties.values()):
            raise Refused(too_soon)
        if mission.over and (mission.sorties or AceFates.open_in(squadron, about=mission.id)):
            ctx.forbid(too_soon)
    for seat, pilot in squadron.pilots.items():
        types = [*(ship.type for ship in pilot.hangar), *filter(None, [pilot.lost])]
        missing = [name for name in types if name not in shop.ships]
        missing += [name for name in pilot.cards if name not in shop.upgrades]
        if missing:
            raise Refused(f"{table.kept.name} has no {listing(missing, 'or')}, which {seat} owns.")


def _checked(shop: Catalogue, loadout: Loadout) -> Loadout:
    try:
        model = imperial_model(shop, loadout.model)
        names = loadout_cards(shop, loadout.cards)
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

    file: Annotated[Table, Option("A CSV file; /emperor tables gives the present ones to start from", reads=read_table)]

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        ctx.tell(
            EVERYONE, Card(title=f"Now playing with {self.file.kept.name}", lines=[_take(squadron, self.file, ctx)])
        )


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
        table = table_of(squadron)
        rolls = speciality.read_rolls(self.roll)
        if not rolls or rolls[0] > len(table) + 1:
            raise Refused(f"Give a roll from 1 to {min(len(table) + 1, speciality.HIGHEST)}, such as 4 or 7-8.")
        loadout = _checked(squadron.shop, Loadout(self.ship, tuple(several(self.upgrades)), self.skill))
        table[rolls[0] - 1 : rolls[-1]] = [[loadout] for _ in rolls]
        squadron.put_table("speciality", write_table(table))
        ctx.tell(GM, _speciality_card(squadron))


def _span(first: int, last: int) -> str:
    return f"{first}–{last}" if last > first else str(first)


def _speciality_card(squadron: Squadron) -> Card:
    table = table_of(squadron)
    lines = []
    last = 0
    for entries, alike in groupby(table, key=lambda entries: [each._replace(place="") for each in entries]):
        first = last + 1
        last += len(list(alike))
        rolls = f"{first}+" if last == len(table) else _span(first, last)
        faces = 6 // len(entries)
        for index, each in enumerate(entries):
            d6 = f", D6 {_span(index * faces + 1, (index + 1) * faces)}" if len(entries) > 1 else ""
            extras = [f"Skill {each.skill} or more", *each.cards] if each.skill else each.cards
            line = f"{bold(rolls + d6)}: {each.model}"
            lines.append(f"{line}\n↳ {', '.join(extras)}" if extras else line)
    house = " (house rule)" if squadron.settings.cards == "legacy" else ""
    return Card(title=f"Speciality ships{house}", lines=lines)


class Tables(Query[Squadron]):
    """Get the collection, the speciality table and the ship prices, as files to edit."""

    kind = "emperor tables"
    by = "gm"
    phases = ANY_PHASE

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        shop = squadron.shop
        owned = stock.collection(squadron)
        table = _speciality_card(squadron)
        table.file = File(name="speciality.csv", text=write_table(table_of(squadron)))
        listed = owned or dict.fromkeys([*shop.ships, *shop.imperials], 0)
        lines = [
            f"The setting is {squadron.settings.collection}."
            if owned
            else "Fill in what the club owns, to limit the shop and the enemy.",
            ", ".join(f"{n} × {name}" for name, n in owned.items()),
        ]
        counts = File(name="collection.csv", text=write_csv(list(stock.COLUMNS), listed.items()))
        rows: list[list[str | int]] = [
            [kind.name, kind.cost, "yes" if kind.basic else "", kind.model, "|".join(kind.also)]
            for kind in shop.ships.values()
        ]
        ships = File(name="ships.csv", text=write_csv(list(SHIP_COLUMNS), rows))
        ctx.tell(GM, table)
        ctx.tell(GM, Card(title="The collection", lines=lines, file=counts))
        advice = f"Edit any of these files, and send it back with {command('emperor upload')}."
        ctx.tell(GM, Card(title="The Emporium's ships", lines=[advice], file=ships))
