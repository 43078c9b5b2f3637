"""What the GM can adjust, and what history and undo report: the pilots, the missions and the Empire's losses."""

from collections.abc import Iterator
from functools import partial

from rules.core.fact import Fact, whole
from rules.core.words.names import match
from rules.games.pilots import stock
from rules.games.pilots.emperor.collection import put_collection
from rules.games.pilots.emporium.swaps import SwapOffer
from rules.games.pilots.facts import missions
from rules.games.pilots.facts.pilots import Additions, Dossier
from rules.games.pilots.state import Squadron

_FATES = ("alive", "dead")


def facts(squadron: Squadron) -> Iterator[Fact]:
    additions = Additions(squadron.shop)
    for seat in squadron.pilots:
        yield from Dossier(squadron, seat, additions).facts()
    yield from missions.facts(squadron)
    for ace in dict.fromkeys([*squadron.shop.aces, *squadron.dead_aces]):
        fate = "dead" if ace in squadron.dead_aces else "alive"
        yield Fact(None, ace, fate, partial(_set_fate, squadron, ace), _FATES, absent="alive")
    for name in squadron.dead_crew:
        yield Fact(None, f"crew, {name}", "dead", partial(_revive, squadron, name), _FATES, absent="alive")
    for offer in SwapOffer.open_in(squadron):
        yield Fact(offer.maker, "offer", offer.terms(offer.seats[0]))
    for name, owned in stock.collection(squadron).items():
        yield Fact(None, f"collection, {name}", owned, partial(_set_owned, squadron, name), absent=0)


def _set_fate(squadron: Squadron, ace: str, typed: str) -> None:
    squadron.dead_aces = [name for name in squadron.dead_aces if name != ace]
    if match(typed, _FATES, f"value for {ace}") == "dead":
        squadron.dead_aces.append(ace)


def _revive(squadron: Squadron, name: str, typed: str) -> None:
    if match(typed, _FATES, f"value for {name}") == "alive":
        squadron.dead_crew.remove(name)


def _set_owned(squadron: Squadron, name: str, typed: str) -> None:
    owned = stock.collection(squadron)
    put_collection(squadron, {**owned, name: whole(typed, name, owned[name], 0, 999)})
