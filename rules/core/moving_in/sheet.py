"""A spreadsheet with a row for each seat, as it is kept between its preview and its acceptance."""

from rules.core.fact import Fact
from rules.core.model import Model, Refused
from rules.core.words.names import fold
from rules.core.words.text import clean, shorten


class Cell(Model):
    """Its text, and what that means if the column turns out to hold numbers, or yes and no."""

    heading: str
    text: str
    number: int | None = None
    flag: bool | None = None

    def holds(self, fact: Fact) -> bool:
        """Whether it says what the fact already is."""
        if isinstance(fact.value, int):
            return self.number == fact.value
        typed = self.typed_for(fact)
        value = clean(fact.value)
        # In a list, +Card and -Card are changes.
        return typed == value or (typed[0] not in "+-−" and fold(typed) == fold(value))

    def typed_for(self, fact: Fact) -> str:
        """As the GM would type it for /gm adjust."""
        if isinstance(fact.value, str):
            is_flag = self.flag is not None and list(fact.choices) == ["yes", "no"]
            return ("yes" if self.flag else "no") if is_flag else self.text
        if self.number is None:
            raise Refused(f"It should be a whole number, not “{shorten(self.text, 30)}”.")
        # There a sign counts from the present value, and in a spreadsheet it does not.
        return str(self.number) if self.number >= 0 else f"{self.number - fact.value:+}"


class SeatRow(Model):
    place: str  # the file and its line
    name: str
    cells: list[Cell]  # without the empty ones

    def given(self, heading: str) -> Cell | None:
        return next((cell for cell in self.cells if fold(cell.heading) == fold(heading)), None)


class Sheet(Model):
    rows: list[SeatRow]
    left_out: list[str] = []  # a sentence for each part of the file that is no seat's
