"""The models and cards that the club owns, as the GM lists them."""

import json
from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.ref import Filled
from rules.core.words.names import find, match
from rules.core.words.text import command, count
from rules.games.pilots import stock
from rules.games.pilots.catalogue import Catalogue
from rules.games.pilots.state import Squadron
from rules.lists.spreadsheets import Row


def _items(shop: Catalogue) -> list[str]:
    pilots = (card.name for pilots in shop.imperials.values() for card in pilots)
    return list(dict.fromkeys([*shop.ships, *shop.imperials, *shop.upgrades, *pilots]))


def _item(shop: Catalogue, typed: str) -> str:
    """The name that the collection keeps a model or card under."""
    if found := shop.find_model(typed) or next(iter(shop.namesakes(typed)), None):
        return found
    pilots = (card.name for pilots in shop.pilots.values() for card in pilots)
    return find(typed, pilots) or match(typed, _items(shop), "ship or card", ["the names on the cards"])


def put_collection(squadron: Squadron, owned: Mapping[str, int]) -> None:
    squadron.put_table("collection", json.dumps(owned, sort_keys=True))


def take_collection(squadron: Squadron, rows: list[Row], file_name: str) -> str:
    shop = squadron.shop
    owned: dict[str, int] = {}
    for row in rows:
        typed = row.text("name", required=True)
        try:
            name = _item(shop, typed)
        except Refused as refusal:
            raise Refused(f"{row.place}: {refusal}") from None
        owned[name] = min(999, owned.get(name, 0) + row.number("count", 0, 999))
    models = sum(number for name, number in owned.items() if name in shop.pilots)
    upgrades = sum(number for name, number in owned.items() if name in shop.upgrades)
    if not models:
        raise Refused(f"{file_name} lists no ship models. Give each a row, such as TIE Fighter, 6.")
    put_collection(squadron, owned)
    squadron.settings.collection = "on" if upgrades else "models"
    limited = f"The shop and the enemy are now limited to {count(models, 'model')}"
    if upgrades:
        return f"{limited} and {count(upgrades, 'upgrade card')}."
    return f"{limited}. Cards are not limited."


def setting_changed(squadron: Squadron, setting: str, ctx: Context) -> None:
    if setting == "collection" and squadron.settings.collection != "off" and not stock.collection(squadron):
        raise Refused(
            f"First list what the club owns, with {command('emperor upload')} or {command('emperor collection')}."
        )


def _suggest_items(view: Squadron, seat: str | None, filled: Filled) -> list[str]:
    return _items(view.shop)


class Count(Action[Squadron]):
    """Set how many of a model or card the club owns."""

    kind = "emperor collection"
    by = "gm"
    phases = ("lobby", "live")

    item: Annotated[str, Option("A ship, an upgrade or an Imperial pilot", _suggest_items)]
    count: Annotated[int, Option("How many the club owns"), Field(ge=0, le=999)]

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        name = _item(squadron.shop, self.item)
        owned = stock.collection(squadron)
        put_collection(squadron, {**owned, name: self.count})
        lines = [f"It was {owned.get(name, 'not listed')}."]
        if squadron.settings.collection == "off":
            lines.append(f"It limits nothing until you use {command('campaign set setting:collection')}.")
        ctx.tell(EVERYONE, Card(title=f"The club owns {self.count} × {name}", lines=lines))
