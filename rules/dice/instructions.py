"""Reading what follows the dice, in signs or in words: targets, rerolls, explosions, and dice to keep or drop."""

import re
from dataclasses import dataclass, field

from rules.dice.scanner import Scanner
from rules.dice.tree import Target

_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_NUMBER = rf"[0-9]+|{'|'.join(_NUMBER_WORDS)}"
FACE = rf"(?:{_NUMBER})(?:['’]?e?s)?"
FAILURES = r"(?:fail(?:ed|s|ures?)?|miss(?:ed|es)?)"
_WORD_END = r"(?![^ ,)])"
_OR_MORE = r"(?:\+| ?(?:plus|up)| (?:or|and) (?:more|better|higher|up|above))"

_JOINER = re.compile(r",?(?: (?:and|then|with)(?= ))*")
_SIGNS = {">=": "≥", ">": "≥", "<=": "≤", "<": "≤", "==": "="}
_COMPARISON = re.compile(rf" ?t([0-9]+){_WORD_END}| ?(>=|<=|==|[≥≤<>=]) ?(-?[0-9]+)")
_TARGETS = [
    re.compile(pattern + _WORD_END)
    for pattern in (
        r"(?: |(?<=,))(?P<face>[0-9]+)\+",
        r" ?(?:to )?(?P<step>hit|wound|sav|succe)(?:s|t?ing|es?|ss(?:es)?|ed(?:s|ing)?)? on (?:an? )?"
        rf"(?P<face>{FACE}){_OR_MORE}?",
        r" (?:to )?(?P<step>hit|wound|sav)(?:s|t?ing|es?)? (?P<face>[0-9]+)\+",
        rf" (?P<step>need)(?:s|ing)? (?:an? )?(?P<face>{FACE}){_OR_MORE}?",
        r" (?:on (?:an? )?|[bw]s ?)(?P<face>[0-9]+)\+",
        rf" on (?P<face>(?:{_NUMBER})['’]?e?s)",
        rf" (?P<face>{FACE})(?= to (?:hit|wound)\b)",
    )
]
# Such a word names what came before it, unless it starts a target of its own, as in wound on 4.
_STEP_END = rf"(?:e?s|e)?\b(?! on (?:an? )?{FACE})"
_TARGETS_STEP = re.compile(rf" (?:to )?(hit|wound|sav){_STEP_END}{_WORD_END}")
_REROLL = re.compile(
    rf" ?(?:re[- ]?roll(?:ing|s)? ?|rr ?|r(?=[0-9]))(?:(?:all|any|the) )?(?=[a-z0-9])"
    rf"(?P<failures>{FAILURES} ?)?"
    rf"(?:(?:to )?(?P<step>hit|wound|sav){_STEP_END} ?)?"
    r"(?:(?:rolls?|dice) ?)?"
    rf"(?:(?:of )?(?P<faces>{FACE}(?:(?:, ?| and | or | ?& ?){FACE})*))?"
    rf"(?: to (?P<last_step>hit|wound){_STEP_END})?(?<! )(?: once)?{_WORD_END}"
    r"(?! dic?e\b)"  # reroll 2 dice names no face
)
_EXPLOSIONS = [
    re.compile(pattern + _WORD_END)
    for pattern in (
        rf" ?explod(?:es?|ing) (?:on (?:an? )?)?(?P<face>{FACE})\+?",
        rf" ?(?P<face>{FACE}) explod(?:es?|ing)",
        r" ?(?:e(?P<face>[0-9]+)|!|explode|exploding dice)",
        # Before another word it may start a label, such as exploding barrel.
        r" ?exploding(?=$|[,)]| (?:and|then|with|hit|wound|re-?roll))",
    )
]
_SELECTION = re.compile(
    rf" ?(?:(?:keep|take|pick|choose|use)|(?P<drop>drop|discard))(?:p?ing)? (?:the )?(?:(?P<before>{_NUMBER}) )?"
    rf"(?P<end>high|low)est(?: (?P<after>{_NUMBER}))?(?: (?:die|dice))?{_WORD_END}"
)


@dataclass
class Aim:
    """A target, and how it was typed."""

    at: int
    target: Target
    number_typed: int  # 7 in <7, where the target's number is 6
    as_in_rulebooks: bool  # 4+ or words, as against >=4
    step: str = ""  # the stem of the word that names it: hit, wound, sav, succe or need


@dataclass
class Reroll:
    at: int
    faces: list[int]  # none to reroll every failure
    step: str
    targets_before: int


@dataclass
class Modifier:
    """What may also be written straight after the dice, such as kh3 or e6."""

    at: int
    kind: str
    number: int | None


@dataclass
class Instructions:
    aims: list[Aim] = field(default_factory=list)
    rerolls: list[Reroll] = field(default_factory=list)
    modifiers: list[Modifier] = field(default_factory=list)


def read_instructions(scan: Scanner) -> Instructions | None:
    """Every instruction up to the label, or None if there is none."""
    start = scan.at
    if start == len(scan.text):
        return None
    read = Instructions()
    end = start
    while True:
        scan.take(_JOINER)
        if _read_aim(scan, read):
            end = scan.at
            if read.aims[-1].step not in ("hit", "wound", "sav") and (named := scan.take(_TARGETS_STEP)):
                read.aims[-1].step = named[1]
                # At the end of 10d6 3+ to hit, those words are the label. In a chain of named steps they are not.
                if any(aim.step for aim in read.aims[:-1]):
                    end = scan.at
        elif _read_reroll(scan, read) or _read_modifier(scan, read):
            end = scan.at
        else:
            scan.at = end
            return read if end > start else None


def _numbers(text: str) -> list[int]:
    return [_NUMBER_WORDS.get(word) or int(word) for word in re.findall(_NUMBER, text)]


def _read_aim(scan: Scanner, read: Instructions) -> bool:
    at = scan.at
    if found := scan.take(_COMPARISON):
        sign = found[2] or "≥"
        typed = int(found[1] or found[3])
        number = typed + {">": 1, "<": -1}.get(sign, 0)
        read.aims.append(Aim(at, Target(_SIGNS.get(sign, sign), number), max(typed, number), as_in_rulebooks=False))
        return True
    for pattern in _TARGETS:
        if found := scan.take(pattern):
            (number,) = _numbers(found["face"])
            step = found.groupdict().get("step", "")
            read.aims.append(Aim(at, Target("≥", number), number, as_in_rulebooks=True, step=step))
            return True
    return False


def _read_reroll(scan: Scanner, read: Instructions) -> bool:
    at = scan.at
    found = _REROLL.match(scan.text, at)
    if not found or not (found["failures"] or found["step"] or found["faces"]):
        return False
    if found["faces"] and found["faces"].isalpha() and not found["faces"].endswith("s"):
        # Reroll one is a number of dice, where reroll ones is a face.
        return False
    scan.at = found.end()
    step = found["step"] or found["last_step"] or ""
    if "miss" in (found["failures"] or ""):
        step = step or "hit"
    read.rerolls.append(Reroll(at, _numbers(found["faces"] or ""), step, len(read.aims)))
    return True


def _read_modifier(scan: Scanner, read: Instructions) -> bool:
    at = scan.at
    if found := scan.take(_SELECTION):
        kind = ("d" if found["drop"] else "k") + found["end"][0]
        (number,) = _numbers(found["before"] or found["after"] or "1")
        read.modifiers.append(Modifier(at, kind, number))
        return True
    for pattern in _EXPLOSIONS:
        if found := scan.take(pattern):
            face = found.groupdict().get("face")
            read.modifiers.append(Modifier(at, "e", _numbers(face)[0] if face else None))
            return True
    return False
