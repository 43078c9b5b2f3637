"""The GM's form for a battle's losses. It serves for a result, and for the correction of one."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from rules.core.action import Option
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.ref import Filled, Named, Ref
from rules.core.words.names import match
from rules.games.imperial_storm.battles.aftermath import Outcome, all_of, key
from rules.games.imperial_storm.battles.record import MOST_KEPT, Record
from rules.games.imperial_storm.contact.asking import OfBattle
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.fleets.refs import CountsRef
from rules.games.imperial_storm.fleets.units import Presence
from rules.games.imperial_storm.state import War

NOBODY = "Nobody"


@dataclass(frozen=True)
class Battlefield:
    """Who went into a battle."""

    region: str
    here: dict[str, Presence]
    teams: list[str]
    has_convoy: bool

    @classmethod
    def at(cls, war: War, region: str) -> "Battlefield":
        return cls(region, units.present(war, region), list(war.contacts[region].sides), region in war.convoys)

    @classmethod
    def behind(cls, war: War, filled: Filled) -> "Battlefield":
        """The one whose form is being filled in: a published result's, or an open battle's."""
        for published in war.results:
            if published.id == filled.get("result"):
                return recorded(war.texts[published.record])[0]
        if asked := OfBattle.behind(war, filled):
            return cls.at(war, asked.region)
        return cls("", {}, [], has_convoy=False)

    def ships(self) -> Iterator[Named[str]]:
        """Whole sides too. Each is found as its key in an `Outcome`."""
        for side in self.here:
            yield Named(all_of(side), all_of(side), all_of(side))
        for side, presence in self.here.items():
            for ship in presence.ships.values():
                yield Named(key(side, ship), f"{side} {ship.name}", key(side, ship))

    def squadrons(self) -> Iterator[Named[int]]:
        for side, presence in self.here.items():
            for squadron in presence.squadrons.values():
                yield Named(key(side, squadron), f"{side} {squadron.name}", squadron.craft)

    def form(self, outcome: Outcome) -> dict[str, str | None]:
        """What the form starts with. It has only the fields that apply."""
        ships = {each.id: each.name for each in self.ships()}
        form = {"lost": ", ".join(ships[id_] for id_ in outcome.lost) or None}
        if squadrons := {each.id: each for each in self.squadrons()}:
            survivors = outcome.survivors
            listed = "\n".join(f"{each.name}: {survivors.get(id_, each.thing)}" for id_, each in squadrons.items())
            if len(listed) > SURVIVORS.max_length:
                listed = "\n".join(f"{squadrons[id_].name}: {left}" for id_, left in survivors.items())
            form["survivors"] = listed[: SURVIVORS.max_length]
        if self.has_convoy:
            form["convoy"] = outcome.captor or NOBODY
        return form


@lru_cache(maxsize=40 * MOST_KEPT)
def recorded(text: str) -> tuple[Battlefield, Outcome]:
    """From a stored `Record`, for reading only. Every move lists the GM's buttons, and must not parse them all."""
    record = Record.model_validate_json(text)
    return Battlefield.at(War.model_construct(**dict(record.scene)), record.region), record.outcome


class LostRef(Ref[War, str]):
    noun = "ship in this battle"

    @classmethod
    def among(cls, war: War, seat: str | None, filled: Filled) -> Iterator[Named[str]]:
        return Battlefield.behind(war, filled).ships()


class SurvivorsRef(CountsRef):
    noun = "squadron in this battle"

    @classmethod
    def among(cls, war: War, seat: str | None, filled: Filled) -> Iterator[Named[int]]:
        return Battlefield.behind(war, filled).squadrons()


def _captors(war: War, seat: str | None, filled: Filled) -> list[str]:
    return [*Battlefield.behind(war, filled).teams, NOBODY]


LOST = Option("Pick each ship that was destroyed, or all of a side", label="Ships lost", many=True)
SURVIVORS = Option("Lower the number of each squadron that lost craft", label="Surviving craft", long=True)
CAPTOR = Option("Only a capture pays", _captors, label="Convoy captured by")


def read(
    war: War,
    ctx: Context,
    winner: str | None,
    lost: LostRef | None,
    survivors: SurvivorsRef | None,
    convoy: str | None,
    **battle: str,
) -> Outcome:
    """`battle` is the id of its `decision`, or of its published `result`."""
    field = Battlefield.behind(war, battle)
    outcome = Outcome(winner=winner)
    if lost:
        outcome.lost = list(dict.fromkeys(lost.resolve_each(war, ctx, **battle)))
    if survivors:
        squadrons = {each.id: each for each in field.squadrons()}
        for id_, left in survivors.resolve_counts(war, ctx, **battle).items():
            squadron = squadrons[id_]
            if left is None:
                raise Refused(f"Say how many of {squadron.name} survived, such as {squadron.name}: 0.")
            if left < squadron.thing:
                outcome.survivors[id_] = left
    captor = match(convoy or NOBODY, [*field.teams, NOBODY], "team in this battle")
    if captor != NOBODY:
        if not field.has_convoy:
            raise Refused(f"There is no convoy at {field.region}.")
        outcome.captor = captor
    return outcome
