"""A list too long for one menu: a box to type a name or to search in, above menus to browse."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot.ui import fields
from bot.ui.controls import MENU
from bot.ui.fields import Field, Question
from rules.core.ref import Choice
from rules.core.words.names import find, fold
from rules.core.words.text import listing, shorten


def box_id(name: str) -> str:
    return f"{name}:typed"


@dataclass
class Search:
    """What was typed in the box, sorted out."""

    names: list[str] = field(default_factory=list)  # whole names, and any that only the rules can judge
    terms: list[str] = field(default_factory=list)  # parts of a name or a label, such as a kind
    found: list[Choice] = field(default_factory=list)  # what those parts match

    @property
    def quoted(self) -> str:
        return listing([f"“{shorten(term, 30)}”" for term in self.terms], "or")


def search(typed: str, offered: Sequence[Choice], *, many: bool) -> Search:
    values = [each.value for each in offered]
    parts = re.split("[,;\n]", typed) if many and not find(typed, values) else [typed]
    whole = {fold(value) for value in values}
    texts = {each: f"{fold(each.value)} {fold(each.label)}" for each in offered}
    result = Search()
    for part in filter(None, map(str.strip, parts)):
        wanted = fold(part)
        found = [each for each in offered if wanted in texts[each]]
        if wanted in whole or not found:
            result.names.append(part)
        else:
            result.terms.append(part)
            result.found += [each for each in found if each not in result.found]
    return result


def controls(
    question: Question, offered: Sequence[Choice], chosen: Sequence[str], typed: str, room: int
) -> list[Field]:
    """At most `room` fields. After a search the menus hold only what it found, and what was chosen before."""
    result = search(typed, offered, many=question.many)
    if result.terms:
        return _narrowed(question, offered, chosen, result, room)
    if len(offered) > MENU * (room - 1):
        return [_box(question, offered, ", ".join(filter(None, [*chosen, typed])))]
    optional = replace(question, required=False)
    return [_box(optional, offered, typed), *_menus(optional, offered, chosen)]


def _narrowed(
    question: Question, offered: Sequence[Choice], chosen: Sequence[str], result: Search, room: int
) -> list[Field]:
    by_name = {fold(each.value): each for each in offered}
    kept = [by_name[fold(name)] for name in (*chosen, *result.names) if fold(name) in by_name]
    unknown = [name for name in result.names if fold(name) not in by_name]
    if not question.many:
        # Whoever searched was looking for something else.
        kept = []
    if len(result.found) == 1:
        kept += result.found
    listed = list(dict.fromkeys([*kept, *result.found]))
    menu_room = max(room - 1, 1)
    shown = listed[: MENU * menu_room]
    note = f"What matches {result.quoted}"
    if len(shown) < len(listed):
        note = f"The first {len(shown)} of {len(listed)} that match {result.quoted}"
    optional = replace(question, required=False)
    menus = _menus(optional, shown, [each.value for each in kept], note)
    if room == 1:
        return menus
    return [_box(optional, offered, ", ".join(unknown)), *menus]


def _box(question: Question, offered: Sequence[Choice], text: str) -> Field:
    hint = f"Or part of one, to search all {len(offered)}"
    label = f"{question.label}: type names" if question.many else f"{question.label}: type a name"
    return fields.text_box(replace(question, id=box_id(question.id), label=label), text, hint=hint)


def _menus(question: Question, offered: Sequence[Choice], chosen: Sequence[str], note: str = "") -> list[Field]:
    ordered = sorted(offered, key=_alphabetical)
    total = math.ceil(len(ordered) / MENU)
    size = math.ceil(len(ordered) / total)
    menus = []
    for number in range(total):
        part = ordered[number * size : (number + 1) * size]
        id_ = f"{question.id}:{number}" if number else question.id
        label = f"List {number + 1} of {total}: {_span(part)}" if total > 1 else question.label
        menus.append(fields.menu(replace(question, id=id_, label=label, help=note), part, chosen))
    return menus


def _alphabetical(choice: Choice) -> str:
    """Squad 2 comes before Squad 10."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(6), choice.label.casefold())


def _span(part: Sequence[Choice]) -> str:
    """What a menu holds, by how its labels begin: with a name, or with a kind that many share."""
    pieces = [re.split(": ?| · ", each.label) for each in part]
    heads = list(dict.fromkeys(each[0] for each in pieces))
    first, last = pieces[0], pieces[-1]
    if len(heads) == 1 and first[1:] and last[1:]:
        return f"{shorten(heads[0], 8)}, {shorten(first[1], 9)} to {shorten(last[1], 9)}"
    if len(heads) <= 2:
        return " and ".join(shorten(head, 13) for head in heads)
    return f"{shorten(heads[0], 14)} to {shorten(heads[-1], 14)}"
