"""Working out an undo: start from the state before it, and apply the later entries with their own times and dice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pydantic_core import to_json

from rules.core import engine
from rules.core.action import Action
from rules.core.battles.fighting import BattleRef, WinnerRef
from rules.core.battles.results import Rule
from rules.core.engine import Move, Position
from rules.core.lifecycle import Export, Restore
from rules.core.model import Refused
from rules.core.rolls import Dice, Roll
from rules.core.ruleset import Ruleset
from rules.core.state import State, Texts
from rules.core.time.clock import Tick
from rules.core.undo.journal import Entry, Standing
from rules.core.undo.requests import AskUndo, UndoRequest

# Entries about the journal, and not about the game.
ASIDES = (AskUndo.kind, UndoRequest.respond.kind, Export.kind, Restore.kind)


@dataclass
class Rewound:
    state: State
    dropped: list[tuple[Entry, str]] = field(default_factory=list)  # with the reason that each no longer stands
    rolls: dict[str, list[Roll]] = field(default_factory=dict)


@cache
def actions_of(rules: Ruleset[Any]) -> Mapping[str, type[Action[Any]]]:
    return {action.kind: action for action in (*engine.CORE_ACTIONS, *rules.all_actions)}


def rewind(
    now: Position, base: bytes, entries: Sequence[Entry], was: Standing, will: Standing, secret: bytes
) -> Rewound:
    """Replay `entries` on `base` as they `will` stand. An entry that the rules now refuse is dropped."""
    rules = now.rules
    texts = Texts(now.state.texts.shared)

    def thrown(entry: Entry) -> list[Roll]:
        return will.rolls.get(entry.label, entry.rolls)

    # The tally of dice only ever goes forward. Rolls that no entry holds any more are dealt again before new ones.
    rolled = dict(now.state.rolled)
    held = [roll for each in entries if each.label not in was.struck for roll in was.rolls.get(each.label, each.rolls)]
    reserved = [roll for entry in entries if entry.label not in will.struck for roll in thrown(entry)]
    freed = _free(now.state.freed, held, reserved)
    snapshot = base
    result = Rewound(now.state)
    for entry in entries:
        if entry.label in will.struck or entry.kind in ASIDES:
            continue
        # As in play, each move gets a fresh state, which is thrown away if the move is refused.
        state = engine.parse(rules, snapshot, texts)
        spare = list(freed)
        tally = dict(rolled)
        dice = Dice(secret, tally, freed=spare, recorded=thrown(entry))
        try:
            _again(rules, state, entry, will.winners.get(entry.label, {}), dice)
        except Refused as refusal:
            result.dropped.append((entry, str(refusal)))
            freed = _free(freed, thrown(entry), [])
            continue
        rolled = tally
        freed = _free(spare, thrown(entry), dice.rolls)
        if dice.rolls != thrown(entry):
            result.rolls[entry.label] = dice.rolls
        snapshot = state.model_dump_json().encode()
    result.state = engine.parse(rules, snapshot, texts)
    result.state.rolled = rolled
    result.state.freed = freed
    _keep_what_people_did(now.state, result.state)
    return result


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


def _again(rules: Ruleset[Any], state: State, entry: Entry, winners: Mapping[str | None, str], dice: Dice) -> None:
    for battle, winner in winners.items():
        ruling = Rule(winner=WinnerRef(winner), battle=BattleRef.to(battle or ""))
        engine.apply(rules, state, Move(ruling, entry.at, state.gm, recorded=[]), dice, lambda _: entry.ids)
    # A ruling takes the place of a report. A tick goes on to its other timers, if the game does.
    is_tick = entry.kind == Tick.kind
    if (is_tick and state.phase == "ended") or (winners and not is_tick):
        return
    action = actions_of(rules)[entry.kind].model_validate_json(to_json(entry.action))
    seat = next((name for name, each in state.seats.items() if each.id == entry.seat_id), None)
    if action.by in ("seat", "seat or gm"):
        held = seat if entry.for_seat else state.seat_of(entry.member)
        if held != seat or (entry.seat_id is not None and seat is None):
            raise Refused("Whoever made it would not have held that seat.")
    for_ = seat if entry.for_seat else None
    move = Move(action, entry.at, entry.member, for_, manages_server=entry.manages_server, recorded=entry.memory)
    engine.apply(rules, state, move, dice, lambda _: entry.ids)
