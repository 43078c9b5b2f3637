"""Dead uniques. Death is by name, and covers every card of that name."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Annotated

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.decision import Decision, answer
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, only
from rules.core.prompt import Answer
from rules.core.ref import Filled, Named, Ref
from rules.core.words.names import fold
from rules.core.words.text import bold, command, listing
from rules.games.civil_war.renown import pilots_of
from rules.games.civil_war.state import COLOURS, War, enemy
from rules.lists.cards import PILOT, Cards

_MORTAL = (PILOT, "Crew", "Title", "Astromech", "Salvaged Astromech", "Gunner", "Tactical Relay")
MOST_FALLEN = 300


def _uniques(cards: Cards, faction: str, cap: int = 99, joined: frozenset[str] = frozenset()) -> list[str]:
    """Those that a faction could field under that cap, with those recruits."""
    pilots = [card for name, card in pilots_of(cards, faction) if card.skill <= cap or name in joined]
    ships = {(card.ships[0], card.ship_ids) for card in pilots}
    slots = {slot for card in pilots for slot in card.slots}
    # Titles and astromechs name no faction: they belong to whoever has the ship or the slot.
    serving = (card for card in cards.upgrades if card.serves(faction) and (card.unique or card.grants))
    fitting = [card for card in serving if any(card.suits(*ship) for ship in ships)]
    granted = {slot for card in fitting if card.type == "Title" for slot in card.grants}
    usable = (card for card in fitting if not slots or card.type in slots | granted or card.type == "Title")
    return sorted({card.name for card in (*pilots, *usable) if card.unique and card.type in _MORTAL}, key=fold)


def _suggest_living(war: War, seat: str | None, filled: Filled) -> Iterator[str]:
    """Only those who could have flown, so that a form's menus hold them all. Other names can be typed."""
    gone = war.dead() | set(war.barred())
    earlier, comma, _ = str(filled.get("name") or "").rpartition(",")
    for side in [seat] if seat else war.sides:
        names = _uniques(war.cards, war.faction(side), war.cap(war.sides[side].renown), frozenset(war.joined(side)))
        yield from (f"{earlier}{comma} {name}".lstrip() for name in names if fold(name) not in gone)


def _names(cards: Cards, typed: str, separators: tuple[str, ...] = ("[,;]", "&| and ")) -> list[str]:
    """The names in a list. A card's own name is never split."""
    if not separators or cards.named(typed):
        return [typed.strip()] if typed.strip() else []
    return [name for part in re.split(separators[0], typed) for name in _names(cards, part, separators[1:])]


class Fallen(Ref[War, str]):
    noun = "casualty of yours"

    @classmethod
    def among(cls, war: War, seat: str | None, filled: Filled) -> list[Named[str]]:
        return [Named(name, name, name) for name in war.sides[seat].fallen] if seat else []


def _spellings(name: str) -> set[str]:
    """The whole name, and each of its words."""
    return {fold(name), *map(fold, name.split())}


def _identify(war: War, side: str, typed: str) -> str:
    """The unique that is meant, as Biggs is Biggs Darklighter. A name that is like no card's stays as it was typed."""
    if cards := war.cards.named(typed):
        return cards[0].name
    words = set(map(fold, typed.split()))
    own = _uniques(war.cards, war.faction(side))
    enemies = _uniques(war.cards, war.faction(enemy(side)))
    fitting = _having(words, own) or _having(words, enemies)
    if len(fitting) == 1:
        return fitting[0]
    if close := fitting or [name for name in own if _resembles(fold(typed), _spellings(name))]:
        raise Refused(
            f"No card is called “{typed}”. Did you mean {listing(close, 'or', most=8)}? "
            f"For someone who is not in the card table, use {command('war casualty')} with as_typed."
        )
    return typed


def _having(words: set[str], names: list[str]) -> list[str]:
    return [name for name in names if words <= _spellings(name)]


def _resembles(wanted: str, spellings: set[str]) -> bool:
    # Stricter than the usual "did you mean", since names that are on no card are welcome here.
    return any(each.startswith(wanted) for each in spellings) or bool(get_close_matches(wanted, spellings, cutoff=0.8))


def _bury(war: War, name: str, ctx: Context) -> str:
    side = ctx.seat
    cards = war.cards.named(name)
    if fold(name) in war.dead():
        raise Refused(f"{name} is already among the fallen.")
    if fold(name) in war.barred():
        raise Refused(f"{name} is a Special Recruit who has not joined, and so can't have flown.")
    if cards and not any(card.unique and card.type in _MORTAL for card in cards):
        ctx.forbid(f"{name} is not unique to one pilot, crew member or ship, and can be fielded again.")
    if cards and name not in _uniques(war.cards, war.faction(side)):
        ctx.forbid(f"{name} does not fly for {side}. Each side records its own dead, so leave that to {enemy(side)}.")
    if len(name) > 60 or len(war.sides[side].fallen) >= MOST_FALLEN:
        raise Refused(
            f"A side's roll holds at most {MOST_FALLEN} names of up to 60 characters. Separate names by commas."
        )
    war.sides[side].fallen.append(name)
    return f"🪦 {bold(name)}" if cards else f"🪦 {bold(name)}, which is not in the card table, so bars no card."


class Casualty(Action[War]):
    """Record a dead unique pilot, crew card or ship title."""

    kind = "war casualty"

    name: Annotated[str, Option("One or several. A unique who fled is alive", _suggest_living, "Who died", many=True)]
    as_typed: Annotated[bool, Option("Keep a name that is on no card, though it looks like one that is")] = False
    battle: str | None = None  # a button names it

    def apply(self, war: War, ctx: Context) -> None:
        if fold(self.name) in ("none", "nobody", "noone", "no", "nobodydied"):
            Casualties.nobody_died().apply(war, ctx)
            return
        names = ctx.memory.once("the dead", lambda: self._dead(war, ctx.seat))
        if not names:
            raise Refused("Name whoever died.")
        lines = ctx.for_each(names, lambda name: _bury(war, name, ctx))
        if asked := Casualties.open_in(war, seat=ctx.seat, about=self.battle):
            own = [each for each in asked if ctx.member in each.players]
            (own or asked)[-1].settle(war, ctx.seat)
        ctx.tell(EVERYONE, Card(title=f"Losses for {ctx.seat}", lines=lines, colour=COLOURS[ctx.seat]))

    def _dead(self, war: War, side: str) -> list[str]:
        names = _names(war.cards, self.name)
        return [name if self.as_typed and not war.cards.named(name) else _identify(war, side, name) for name in names]


class Casualties(Decision[War]):
    """Left unanswered, this holds nothing up, and the first result of the next turn closes it."""

    kind = "war casualties"
    each = True
    once = True
    order = 3

    title: str = ""  # of its battle
    players: list[int] = []

    def question(self, war: War) -> str:
        text = "record any dead unique pilots, crew or ships"
        return f"{text} from {self.title}" if war.several_tables and self.title else text

    def buttons(self, war: War) -> list[Answer]:
        death = Answer("Record a death", Casualty, {"battle": self.about or None}, ask=("name",))
        return [self.button(Casualties.nobody_died), death]

    @classmethod
    def not_owed(cls, war: War, seat: str | None) -> str:
        return "Your losses for the last battle are already recorded."

    @answer("Nobody died", style="success", kind="war nobody-died")
    def nobody_died(self, war: War, ctx: Context) -> None:
        ctx.tell(only(ctx.seat), Card(title=f"Noted: no losses for {ctx.seat}"))


class Revive(Action[War]):
    """Take back a death that was recorded by mistake."""

    kind = "war revive"

    name: Annotated[Fallen, Option("Who is alive after all")]

    def apply(self, war: War, ctx: Context) -> None:
        name = self.name.resolve(war, ctx)
        war.sides[ctx.seat].fallen.remove(name)
        ctx.tell(EVERYONE, Card(title=f"Correction: {name} is alive", colour=COLOURS[ctx.seat]))
