"""A journal's table of contents, kept between commands so that their cost does not grow with the history."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rules.core.undo.corrections import Undo
from rules.core.undo.journal import LOST, Entry
from rules.core.words.names import handle


class Line(NamedTuple):
    """An entry's heading: enough to choose which entries to read whole."""

    id: int
    label: str
    member: int | None
    seat: str | None
    kind: str
    format: int
    replayable: bool


@dataclass
class Contents:
    """Headings never change, so this only grows."""

    lines: list[Line] = field(default_factory=list)
    index: dict[str, int] = field(default_factory=dict)  # by label
    handles: dict[int, int] = field(default_factory=dict)  # the same, by the label's handle
    undos: list[tuple[str, Undo]] = field(default_factory=list)
    public: list[int] = field(default_factory=list)
    secret: dict[str | None, list[int]] = field(default_factory=dict)  # by the seat that acted

    def add(self, line: Line) -> None:
        index = len(self.lines)
        self.lines.append(line)
        self.index[line.label] = index
        self.handles[handle(line.label)] = index
        if line.label.isdigit():
            self.public.append(index)
        else:
            self.secret.setdefault(line.seat, []).append(index)

    def add_undo(self, entry: Entry) -> None:
        if entry.kind == LOST:
            index = self.index[entry.label]
            self.lines[index] = self.lines[index]._replace(kind=LOST)
            return
        if entry.kind == Undo.kind:
            self.undos.append((entry.label, Undo.model_validate(entry.action)))
            return
        # Going back after damage strikes out the moves that were lost.
        between = self.lines[self.index[entry.action["entry"]] + 1 : self.index[entry.label]]
        if lost := [line.label for line in between if line.kind != Undo.kind]:
            self.undos.append((entry.label, Undo(target=lost[0], start=lost[0], dropped=lost[1:])))
