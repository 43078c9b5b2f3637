"""The bank. Every credit moves through a Receipt, and so has a line in the pilot's ledger."""

from typing import Annotated, NamedTuple

from pydantic import Field

from rules.core.action import Option, Query, seat_names
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.state import ANY_PHASE
from rules.core.words.names import match
from rules.core.words.text import bold, command, count, listing
from rules.games.pilots.state import REBEL_COLOUR, Squadron

_PAGE, _SHOWN = 6, 12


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
        digest, _, page = squadron.texts[digest].partition("\n")
        pages.append(page)
    rows = "".join(reversed(pages)).splitlines()
    return [Line(entry, int(amount), text) for entry, amount, text in (row.split("\t") for row in rows)]


def _post(squadron: Squadron, seat: str, line: Line) -> None:
    pilot = squadron.pilots[seat]
    if pilot.ledger.count("\n") >= _PAGE:
        # Full pages go into a table, which keeps them out of every snapshot. Each begins with the digest of the one
        # before, so that no line is stored twice.
        squadron.put_table(f"ledger {seat}", f"{_newest_page(squadron, seat)}\n{pilot.ledger}")
        pilot.ledger = ""
    pilot.bank += line.amount
    pilot.ledger += f"{line.entry}\t{line.amount}\t{line.text}\n"


def set_bank(squadron: Squadron, seat: str, bank: int) -> None:
    """The GM's adjustment. Its line has no entry or reason until `sign` gives them."""
    _post(squadron, seat, Line("", bank - squadron.pilots[seat].bank, ""))


def sign(squadron: Squadron, entry: str, text: str) -> None:
    for pilot in squadron.pilots.values():
        if pilot.ledger.endswith("\t\n"):
            *earlier, unsigned = pilot.ledger.splitlines(keepends=True)
            pilot.ledger = f"{''.join(earlier)}{entry}{unsigned[:-1]}{text}\n"


class Receipt:
    def __init__(self, squadron: Squadron, seat: str, ctx: Context) -> None:
        self._squadron, self._seat, self._entry = squadron, seat, ctx.entry
        self._lines: list[Line] = []

    def add(self, amount: int, text: str) -> None:
        self._lines.append(Line(self._entry, amount, text))
        _post(self._squadron, self._seat, self._lines[-1])

    def pay(self, price: int, what: str) -> None:
        if price > (bank := self._squadron.pilots[self._seat].bank):
            raise Refused(f"That costs {price} GC, and you have {bank}{' with the trade-in' * bool(self._lines)}.")
        self.add(-price, what)

    @property
    def balance(self) -> str:
        return f"Now {bold(f'{self._squadron.pilots[self._seat].bank} GC')}."

    @property
    def itemised(self) -> list[str]:
        """A lone item is not named, since the card's title has it."""
        if len(self._lines) > 1:
            return [*(f"{signed(line.amount)} GC: {line.text}" for line in self._lines), self.balance]
        amount = self._lines[0].amount
        return [f"{'Received' if amount > 0 else 'Paid'} {abs(amount)} GC. " * bool(amount) + self.balance]


class ShowLedger(Query[Squadron]):
    """See where every credit came from and went."""

    kind = "pilot ledger"
    by = "anyone"
    phases = ANY_PHASE

    player: Annotated[str | None, Option("Whose; your own if left out", seat_names)] = None
    page: Annotated[int, Option("1 is the newest"), Field(ge=1)] = 1

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        seat = match(self.player, squadron.seats, "player", squadron.playing) if self.player else ctx.acting
        if seat is None:
            raise Refused(f"You have no ledger of your own. Name a player: {listing(squadron.playing, 'or')}.")
        newest, skipped = lines(squadron, seat)[::-1], (self.page - 1) * _SHOWN
        pages = max(1, -(-len(newest) // _SHOWN))
        if self.page > pages:
            raise Refused(f"That ledger has {count(pages, 'page')}.")
        balance = squadron.pilots[seat].bank
        rows = [f"Now {bold(f'{balance} GC')}. Newest first:"]
        balance -= sum(line.amount for line in newest[:skipped])
        for line in newest[skipped : skipped + _SHOWN]:
            rows.append(f"{bold(signed(line.amount))} → {balance} GC · #{line.entry}\n↳ {line.text}")
            balance -= line.amount
        if self.page < pages:
            rows.append(f"Older: {command(f'pilot ledger page:{self.page + 1}')}.")
        ctx.tell(EVERYONE, Card(title=f"Ledger: {seat}", lines=rows, colour=REBEL_COLOUR))
