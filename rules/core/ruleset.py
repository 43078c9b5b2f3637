"""The contract between the core and a game. Every hook has a default that works."""

import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module, resources
from typing import Any, Generic

from rules.core import decision
from rules.core.action import Action
from rules.core.context import Context
from rules.core.decision import Decision, answers_of
from rules.core.fact import Change, Fact, Holding, changes
from rules.core.house import counters
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card
from rules.core.prompt import Answer, Prompt
from rules.core.state import Battle, Owed, S, Texts
from rules.core.time.timers import DEADLINE
from rules.core.upload import Upload
from rules.core.words.reports import Reports, line_up
from rules.core.words.text import command

Stored = dict[str, Any]


@dataclass(frozen=True)
class Upgrade:
    """Takes stored data from one format to the next, by changing it in place. It never imports a model."""

    state: Callable[[Stored, Texts], None] | None = None
    entry: Callable[[Stored], None] | None = None
    notice: Callable[[Stored], None] | None = None


def rename_timer(state: Stored, old: str, new: str) -> None:
    """For an upgrade. The timer keeps its place, since those that are due together run out in order."""
    state["timers"] = {new if name == old else name: timer for name, timer in state["timers"].items()}


@dataclass(frozen=True)
class Seating:
    noun: str = "player"
    sides: tuple[str, ...] = ()  # the seats that there are from the start. With none, players found their own
    most: int = 24
    reserved: tuple[str, ...] = ()  # words of the game's own, which no seat may be called
    holds: str = ""  # the column of the standings that counts a seat's places. /gm import takes their names in it

    @property
    def founded(self) -> bool:
        return not self.sides


@dataclass(frozen=True)
class Match:
    """How a seat opens a battle against a certain rival."""

    answer: Answer
    times: int = 1  # how many battles the seat may still open in that way


class Ruleset(Generic[S]):
    """A game. Its rules are in its actions, its decisions and these hooks, and have no I/O, clock or randomness."""

    key: str
    title: str
    state: type[S]
    actions: Sequence[type[Action[Any]]] = ()  # its decisions, and their answers, need no listing
    list_action: type[Action[Any]] | None = None  # takes a list as its `file`, for “Use as my list”
    reports: Reports[S] = Reports()
    seating = Seating()
    groups: Mapping[str, str] = {}  # the descriptions of its top-level commands, where the title will not do
    fog_of_war = False  # rosters and maps are private, the GM holds no seat, and only the GM admits latecomers
    house_rules = True  # the GM may add counters and dice tables
    upgrades: Mapping[int, Upgrade] = {}  # by the format that each reads

    def set_up(self, state: S, file: Upload | None, ctx: Context, /) -> None:
        """Prepare a new lobby. Copy maps and tables in with `put_table`, so that no upgrade alters a running game."""
        if file:
            raise Refused(f"{self.title} takes no file. Create the campaign without one.")

    def start(self, state: S, ctx: Context, /) -> None:
        """Begin play and announce it, or refuse."""
        ctx.tell(EVERYONE, Card(title=f"{state.name} begins", lines=line_up(state)))

    def start_rolls(self, state: S, /) -> bool:
        """Whether the lobby card offers to start with table dice. The command takes them either way."""
        return False

    def menus(self, state: S, /) -> Iterable[Prompt]:
        """The buttons that stand open, and that nobody owes."""
        return ()

    def own_menus(self, state: S, seat: str, /) -> Iterable[Prompt]:
        """One seat's secret menus. Unlike `menus`, they are made only when that seat's buttons are wanted."""
        return ()

    def facts(self, view: S, /) -> Iterable[Fact]:
        """Every number, owner and status on show. /gm adjust sets them; history and undo say how they changed."""
        table = self.reports.standings(view)
        for name, *row in table.rows:
            for what, value in zip(table.columns[1:], row, strict=True):
                yield Fact(str(name), what, value)

    def facts_unlike(self, view: S, other: S, /) -> Iterable[Fact]:
        """For comparing two views. A game with thousands of facts may leave out those that both have alike.

        In history, a member of a dict of models that has not changed is the same object in both.
        """
        return self.facts(view)

    def view(self, state: S, seat: str | None, gm: bool, /) -> S:
        """The state as this seat may know it. Reports and suggestions are made from views, and never change them."""
        return state

    def era(self, state: S, /) -> object:
        """Undo never reaches back past a change of this, such as a turn whose secrets are now known."""
        return None

    def chapter(self, state: S, /) -> str:
        """The turn or round that is being played, as everyone knows it. A change ends a chapter, and posts a digest."""
        deadline = state.timers.get(DEADLINE)
        return deadline.label if deadline else ""

    def seat_founded(self, state: S, seat: str, ctx: Context, /) -> None:
        return

    def move_in(self, state: S, seat: str, given: Mapping[str, str], ctx: Context, /) -> None:
        """/gm import has figures for a seat, by their folded headings. Give it whatever it needs to have such facts."""
        return

    def holdings(self, state: S, seat: str, facts: Sequence[Fact], /) -> dict[str, Holding]:
        """By name, from the map's facts and the seat's. By default, those of the map that it could be the owner of."""
        found = {}
        for fact in facts:
            nobody = next((each for each in fact.choices if each not in state.seats), None)
            if fact.seat is None and seat in fact.choices and nobody:
                found[fact.what] = Holding(fact, fact.value == seat, seat, nobody)
        return found

    def seat_left(self, state: S, seat: str, ctx: Context, /) -> None:
        """A founded seat has retired, and its open battles are void. The core then closes what it owed."""
        return

    def setting_changed(self, state: S, setting: str, ctx: Context, /) -> None:
        return

    def match(self, state: S, seat: str, rival: str, /) -> Match | None:
        """For club night's pairings: the button by which `seat` may now bring `rival` to battle, if there is one."""
        return None

    def battle_decided(self, state: S, battle: Battle, winner: str | None, ctx: Context, /) -> None:
        """Apply a settled result. `winner` is a key of `battle.sides`, or None for a draw.

        If the game announces nothing, the core does.
        """
        return

    def battle_cancelled(self, state: S, battle: Battle, ctx: Context, /) -> None:
        """A battle was withdrawn or voided, and the core has said so."""
        return

    def corrections(self, state: S, /) -> Iterable[Prompt]:
        """What /history offers for results that have no winner to swap. Each is about an id from `ctx.battles`.

        A member is offered the first that they may answer. `amendments.note` tells history of the correction.
        """
        return ()

    def no_battle(self, state: S, seat: str | None, /) -> str:
        """Why `/result winner` is refused while no battle is open."""
        return f"No battle is open, so there is no result to report. {command('status')} shows what is next."

    def timer_due(self, state: S, timer: str, ctx: Context, /) -> None:
        """A timer that is no decision's own has run out. Unless it is set again or cleared, it stays, as lapsed."""
        return

    def adjusted(self, state: S, ctx: Context, /) -> None:
        """The GM has set a fact, and the core has said so. Apply what follows from it, such as a victory, or refuse."""
        return

    def move_on(self, state: S, ctx: Context, /) -> None:
        """After every move of a live campaign: go on to the next turn or stage, if nothing now holds it up."""
        return

    def ended(self, state: S, ctx: Context, /) -> None:
        """The campaign is over, by its rules or by the GM. Put away what was under way, before the final standings."""
        return

    @property
    def keeps_secrets(self) -> bool:
        return type(self).view is not Ruleset.view

    @property
    def package(self) -> str:
        return type(self).__module__.removesuffix(".ruleset")

    @cached_property
    def decisions(self) -> list[type[Decision[Any]]]:
        """The core's, and those that are defined in the game's package."""
        return [*decisions_in("rules.core"), *self._own_decisions]

    @cached_property
    def _own_decisions(self) -> list[type[Decision[Any]]]:
        # A decision registers itself when its module is imported, and nothing else need import an implied one.
        for module in pkgutil.walk_packages(getattr(import_module(self.package), "__path__", []), f"{self.package}."):
            import_module(module.name)
        return decisions_in(self.package)

    @cached_property
    def all_actions(self) -> list[type[Action[Any]]]:
        """Its own actions, and the answers to its decisions."""
        return [*self.actions, *(each for kind in self._own_decisions for each in answers_of(kind))]

    @cached_property
    def command_groups(self) -> dict[str, str]:
        """Its own top-level commands, with their descriptions."""
        roots = (each.kind.split()[0] for each in self.all_actions if each.slash and " " in each.kind)
        return {**self.groups, **{root: self.title for root in roots if root not in ("attack", *self.groups)}}

    def all_facts(self, view: S) -> list[Fact]:
        """The game's own, and the counters that its GM has added."""
        return [*self.facts(view), *counters.facts(view)]

    @property
    def skips_like_facts(self) -> bool:
        return type(self).facts_unlike is not Ruleset.facts_unlike

    def changes(self, before: S, after: S) -> list[Change]:
        """Between two views."""
        old = [*self.facts_unlike(before, after), *counters.facts(before)]
        new = [*self.facts_unlike(after, before), *counters.facts(after)]
        return changes(old, new)

    def prompts(self, state: S) -> list[Prompt]:
        """What is owed or on offer, most pressing first, but for the seats' own menus."""
        found = list(decision.prompts(state, self.decisions))
        if state.phase != "ended":
            found += self.menus(state)
        return sorted(found, key=lambda prompt: prompt.order)

    def demo(self) -> str:
        """The script that opens `adjutant demo`."""
        return resources.files(self.package).joinpath("demo.txt").read_text("utf-8")


def decisions_in(package: str) -> list[type[Decision[Any]]]:
    kinds = (each for each in Owed.kinds.values() if f"{each.__module__}.".startswith(f"{package}."))
    return [each for each in kinds if issubclass(each, Decision)]
