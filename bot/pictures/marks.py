"""Marks such as [A], which stand in a picture for the names that its font can't draw.

A view holds a name in a field called `name`, or as the key of a dict. So a new kind of picture needs nothing here.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, product
from string import ascii_uppercase

from rules.core.notice import Picture


def give(frames: Sequence[Picture]) -> dict[str, str]:
    """A mark for each name that needs one. They go by alphabet, so that a change of rank changes nobody's mark."""
    names = {name for frame in frames for name in _names(json.loads(frame.data))}
    if all(name.isascii() for name in names):
        return {}
    # Imported on first use, to keep Pillow out of an idle bot's memory.
    from bot.pictures.lettering import missing

    lacking = missing("".join(names))
    undrawable = sorted(name for name in names if not lacking.isdisjoint(name))
    unused = (mark for mark in _every_mark() if not any(mark in name for name in names))
    return dict(zip(undrawable, unused, strict=False))


def marked(picture: Picture, marks: Mapping[str, str]) -> Picture:
    """The picture with each mark in front of its name, where shortening the name can't remove it."""
    if not marks:
        return picture
    labels = {name: f"{mark} {name}" for name, mark in marks.items()}
    return Picture(kind=picture.kind, data=json.dumps(_renamed(json.loads(picture.data), labels)), alt=picture.alt)


def _every_mark() -> Iterator[str]:
    for length in count(1):
        for letters in product(ascii_uppercase, repeat=length):
            yield f"[{''.join(letters)}]"


def _names(view: object) -> Iterator[str]:
    if isinstance(view, list):
        for each in view:
            yield from _names(each)
    elif isinstance(view, dict):
        for key, value in view.items():
            if key == "name" and isinstance(value, str):
                yield value
            else:
                yield key
                yield from _names(value)


def _renamed(view: object, labels: Mapping[str, str]) -> object:
    if isinstance(view, list):
        return [_renamed(each, labels) for each in view]
    if not isinstance(view, dict):
        return view
    renamed: dict[str, object] = {}
    for key, value in view.items():
        if key == "name" and isinstance(value, str):
            renamed[key] = labels.get(value, value)
        else:
            renamed[labels.get(key, key)] = _renamed(value, labels)
    return renamed
