"""Playing one move: who may make it, and the position that it leads to."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from rules.core import decision, lifecycle, settings
from rules.core.action import Action, Query
from rules.core.battles import results
from rules.core.context import Context
from rules.core.evenings import night
from rules.core.evenings.dates import OfferDate
from rules.core.house import tables
from rules.core.model import Parsed, Refused
from rules.core.moving_in.importing import ImportSheet
from rules.core.notice import Notice
from rules.core.prompt import Prompt
from rules.core.ref import Memory, Note
from rules.core.rolls import Dice
from rules.core.ruleset import Ruleset, decisions_in
from rules.core.seats import absences, gms, seating
from rules.core.seats.links import Link
from rules.core.seats.renaming import Rename
from rules.core.state import Seat, State, Texts
from rules.core.story import chapters, telling
from rules.core.time import deadlines
from rules.core.time.clock import Tick
from rules.core.time.timers import next_tick
from rules.core.undo.adjust import Adjust
from rules.core.undo.corrections import Undo
from rules.core.undo.journal import Entry, as_told
from rules.core.undo.requests import AskUndo
from rules.core.words.addressing import address
from rules.core.words.text import command, member

CORE_ACTIONS: tuple[type[Action[Any]], ...] = (
    *lifecycle.ACTIONS,
    *seating.ACTIONS,
    *gms.ACTIONS,
    *settings.ACTIONS,
    *tables.ACTIONS,
    *results.ACTIONS,
    *results.FORMS,
    *deadlines.ACTIONS,
    *night.ACTIONS,
    *telling.ACTIONS,
    OfferDate,
    Link,
    Rename,
    ImportSheet,
    absences.TellOfAbsence,
    *(each for kind in decisions_in("rules.core") for each in decision.answers_of(kind)),
    Adjust,
    Undo,
    AskUndo,
    Tick,
)
PUBLIC = ""  # the key of the public sequence of entry numbers


@dataclass(frozen=True)
class Move:
    action: Action[Any]
    now: datetime
    member: int | None = None
    for_: str | None = None
    dice: str | None = None
    manages_server: bool = False
    recorded: Sequence[Note] | None = None  # in a replay, what it looked up when it was first played
    set_off: Collection[str] = ()  # in a replay, the secret orders that real play has brought into the open


@dataclass(frozen=True)
class Position:
    """A campaign between two moves. `state` and `prompts` are for reading: a move works on a fresh copy."""

    rules: Ruleset[Any]
    snapshot: bytes
    parsed: Parsed[State]
    prompts: list[Prompt]  # but for the seats' own menus
    numbers: Mapping[str, int]  # each audience's last entry number; outside the state, so that none is ever reused
    _own_menus: dict[str, list[Prompt]] = field(default_factory=dict, init=False)  # by seat, once asked for

    @classmethod
    def load(
        cls,
        rules: Ruleset[Any],
        snapshot: bytes,
        texts: Texts,
        numbers: Mapping[str, int],
        beside: Parsed[State] | None = None,
    ) -> "Position":
        """From a snapshot of the present format. The texts that its move added are shared from now on."""
        texts.shared.update(texts.added)
        parsed = rules.state.read(snapshot, Texts(texts.shared), beside)
        state = parsed.model
        prompts = [*lifecycle.lobby(rules, state), *rules.prompts(state), *night.menus(rules, state)]
        return cls(rules, snapshot, parsed, prompts, numbers)

    @property
    def state(self) -> State:
        return self.parsed.model

    def prompts_with(self, seats: Iterable[str | None]) -> Iterator[Prompt]:
        """The prompts, and then those seats' own menus."""
        yield from self.prompts
        if self.state.phase == "ended":
            return
        for seat in seats:
            if seat not in self.state.seats:
                continue
            if seat not in self._own_menus:
                self._own_menus[seat] = list(self.rules.own_menus(self.state, seat))
            yield from self._own_menus[seat]

    def fresh_copy(self) -> State:
        return parse(self.rules, self.snapshot, Texts(self.state.texts.shared))

    @cached_property
    def wake(self) -> datetime | None:
        return next_tick(self.state)

    @cached_property
    def by_token(self) -> Mapping[str, Prompt]:
        return {prompt.token: prompt for prompt in self.prompts}


@dataclass(frozen=True)
class Outcome:
    position: Position
    seat: str | None
    notices: list[Notice]
    entry: Entry | None = None  # for the journal. A question has none
    texts: Mapping[str, str] = field(default_factory=dict)  # those that the move added


def create(rules: Ruleset[Any], action: lifecycle.Create, gm: int, now: datetime, secret: bytes) -> Outcome:
    seats = {side: Seat(id=side) for side in rules.seating.sides}
    state = rules.state.model_validate({"name": action.name, "gm": gm, "settings": {}, "seats": seats})
    ctx = Context(rules, state, now, Dice(secret, state.rolled), Memory(), "1", "", gm, None, is_gm=True)
    rules.set_up(state, action.file, ctx)
    action.apply(state, ctx)
    return _outcome(Move(action, now, gm), ctx, None)


def apply(rules: Ruleset[Any], state: State, move: Move, dice: Dice, ids: Callable[[str], tuple[str, str]]) -> Context:
    """Make the move on `state`. `ids` gives the entry's public and secret ids, for the audience that is acting."""
    seat = admit(state, type(move.action), move.member, move.for_)
    if move.dice and not state.settings.table_dice:
        raise Refused("This campaign does not allow table dice. Leave the dice out, and the bot rolls.")
    entry, secret_entry = ids(seat or "GM")
    dice.first_names = {name: each.formerly[0] for name, each in state.seats.items() if each.formerly}
    ctx = Context(
        rules=rules,
        state=state,
        now=move.now,
        dice=dice,
        memory=Memory(move.recorded),
        entry=entry,
        secret_entry=secret_entry,
        member=move.member,
        acting=seat,
        is_gm=state.is_gm(move.member),
        manages_server=move.manages_server,
        set_off=move.set_off,
        in_secret=move.action.secret,
    )
    if not state.last_chapter:
        # A campaign from format 1 has none yet.
        chapters.keep_up(state, ctx)
    move.action.apply(state, ctx)
    if not isinstance(move.action, Query):
        absences.heard_from(state, ctx)
        decision.carry_on(state, ctx)
        chapters.keep_up(state, ctx)
    dice.finish()
    return ctx


def play(before: Position, move: Move, secret: bytes, copy: State | None = None) -> Outcome:
    """The position after a move. Raises Refused; `before` is unchanged.

    The move is made on `copy`, if there is one: a fresh copy of the state, or for an undo the rewound state.
    """
    state = copy or before.fresh_copy()

    def ids(own: str) -> tuple[str, str]:
        return str(before.numbers.get(PUBLIC, 0) + 1), f"{own}-{before.numbers.get(own, 0) + 1}"

    dice = Dice(secret, state.rolled, move.dice, freed=state.freed)
    ctx = apply(before.rules, state, move, dice, ids)
    if isinstance(move.action, Query):
        return Outcome(before, ctx.acting, _addressed(ctx, move.action, before, before))
    own = before.state.seat_of(move.member)
    stands_in = bool(move.for_) and ctx.acting != (own and state.present_name(own))
    return _outcome(move, ctx, before, stands_in=stands_in)


def _outcome(move: Move, ctx: Context, before: Position | None, *, stands_in: bool = False) -> Outcome:
    action = move.action
    seat = ctx.acting
    public = not action.secret or any(told.notice.audience.everyone for told in ctx.told)
    sequence = PUBLIC if public else seat or "GM"
    label = ctx.entry if public else ctx.secret_entry
    numbers = dict(before.numbers) if before else {}
    numbers[sequence] = numbers.get(sequence, 0) + 1
    # Loading what will be saved proves that it can be loaded.
    snapshot = ctx.state.model_dump_json(warnings="error").encode()
    after = Position.load(ctx.rules, snapshot, ctx.state.texts, numbers, before.parsed if before else None)
    notices = _addressed(ctx, action, before, after)
    for notice in notices:
        own_business = not notice.audience.everyone and set(notice.audience.seats) <= {seat}
        if public or own_business:
            notice.entry = label
        if own_business or not action.secret:
            notice.member = move.member
            notice.for_seat = seat if stands_in else None
    if notices:
        notices[0].table_dice = ctx.dice.thrown
    entry = Entry(
        label=label,
        at=move.now,
        member=move.member,
        seat=seat,
        kind=action.kind,
        action=action.model_dump(mode="json"),
        rolls=ctx.dice.rolls,
        ids=(ctx.entry, ctx.secret_entry),
        seat_id=ctx.state.seats[seat].id if seat in ctx.state.seats else None,
        for_seat=bool(move.for_),
        manages_server=move.manages_server,
        secret=action.secret,
        memory=ctx.memory.notes,
        battles=ctx.battles,
        results=ctx.results,
        seal=ctx.dice.seal if action.seals else "",
        told=as_told(notices),
    )
    return Outcome(after, seat, notices, entry, ctx.state.texts.added)


def _addressed(ctx: Context, action: Action[Any], before: Position | None, after: Position) -> list[Notice]:
    audiences = (told.notice.audience for told in ctx.told)
    private = [each for each in audiences if isinstance(action, Query) or not each.everyone]
    # Only a private card can carry a seat's own menus.
    seats = dict.fromkeys(seat for audience in private for seat in (ctx.acting, *audience.seats))
    old = list(before.prompts_with(seats)) if before else []
    return address(ctx, action, after.state, old, list(after.prompts_with(seats)))


def check_gm(state: State, key: int | None) -> None:
    if not state.is_gm(key):
        raise Refused(
            f"Only the GM, {member(state.gm)}, can do that. "
            f"A member with Manage Server can become GM with {command('gm takeover')}."
        )


def seat_for(state: State, key: int | None, for_: str | None) -> str | None:
    """The member's own seat, or the one that they name if they may act for it."""
    own = state.seat_of(key)
    if not for_:
        return own
    seat = state.seat_named(for_)
    if seat != own and not state.is_gm(key):
        raise Refused(f"Only the GM, {member(state.gm)}, can act for another player.")
    return seat


def parse(rules: Ruleset[Any], snapshot: bytes, texts: Texts) -> State:
    """A state of its own, for a move to change."""
    state: State = rules.state.model_validate_json(snapshot)
    state.texts = texts
    return state


def admit(state: State, action: type[Action[Any]], key: int | None, for_: str | None) -> str | None:
    """The seat that the member acts for, having checked that they may take such an action now."""
    seat = _acting_seat(state, action, key, for_)
    if state.phase in action.phases:
        return seat
    raise Refused(
        {
            "lobby": f"The campaign has not started. The GM starts it with {command('campaign start')}.",
            "live": f"The campaign is under way, and that is for the lobby only. See {command('status')}.",
            "ended": f"This campaign is over. {state.outcome} Open another with {command('campaign create')}.",
        }[state.phase]
    )


def _acting_seat(state: State, action: type[Action[Any]], key: int | None, for_: str | None) -> str | None:
    if action.by == "gm":
        check_gm(state, key)
        return None
    seat = seat_for(state, key, for_)
    if seat is not None or action.by == "anyone":
        return seat
    applying = seating.application(state, key) is not None
    if applying and action is seating.Leave:
        return None
    if state.is_gm(key):
        if action.by == "seat or gm":
            return None
        raise Refused(f"You hold no seat. Name a player with the option “for”, or use {command('campaign join')}.")
    if applying:
        raise Refused("You have asked to join, and are not playing until someone says yes.")
    raise Refused(f"You are not playing in this campaign. Join it with {command('campaign join')}.")
