"""Assigning Special Recruits to systems, in the lobby."""

from collections.abc import Iterator
from typing import Annotated

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.lifecycle import START
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, Section
from rules.core.prompt import Answer, Menu
from rules.core.ref import Filled, Named, Ref
from rules.core.words.names import find, fold, match
from rules.core.words.text import command, listing
from rules.games.civil_war.galaxy import SIDES
from rules.games.civil_war.renown import pilots_of
from rules.games.civil_war.state import COLOURS, Recruit, SystemRef, War, enemy
from rules.lists.cards import faction_title

PER_SIDE = 5
_OWN = "own recruits"  # the menu
# Every system here is on both built-in maps.
_FLAVOURFUL = {
    "rebel": {
        "Luke Skywalker": "Tatooine",
        "Chewbacca": "Kashyyyk",
        "Lando Calrissian": "Bespin",
        "Han Solo": "Corellia",
        "Wedge Antilles": "Yavin",
    },
    "imperial": {
        "Darth Vader": "Hoth",
        "Boba Fett": "Geonosis",
        "Rear Admiral Chiraneau": "Endor",
        "Soontir Fel": "Sullust",
        "The Inquisitor": "Mandalore",
    },
    "scum": {
        "Bossk": "Dagobah",
        "Dengar": "Alderaan",
        "IG-88B": "Dantooine",
        "Prince Xizor": "Naboo",
        "Fenn Rau": "Mandalore",
    },
}
_SECOND_EDITION = {
    "rebel": _FLAVOURFUL["rebel"],
    "imperial": {
        "Darth Vader": "Hoth",
        "Maarek Stele": "Geonosis",
        "Rear Admiral Chiraneau": "Endor",
        "Soontir Fel": "Sullust",
        "Grand Inquisitor": "Mandalore",
    },
    "scum": {
        "Bossk": "Dagobah",
        "Dengar": "Alderaan",
        "Boba Fett": "Dantooine",
        "Prince Xizor": "Naboo",
        "Fenn Rau": "Mandalore",
    },
    "resistance": {
        "Poe Dameron": "Yavin",
        "Rey": "Tatooine",
        "Nien Nunb": "Sullust",
        "Chewbacca": "Kashyyyk",
        "Han Solo": "Corellia",
    },
    "firstorder": {
        "Kylo Ren": "Endor",
        "Major Vonreg": "Dantooine",
        "Quickdraw": "Hoth",
        "Midnight": "Bespin",
        "Blackout": "Dagobah",
    },
    "galacticrepublic": {
        "Anakin Skywalker": "Tatooine",
        "Obi-Wan Kenobi": "Mandalore",
        "Padmé Amidala": "Naboo",
        "Luminara Unduli": "Kashyyyk",
        "Plo Koon": "Corellia",
    },
    "separatistalliance": {
        "Count Dooku": "Geonosis",
        "General Grievous": "Sullust",
        "Darth Maul": "Dagobah",
        "Jango Fett": "Bespin",
        "Zam Wesell": "Dantooine",
    },
}


def _free_pilots(war: War, side: str) -> list[str]:
    taken = {fold(recruit.name) for recruit in war.sides[enemy(side)].recruits}
    pilots = pilots_of(war.cards, war.faction(side))
    return list(dict.fromkeys(card.name for name, card in pilots if card.unique and name not in taken))


def _section(war: War, side: str) -> Section:
    lines = [f"{recruit.name} on {recruit.system}" for recruit in war.sides[side].recruits]
    return Section(title=f"{side}: {len(lines)} of {PER_SIDE}", lines=lines or ["None yet"])


def _tell(card: Card, ctx: Context) -> None:
    ctx.tell(EVERYONE, card, ask=[_OWN, START])


def _check_on(war: War) -> None:
    if not war.settings.recruits:
        raise Refused(f"Special Recruits are off. The GM can turn recruits on with {command('campaign set')}.")


def drop_misfits(war: War, ctx: Context) -> None:
    """After a change of map, cards or faction."""
    dropped = []
    for name, side in war.sides.items():
        pilots = _free_pilots(war, name)
        fitting = [each for each in side.recruits if each.system in war.neutral and find(each.name, pilots)]
        dropped += [each.name for each in side.recruits if each not in fitting]
        side.recruits = fitting
    if dropped:
        ctx.add_lines(f"These recruits no longer fit, and are dropped: {listing(dropped)}.")


def _suggest_pilots(war: War, seat: str | None, filled: Filled) -> list[str]:
    return _free_pilots(war, seat) if seat else []


class Haven(SystemRef):
    @classmethod
    def on_offer(cls, war: War, seat: str | None, filled: Filled) -> dict[str, str]:
        taken = war.waiting(seat) if seat else {}
        return {name: "" for name in war.neutral if name not in taken}


class RecruitRef(Ref[War, Recruit]):
    noun = "recruit of yours"

    @classmethod
    def among(cls, war: War, seat: str | None, filled: Filled) -> list[Named[Recruit]]:
        return [Named(each.name, each.name, each) for each in war.sides[seat].recruits] if seat else []


class AssignRecruit(Action[War]):
    """Put one of your five Special Recruits on a system, before the start."""

    kind = "war recruit"
    phases = ("lobby",)

    pilot: Annotated[str, Option("A unique pilot of your faction", _suggest_pilots)]
    system: Annotated[Haven, Option("The neutral system where they wait")]

    def apply(self, war: War, ctx: Context) -> None:
        _check_on(war)
        if taken := find(self.pilot, (recruit.name for recruit in war.sides[enemy(ctx.seat)].recruits)):
            raise Refused(f"{taken} is already a recruit for {enemy(ctx.seat)}. Choose another pilot.")
        pilot = match(self.pilot, _free_pilots(war, ctx.seat), f"unique {faction_title(war.faction(ctx.seat))} pilot")
        system = self.system.resolve(war, ctx)
        if system in war.owners:
            raise Refused(f"{system} is a home system, and takes no recruit. Choose a neutral one.")
        others = [recruit for recruit in war.sides[ctx.seat].recruits if recruit.name != pilot]
        if there := next((recruit.name for recruit in others if recruit.system == system), None):
            raise Refused(f"{there} already waits on {system}. Choose another system, or use {command('war dismiss')}.")
        if len(others) >= PER_SIDE:
            raise Refused(
                f"You have all {PER_SIDE} recruits. First drop one, by the button or {command('war dismiss')}."
            )
        war.sides[ctx.seat].recruits = [*others, Recruit(name=pilot, system=system)]
        card = Card(title=f"{pilot} waits on {system}", sections=[_section(war, ctx.seat)], colour=COLOURS[ctx.seat])
        _tell(card, ctx)


class DismissRecruit(Action[War]):
    """Take one of your Special Recruits off the map, before the start."""

    kind = "war dismiss"
    phases = ("lobby",)

    pilot: Annotated[RecruitRef, Option("Which recruit")]

    def apply(self, war: War, ctx: Context) -> None:
        recruit = self.pilot.resolve(war, ctx)
        war.sides[ctx.seat].recruits.remove(recruit)
        _tell(Card(title=f"{recruit.name} is no longer a recruit", sections=[_section(war, ctx.seat)]), ctx)


class DealRecruits(Action[War]):
    """Fill the empty places of both sides, keeping any recruits already chosen."""

    kind = "war deal-recruits"
    slash = False
    by = "seat or gm"
    phases = ("lobby",)

    def apply(self, war: War, ctx: Context) -> None:
        _check_on(war)
        favourites = _SECOND_EDITION if war.cards.second_edition else _FLAVOURFUL
        for side in SIDES:
            recruits = war.sides[side].recruits
            pilots = _free_pilots(war, side)
            # A group's own map or cards may lack ours: then the best pilots take the emptiest systems.
            usual = {find(name, pilots): system for name, system in favourites.get(war.faction(side), {}).items()}
            for pilot in dict.fromkeys([*filter(None, usual), *pilots]):
                free = [name for name in war.neutral if name not in war.waiting(side)]
                if len(recruits) == PER_SIDE or not free:
                    break
                if all(recruit.name != pilot for recruit in recruits):
                    spare = min(free, key=lambda name: name in war.waiting(enemy(side)))
                    recruits.append(Recruit(name=pilot, system=find(usual.get(pilot, ""), free) or spare))
        lines = ["Each joins their side if it wins that system. To pick another, first drop one."]
        _tell(Card(title="Special Recruits", lines=lines, sections=[_section(war, side) for side in SIDES]), ctx)


def menus(war: War) -> Iterator[Menu]:
    if war.phase != "lobby" or not war.settings.recruits:
        return
    if any(len(war.recruits(side)) < PER_SIDE for side in SIDES):
        text = "Optional: deal Special Recruits, five famous pilots for each side to win"
        yield Menu("recruits", text, [Answer("Deal recruits", DealRecruits)])
    if any(war.recruits(side) for side in SIDES):
        drop = Answer("Drop a recruit", DismissRecruit, ask=("pilot",))
        # The systems come first, so that they get the form's menus. The pilots are too many to browse.
        pick = Answer("Pick a recruit", AssignRecruit, ask=("system", "pilot"))
        yield Menu(_OWN, answers=[drop, pick], seats=SIDES)
