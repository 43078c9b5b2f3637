"""/gm import: a private preview, and then one entry for all that the file changes."""

from rules.core.action import Action
from rules.core.context import Context
from rules.core.decision import Decision, answer
from rules.core.fact import Fact, changes, worth_telling
from rules.core.model import Refused
from rules.core.moving_in.filling import Filling
from rules.core.moving_in.preview import Preview, preview
from rules.core.moving_in.sheet import Sheet
from rules.core.notice import EVERYONE, GM, Card, Section
from rules.core.state import State, digest_of
from rules.core.upload import Kept
from rules.core.words.text import BOLD, bold, command, count, listing, member, shorten


class ImportSheet(Action[State]):
    """Move a campaign in from a spreadsheet with a row for each seat."""

    kind = "gm import"
    slash = False
    by = "gm"
    phases = ("lobby", "live")
    secret = True

    file: Kept  # a Sheet

    def apply(self, state: State, ctx: Context) -> None:
        # A replay needs only the open decision. Its answer remembers which cells it set.
        if ctx.memory.replaying:
            ctx.open(PendingSheet(file=self.file, shown=ctx.memory.once("preview", str)))
            ctx.tell(GM, Card(title=f"Import {self.file.name}?"))
            return
        _ask(self.file, _preview(self.file, ctx), ctx)


def _reason(file: Kept) -> str:
    return f"Imported from {file.name}"


def _sheet(file: Kept, state: State) -> Sheet:
    return Sheet.model_validate_json(file.read(state))


def _preview(file: Kept, ctx: Context) -> Preview:
    found = preview(_sheet(file, ctx.state), _reason(file), ctx)
    if not found.lines:
        notes = [f"Left out: {each.replace(BOLD, '')}" for each in found.left_out[:8]]
        raise Refused("\n".join([f"{file.name} would change nothing.", *notes]))
    return found


def _digest(found: Preview) -> str:
    return digest_of("\n".join(found.lines))


def _ask(file: Kept, found: Preview, ctx: Context) -> None:
    pending = ctx.open(PendingSheet(file=file, shown=ctx.memory.once("preview", lambda: _digest(found))))
    lines = ["Nothing changes until you accept."]
    if found.founds:
        lines.append(f"In whatever the file leaves out, a new {ctx.rules.seating.noun} starts as any other does.")
    sections = [Section(title="What changes", lines=found.lines), Section(title="Left out", lines=found.left_out)]
    ctx.tell(GM, Card(title=f"Import {file.name}?", lines=lines, sections=sections), ask=[pending])


class PendingSheet(Decision[State]):
    kind = "sheet"
    by = "gm"
    secret = True
    optional = True
    phases = ("lobby", "live")

    file: Kept
    shown: str  # the digest of its preview

    def question(self, state: State) -> str:
        return f"accept {self.file.name}, or leave it"

    def stands(self, state: State) -> bool:
        """A newer file takes its place. It has an id of its own, so an old preview's button can't accept it."""
        return self is PendingSheet.open_in(state)[-1]

    @answer("Accept", style="success")
    def accept(self, state: State, ctx: Context) -> None:
        found = None if ctx.memory.replaying else _preview(self.file, ctx)
        # A replay sets only the cells that changed something, or they would overrule the correction.
        headings = ctx.memory.once("cells", lambda: found.headings if found and _digest(found) == self.shown else {})
        if not headings:
            self._ask_again(found, ctx)
            return
        rows = [row for row in _sheet(self.file, state).rows if row.name in headings]
        for row in rows:
            row.cells = [cell for cell in row.cells if cell.heading in headings[row.name]]
        seats = set(state.seats)
        before = _public_facts(state, ctx)
        Filling(rows, _reason(self.file), ctx).fill()
        founded = [seat for seat in state.seats if seat not in seats]
        self._announce(state, founded, before, ctx)
        ctx.rules.adjusted(state, ctx)

    @answer("Cancel")
    def cancel(self, state: State, ctx: Context) -> None:
        ctx.tell(GM, Card(title=f"{self.file.name} is not imported"))

    def _ask_again(self, found: Preview | None, ctx: Context) -> None:
        if found is None:
            ImportSheet(file=self.file).apply(ctx.state, ctx)
            return
        _ask(self.file, found, ctx)
        ctx.add_lines("⚠️ Play has moved on since the last preview, so check this one.")

    def _announce(self, state: State, founded: list[str], before: list[Fact], ctx: Context) -> None:
        """Everyone is told what everyone can see. If that is nothing, the entry stays the GM's secret."""
        by_seat: dict[str | None, list[str]] = {seat: [] for seat in founded}
        for change in worth_telling(changes(before, _public_facts(state, ctx))):
            is_new = change.seat in founded
            line = f"{change.what}: {change.after}" if is_new else str(change._replace(seat=None))
            by_seat.setdefault(change.seat, []).append(line)
        lines = [shorten(" · ".join([bold(seat or "The map"), *each]), 300) for seat, each in by_seat.items()]
        if founded:
            lines.append(
                f"{count(len(founded), 'seat')} to claim, with the buttons of {command('status')}: {listing(founded)}."
            )
        title = f"{member(ctx.member or state.gm)} imported {self.file.name}"
        ctx.tell(EVERYONE if lines else GM, Card(title=title, lines=lines or ["Nothing that is public has changed."]))


def _public_facts(state: State, ctx: Context) -> list[Fact]:
    return ctx.rules.all_facts(ctx.rules.view(state, None, False))
