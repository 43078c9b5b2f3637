"""The units that something happened to in a battle."""

from collections.abc import Iterable
from typing import Annotated

from rules.core.action import Option
from rules.core.context import Context
from rules.core.decision import answer
from rules.core.model import Refused
from rules.core.prompt import Answer
from rules.core.words.text import bold, command, listing
from rules.games.planetary_empires.armies import forces
from rules.games.planetary_empires.decisions import Listing
from rules.games.planetary_empires.orders import announce, note
from rules.games.planetary_empires.paperwork.debriefs import Step, in_hand, unaccounted
from rules.games.planetary_empires.state import Absence, Debrief, Planet

_MENU = 25
_FATES = {"destroyed": "Destroyed", "fled": "Fled", "withdrew": "Withdrew", "leaders": "Leader killed"}


def destroy(planet: Planet, debrief: Debrief, ids: Iterable[str]) -> list[str]:
    """A hero, or a banner bearer, is only slain: the hero chart says what became of him."""
    units = planet.pool(debrief.seat)
    lines = []
    for id_ in ids:
        name = bold(planet.name_of(debrief.seat, id_))
        debrief.barred.append(id_)
        if id_ in units and not units[id_].hero:
            lines.append(f"💀 {name}: destroyed. {forces.destroy(planet, debrief.seat, id_, planet.round.number)}")
        else:
            debrief.slain.append(id_)
            lines.append(f"⚔️ {name} fell.")
    return lines


class Casualty(forces.UnitRef):
    """A unit or a banner bearer."""

    @classmethod
    def known(cls, planet: Planet, seat: str) -> list[str]:
        return [*planet.pool(seat), *forces.bearers(planet.armies[seat], planet.pool(seat))]

    @classmethod
    def on_offer(cls, planet: Planet, seat: str) -> dict[str, str]:
        debrief = in_hand(planet, seat)
        return dict.fromkeys(unaccounted(planet, debrief) if debrief else (), "")


class Runaway(Casualty):
    """A banner bearer goes where his hero goes."""

    @classmethod
    def on_offer(cls, planet: Planet, seat: str) -> dict[str, str]:
        return {id_: "" for id_ in super().on_offer(planet, seat) if id_ in planet.pool(seat)}


class LedUnit(Casualty):
    """Only a unit with advances loses anything with its leader, and a hero is his own."""

    @classmethod
    def on_offer(cls, planet: Planet, seat: str) -> dict[str, str]:
        veterans = (id_ for id_ in super().on_offer(planet, seat) if id_ in planet.armies[seat].advances)
        return {id_: "" for id_ in veterans if not planet.pool(seat)[id_].hero}


def _each(typed: Casualty | None, planet: Planet, ctx: Context) -> list[str]:
    return typed.resolve_each(planet, ctx) if typed else []


_LEADERS = Option("Lost its leader, and so its advances", label="Leader killed", many=True)


class Losses(Step):
    kind = "planet losses"
    task = "record any losses"
    subject = "losses to record"
    order = Listing.PAPERWORK + 2

    def applies(self, planet: Planet) -> bool:
        return bool(unaccounted(planet, self.debrief(planet)))

    def question(self, planet: Planet) -> str:
        debrief = self.debrief(planet)
        if debrief.wiped_out:
            return f"record every unit fielded at {debrief.hex}"
        return f"record losses at {debrief.hex} (default: none)"

    def buttons(self, planet: Planet) -> list[Answer]:
        debrief = self.debrief(planet)
        fates = ["destroyed", "fled", "withdrew"]
        if debrief.wiped_out:
            fates = ["destroyed"]
        elif LedUnit.on_offer(planet, self.seat):
            fates.append("leaders")
        names = len(debrief.only or planet.pool(self.seat))
        if planet.armies[self.seat].revered == "taken":
            names += 1
        if names <= _MENU:
            answers = [self.button(Losses.record, "Record losses", ask=tuple(fates), style="primary")]
            done = "No losses"
        else:
            # A form has no room for four lists of a large pool, so each fate has a form of its own.
            answers = [self.button(Losses.record, _FATES[fate], {"more": True}, ask=(fate,)) for fate in fates]
            done = "No more losses" if debrief.barred else "No losses"
        # An army that was wiped out has losses to name.
        if debrief.barred or not debrief.wiped_out:
            answers.append(self.button(Losses.record, done, ask=()))
        return answers

    @answer(kind="army losses", slash=True, closes=False)
    def record(
        self,
        planet: Planet,
        ctx: Context,
        destroyed: Annotated[Casualty | None, Option("Units wholly killed, and slain heroes", many=True)] = None,
        fled: Annotated[Runaway | None, Option("Ran off the table: no advance", many=True)] = None,
        withdrew: Annotated[Runaway | None, Option("Strategically: misses the next round", many=True)] = None,
        leaders: Annotated[LedUnit | None, _LEADERS] = None,
        more: bool = False,
    ) -> None:
        """Name the units that something happened to in a battle."""
        debrief = self.debrief(planet)
        dead = _each(destroyed, planet, ctx)
        fleeing = _each(fled, planet, ctx)
        withdrawing = _each(withdrew, planet, ctx)
        leaderless = _each(leaders, planet, ctx)
        if debrief.wiped_out and (fleeing or withdrawing or not (dead or debrief.barred)):
            ctx.forbid("An army that is wiped out loses every unit that it fielded. Name them all as destroyed.")
        ctx.for_each([*dead, *fleeing, *withdrawing], lambda id_: self._check_fought(planet, id_))
        fought = unaccounted(planet, debrief)
        dead = [id_ for id_ in dead if id_ in fought]
        fleeing = [id_ for id_ in fleeing if id_ in fought]
        withdrawing = [id_ for id_ in withdrawing if id_ in fought]
        self._check(planet, dead, [*fleeing, *withdrawing], leaderless)
        lines = destroy(planet, debrief, dead)
        lines += [self._flee(planet, id_) for id_ in fleeing]
        lines += [self._withdraw(planet, id_) for id_ in withdrawing]
        lines += [self._lose_leader(planet, id_) for id_ in leaderless if id_ not in dead]
        if not more:
            ctx.close(self)
        if lines:
            announce(planet, self.seat, f"{self.seat}: losses at {debrief.hex}", lines, ctx)
        else:
            note(f"No more losses at {debrief.hex}" if debrief.barred else f"No losses at {debrief.hex}", ctx)

    def lapse(self, planet: Planet, ctx: Context) -> None:
        """Only the players know what a wiped-out army fielded, so that goes to the GM."""
        debrief = self.debrief(planet)
        if debrief.wiped_out and not debrief.barred:
            lines = [f"Every unit fielded is lost. The GM can set the status of each with {command('gm adjust')}."]
            announce(planet, self.seat, f"{self.seat} named no losses for the wipe-out at {debrief.hex}", lines, ctx)

    def _check_fought(self, planet: Planet, unit: str) -> None:
        fought = unaccounted(planet, self.debrief(planet))
        if unit not in fought:
            name = planet.name_of(self.seat, unit)
            choices = listing(planet.names_of(self.seat, fought))
            raise Refused(f"{name} was not in this battle, or is already recorded. Choose from {choices}.")

    def _check(self, planet: Planet, dead: list[str], running: list[str], leaderless: list[str]) -> None:
        units = planet.pool(self.seat)
        fates = [*dead, *running]
        for id_ in leaderless:
            if id_ not in self.debrief(planet).barred:
                self._check_fought(planet, id_)
        if twice := planet.names_of(self.seat, (id_ for id_ in fates if fates.count(id_) > 1)):
            raise Refused(f"{twice[0]} is in two lists. A unit is destroyed, flees or withdraws: only one of them.")
        if bearers := planet.names_of(self.seat, (id_ for id_ in running if id_ not in units)):
            raise Refused(f"{bearers[0]} goes where his hero goes. List him only if he was slain.")
        if heroes := planet.names_of(self.seat, (id_ for id_ in leaderless if id_ not in units or units[id_].hero)):
            raise Refused(
                f"{heroes[0]} is a hero. If he was slain, list him as destroyed, and he rolls on the hero chart."
            )

    def _flee(self, planet: Planet, unit: str) -> str:
        self.debrief(planet).barred.append(unit)
        return f"🏃 {bold(planet.name_of(self.seat, unit))} fled: no advance."

    def _withdraw(self, planet: Planet, unit: str) -> str:
        coming = planet.round.number + 1
        self.debrief(planet).barred.append(unit)
        forces.stand_down(planet, self.seat, unit, Absence(why="withdrew", since=coming, back=coming + 1))
        return f"↩️ {bold(planet.name_of(self.seat, unit))} withdrew: out for round {coming}."

    def _lose_leader(self, planet: Planet, unit: str) -> str:
        lost = planet.armies[self.seat].advances.pop(unit, ())
        return f"🪦 {bold(planet.name_of(self.seat, unit))}: leader killed. Advances lost: {listing(lost)}."
