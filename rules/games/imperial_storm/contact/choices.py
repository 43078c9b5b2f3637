"""An admiral's sealed choice on contact. One that costs ships is proposed first, and sealed by a second tap."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Self

from rules.core.action import Option
from rules.core.context import Context
from rules.core.decision import Implied, answer
from rules.core.notice import Style
from rules.core.prompt import Answer, Prompt
from rules.core.ref import Filled, Named, Ref
from rules.core.time.timers import DEADLINE
from rules.core.words.text import bold
from rules.games.imperial_storm import turns
from rules.games.imperial_storm.contact.asking import OfSide
from rules.games.imperial_storm.contact.calling import MayCall
from rules.games.imperial_storm.contact.rearguard import DAMAGED_TURNS, SHORTFALL, Withdrawal, needed
from rules.games.imperial_storm.contact.retreat import destination
from rules.games.imperial_storm.fleets import units
from rules.games.imperial_storm.fleets.refs import CountsRef, named
from rules.games.imperial_storm.orders.officers import check_admiral
from rules.games.imperial_storm.orders.replies import reply
from rules.games.imperial_storm.reports import situation
from rules.games.imperial_storm.state import HOUSE, ContactChoice, Ship, Team, War

_COSTLY = {"withdraw": "withdrawal", "scuttle": "scuttling", "surrender": "surrender"}


class ChooseOnContact(MayCall, Implied[War]):
    """A choice can be changed until every side has made one."""

    kind = "fleet choice"

    @classmethod
    def arising(cls, war: War) -> Iterator[Self]:
        for region, contact in war.contacts.items():
            if not contact.battle:
                for seat, side in contact.sides.items():
                    yield cls(region=region, about=side.id, seats=[seat])

    def question(self, war: War) -> str:
        if choice := self.side(war).choice:
            return f"wait for the enemy at {self.region}, or change your choice ({choice})"
        return f"choose what to do at {self.region}"

    def other_choices(self, war: War, than: ContactChoice | None) -> list[Answer]:
        answers = []
        for choice in self.side(war).legal:
            if choice != than:
                style = "primary" if than is None and choice == "fight" else "secondary"
                answers.append(
                    self.button(ChooseOnContact.choose, choice.capitalize(), {"choice": choice}, style=style)
                )
        return answers

    def buttons(self, war: War) -> Sequence[Answer]:
        side = self.side(war)
        answers = self.other_choices(war, than=side.choice)
        if side.choice and not side.called:
            answers.append(self.button(ChooseOnContact.call, "Ping everyone"))
        return self.told_apart(answers, self.own_contacts(war))

    def prompts(self, war: War) -> Iterator[Prompt]:
        """A proposal has these buttons too, after its own."""
        if not Proposal.open_in(war, about=self.about):
            chosen = self.side(war).choice is not None
            yield self.prompt(war, optional=chosen, menu=self.menu(war), order=self.place(war))

    def due_by(self, war: War) -> str:
        return "" if self.side(war).choice else DEADLINE

    @answer(kind="fleet choose", closes=False)
    def choose(self, war: War, ctx: Context, choice: ContactChoice) -> None:
        check_admiral(war, ctx.seat, ctx.member)
        ctx.close(*Proposal.open_in(war, about=self.about))
        if choice not in _COSTLY:
            _seal(self, war, choice, ctx)
            return
        self.side(war).choice = None
        if choice == "withdraw":
            _propose_withdrawal(self, war, _withdrawal(self, war).cheapest() or {}, None, ctx)
            return
        ctx.open(Proposal(region=self.region, about=self.about, choice=choice), ctx.seat)
        team = war.teams[ctx.seat]
        force = units.tally(team, units.presence(team, self.region).strength)
        lines = [f"You would lose all of it: {force}.", *_orphans(team, units.presence(team, self.region).strength)]
        reply(ctx, f"{choice.capitalize()} at {self.region}?", lines)

    def lapse(self, war: War, ctx: Context) -> None:
        if self.contact(war).announced:
            self.side(war).choice = "fight"
            war.teams[self.seat].news.append(f"No choice came in time, so your force at {self.region} fights {HOUSE}.")


class RearguardRef(CountsRef):
    noun = "ship or squadron of the rearguard"

    @classmethod
    def among(cls, known: War, seat: str | None, filled: Filled) -> list[Named[int]]:
        presence = _withdrawing(known, filled)
        strength = presence.strength
        return [Named(unit.id, unit.name, strength[unit.id]) for unit in presence.units]


class DamagedRef(Ref[War, Ship]):
    noun = "ship"

    @classmethod
    def among(cls, known: War, seat: str | None, filled: Filled) -> list[Named[Ship]]:
        return named(_withdrawing(known, filled).ships.values())


def _withdrawing(known: War, filled: Filled) -> units.Presence:
    proposal = Proposal.behind(known, filled)
    return _withdrawal(proposal, known).presence if proposal else units.Presence()


_REARGUARD = Option("Set how many of each stay behind: 1 for a ship, or a squadron's craft", long=True)
_DAMAGED = Option(
    f"Clause 1: if you give up every starfighter, and are short by less than {SHORTFALL}", label="Ship to damage"
)


class Proposal(OfSide):
    """Each has its own id, so a Confirm never counts for a rearguard that it was not given to."""

    kind = "fleet proposal"
    timer = DEADLINE

    choice: ContactChoice
    rearguard: dict[str, int] = {}
    damaged: str = ""

    def question(self, war: War) -> str:
        return f"confirm the {_COSTLY[self.choice]} at {self.region}, or choose again"

    def buttons(self, war: War) -> Sequence[Answer]:
        style: Style = "success" if self.choice == "withdraw" else "danger"
        answers = [self.button(Proposal.confirm, f"Confirm {_COSTLY[self.choice]}", style=style)]
        if self.choice == "withdraw":
            answers.append(self._change(war))
        (choosing,) = ChooseOnContact.open_in(war, about=self.about)
        return self.told_apart([*answers, *choosing.other_choices(war, than=self.choice)], self.own_contacts(war))

    def _change(self, war: War) -> Answer:
        """The form lists the whole force, so that only numbers need be typed."""
        withdrawal = _withdrawal(self, war)
        kept_back = {id_: 0 for id_ in withdrawal.presence.strength if id_ not in self.rearguard}
        typed = "\n".join(
            f"{withdrawal.team.unit(id_).name}: {number}" for id_, number in (self.rearguard | kept_back).items()
        )
        if len(typed) > _REARGUARD.max_length:
            typed, _, _ = typed[: _REARGUARD.max_length].rpartition("\n")
        ask = ("rearguard", "damaged") if withdrawal.may_choose_damage else ("rearguard",)
        return self.button(Proposal.change_rearguard, values={"rearguard": typed}, ask=ask)

    def prompts(self, war: War) -> Iterator[Prompt]:
        yield self.prompt(war, order=self.place(war))

    def stands(self, war: War) -> bool:
        return bool(ChooseOnContact.open_in(war, about=self.about))

    @answer(kind="fleet confirm")
    def confirm(self, war: War, ctx: Context) -> None:
        check_admiral(war, ctx.seat, ctx.member)
        self.side(war).rearguard = self.rearguard
        self.side(war).damaged = self.damaged
        _seal(self, war, self.choice, ctx)

    @answer("Change rearguard", kind="fleet rearguard", closes=False)
    def change_rearguard(
        self,
        war: War,
        ctx: Context,
        rearguard: Annotated[RearguardRef | None, _REARGUARD] = None,
        damaged: Annotated[DamagedRef | None, _DAMAGED] = None,
    ) -> None:
        check_admiral(war, ctx.seat, ctx.member)
        noun = f"ship or squadron of yours at {self.region}"
        counts = rearguard.resolve_counts(war, ctx, noun, decision=self.id) if rearguard else {}
        strength = _withdrawal(self, war).presence.strength
        given_up = {id_: number or strength[id_] for id_, number in counts.items() if number != 0}
        ship = damaged.resolve(war, ctx, decision=self.id) if damaged else None
        ctx.close(self)
        _propose_withdrawal(self, war, given_up, ship, ctx)


def _seal(asked: OfSide, war: War, choice: ContactChoice, ctx: Context) -> None:
    asked.side(war).choice = choice
    turn = war.turn
    already_read = len(war.teams[ctx.seat].news)
    turns.proceed(war, ctx)
    if war.halted and war.turn == turn:
        situation.brief(war, f"Sealed at {asked.region}: {choice}", ctx, already_read)


def _withdrawal(asked: OfSide, war: War) -> Withdrawal:
    team = war.teams[asked.seat]
    return Withdrawal(war, team, units.presence(team, asked.region), asked.side(war).threat)


def _as_typed(team: Team, rearguard: Mapping[str, int]) -> list[str]:
    return [
        team.ships[id_].name if id_ in team.ships else f"{team.squadrons[id_].name}: {number}"
        for id_, number in rearguard.items()
    ]


def _orphans(team: Team, losses: Mapping[str, int]) -> list[str]:
    lines = []
    for wing in team.wings.values():
        outlives = any(losses.get(each.id) != each.craft for each in units.squadrons_of(team, wing))
        if wing.ship in losses and outlives:
            lines.append(f"⚠️ Without {team.name_of(wing.ship)}, {wing.name} must find a new base.")
    return lines


def _propose_withdrawal(asked: OfSide, war: War, rearguard: dict[str, int], ship: Ship | None, ctx: Context) -> None:
    team = war.teams[ctx.seat]
    withdrawal = _withdrawal(asked, war)
    damaged = withdrawal.check(rearguard, ship)
    proposal = Proposal(region=asked.region, about=asked.about, choice="withdraw", rearguard=rearguard, damaged=damaged)
    ctx.open(proposal, ctx.seat)
    worth = withdrawal.value(rearguard)
    threat = withdrawal.threat
    lines = [
        f"{bold('Rearguard')} · {worth} points",
        *(f"↳ {line}" for line in _as_typed(team, rearguard)),
        f"It needs {needed(threat)}: a quarter of {threat}.",
    ]
    if damaged:
        lines.append(
            f"That is short by {threat / 4 - worth:g}, so under clause 1 {bold(team.name_of(damaged))} gets away "
            f"damaged: immobile for {DAMAGED_TURNS} turns, with No Orders in battle."
        )
    lines += _orphans(team, rearguard)
    escaping = (ship for ship in withdrawal.presence.ships.values() if ship.id not in rearguard)
    for force in (team.forces[id_] for id_ in dict.fromkeys(ship.force for ship in escaping)):
        lines.append(f"{bold(force.name)} would retreat to {destination(war, ctx.seat, force)}.")
    if not withdrawal.presence.ships:
        lines.append("Your starfighters would return to their base, or find another.")
    lines.append(f"You lose the rearguard, unless the enemy leaves too {HOUSE}.")
    reply(ctx, f"Withdraw from {asked.region}?", lines)
