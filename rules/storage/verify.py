"""Checking an export's dice against the seals that were posted."""

from collections import defaultdict
from dataclasses import dataclass, field

from rules.core.rolls import Roll, derive, die_named, seal
from rules.core.undo.corrections import Undo
from rules.core.undo.journal import LOST, Entry
from rules.storage.archive import Archive


@dataclass
class Verdict:
    seals: list[tuple[Entry, str]] = field(default_factory=list)  # each with the entry that posted it
    checked: int = 0
    table: int = 0
    lost: list[str] = field(default_factory=list)  # the labels of damaged entries, whose seals and dice are unknown
    faults: list[str] = field(default_factory=list)


def verify(archive: Archive) -> Verdict:
    verdict = Verdict()
    secrets = {seal(secret): secret for secret in archive.secrets}
    posted: dict[str, bytes] = {}
    seen: dict[tuple[str, str], set[int]] = defaultdict(set)
    for entry in archive.entries():
        if entry.kind == LOST:
            verdict.lost.append(entry.label)
            posted |= {each[:8]: secret for each, secret in secrets.items()}
        if entry.seal:
            verdict.seals.append((entry, entry.seal))
            if entry.seal in secrets:
                posted[entry.seal[:8]] = secrets[entry.seal]
            else:
                verdict.faults.append(f"#{entry.label}: no secret in the file matches the seal that it posted")
        replayed = Undo.model_validate(entry.action).thrown.values() if entry.kind == Undo.kind else ()
        for roll in (*entry.rolls, *(roll for rolls in replayed for roll in rolls)):
            if roll.occurrence is None:
                verdict.table += len(roll.faces)
                continue
            verdict.checked += len(roll.faces)
            seen[roll.purpose, roll.subject].add(roll.occurrence)
            if not _matches(roll, roll.occurrence, posted):
                verdict.faults.append(
                    f"#{entry.label}: {' '.join(roll.faces)} for {roll.purpose} is not what the secret gives"
                )
    for (purpose, subject), occurrences in seen.items():
        if not verdict.lost and occurrences != set(range(len(occurrences))):
            verdict.faults.append(f"A roll for {purpose} ({subject}) was skipped")
    return verdict


def _matches(roll: Roll, occurrence: int, posted: dict[str, bytes]) -> bool:
    die = die_named(roll.die)
    secret = posted.get(roll.seal)
    if die is None or secret is None:
        return False
    return roll.faces == derive(secret, roll.purpose, roll.subject, occurrence, die, len(roll.faces))
