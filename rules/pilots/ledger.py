"""The bank. Every credit moves through a Receipt, and so has a line in the pilot's ledger."""

import json

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.text import bold
from rules.pilots.state import Line, Squadron

_PAGE = 10


def signed(amount: int) -> str:
    return f"{amount:+}".replace("-", "−") if amount else "0"


def _filed(squadron: Squadron, seat: str) -> list[tuple[str, int, str]]:
    table = f"ledger {seat}"
    return json.loads(squadron.table(table)) if table in squadron.tables else []


def lines(squadron: Squadron, seat: str) -> list[Line]:
    older = [Line(entry=entry, amount=amount, text=text) for entry, amount, text in _filed(squadron, seat)]
    return older + squadron.pilots[seat].ledger


class Receipt:
    def __init__(self, squadron: Squadron, seat: str, ctx: Context) -> None:
        self._squadron, self._seat, self._entry = squadron, seat, ctx.entry
        self._opening = squadron.pilots[seat].bank
        self._lines: list[Line] = []

    def add(self, amount: int, text: str) -> None:
        squadron, pilot = self._squadron, self._squadron.pilots[self._seat]
        if len(pilot.ledger) >= _PAGE:
            # Full pages go into a table, which keeps them out of every snapshot.
            page = [(line.entry, line.amount, line.text) for line in pilot.ledger]
            squadron.put_table(f"ledger {self._seat}", json.dumps(_filed(squadron, self._seat) + page))
            pilot.ledger = []
        line = Line(entry=self._entry, amount=amount, text=text)
        pilot.bank += amount
        pilot.ledger.append(line)
        self._lines.append(line)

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
