"""Obeying the instructions after a roll: which dice they change, and whether a target is for each die or the total."""

from rules.core.words.text import listing
from rules.dice.instructions import Aim, Instructions, Reroll
from rules.dice.pools import modify
from rules.dice.scanner import Scanner
from rules.dice.tree import Arithmetic, Check, Node, Number, Pool, Target, count_span, span

_FEWEST_MODIFIED = 3  # 2D6+1 7+ is a charge or a nerve test, but 3D6-1 4+ is three shots


def obey(scan: Scanner, node: Node, read: Instructions, depth: int) -> Node:
    pool = _only_pool(node)
    if pool is None:
        if read.rerolls or read.modifiers:
            why = "That needs one kind of dice. In a longer roll it goes straight after them: 2d6r1+d3, or 2d6!x10."
            scan.refuse(why, (read.rerolls or read.modifiers)[0].at)
        aim = read.aims[0]
        if isinstance(node, Arithmetic) and aim.as_in_rulebooks and aim.target.number <= span(node)[0]:
            scan.refuse("That total can't fail. To count dice, roll them together: 10d6 4+, or 10d6-1 4+.", aim.at)
        return _test_total(scan, node, read.aims, depth)
    for modifier in read.modifiers:
        modify(scan, pool, modifier.kind, modifier.number, modifier.at)
    _respell(node)
    if read.aims and _is_for_each_die(node, pool, read.aims[0]):
        return _count_dice(scan, node, pool, read)
    for reroll in read.rerolls:
        if not reroll.faces:
            scan.refuse(
                "Failures need a target for each die: 10d6 4+ reroll failures. A label goes after #.", reroll.at
            )
        pool.rerolls += _rerolled_faces(scan, pool, reroll)
        node.text += f" reroll {_rerolled_words(reroll)}"
        scan.note(f"Reroll {_rerolled_words(reroll)}, once.")
    return _test_total(scan, node, read.aims, depth) if read.aims else node


def _only_pool(node: Node) -> Pool | None:
    """The dice of a roll that is one pool, plus or minus plain numbers."""
    if isinstance(node, Arithmetic) and node.sign in "+−" and isinstance(node.right, Number):
        return _only_pool(node.left)
    return node if isinstance(node, Pool) else None


def _added(node: Node) -> int:
    """What those plain numbers come to."""
    if isinstance(node, Arithmetic) and isinstance(node.right, Number):
        return _added(node.left) + (node.right.value if node.sign == "+" else -node.right.value)
    return 0


def _respell(node: Node) -> None:
    """Bring a sum's text up to date with its pool's."""
    if isinstance(node, Arithmetic):
        _respell(node.left)
        node.text = f"{node.left.text} {node.sign} {node.right.text}"


def _is_for_each_die(node: Node, pool: Pool, aim: Aim) -> bool:
    if node is pool:
        return True
    if not aim.as_in_rulebooks or count_span(pool)[1] < _FEWEST_MODIFIED:
        return False
    # 3d6+2 12+ can only mean the total: no die comes near 12, and the total may fail.
    best_die = pool.faces[-1] + max(_added(node), 0)
    return aim.target.number <= max(best_die, span(node)[0])


def _test_total(scan: Scanner, node: Node, aims: list[Aim], depth: int) -> Check:
    if len(aims) > 1:
        scan.refuse("A total has one target. A chain goes straight after the dice: 20d6 3+ 4+.", aims[1].at)
    target = aims[0].target
    note = f"The total must be {target.words}."
    if depth:
        note += " That counts as 1, and a failure as 0."
    scan.note(note)
    return Check(f"{node.text} {target.sign} {target.number}", node, target)


def _count_dice(scan: Scanner, node: Node, pool: Pool, read: Instructions) -> Pool:
    added = _added(node)
    text = node.text
    notes = []
    for throw, aim in enumerate(read.aims):
        # A modifier moves the first target the other way, so that the faces are shown as they fell.
        target = Target(aim.target.sign, aim.target.number - (0 if throw else added))
        _check_target(scan, node, pool, aim, target)
        if aim.step == "sav" and any(earlier.step for earlier in read.aims[:throw]):
            why = "A chain counts the dice that pass, but it is failed saves that do harm."
            scan.refuse(f"{why} For a {target.text} save, end the chain with <{target.number}.", aim.at)
        text += f" {aim.target.text}"
        for reroll in read.rerolls:
            if _throw_of(scan, reroll, read.aims) != throw:
                continue
            faces = _rerolled_faces(scan, pool, reroll) or tuple(face for face in pool.faces if not target.met(face))
            if throw:
                target.rerolls += faces
            else:
                pool.rerolls += faces
            text += f" reroll {_rerolled_words(reroll)}"
            when = f" in throw {throw + 1}" if len(read.aims) > 1 else ""
            notes.append(f"Reroll {_rerolled_words(reroll)}{when}, once.")
        pool.targets += (target,)
    pool.text = text
    for note in (_counting_words(pool, added), *notes):
        scan.note(note)
    return pool


def _check_target(scan: Scanner, node: Node, pool: Pool, aim: Aim, target: Target) -> None:
    sign = aim.target.sign.replace("≥", ">=").replace("≤", "<=")
    total = f"To test their total, use brackets: ({node.text}){sign}{aim.target.number}"
    faces = f"{pool.faces[0]} to {pool.faces[-1]}"
    if target != aim.target:
        if target.number > pool.faces[-1]:
            scan.refuse(f"Each die would need {target.number}, and these show {faces}. {total}", aim.at)
    # Whoever types 2d6>=7 or 2d6<=7 means the total; counting dice would always give the same answer.
    elif aim.number_typed > pool.faces[-1] or not any(map(target.met, pool.faces)):
        scan.refuse(f"A target straight after dice is for each die, and these show {faces}. {total}", aim.at)
    elif aim.step == "need" and pool.count == 2:
        scan.refuse(f"To count each die, write {node.text} {target.text}. {total}", aim.at)


def _throw_of(scan: Scanner, reroll: Reroll, aims: list[Aim]) -> int:
    """Which throw of a chain is rerolled: the one that it names, or else the one typed before it."""
    steps = [aim.step for aim in aims]
    before = max(reroll.targets_before - 1, 0)
    if not reroll.step:
        return before
    if reroll.step in steps:
        return steps.index(reroll.step)
    # With no names, a chain runs as the rulebooks do: to hit, and then to wound.
    throw = {"hit": 0, "wound": min(1, len(aims) - 1)}.get(reroll.step, before)
    if len(aims) > 1 and steps[throw] in ("hit", "wound"):
        scan.refuse("Put the reroll after its own target: 10d6 3+ reroll 1s 4+ reroll failures.", reroll.at)
    return throw


def _rerolled_faces(scan: Scanner, pool: Pool, reroll: Reroll) -> tuple[int, ...]:
    if any(face not in pool.faces for face in reroll.faces):
        scan.refuse(f"Name faces to reroll from {pool.faces[0]} to {pool.faces[-1]}: 10d6 3+ reroll 1s.", reroll.at)
    return tuple(reroll.faces)


def _rerolled_words(reroll: Reroll) -> str:
    return listing(f"{face}s" for face in reroll.faces) if reroll.faces else "failures"


def _counting_words(pool: Pool, added: int) -> str:
    first, *later = pool.targets
    words = f"Count the dice of {first.words}"
    if added:
        words = f"Each die has {'+' if added > 0 else '−'}{abs(added)}, so count the dice that show {first.words}"
    if later:
        again = "again"
        if added:
            again += " (unmodified)"
        elif (pool.rerolls or pool.explodes) and not any(target.rerolls for target in later):
            again += " (a plain throw)"
        words += f"; those roll {again} for {', then '.join(target.words for target in later)}"
    return f"{words}."
