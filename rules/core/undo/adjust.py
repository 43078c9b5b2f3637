"""The GM's adjustments, which set any fact."""

from collections.abc import Iterable
from typing import Annotated

from rules.core.action import Action, Option
from rules.core.context import Context
from rules.core.fact import Fact
from rules.core.model import Refused
from rules.core.notice import EVERYONE, GM, Card, only
from rules.core.ref import Filled, Named, Ref, SeatRef
from rules.core.state import State
from rules.core.words.names import find
from rules.core.words.text import listing, member


class AnySeatRef(SeatRef):
    """A retired seat's facts can be adjusted too."""

    @classmethod
    def among(cls, state: State, seat: str | None, filled: Filled) -> Iterable[Named[str]]:
        return [Named(each.id, name, name, offered=not each.retired) for name, each in state.seats.items()]


class FactRef(Ref[State, Fact]):
    """One of the `facts` that it is given, which are the game's to list."""

    noun = "fact to adjust"

    @classmethod
    def among(cls, state: State, seat: str | None, filled: Filled) -> Iterable[Named[Fact]]:
        for fact in filled.get("facts", ()):
            owner = state.seats[fact.seat].id if fact.seat in state.seats else ""
            yield Named(f"{owner}|{fact.id}", fact.what, fact)


class Adjust(Action[State]):
    """Change any number, owner or status, with a reason."""

    kind = "gm adjust"
    slash = False
    by = "gm"
    phases = ("lobby", "live")
    # Under fog of war, a change that only one seat can see must leave no gap in the public numbering.
    secret = True

    seat: Annotated[AnySeatRef | None, Option("Whose it is; not needed for the map")] = None
    what: Annotated[FactRef, Option("What to change")]
    value: Annotated[str, Option("Its new value; for a number, +3 and -3 work too")]
    reason: Annotated[str, Option("Why, for the record", most=200)]

    def apply(self, state: State, ctx: Context) -> None:
        rules = ctx.rules
        fact = self._fact(state, [each for each in rules.all_facts(state) if each.adjustable], ctx)
        audiences = [EVERYONE, only(fact.seat), GM] if fact.seat else [EVERYONE, GM]
        before = state.read(state.model_dump_json().encode(), state.texts)
        fact.adjust(self.value, self.reason, ctx)
        after = state.read(state.model_dump_json().encode(), state.texts, beside=before)
        # The widest audience that can see any change is told, of what it can see.
        for audience in audiences:
            seat = next(iter(audience.seats), None)
            old = rules.view(before.model, seat, audience == GM)
            new = rules.view(after.model, seat, audience == GM)
            if changed := rules.changes(old, new):
                title = f"Adjusted by {member(ctx.member or state.gm)}: {fact.what}"
                ctx.tell(audience, Card(title=title, lines=[*map(str, changed), f"Reason: {self.reason}"]))
                rules.adjusted(state, ctx)
                return
        raise Refused(f"{fact.what} is already {fact.value}.")

    def _fact(self, state: State, facts: list[Fact], ctx: Context) -> Fact:
        seat = self.seat.resolve(state, ctx) if self.seat else None
        # The seat's own come first, where the map has a fact of the same name.
        within = sorted((fact for fact in facts if fact.seat in (None, seat)), key=lambda fact: fact.seat is None)
        if seat is None and not find(self.what, (fact.what for fact in within)):
            owners = [fact.seat for fact in facts if fact.seat and find(self.what, [fact.what])]
            if owners:
                raise Refused(f"Say whose {self.what}, with the option “seat”: {listing(owners, 'or')}.")
        return self.what.resolve(state, ctx, facts=within)
