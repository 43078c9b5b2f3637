"""Playing one move: who may make it, and the position that it leads to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

from rules.core import lifecycle, settings
from rules.core.action import Action, Query
from rules.core.battles import results
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import Notice
from rules.core.prompt import Prompt
from rules.core.rolls import Dice, Roll
from rules.core.ruleset import Ruleset
from rules.core.seats import gms, seating
from rules.core.state import State
from rules.core.time import deadlines
from rules.core.time.clock import Tick
from rules.core.time.timers import next_tick
from rules.core.undo import corrections
from rules.core.undo.journal import Entry, as_told
from rules.core.words.addressing import address
from rules.core.words.text import command, member

CORE_ACTIONS: tuple[type[Action[Any]], ...] = (
    *lifecycle.ACTIONS,
    *seating.ACTIONS,
    *gms.ACTIONS,
    *settings.ACTIONS,
    *corrections.ACTIONS,
    *results.ACTIONS,
    *deadlines.ACTIONS,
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


@dataclass(frozen=True)
class Position:
    """A campaign between two moves. `state` and `prompts` are for reading: a move works on a fresh copy."""

    rules: Ruleset[Any]
    snapshot: bytes
    state: State
    prompts: list[Prompt]
    numbers: Mapping[str, int]  # each audience's last entry number; outside the state, so that none is ever reused
    spare: list[State] = field(default_factory=list, compare=False)  # a fresh copy, which saves the next move a parse

    @classmethod
    def load(
        cls, rules: Ruleset[Any], snapshot: bytes, texts: dict[str, str], numbers: Mapping[str, int]
    ) -> "Position":
        state = parse(rules, snapshot, texts)
        return cls(rules, snapshot, state, _prompts(rules, state), numbers)

    @cached_property
    def wake(self) -> datetime | None:
        return next_tick(self.state)

    @cached_property
    def by_token(self) -> Mapping[str, Prompt]:
        return {prompt.token: prompt for prompt in self.prompts}


@dataclass(frozen=True)
class Outcome:
    position: Position
    entry: str
    seat: str | None
    notices: list[Notice]
    rolls: list[Roll] = field(default_factory=list)
    ids: tuple[str, str] = ("1", "")  # the context's `entry` and `secret_entry`, for a replay


def create(rules: Ruleset[Any], action: lifecycle.Create, gm: int, now: datetime, secret: bytes) -> Outcome:
    rolled: dict[str, int] = {}
    ctx = Context(rules, now, Dice(secret, rolled), "1", "", gm, None, is_gm=True)
    state = rules.create(action.name, gm, action.file, ctx)
    state.rolled = rolled
    action.apply(state, ctx)
    position = Position.load(rules, state.model_dump_json().encode(), state.texts(), {PUBLIC: 1})
    notices = address(ctx, action, position.state, [], position.prompts)
    for notice in notices:
        notice.entry, notice.member = "1", gm
    return Outcome(position, "1", None, notices, ctx.dice.rolls)


def apply(rules: Ruleset[Any], state: State, move: Move, dice: Dice, ids: Callable[[str], tuple[str, str]]) -> Context:
    """Make the move on `state`. `ids` gives the entry's public and secret ids, for the audience that is acting."""
    seat = _acting_seat(state, move)
    _check_phase(state, move.action)
    if move.dice and not state.settings.table_dice:
        raise Refused("This campaign does not allow table dice. Leave the dice out, and the bot rolls.")
    entry, secret_entry = ids(seat or "GM")
    ctx = Context(
        rules, move.now, dice, entry, secret_entry, move.member, seat, state.is_gm(move.member), move.manages_server
    )
    move.action.apply(state, ctx)
    dice.finish()
    return ctx


def play(before: Position, move: Move, secret: bytes, rewound: State | None = None) -> Outcome:
    """The position after a move, which an undo makes on a `rewound` state. Raises Refused; `before` is unchanged."""
    rules, action = before.rules, move.action
    state = rewound or (before.spare.pop() if before.spare else parse(rules, before.snapshot, before.state.texts()))

    def following(audience: str) -> int:
        return before.numbers.get(audience, 0) + 1

    dice = Dice(secret, state.rolled, move.dice, freed=state.freed)
    ctx = apply(rules, state, move, dice, lambda own: (str(following(PUBLIC)), f"{own}-{following(own)}"))
    seat = ctx.acting
    if isinstance(action, Query):
        return Outcome(before, "", seat, address(ctx, action, before.state, before.prompts, before.prompts))
    public = not action.secret or any(notice.audience.everyone for notice, _ in ctx.told)
    audience = PUBLIC if public else seat or "GM"
    # Loading what will be saved proves that it can be loaded.
    snapshot = state.model_dump_json(warnings="error").encode()
    numbers, spare = {**before.numbers, audience: following(audience)}, [parse(rules, snapshot, state.texts())]
    after = Position(rules, snapshot, state, _prompts(rules, state), numbers, spare)
    entry = ctx.entry if public else ctx.secret_entry
    notices = address(ctx, action, state, before.prompts, after.prompts)
    for notice in notices:
        own_business = not notice.audience.everyone and set(notice.audience.seats) <= {seat}
        notice.entry = entry if public or own_business else ""
        if not action.secret or own_business:
            notice.member = move.member
            notice.for_seat = seat if move.for_ and seat != before.state.seat_of(move.member) else None
    if notices:
        notices[0].table_dice = ctx.dice.thrown
    return Outcome(after, entry, seat, notices, dice.rolls, (ctx.entry, ctx.secret_entry))


def record(move: Move, outcome: Outcome) -> Entry:
    return Entry(
        label=outcome.entry,
        at=move.now,
        member=move.member,
        seat=outcome.seat,
        kind=move.action.kind,
        action=move.action.model_dump(mode="json"),
        rolls=outcome.rolls,
        ids=outcome.ids,
        for_seat=bool(move.for_),
        manages_server=move.manages_server,
        told=as_told(outcome.notices),
    )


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


def parse(rules: Ruleset[Any], snapshot: bytes, texts: dict[str, str]) -> State:
    state: State = rules.state.model_validate_json(snapshot)
    state.attach(texts)
    return state


def _prompts(rules: Ruleset[Any], state: State) -> list[Prompt]:
    if state.phase == "ended":
        return list(corrections.prompts(state))
    return [
        *lifecycle.prompts(rules, state),
        *results.prompts(state),
        *rules.prompts(state),
        *seating.prompts(state, rules.fog_of_war),
        *corrections.prompts(state),
    ]


def _acting_seat(state: State, move: Move) -> str | None:
    by, is_gm = move.action.by, state.is_gm(move.member)
    if by == "gm":
        check_gm(state, move.member)
        return None
    seat = seat_for(state, move.member, move.for_)
    if seat is None and isinstance(move.action, seating.Leave) and seating.application(state, move.member):
        return None
    if seat is None and by == "seat" and is_gm:
        raise Refused(f"You hold no seat. Name a player with the option “for”, or use {command('campaign join')}.")
    if seat is None and by != "anyone" and not is_gm:
        if seating.application(state, move.member):
            raise Refused("You have asked to join, and are not playing until someone says yes.")
        raise Refused(f"You are not playing in this campaign. Join it with {command('campaign join')}.")
    return seat


def _check_phase(state: State, action: Action[Any]) -> None:
    if state.phase in action.phases:
        return
    raise Refused(
        {
            "lobby": f"The campaign has not started. The GM starts it with {command('campaign start')}.",
            "live": f"The campaign is under way, and that is for the lobby only. See {command('status')}.",
            "ended": f"This campaign is over. {state.outcome} Open another with {command('campaign create')}.",
        }[state.phase]
    )
