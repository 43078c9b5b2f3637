"""The contract between the core and a ruleset."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from typing import Any, Generic

from rules.core.action import Action, S
from rules.core.context import Context
from rules.core.fact import Fact
from rules.core.model import Refused
from rules.core.notice import Card
from rules.core.prompt import Prompt
from rules.core.state import Battle
from rules.core.upload import Upload
from rules.core.words.text import bold, command, listing


@dataclass(frozen=True)
class Standings:
    card: Card
    columns: Sequence[str]
    rows: Sequence[Sequence[str | int]]


class Ruleset(ABC, Generic[S]):
    """A game. Its rules live in its actions and in the hooks below, and are pure: no I/O, clock or randomness."""

    key: str
    title: str
    credit: str
    state: type[S]
    actions: Sequence[type[Action[Any]]]
    # Its own actions, with the same options, to run in place of shared commands.
    instead: Mapping[type[Action[Any]], type[Action[Any]]] = {}
    groups: Mapping[str, str] = {}  # its own top-level commands, with their descriptions
    topics: Mapping[str, Sequence[str]]  # for /help; the first is the overview
    score = ""  # the column of the standings that the chronicle charts, if not the one after the name
    seat_noun = "side"
    founds_seats = False  # players found seats of their own, and do not join sides that exist already
    most_seats = 24
    fog_of_war = False  # rosters and maps are private, the GM holds no seat, and only the GM admits latecomers
    period_setting = "turn"  # the setting that holds the time between deadlines; empty if they do not repeat

    @abstractmethod
    def create(self, name: str, gm: int, file: Upload | None, ctx: Context) -> S:
        """A new lobby, with its maps and tables copied in."""

    @abstractmethod
    def start(self, state: S, ctx: Context, /) -> None:
        """Begin play and announce it, or refuse."""

    @abstractmethod
    def prompts(self, state: S, /) -> Iterable[Prompt]:
        """The ruleset's own prompts, most pressing first. The core adds those for the lobby and for results."""

    def view(self, state: S, seat: str | None, gm: bool, /) -> S:
        """The state as this seat may know it. Cards and suggestions are made from views, and never change them."""
        return state

    @abstractmethod
    def status(self, view: S, seat: str | None, /) -> list[str]:
        """A few lines on where play stands."""

    @abstractmethod
    def roster(self, view: S, seat: str, /) -> Card: ...

    @abstractmethod
    def standings(self, view: S, /) -> Standings: ...

    @abstractmethod
    def map(self, view: S, seat: str | None, /) -> Card: ...

    def start_rolls(self, state: S, /) -> bool:
        """Whether starting throws dice that players could throw themselves."""
        return False

    def seat_founded(self, state: S, seat: str, ctx: Context, /) -> None:
        return

    def seat_left(self, state: S, seat: str, ctx: Context, /) -> None:
        """The last member has left a founded seat, which is now retired. Its open battles are already void."""
        return

    def setting_changed(self, state: S, setting: str, ctx: Context, /) -> None:
        return

    def battle_decided(self, state: S, battle: Battle, winner: str | None, ctx: Context, /) -> None:
        """Apply and announce a settled result. `winner` is a key of `battle.sides`, or None for a draw."""
        raise NotImplementedError

    def battle_cancelled(self, state: S, battle: Battle, ctx: Context, /) -> None:
        """A battle was withdrawn or voided, and the core has said so."""
        return

    def result_without_battle(self, state: S, winner: str, ctx: Context, /) -> None:
        """`/result winner` while no battle is open."""
        raise Refused(f"No battle is open, so there is no result to report. {command('status')} shows what is next.")

    def timer_due(self, state: S, timer: str, ctx: Context, /) -> None:
        """A timer has run out, perhaps long ago. Unless it is set again or cleared, it stays, marked as lapsed."""
        return

    def facts(self, view: S, /) -> Iterable[Fact]:
        """Every number, owner and status on show. /gm adjust sets them; history and undo say how they changed."""
        table = self.standings(view)
        return [
            Fact(str(name), *pair) for name, *row in table.rows for pair in zip(table.columns[1:], row, strict=True)
        ]

    def adjusted(self, state: S, ctx: Context, /) -> None:
        """The GM has set a fact, and the core has said so. Apply what follows from it, such as a victory, or refuse."""
        return

    def era(self, state: S, /) -> object:
        """Undo never reaches back past a change of this, such as a turn whose secrets are now known."""
        return None

    def honours(self, view: S, /) -> list[str]:
        """For the chronicle. By default, who leads each column of the standings."""
        table = self.standings(view)
        lines = []
        for column, title in enumerate(table.columns):
            scores = {str(row[0]): score for row in table.rows if isinstance(score := row[column], int)}
            if best := max(scores.values(), default=0):
                leaders = listing(bold(name) for name, score in scores.items() if score == best)
                lines.append(f"Most {title.replace('_', ' ')}: {leaders}, with {best}.")
        return lines

    @property
    def keeps_secrets(self) -> bool:
        return type(self).view is not Ruleset.view

    def demo(self) -> str:
        """The script that opens `adjutant demo`."""
        package = type(self).__module__.rpartition(".")[0]
        return resources.files(package).joinpath("demo.txt").read_text("utf-8")
