"""Naming fighters, whether or not the gang lists them here, and adding them to it."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any, ClassVar

from rules.core.action import Action
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.ref import Choice, Filled, Named, Ref
from rules.core.words.names import find, fold, match
from rules.core.words.text import bold, command
from rules.games.necromunda.state import Condition, Fighter, Gang, Hive
from rules.lists.roster import MOST_LIVING, NAME_LENGTH, TEXT_LENGTH
from rules.lists.sheets import MOST_INJURIES, MOST_XP, items

MOST_DEAD = 30
_MOST_PARTS = 4  # of a name that has commas in it
STATES = {
    "fit": "fit",
    "recovery": "in recovery",
    "critical": "critically injured",
    "unavailable": "unavailable",
    "dead": "dead",
}
TEXTS = ("gear", "skills", "advances", "notes")
FORM = {"form": True}


class FormAction(Action[Hive]):
    form: bool = False  # it came from a button's form, and not from its command


class FighterRef(Ref[Hive, Fighter]):
    """One of the gang's own fighters."""

    noun = "fighter"
    suggested: ClassVar[tuple[Condition, ...]] = ("fit", "recovery", "critical", "unavailable", "dead")

    @classmethod
    def among(cls, hive: Hive, seat: str | None, filled: Filled) -> Iterable[Named[Fighter]]:
        fighters = hive.gangs[seat].fighters if seat in hive.gangs else []
        for each in (*fighters, *filled.get("elsewhere", ())):
            yield Named(each.id, each.name, each, cls.label(each), offered=each.state in cls.suggested)

    @classmethod
    def label(cls, fighter: Fighter) -> str:
        return f"{fighter.name} · {fighter.role}" if fighter.role else fighter.name

    @classmethod
    def suggest(cls, hive: Hive, seat: str | None, filled: Filled) -> Iterable[Choice]:
        # A form's menu would shut out the fighters that a gang keeps elsewhere, so those gangs get a text box.
        if filled.get("form") and seat in hive.gangs and not hive.gangs[seat].lists_all:
            return []
        return super().suggest(hive, seat, filled)

    def choose(self, known: Sequence[Named[Fighter]]) -> Named[Fighter]:
        if not known:
            raise Refused(
                f"You list no fighters here. Add them with {command('gang import')} or {command('gang hire')}."
            )
        by_name = {each.name: each for each in known}
        return by_name[match(self, by_name, "fighter of yours")]


class LivingFighter(FighterRef):
    suggested: ClassVar[tuple[Condition, ...]] = ("fit", "recovery", "critical", "unavailable")

    def resolve(self, hive: Hive, ctx: Context, /, **filled: Any) -> Fighter:
        fighter = super().resolve(hive, ctx, **filled)
        if fighter.state == "dead":
            raise Refused(f"{fighter.name} is dead. Choose a living fighter.")
        return fighter


class AnyFighter(LivingFighter):
    """In a gang that keeps fighters elsewhere, a name that is not known here is one of those."""

    def resolve(self, hive: Hive, ctx: Context, /, **filled: Any) -> Fighter:
        gang = hive.gangs[ctx.seat]
        if gang.lists_all or gang.fighter(self):
            return super().resolve(hive, ctx)
        return super().resolve(hive, ctx, elsewhere=[kept_elsewhere(gang, str(self), ctx)])


class FitFighter(AnyFighter):
    """Something is about to happen to them, so one who is kept elsewhere is noted in the gang."""

    suggested = ("fit",)

    def resolve(self, hive: Hive, ctx: Context, /, **filled: Any) -> Fighter:
        gang = hive.gangs[ctx.seat]
        fighter = super().resolve(hive, ctx)
        if fighter.state != "fit":
            until = " until the downtime of your next main battle" if fighter.state == "recovery" else ""
            ctx.forbid(f"{fighter.name} is {STATES[fighter.state]}{until}. Choose a fighter who is fit.")
        if not gang.with_ids(fighter.id):
            add(gang, fighter)
        return fighter

    def in_turn(self, hive: Hive, ctx: Context, *, ticked: bool) -> list[Fighter | None]:
        """Several, in the order that they roll in. In a replay one who is gone is None, and still uses a die."""
        gang = hive.gangs[ctx.seat]
        names = [each.name for each in gang.fighters]

        def ordered() -> list[str]:
            parts = self.split_among(names)
            if not (ticked and gang.lists_all):
                return parts
            # Discord may hand over ticked names in any order, so they go as the form lists them.
            places = {fold(name): place for place, name in enumerate(names)}
            return sorted(parts, key=lambda part: places.get(fold(part), 0))

        parts = ctx.memory.once(f"each {self.noun}: {self}", ordered)
        found = dict(ctx.for_each(range(len(parts)), lambda at: (at, FitFighter(parts[at]).resolve(hive, ctx))))
        return [found.get(at) for at in range(len(parts))]

    def split_among(self, names: Sequence[str]) -> list[str]:
        """A name with commas of its own can be one of several."""
        parts = [part.strip() for part in self.split(",") if part.strip()]
        if not parts:
            raise Refused("Name a fighter.")
        found = []
        while parts:
            sizes = range(min(len(parts), _MOST_PARTS), 1, -1)
            size = next((size for size in sizes if find(",".join(parts[:size]), names)), 1)
            found.append(", ".join(parts[:size]))
            del parts[:size]
        return found


def id_by_name(gang: Gang, name: str, ctx: Context) -> str:
    """For a fighter who was in the gang before we heard of them.

    It does not depend on which entry named them first, so undoing that entry leaves the later ones standing.
    """
    id_ = f"~{fold(name)}"
    return f"{ctx.entry}{id_}" if gang.with_ids(id_) else id_


def kept_elsewhere(gang: Gang, name: str, ctx: Context) -> Fighter:
    return Fighter(id=id_by_name(gang, name, ctx), name=name, listed=False)


def unnamed(gang: Gang) -> str:
    """What to call a fighter whom the gang has not named."""
    names = ("Unnamed fighter" if number == 1 else f"Unnamed fighter {number}" for number in count(1))
    return next(each for each in names if not gang.fighter(each))


def add(gang: Gang, fighter: Fighter) -> Fighter:
    if len(fighter.name) > NAME_LENGTH:
        raise Refused(f"A fighter's name may be at most {NAME_LENGTH} characters.")
    check_size(len(gang.living) + 1)
    gang.fighters = [*without_long_dead(gang.fighters), fighter]
    return fighter


def add_xp(fighter: Fighter, xp: int, ctx: Context) -> str:
    """Returns the working."""
    before = fighter.xp
    if not 0 <= before + xp <= MOST_XP:
        ctx.forbid(f"{fighter.name} has {before} XP, so {xp:+} would not leave from 0 to {MOST_XP}.")
    fighter.xp = min(max(0, before + xp), MOST_XP)
    return f"{bold(fighter.xp)} XP = {before} {'+' if xp > 0 else '−'} {abs(fighter.xp - before)}"


def add_cost(gang: Gang, fighter: Fighter, credits: int) -> None:
    if fighter.listed:
        fighter.cost = max(0, fighter.cost + credits)
    else:
        gang.unlisted = max(0, gang.unlisted + credits)


def check_size(living: int) -> None:
    if living > MOST_LIVING:
        raise Refused(f"A gang has at most {MOST_LIVING} living fighters.")


def without_long_dead(fighters: Sequence[Fighter]) -> list[Fighter]:
    dead = [each.id for each in fighters if each.state == "dead"]
    forgotten = set(dead[:-MOST_DEAD])
    return [each for each in fighters if each.id not in forgotten]


def describe(fighter: Fighter, *, flesh_wound: bool = False) -> str:
    facts = [bold(fighter.name)]
    if fighter.role:
        facts.append(fighter.role)
    if fighter.listed:
        facts.append(f"{fighter.cost} credits")
    notes = [f"{fighter.xp} XP"] if fighter.xp else []
    notes += fighter.injuries
    if flesh_wound:
        notes.append("flesh wound")
    if fighter.state != "fit":
        notes.append(bold(STATES[fighter.state]))
    return "\n↳ ".join(" · ".join(row) for row in (facts, notes) if row)


def in_full(fighter: Fighter, *, flesh_wound: bool = False) -> str:
    texts = (f"{field.capitalize()}: {text}" for field in TEXTS if (text := getattr(fighter, field)))
    return "\n↳ ".join((describe(fighter, flesh_wound=flesh_wound), *texts))


def read_injuries(typed: str) -> list[str]:
    return items(typed)[-MOST_INJURIES:]


def read_text(typed: str) -> str:
    return "" if fold(typed) in ("none", "-") else typed


def write_down(fighter: Fighter, field: str, text: str, ctx: Context) -> None:
    """Add to their gear, skills or advances."""
    longer = ", ".join(filter(None, (getattr(fighter, field), text)))
    if len(longer) > TEXT_LENGTH:
        ctx.forbid(
            f"A fighter has at most {TEXT_LENGTH} characters of {field}. {command('gang fighter')} rewrites them."
        )
    setattr(fighter, field, longer)
