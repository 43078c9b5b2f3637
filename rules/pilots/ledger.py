"""The bank. Every credit moves through a Receipt, and so has a line in the pilot's ledger."""

from typing import NamedTuple

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.text import bold
from rules.pilots.state import Squadron

_PAGE = 10


class Line(NamedTuple):
    """Stored with tabs between its parts. Names are cleaned of tabs and line breaks as they are typed."""

    entry: str
    amount: int
    text: str


def signed(amount: int) -> str:
    return f"{amount:+}".replace("-", "−") if amount else "0"


def _newest_page(squadron: Squadron, seat: str) -> str:
    return squadron.tables.get(f"ledger {seat}", "")


def lines(squadron: Squadron, seat: str) -> list[Line]:
    pages, digest = [squadron.pilots[seat].ledger], _newest_page(squadron, seat)
    while digest:
        digest, _, page = squadron.texts()[digest].partition("\n")
        pages.append(page)
    rows = "".join(reversed(pages)).splitlines()
    return [Line(entry, int(amount), text) for entry, amount, text in (row.split("\t") for row in rows)]


def reconcile(squadron: Squadron, text: str, ctx: Context) -> None:
    """Give a line to any bank that the GM has set."""
    for seat, pilot in squadron.pilots.items():
        if gap := pilot.bank - sum(line.amount for line in lines(squadron, seat)):
            pilot.bank -= gap
            Receipt(squadron, seat, ctx).add(gap, text)


class Receipt:
    def __init__(self, squadron: Squadron, seat: str, ctx: Context) -> None:
        self._squadron, self._seat, self._entry = squadron, seat, ctx.entry
        self._opening = squadron.pilots[seat].bank
        self._lines: list[Line] = []

    def add(self, amount: int, text: str) -> None:
        squadron, pilot = self._squadron, self._squadron.pilots[self._seat]
        if pilot.ledger.count("\n") >= _PAGE:
            # Full pages go into a table, which keeps them out of every snapshot. Each begins with the digest of the
            # one before, so that no line is stored twice.
            squadron.put_table(f"ledger {self._seat}", f"{_newest_page(squadron, self._seat)}\n{pilot.ledger}")
            pilot.ledger = ""
        pilot.bank += amount
        pilot.ledger += f"{self._entry}\t{amount}\t{text}\n"
        self._lines.append(Line(self._entry, amount, text))

    def pay(self, price: int, what: str) -> None:
        bank = self._squadron.pilots[self._seat].bank
        if price > bank:
            funds = (
                f"{bank} GC" if bank == self._opening else f"{self._opening} GC and {bank - self._opening} traded in"
            )
            raise Refused(f"{what} costs {price} GC, and {self._seat} has {funds}: {price - bank} short.")
        self.add(-price, what)

    @property
    def balance(self) -> str:
        steps = "".join(f" {'−' if line.amount < 0 else '+'} {abs(line.amount)}" for line in self._lines if line.amount)
        bank = bold(f"{self._squadron.pilots[self._seat].bank} GC")
        return f"Bank: {self._opening}{steps} = {bank}." if steps else f"Bank: {bank}."

    @property
    def itemised(self) -> list[str]:
        return [*(f"{signed(line.amount)} GC: {line.text}" for line in self._lines), self.balance]
