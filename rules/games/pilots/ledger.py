"""/pilot ledger: the lines of a pilot's purse, a page at a time."""

from math import ceil
from typing import Annotated

from pydantic import Field

from rules.core.action import Option, Query
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Topic
from rules.core.purse import signed
from rules.core.state import ANY_PHASE
from rules.core.undo.adjust import AnySeatRef
from rules.core.words.text import bold, command, count, listing
from rules.games.pilots.news import EMPORIUM
from rules.games.pilots.state import REBEL_COLOUR, Squadron

_SHOWN = 12


class ShowLedger(Query[Squadron]):
    """See where every credit came from and went."""

    kind = "pilot ledger"
    by = "anyone"
    phases = ANY_PHASE

    player: Annotated[AnySeatRef | None, Option("Whose; your own if left out")] = None
    page: Annotated[int, Option("1 is the newest", span=(1, 9999)), Field(ge=1)] = 1

    def apply(self, squadron: Squadron, ctx: Context) -> None:
        seat = self.player.resolve(squadron, ctx) if self.player else ctx.acting
        if seat is None:
            raise Refused(f"You have no ledger of your own. Name a player: {listing(squadron.playing, 'or')}.")
        purse = squadron.pilots[seat].purse
        newest = purse.ledger(squadron)[::-1]
        pages = max(1, ceil(len(newest) / _SHOWN))
        if self.page > pages:
            raise Refused(f"That ledger has {count(pages, 'page')}.")
        rows = [f"{purse.now} Newest first:"]
        skipped = (self.page - 1) * _SHOWN
        balance = purse.balance - sum(line.amount for line in newest[:skipped])
        for line in newest[skipped : skipped + _SHOWN]:
            entry = f" · #{line.entry}" if line.entry else ""
            rows.append(f"{bold(signed(line.amount))} → {balance} GC{entry}\n↳ {line.text}")
            balance -= line.amount
        if self.page < pages:
            rows.append(f"Older: {command(f'pilot ledger page:{self.page + 1}')}.")
        ctx.tell(
            EVERYONE, Card(title=f"Ledger: {seat}", lines=rows, colour=REBEL_COLOUR), ask=[Topic(EMPORIUM, seat=seat)]
        )
