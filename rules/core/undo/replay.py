"""Working out a correction: from the state before it, apply the later entries with their own times and dice.

A replay does again only what real play did. Whatever has newly become due happens afterwards, in the undo's own entry.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from pydantic_core import to_json

from rules.core import engine
from rules.core.action import Action
from rules.core.battles.fighting import BattleRef, WinnerRef, decide
from rules.core.context import SET_OFF, Context, Remark
from rules.core.engine import Move, Position
from rules.core.lifecycle import Export, Restore
from rules.core.model import Refused
from rules.core.notice import Notice
from rules.core.rolls import Dice, Roll, Secret
from rules.core.ruleset import Ruleset
from rules.core.seats.renaming import Renaming
from rules.core.state import Settled, State, Texts
from rules.core.time.clock import Tick
from rules.core.undo.corrections import Undo
from rules.core.undo.journal import Entry, Retelling, Standing
from rules.core.undo.packing import pack
from rules.core.undo.requests import AskUndo, UndoRequest

# Entries about the journal, and not about the game.
ASIDES = (AskUndo.kind, UndoRequest.respond.kind, Export.kind, Restore.kind)


@dataclass
class Rewound:
    """What a replay gave. All but the state is by the entry's label."""

    state: State
    snapshots: dict[str, bytes] = field(default_factory=dict)  # compressed, as there may be thousands
    dropped: dict[str, str] = field(default_factory=dict)  # with the reason that each no longer stands
    retold: dict[str, Retelling] = field(default_factory=dict)  # for each entry that stands
    rolls: dict[str, list[Roll]] = field(default_factory=dict)
    unrolled: dict[str, list[Roll]] = field(default_factory=dict)  # those that real play never made
    remarks: dict[str, list[Remark]] = field(default_factory=dict)
    overdrawn: set[str] = field(default_factory=set)

    def with_dice_known(self) -> "Rewound":
        return replace(self, unrolled={})


class _Correct(Action[State]):
    """Takes the place of whatever settled the battle. It is never journalled: the undo that names it is."""

    kind = "correct"
    by = "gm"

    battle: BattleRef
    winner: WinnerRef
    was: Settled | None

    def apply(self, state: State, ctx: Context) -> None:
        battle = self.battle.resolve(state, ctx)
        winner = self.winner.resolve(state, ctx, battle=battle.id)
        if self.was:
            battle.players = self.was.players
            battle.scores = self.was.scores
            battle.claims = self.was.claims
        decide(state, battle, winner, ctx, "The result was corrected later.")


@cache
def actions_of(rules: Ruleset[Any]) -> Mapping[str, type[Action[Any]]]:
    return {action.kind: action for action in (*engine.CORE_ACTIONS, *rules.all_actions)}


def rewind(
    now: Position, base: State, entries: Sequence[Entry], was: Standing, will: Standing, secret: Secret
) -> Rewound:
    """Replay `entries` on `base` as they `will` stand. An entry that is no longer possible is dropped."""
    rules = now.rules
    texts = Texts(now.state.texts.shared)
    set_off = frozenset(str(order) for entry in entries for key, order in entry.memory if key == SET_OFF)

    def thrown(entry: Entry) -> list[Roll]:
        return will.rolls.get(entry.label, entry.rolls)

    # The tally of dice only ever goes forward. Rolls that no entry holds any more are dealt again before new ones.
    rolled = dict(now.state.rolled)
    held = [roll for each in entries if each.label not in was.struck for roll in was.rolls.get(each.label, each.rolls)]
    reserved = [roll for entry in entries if entry.label not in will.struck for roll in thrown(entry)]
    freed = _free(now.state.freed, held, reserved)
    snapshot = base.model_dump_json().encode()
    packed = pack(snapshot)
    result = Rewound(now.state)
    for entry in entries:
        # Whether or not this entry stands, those after it were played under the name that it gave.
        if renaming := Renaming.among(entry.memory):
            state = engine.parse(rules, snapshot, texts)
            renaming.make(state)
            snapshot = state.model_dump_json().encode()
            packed = pack(snapshot)
        result.snapshots[entry.label] = packed
        if entry.label in will.struck or entry.kind in ASIDES:
            continue
        # As in play, each move gets a fresh state, which is thrown away if the move is refused.
        state = engine.parse(rules, snapshot, texts)
        spare = list(freed)
        tally = dict(rolled)
        dice = Dice(secret, tally, freed=spare, recorded=thrown(entry))
        try:
            contexts = _again(rules, state, entry, will.winners.get(entry.label, {}), dice, set_off)
        except Refused as refusal:
            # What an undo struck stays struck, even where its own entry has no place any more.
            if entry.kind != Undo.kind:
                result.dropped[entry.label] = str(refusal)
                freed = _free(freed, thrown(entry), [])
            continue
        rolled = tally
        freed = _free(spare, thrown(entry), dice.rolls)
        _note(result, entry, contexts, dice)
        snapshot = state.model_dump_json().encode()
        packed = pack(snapshot)
        result.snapshots[entry.label] = packed
    result.state = engine.parse(rules, snapshot, texts)
    result.state.rolled = rolled
    result.state.freed = freed
    _keep_what_people_did(now.state, result.state)
    return result


def _note(result: Rewound, entry: Entry, contexts: Sequence[Context], dice: Dice) -> None:
    result.rolls[entry.label] = dice.rolls
    result.remarks[entry.label] = [remark for ctx in contexts for remark in ctx.remarks]
    if dice.fresh:
        result.unrolled[entry.label] = dice.fresh
    if any(ctx.overdrawn for ctx in contexts):
        result.overdrawn.add(entry.label)
    # A seal was posted once, and an undo's card is already about a correction.
    if entry.seal or entry.kind == Undo.kind:
        notices = list(entry.notices_as_told)
    else:
        notices = [told.notice for ctx in contexts for told in ctx.told]
    cards = [
        Notice(audience=each.audience, card=each.card.model_copy(update={"picture": None, "file": None}))
        for each in notices
        if not each.reminder
    ]
    result.retold[entry.label] = Retelling(notices=cards, results=[each for ctx in contexts for each in ctx.results])


def _keep_what_people_did(now: State, rewound: State) -> None:
    """What members have seen, and the undos that they have asked for, can't be taken back."""
    rewound.briefed = dict(now.briefed)
    for request in UndoRequest.open_in(rewound):
        request.close(rewound)
    for request in UndoRequest.open_in(now):
        if set(request.seats) <= rewound.seats.keys():
            rewound.decisions.append(request.model_copy(deep=True))


def _free(freed: Sequence[Roll], more: Sequence[Roll], held: Sequence[Roll]) -> list[Roll]:
    def key(roll: Roll) -> tuple[int, str, str]:
        return roll.occurrence or 0, roll.purpose, roll.subject

    taken = {key(roll) for roll in held if roll.occurrence is not None}
    pool = {key(roll): roll for roll in (*freed, *more) if roll.occurrence is not None and key(roll) not in taken}
    return sorted(pool.values(), key=key)


def _again(
    rules: Ruleset[Any], state: State, entry: Entry, winners: Mapping[str, str], dice: Dice, set_off: frozenset[str]
) -> list[Context]:
    def apply(move: Move) -> Context:
        if state.phase == "ended" and "ended" not in move.action.phases:
            raise Refused("The campaign would already have been over.")
        return engine.apply(rules, state, replace(move, set_off=set_off), dice, lambda _: entry.ids)

    contexts = []
    for battle, winner in winners.items():
        was = next((each for each in entry.results if each.battle == battle), None)
        correction = _Correct(battle=BattleRef.to(battle), winner=WinnerRef(winner), was=was)
        contexts.append(apply(Move(correction, entry.at, state.gm, recorded=entry.memory)))
    # A tick goes on to its other timers, if the game does.
    if not winners or (entry.kind == Tick.kind and state.phase != "ended"):
        contexts.append(apply(_move(rules, state, entry)))
    return contexts


def _move(rules: Ruleset[Any], state: State, entry: Entry) -> Move:
    action = actions_of(rules)[entry.kind].model_validate_json(to_json(entry.action))
    seat = state.seat_with_id(entry.seat_id)
    if action.by in ("seat", "seat or gm"):
        held = seat if entry.for_seat else state.seat_of(entry.member)
        if held != seat or (entry.seat_id is not None and seat is None):
            raise Refused("Whoever made it would not have held that seat.")
    for_ = seat if entry.for_seat else None
    return Move(action, entry.at, entry.member, for_, manages_server=entry.manages_server, recorded=entry.memory)
