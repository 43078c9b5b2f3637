"""Purses: a balance with the lines that led to it, for credits, reputation or any other count."""

from typing import ClassVar, NamedTuple

from rules.core.context import Context
from rules.core.fact import Adjustment, Fact, whole
from rules.core.model import Model
from rules.core.state import State
from rules.core.words.text import bold

_PAGE = 8


class Line(NamedTuple):
    entry: str
    amount: int
    text: str


class Page(Model):
    """Older lines. Pages are kept with the campaign's texts, so that its snapshots do not grow with its ledgers."""

    lines: list[tuple[str, int, str]]
    earlier: str


def signed(amount: int) -> str:
    return f"{amount:+}".replace("-", "−") if amount else "0"


class Purse(Model):
    """A game makes a subclass for each of its currencies."""

    unit: ClassVar[str]  # follows a number: "credits"
    most: ClassVar[int] = 1_000_000  # that the GM may set

    balance: int = 0
    lines: list[tuple[str, int, str]] = []  # the newest. Plain tuples, since every move parses every purse
    earlier: str = ""  # the digest of the page before them

    def add(self, amount: int, text: str, ctx: Context) -> Line:
        """Income, or a loss that the rules impose."""
        if len(self.lines) >= _PAGE:
            self.earlier = ctx.state.texts.put(Page(lines=self.lines, earlier=self.earlier).model_dump_json())
            self.lines = []
        line = Line(ctx.entry, amount, text)
        self.balance += amount
        self.lines.append(line)
        ctx.postings.append((self, line))
        return line

    def pay(self, price: int, text: str, ctx: Context, refusal: str = "") -> Line:
        """Spend, unless that would overdraw it. What a correction makes unaffordable stands, as a debt."""
        if price > 0 and price > self.balance:
            ctx.forbid(refusal or f"That costs {price} {self.unit}, and you have {self.balance}.")
            ctx.overdrawn = True
            ctx.remark(
                f"Paying {price} {self.unit} leaves a debt of {price - self.balance}, which stops more spending."
            )
        return self.add(-price, text, ctx)

    def moved(self, ctx: Context) -> list[Line]:
        """The lines that this move has added."""
        return [line for purse, line in ctx.postings if purse is self]

    @property
    def now(self) -> str:
        return f"Now {bold(f'{self.balance} {self.unit}')}."

    def working(self, ctx: Context, *, gained: str = "Received") -> list[str]:
        """What this move did to the balance. A lone line is not named, since the card's title has it."""
        lines = self.moved(ctx)
        if len(lines) > 1:
            return [*(f"{signed(line.amount)} {self.unit}: {line.text}" for line in lines), self.now]
        amount = sum(line.amount for line in lines)
        if not amount:
            return [self.now]
        return [f"{gained if amount > 0 else 'Paid'} {abs(amount)} {self.unit}. {self.now}"]

    def ledger(self, state: State) -> list[Line]:
        """Every line, oldest first."""
        pages = [Page(lines=self.lines, earlier=self.earlier)]
        while pages[-1].earlier:
            pages.append(Page.model_validate_json(state.texts[pages[-1].earlier]))
        return [Line(*line) for page in reversed(pages) for line in page.lines]

    def fact(self, seat: str | None, what: str) -> Fact:
        def take(adjustment: Adjustment) -> None:
            wanted = whole(adjustment.typed, what, self.balance, min(self.balance, 0), self.most)
            self.add(wanted - self.balance, f"Adjusted by the GM. Reason: {adjustment.reason}", adjustment.ctx)

        return Fact(seat, what, self.balance, absent=0, take=take)
