"""A roll in words: how it was read, what it came to, and every face."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from rules.core.words.text import BOLD, bold, count
from rules.dice.rolling import Result, Thrown, ThrownHand
from rules.dice.tree import Check, Pool, Shot, Target

LISTED = 30  # more dice than this are shown as counts per face
_MATCHES = {2: "double", 3: "triple", 4: "quadruple"}


def lines(result: Result) -> list[str]:
    roll = result.roll
    said = [f"{roll.node.text} → {BOLD}{_outcome(result)}{BOLD}" + (f" · {roll.label}" if roll.label else "")]
    if roll.notes:
        said.append(" ".join(roll.notes))
    for thrown in result.thrown:
        said += _pool(thrown, alone=thrown.pool is roll.node and len(result.thrown) == 1)
    for hand in result.hands:
        said += _hand(hand)
    return said


def brief(result: Result) -> str:
    """The result without its working, for when there is no room."""
    roll = result.roll
    outcome = _outcome(result) if isinstance(roll.node, Check) else result.value
    return f"{roll.typed} → {bold(outcome)}" + (f" · {roll.label}" if roll.label else "")


def _outcome(result: Result) -> str:
    node = result.roll.node
    if isinstance(node, Pool):
        return count(result.value, "success", "successes") if node.targets else str(result.value)
    if isinstance(node, Check):
        return f"{result.total}, {'success' if result.value else 'failure'}"
    if not isinstance(node, Shot):
        return str(result.value)
    if not node.attack:
        return count(result.value, "evade")
    hits = _hits(result.value, min(result.hands[0].criticals, result.value))
    if not node.defence:
        return hits
    return f"{result.value} damage: {hits}" if result.value else "0 damage"


def _hits(total: int, criticals: int) -> str:
    parts = [count(total - criticals, "hit")] if total > criticals or not total else []
    if criticals:
        parts.append(count(criticals, "critical"))
    return " and ".join(parts)


def _faces(caption: str, faces: Sequence[Any], target: Target | None = None) -> str:
    """A line of faces, with those that meet the target in bold."""
    if len(faces) <= LISTED:
        shown = [bold(face) if target and target.met(face) else f"{face}" for face in faces]
        return f"{caption}: {', '.join(shown) or 'no dice'}"
    tally = Counter(faces)
    plural = "s" if isinstance(faces[0], int) else ""
    # The space does not break, so that a phone never parts a face from its count.
    counts = {face: f"{face}{plural}:\xa0{tally[face]}" for face in sorted(tally)}
    shown = [bold(text) if target and target.met(face) else text for face, text in counts.items()]
    return f"{caption}, by face:\n{' · '.join(shown)}"


def _pool(thrown: Thrown, *, alone: bool) -> list[str]:
    """`alone` is for a pool that is the whole roll, whose name and value are in the headline."""
    pool = thrown.pool
    changed = thrown.rerolls or thrown.extras or thrown.dropped
    said = []
    if changed or not pool.targets:
        said.append(_faces("Rolled" if alone else pool.text, thrown.first))
    elif not alone:
        said.append(f"{pool.text}:")
    if thrown.rerolls:
        said.append(_faces("Rerolled into", thrown.rerolls))
    if thrown.extras:
        said.append(_faces("Extra dice", thrown.extras))
    if thrown.dropped:
        said += [_faces("Dropped", thrown.dropped), _faces("Kept", thrown.final)]
    if pool.targets:
        for stage in thrown.stages:
            if stage.rerolls:
                said += [_faces("Rolled", stage.first), _faces("Rerolled into", stage.rerolls)]
            faces = _faces(f"For {stage.target.text}", stage.dice, stage.target)
            said.append(f"{faces} → {stage.passed} of {len(stage.dice)}")
        return said
    final = thrown.final
    if not alone and len(final) > 1:
        said[-1] += f" → {thrown.value} in all" if changed else f" → {thrown.value}"
    if len(final) in _MATCHES and len(set(final)) < len(final):
        for face in dict.fromkeys(final):
            if (times := final.count(face)) > 1:
                said[-1] += f" · {_MATCHES[times]} {face}"
    return said


def _hand(hand: ThrownHand) -> list[str]:
    said = [_faces(hand.side, hand.first)]
    if hand.rerolls:
        said.append(_faces("Lock rerolled into", hand.rerolls))
    kind = "hit" if hand.side == "Attack" else "evade"
    if hand.focused:
        said.append(f"Focus gives {count(hand.focused, kind)}")
    said[-1] += f" → {_hits(hand.value, hand.criticals) if kind == 'hit' else count(hand.value, kind)}"
    if hand.token:
        said[-1] += " with the token"
    elif len(said) > 1:
        said[-1] += " in all"
    return said
