"""The Emperor's hand: looking at the Imperial squadron, rerolling, editing and revealing it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from rules.core.actions import Action, Choice, Option, Query
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.names import find, match
from rules.core.notices import EVERYONE, GM
from rules.core.prompts import Answer, Prompt
from rules.core.text import command, listing
from rules.pilots import imperials
from rules.pilots.catalogue import IMPERIAL, Catalogue, several
from rules.pilots.imperials import Dealer
from rules.pilots.pins import Deal, Pinned
from rules.pilots.speciality import Loadout
from rules.pilots.state import Enemy, Mission, Squadron

MOST_ENEMIES, MOST_CARDS = 60, 12


def _flight(squadron: Squadron) -> Mission:
    if squadron.flight is None:
        raise Refused(f"There is no Imperial squadron just now. One is dealt at {command('mission launch')}.")
    return squadron.flight


def show_the_gm(squadron: Squadron, mission: Mission, ctx: Context, notes: Sequence[str] = ()) -> None:
    """After a deal or a change, which is secret until it is revealed."""
    mission.revealed, mission.deal = False, mission.deal + 1
    card = imperials.card(squadron, mission, export=False)
    card.lines += [*notes, f"To change one ship: {command('emperor reroll')}, {command('emperor edit')}."]
    ctx.tell(GM, card, ask=[_prompt_id(mission)])


def _label(enemy: Enemy) -> str:
    return f"{enemy.pilot}, {enemy.model}"


def _index(mission: Mission, typed: str) -> int:
    numbers = [str(number) for number in range(1, len(mission.enemy) + 1)]
    if typed.removeprefix("#") not in numbers:
        raise Refused(
            f"Give the ship's number in the squadron, from 1 to {len(numbers)}."
            if numbers
            else "The squadron is empty."
        )
    return numbers.index(typed.removeprefix("#"))


def imperial_model(shop: Catalogue, typed: str) -> str:
    return match(typed, shop.imperials, "Imperial ship")


def loadout_cards(shop: Catalogue, typed: Sequence[str]) -> tuple[str, ...]:
    if len(typed) > MOST_CARDS:
        raise Refused(f"A ship may carry at most {MOST_CARDS} cards.")
    return () if len(typed) == 1 and find(typed[0], ["none"]) else tuple(map(shop.upgrade, typed))


def _suggest_enemies(view: Squadron, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    enemy = view.flight.enemy if view.flight else []
    return [Choice(str(number), f"{number}: {_label(each)}") for number, each in enumerate(enemy, 1)]


def suggest_models(view: Squadron, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    return sorted(view.shop.imperials)


def _suggest_pilots(view: Squadron, seat: str | None, filled: Mapping[str, Any]) -> list[Choice]:
    model = find(str(filled.get("ship", "")), view.shop.imperials)
    if not model and filled.get("number") and view.flight:
        model = view.flight.enemy[_index(view.flight, filled["number"])].model
    pilots = (card for each, cards in view.shop.imperials.items() if model in (None, each) for card in cards)
    living = (card for card in pilots if card.name not in view.dead_aces)
    return [Choice(card.name, f"{card.name}: {card.ships[0]}, skill {card.skill}") for card in living]


def suggest_upgrades(view: Squadron, seat: str | None, filled: Mapping[str, Any]) -> list[str]:
    """Keeps the cards that are listed already, and completes the last."""
    earlier = "".join(f"{each}, " for each in several(str(filled.get("upgrades", "")).rpartition(",")[0]))
    return [earlier + name for name, card in view.shop.upgrades.items() if card.serves(IMPERIAL)]


class Show(Query[Squadron]):
    """See the Imperial squadron, with its XWS file."""

    kind = "emperor squadron"
    by = "anyone"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = _flight(squadron)
        if not (ctx.is_gm or mission.revealed):
            raise Refused("The GM has not revealed the Imperial squadron.")
        ctx.tell(GM, imperials.card(squadron, mission, export=True), ask=[_prompt_id(mission)])


class Reroll(Deal):
    """Deal the Imperial squadron again, or one ship of it."""

    kind = "emperor reroll"
    by = "gm"
    rolls = secret = True

    number: Annotated[str | None, Option("Which ship; all of them if left out", _suggest_enemies)] = None

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = _flight(squadron)
        self.pin(mission=mission.id)
        if self.number is None:
            mission.enemy = []
            notes = Dealer(squadron, mission, ctx).deal()
            self.keep(squadron, mission)
            show_the_gm(squadron, mission, ctx, notes)
            return
        index = _index(mission, self.number)
        old, dealer = mission.enemy.pop(index), Dealer(squadron, mission, ctx)
        others = len(mission.enemy)
        if old.speciality:
            dealer.speciality()
        elif pilots := dealer.pilots(old.model):
            fresh = [card for card in pilots if card.name != old.pilot]
            dealer.add(Loadout(old.model, tuple(old.cards)), fresh or pilots)
        if len(mission.enemy) == others:
            raise Refused("The collection has no model or pilot card to deal in its place.")
        mission.enemy.insert(index, mission.enemy.pop())
        self.pin(ship=_label(old), deal=_label(mission.enemy[index]))
        show_the_gm(squadron, mission, ctx)


class Edit(Pinned):
    """Add an Imperial ship, or change or remove one."""

    kind = "emperor edit"
    by = "gm"
    secret = True

    number: Annotated[str | None, Option("Which ship to change; leave out to add one", _suggest_enemies)] = None
    ship: Annotated[str | None, Option("The type of ship", suggest_models)] = None
    pilot: Annotated[str | None, Option("Its pilot; drawn at random for a new type", _suggest_pilots)] = None
    upgrades: Annotated[str | None, Option("All its cards, with commas, or none", suggest_upgrades, most=400)] = None
    remove: Annotated[bool, Option("Take that ship out of the squadron")] = False

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = _flight(squadron)
        index = _index(mission, self.number) if self.number else len(mission.enemy)
        old = mission.enemy.pop(index) if self.number else None
        self.pin(mission=mission.id, ship=_label(old) if old else "")
        if not (self.ship or self.pilot or (old and (self.upgrades or self.remove))) or (self.remove and not old):
            raise Refused("Name a ship or pilot to add, or give a ship's number and what to change.")
        if len(mission.enemy) >= MOST_ENEMIES:
            raise Refused(f"A squadron may have at most {MOST_ENEMIES} ships.")
        if not self.remove:
            mission.enemy.insert(index, self._edited(squadron, mission, old, ctx))
            self.pin(deal=_label(mission.enemy[index]))
        show_the_gm(squadron, mission, ctx)

    def _edited(self, squadron: Squadron, mission: Mission, old: Enemy | None, ctx: Context) -> Enemy:
        shop, dealer = squadron.shop, Dealer(squadron, mission, ctx)
        models = [imperial_model(shop, self.ship)] if self.ship else list(shop.imperials)
        name = old.pilot if old and not self.ship else None
        if self.pilot:
            names = dict.fromkeys(card.name for model in models for card in shop.imperials[model])
            name = match(self.pilot, names, f"{models[0] if self.ship else 'Imperial'} pilot")
        models = [model for model in models if name is None or any(c.name == name for c in shop.imperials[model])]
        if old and old.model in models:
            models, name = [old.model], name or old.pilot
        if len(models) > 1:
            raise Refused(f"Say which ship {name} flies: {listing(models, 'or')}.")
        pilots = [card for card in dealer.pilots(models[0]) if name in (None, card.name)]
        if not pilots:
            if name in squadron.dead_aces:
                raise Refused(f"{name} is dead.")
            if name in shop.aces and any(each.pilot == name for each in mission.enemy):
                raise Refused(f"{name} is in the squadron already, and an ace appears only once.")
            raise Refused(f"The collection has no {models[0]} to spare, or no card for that pilot.")
        kept = tuple(old.cards) if old and old.model == models[0] else ()
        cards = loadout_cards(shop, several(self.upgrades)) if self.upgrades else kept
        dealer.add(Loadout(models[0], cards), pilots, "the GM's choice").speciality = bool(old and old.speciality)
        return mission.enemy.pop()


class Reveal(Action[Squadron]):
    """Show the Imperial squadron to everyone."""

    kind = "emperor reveal"
    by = "gm"

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        mission = _flight(squadron)
        if mission.revealed:
            raise Refused(f"It is revealed already. Anyone can see it with {command('emperor squadron')}.")
        mission.revealed, squadron.reveals = True, squadron.reveals + 1
        ctx.tell(EVERYONE, imperials.card(squadron, mission, export=True))


def _prompt_id(mission: Mission) -> str:
    return f"enemy-{mission.id}-{mission.deal}"


def prompts(squadron: Squadron) -> Iterator[Prompt]:
    if (mission := squadron.flight) and not mission.revealed:
        answers = [
            Answer("Reveal", Reveal, style="primary"),
            Answer("Reroll", Reroll, rolls=False),
            Answer("Export as XWS", Show),
        ]
        yield Prompt(_prompt_id(mission), "reveal it when you are ready", answers, gm=True, optional=True, secret=True)
