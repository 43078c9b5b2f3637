"""Working out an undo: start from the snapshot before it, and apply the later entries with their own times and dice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pydantic_core import to_json

from rules.core import engine
from rules.core.action import Action
from rules.core.battles.results import CONFIRM_TIMER, Confirm, Result, Rule
from rules.core.engine import Move, Position
from rules.core.lifecycle import Export
from rules.core.model import Refused
from rules.core.rolls import Dice, Roll
from rules.core.ruleset import Ruleset
from rules.core.state import State
from rules.core.time.clock import Tick
from rules.core.undo.corrections import AnswerUndo, AskUndo
from rules.core.undo.journal import Entry, Standing

# Entries about the journal, and not about the game.
ASIDES = (AskUndo.kind, AnswerUndo.kind, Export.kind)


@dataclass
class Rewound:
    state: State
    dropped: list[tuple[Entry, str]] = field(default_factory=list)  # with the reason that each no longer stands
    rolls: dict[str, list[Roll]] = field(default_factory=dict)


@cache
def actions_of(rules: Ruleset[Any]) -> Mapping[str, type[Action[Any]]]:
    return {action.kind: action for action in (*engine.CORE_ACTIONS, *rules.actions)}


def battles_of(entry: Entry) -> list[str]:
    """The battles that an entry reported or decided. Only the clock decides several at once."""
    if entry.kind in (Result.kind, Confirm.kind, Rule.kind):
        return [battle] if (battle := entry.action.get("battle")) else []
    timers = (entry.action.get("ran_out") or ()) if entry.kind == Tick.kind else ()
    return [name.removeprefix(CONFIRM_TIMER) for name in timers if name.startswith(CONFIRM_TIMER)]


def rewind(
    now: Position, base: bytes, entries: Sequence[Entry], was: Standing, will: Standing, secret: bytes
) -> Rewound:
    """Replay `entries` on `base` as they `will` stand. An entry that the rules now refuse is dropped."""
    rules, texts = now.rules, now.state.texts()

    def thrown(entry: Entry) -> list[Roll]:
        return will.rolls.get(entry.label, entry.rolls)

    # The tally of dice only ever goes forward. Rolls that no entry holds any more are dealt again before new ones.
    rolled = dict(now.state.rolled)
    held = [roll for e in entries if e.label not in was.struck for roll in was.rolls.get(e.label, e.rolls)]
    reserved = [roll for entry in entries if entry.label not in will.struck for roll in thrown(entry)]
    freed = _free(now.state.freed, held, reserved)
    state, snapshot = engine.parse(rules, base, texts), base
    result = Rewound(state)
    for entry in entries:
        if entry.label in will.struck or entry.kind in ASIDES:
            continue
        spare, tally = list(freed), dict(rolled)
        dice = Dice(secret, tally, freed=spare, recorded=thrown(entry))
        try:
            _again(rules, state, entry, will.winners.get(entry.label, {}), dice)
        except Refused as refusal:
            result.dropped.append((entry, str(refusal)))
            freed = _free(freed, thrown(entry), [])
            state = engine.parse(rules, snapshot, texts)
            continue
        rolled, freed = tally, _free(spare, thrown(entry), dice.rolls)
        if dice.rolls != thrown(entry):
            result.rolls[entry.label] = dice.rolls
        snapshot = state.model_dump_json().encode()
        # As in play, each move gets a fresh state, so that nothing cached on the last one outlives it.
        state = engine.parse(rules, snapshot, texts := state.texts())
    state.rolled, state.freed = rolled, freed
    # What people have seen and asked for can't be taken back.
    state.briefed, state.undo_requests = now.state.briefed, now.state.undo_requests
    result.state = state
    return result


def _free(freed: Sequence[Roll], more: Sequence[Roll], held: Sequence[Roll]) -> list[Roll]:
    def key(roll: Roll) -> tuple[int, str, str]:
        return roll.occurrence or 0, roll.purpose, roll.subject

    taken = {key(roll) for roll in held if roll.occurrence is not None}
    pool = {key(roll): roll for roll in (*freed, *more) if roll.occurrence is not None and key(roll) not in taken}
    return sorted(pool.values(), key=key)


def _again(rules: Ruleset[Any], state: State, entry: Entry, winners: Mapping[str | None, str], dice: Dice) -> None:
    for battle, winner in winners.items():
        ruling = Move(Rule(winner=winner, battle=battle), entry.at, state.gm)
        engine.apply(rules, state, ruling, dice, lambda _: entry.ids)
    # A ruling takes the place of a report. A tick goes on to its other timers, if the game does.
    is_tick = entry.kind == Tick.kind
    if (is_tick and state.phase == "ended") or (winners and not is_tick):
        return
    action = actions_of(rules)[entry.kind].model_validate_json(to_json(entry.action))
    move = Move(action, entry.at, entry.member, entry.seat if entry.for_seat else None, None, entry.manages_server)
    ctx = engine.apply(rules, state, move, dice, lambda _: entry.ids)
    if action.by in ("seat", "seat or gm") and ctx.acting != entry.seat:
        raise Refused("Whoever made it would not have held that seat.")
