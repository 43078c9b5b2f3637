"""The GM's own choice of Imperial ships: one at a time, or a scenario's whole list."""

from collections.abc import Iterator
from typing import Annotated

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.prompt import Answer, Menu
from rules.core.ref import Choice, Filled
from rules.core.words.names import find, match
from rules.core.words.text import listing
from rules.games.pilots.catalogue import several
from rules.games.pilots.emperor.dealing import Dealer, check_not_flying
from rules.games.pilots.emperor.reveal import (
    LOOK,
    MORE,
    USUAL,
    EnemyRef,
    Reroll,
    RerollOne,
    Reveal,
    Show,
    flight_of,
    show_the_gm,
)
from rules.games.pilots.emperor.speciality import (
    Loadout,
    imperial_model,
    loadout_cards,
    suggest_models,
    suggest_upgrades,
)
from rules.games.pilots.state import Enemy, Mission, Squadron
from rules.lists import xws

MOST_ENEMIES = 60


def _suggest_pilots(view: Squadron, seat: str | None, filled: Filled) -> list[Choice]:
    model = find(str(filled.get("ship", "")), view.shop.imperials)
    if not model and filled.get("number") and view.flight:
        model = EnemyRef(filled["number"]).choose(list(EnemyRef.among(view, seat, filled))).thing.model
    pilots = (card for each, cards in view.shop.imperials.items() if model in (None, each) for card in cards)
    living = (card for card in pilots if card.name not in view.dead_aces)
    return [Choice(card.name, f"{card.name}: {card.ships[0]}, skill {card.skill}") for card in living]


def _chosen(
    squadron: Squadron, mission: Mission, loadout: Loadout, name: str | None, ctx: Context, id_: str = ""
) -> Enemy:
    """A ship of the GM's choice, with a random pilot unless one is named. The caller places it."""
    if len(mission.enemy) >= MOST_ENEMIES:
        raise Refused(f"A squadron may have at most {MOST_ENEMIES} ships.")
    dealer = Dealer(squadron, mission, ctx)

    def add() -> Enemy:
        if pilots := [card for card in dealer.pilots(loadout.model) if name in (None, card.name)]:
            return dealer.add(loadout, [card for card in pilots if card.id == id_] or pilots)
        if name in squadron.dead_aces:
            raise Refused(f"{name} is dead.")
        check_not_flying(squadron.shop, name, mission.enemy)
        raise Refused(f"The collection has no {loadout.model} to spare, or no card for that pilot.")

    if not (ships := dealer.once(add)):
        raise Refused("That was chosen from another card table.")
    return ships[0]


class Edit(Action[Squadron]):
    """Add an Imperial ship, or change or remove one."""

    kind = "emperor edit"
    by = "gm"
    secret = True

    number: Annotated[EnemyRef | None, Option("The ship to change or remove", label="Which ship")] = None
    ship: Annotated[str | None, Option("The type of ship", suggest_models, "Type")] = None
    pilot: Annotated[str | None, Option("Its pilot; drawn at random for a new type", _suggest_pilots)] = None
    upgrades: Annotated[
        str | None, Option("All its cards, with commas, or none", suggest_upgrades, free=True, most=400)
    ] = None
    remove: Annotated[bool, Option("Take that ship out of the squadron")] = False

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = flight_of(squadron, ctx)
        old = self.number.resolve(squadron, ctx) if self.number else None
        index = mission.enemy.index(old) if old else len(mission.enemy)
        if old:
            mission.enemy.remove(old)
        if not (self.ship or self.pilot or (old and (self.upgrades or self.remove))) or (self.remove and not old):
            raise Refused("Name a ship or pilot to add, or give a ship's number and what to change.")
        if not self.remove:
            mission.enemy.insert(index, self._edited(squadron, mission, old, ctx))
        show_the_gm(squadron, mission, ctx)

    def _edited(self, squadron: Squadron, mission: Mission, old: Enemy | None, ctx: Context) -> Enemy:
        shop = squadron.shop
        models = [imperial_model(shop, self.ship)] if self.ship else list(shop.imperials)
        name = old.pilot if old and not self.ship else None
        if self.pilot:
            names = dict.fromkeys(card.name for model in models for card in shop.imperials[model])
            name = match(self.pilot, names, f"{models[0] if self.ship else 'Imperial'} pilot")
        models = [model for model in models if name is None or any(c.name == name for c in shop.imperials[model])]
        if old and old.model in models:
            models = [old.model]
            name = name or old.pilot
        if len(models) > 1:
            raise Refused(f"Say which ship {name} flies: {listing(models, 'or')}.")
        kept = tuple(old.cards) if old and old.model == models[0] else ()
        cards = loadout_cards(shop, several(self.upgrades)) if self.upgrades else kept
        enemy = _chosen(squadron, mission, Loadout(models[0], cards), name, ctx, old.pilot_id if old else "")
        if old:
            enemy.id = old.id
            enemy.speciality = old.speciality
        return enemy


class Change(Edit):
    """Its form must name a ship, or one would be added. It is journalled as an Edit."""

    number: Annotated[EnemyRef, Option("By its number in the squadron", label="Which ship")]


class FieldList(Action[Squadron]):
    """Field a scenario's own Imperial squadron, in place of the one dealt."""

    kind = "emperor list"
    by = "gm"
    secret = True

    file: Annotated[xws.SquadList | None, Option("An XWS file, from any squad builder", reads=xws.uploaded)] = None
    text: Annotated[str | None, Option("XWS text, from any squad builder", label="Squadron", long=True)] = None

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = flight_of(squadron, ctx)
        listed = xws.brought(self.file, self.text)
        squad = xws.priced(listed, squadron.table("cards"))
        if squad.unknown:
            raise Refused(f"{listed.name} has cards that this campaign lacks: {listing(squad.unknown, most=10)}.")
        mission.enemy = []
        for ship in squad.ships:
            model = ship.pilot.ships[0]
            name = ship.pilot.name
            if ship.pilot not in squadron.shop.imperials.get(model, ()):
                raise Refused(f"{name} ({model}) is not an Imperial pilot of a small or large ship.")
            loadout = Loadout(model, loadout_cards(squadron.shop, [squadron.shop.name_of(c) for c in ship.upgrades]))
            mission.enemy.append(_chosen(squadron, mission, loadout, name, ctx, ship.pilot.id))
        show_the_gm(squadron, mission, ctx)
        ctx.add_lines(*squad.notes)


def menus(squadron: Squadron) -> Iterator[Menu]:
    mission = squadron.flight
    if mission is None:
        return
    usual = [Answer("Reveal", Reveal, style="primary"), Answer("Re-roll", Reroll, rolls=False)]
    more = [
        Answer("Re-roll one ship", RerollOne, ask=("number",), rolls=False),
        Answer("Add a ship", Edit, ask=("ship", "pilot", "upgrades")),
        Answer("Change a ship", Change, ask=("number", "ship", "pilot", "upgrades")),
        Answer("Remove a ship", Change, {"remove": True}, ("number",)),
        Answer("Upload a list", FieldList, ask=("file",)),
        Answer("Paste a list", FieldList, ask=("text",)),
        Answer("Export as XWS", Show),
    ]
    deal = f"{mission.id}, deal {mission.deal}"
    if not mission.revealed:
        yield Menu(USUAL, "reveal the enemy", usual, gm=True, secret=True, owner="the enemy", about=deal, order=15)
    yield Menu(MORE, answers=more, gm=True, secret=True, menu="More…", owner="the enemy", about=deal, order=15)
    # It stays after the reveal, since a public button that came back would give a secret change away.
    look = [Answer("See the enemy", Show, {"export": False}, style="primary")]
    yield Menu(LOOK, answers=look, gm=True, about=mission.id, order=15)
