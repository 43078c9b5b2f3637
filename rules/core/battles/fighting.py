"""Opening a battle, and closing it with a result or without one."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from rules.core.battles import record
from rules.core.context import Context
from rules.core.decision import stored
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.ref import Filled, Named, Ref
from rules.core.state import Battle, Owed, Settled, State
from rules.core.time.timers import allow_overtime
from rules.core.words.names import find, match
from rules.core.words.text import bold, command, listing, member

DRAW = "draw"


class Unsettled(Owed):
    """Marks the stored decisions that last only as long as their battle is open."""


def open_battle(
    state: State,
    title: str,
    sides: Mapping[str, str | None],
    ctx: Context,
    withdrawable_by: str | None = None,
    id_: str = "",
) -> Battle:
    """Open a battle, for the game to announce. `PlayBattle` has its buttons.

    It is numbered by its entry. One that opens by itself needs an `id_`, as a correction may open it from another.
    """
    id_ = id_ or ctx.entry
    if id_ in state.battles:
        id_ = next(each for number in count(2) if (each := f"{id_}.{number}") not in state.battles)
    state.battles[id_] = Battle(id=id_, title=title, sides=dict(sides), withdrawable_by=withdrawable_by)
    note_player(state, state.battles[id_], ctx)
    _take_table(state, state.battles[id_], ctx)
    allow_overtime(state, ctx)
    return state.battles[id_]


def _take_table(state: State, battle: Battle, ctx: Context) -> None:
    """A battle that club night has paired is played by those at its table."""
    names = {state.seats[name].id: name for name in battle.seats}
    table = state.night.table_for(names, ctx.member) if state.night else None
    if table is None:
        return
    table.battle = battle.id
    table.title = battle.title
    for player in table.players:
        if player.member is not None:
            battle.players.setdefault(names[player.seat], player.member)


def note_player(state: State, battle: Battle, ctx: Context) -> None:
    """Where a seat has several members, the first to act in a battle is taken to be the one who plays it."""
    if ctx.member is not None and ctx.acting in battle.seats and state.seat_of(ctx.member) == ctx.acting:
        battle.players.setdefault(ctx.seat, ctx.member)


def close_answers(state: State, battle: Battle) -> None:
    """Close whatever was being asked about the battle's result."""
    for decision in stored(state):
        if isinstance(decision, Unsettled) and decision.about == battle.id:
            decision.close(state)


def close_battle(state: State, battle: Battle) -> None:
    del state.battles[battle.id]
    close_answers(state, battle)


def void(state: State, battle: Battle, why: str, ctx: Context) -> None:
    close_battle(state, battle)
    ctx.tell(EVERYONE, Card(title=f"Called off: {battle.title}", lines=[why]))
    ctx.rules.battle_cancelled(state, battle, ctx)


def withdraw(state: State, battle: Battle, ctx: Context) -> None:
    if battle.withdrawable_by != ctx.seat or battle.report:
        raise Refused(f"Only the attacker may withdraw, before a result. The GM can use {command('gm cancel')}.")
    declarer = battle.declared_by
    if declarer in state.seats[ctx.seat].members and declarer != ctx.member and not ctx.is_gm:
        ctx.forbid(f"{member(declarer)} declared that attack, so only they or the GM may withdraw it.")
    void(state, battle, f"{bold(ctx.seat)} withdrew the attack.", ctx)


def decide(state: State, battle: Battle, winner: str | None, ctx: Context, note: str = "") -> None:
    close_battle(state, battle)
    note_player(state, battle, ctx)
    ctx.battles.append(battle.id)
    kept = battle.model_dump(include={"title", "sides", "players", "allies", "scores", "claims"})
    result = Settled(battle=battle.id, winner=winner, **kept)
    ctx.results.append(result)
    notices = ctx.told_by(lambda: ctx.rules.battle_decided(state, battle, winner, ctx))
    if not notices:
        notices = [ctx.tell(EVERYONE, Card(title=f"Result: {battle.title}", lines=[f"It is {bold(claim(winner))}."]))]
    notices[0].write_up = battle.id
    record.add(state, result, ctx, notices[0].card.title)
    if note:
        notices[0].card.lines.append(note)


def claim(winner: str | None) -> str:
    return "a draw" if winner is None else f"a win for {winner}"


def _own_first(state: State, seat: str | None) -> list[Battle]:
    return sorted(state.battles.values(), key=lambda battle: seat not in battle.seats)


class BattleRef(Ref[State, Battle]):
    """An open battle, by its number or its title. Of several with one title, the one that fits the rest is meant."""

    noun = "open battle"

    @classmethod
    def among(cls, state: State, seat: str | None, filled: Filled) -> Iterable[Named[Battle]]:
        for battle in _own_first(state, seat):
            yield Named(battle.id, battle.id, battle, f"#{battle.id} {battle.title}")

    @classmethod
    def meant(cls, typed: "BattleRef | None", state: State, ctx: Context, winner: str | None = None) -> Battle:
        if not state.battles:
            raise Refused(f"No battle is open. {command('status')} shows what is next.")
        battles = list(state.battles.values())
        if typed is not None and (typed.by_id or re.fullmatch("#?[0-9.]+", typed)):
            return typed.resolve(state, ctx)

        def fitting() -> str:
            title = typed and match(typed, [battle.title for battle in battles], cls.noun)
            return _only([battle for battle in battles if title in (None, battle.title)], state, ctx, winner).id

        return cls.assume(state, ctx, fitting)

    def choose(self, known: Sequence[Named[Battle]]) -> Named[Battle]:
        for each in known:
            if each.id == self.removeprefix("#"):
                return each
        raise Refused(self.gone(self.removeprefix("#")))

    @classmethod
    def gone(cls, id_: str) -> str:
        return f"Battle #{id_} is not open."


def _only(battles: list[Battle], state: State, ctx: Context, winner: str | None) -> Battle:
    seat = ctx.acting
    battles = [battle for battle in battles if seat in battle.seats] or battles
    battles = [battle for battle in battles if winner and find(winner, battle.sides)] or battles
    # A seat's only member plays all its battles, whether or not they have acted in each yet.
    if seat and len(state.seats[seat].members) > 1:
        battles = [battle for battle in battles if ctx.member in battle.players.values()] or battles
    if len(battles) > 1:
        raise Refused(f"Say which battle: {listing((f'#{each.id} {each.title}' for each in battles), 'or')}.")
    return battles[0]


class WinnerRef(Ref[State, str | None]):
    """A side of the battle that the option `battle` names, or a draw, which is found as None."""

    noun = "side in this battle"

    @classmethod
    def among(cls, state: State, seat: str | None, filled: Filled) -> Iterable[Named[str | None]]:
        named = state.battles.get(str(filled.get("battle")))
        battles = [named] if named else _own_first(state, seat)
        for side in dict.fromkeys(side for battle in battles for side in battle.sides):
            yield Named(state.seats[side].id if side in state.seats else side, side, side)
        if battles:
            yield Named(DRAW, DRAW, None)
