"""Opening a battle, setting its terms, and the card that says how to play it."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from rules.core.action import Option, Query
from rules.core.battles.fighting import BattleRef, open_battle
from rules.core.battles.results import PlayBattle
from rules.core.context import Context
from rules.core.model import Refused
from rules.core.notice import EVERYONE, Card, Section, only
from rules.core.prompt import Answer, Menu, Prompt, Topic
from rules.core.time.timers import DEADLINE
from rules.core.words.text import bold, count, listing
from rules.games.planetary_empires import territory
from rules.games.planetary_empires.armies import forces, muster
from rules.games.planetary_empires.charts import (
    LARGEST,
    LOCALS,
    REVERED_HERO,
    SMALLEST,
    STRUCTURES,
    TACTICAL_GENIUS,
    Structure,
)
from rules.games.planetary_empires.decisions import Listing, Owing
from rules.games.planetary_empires.orders import Order, announce, colour
from rules.games.planetary_empires.pool import Unit
from rules.games.planetary_empires.state import Army, Fight, Planet

# The menus that a battle's card carries.
STRUCTURE = "structure"
STAND_IN = "stand-in"
BORROW = "borrow"
PLAY_LOCALS = "locals"
# The menu that leads back to that card.
OWN_BATTLES = "own battles"

TYPES = ("standard", "planetstrike", "cityfight")
TYPE = Option("Standard, planetstrike, cityfight or other", lambda *_: TYPES, free=True, most=40)
_MOST_NAMED = 30


class BeforeBattle(Owing):
    """To be answered before the battle that it is about is played."""

    once = True
    timer = DEADLINE

    def fight(self, planet: Planet) -> Fight:
        return planet.fights[self.about]

    def stands(self, planet: Planet) -> bool:
        return self.about in planet.fights


class Terms(BeforeBattle):
    """The defender's to set. A battle that is reported without them is not asked about again."""

    kind = "planet terms"

    def question(self, planet: Planet) -> str:
        return f"set the terms for {self.fight(planet).hex}"

    def buttons(self, planet: Planet) -> list[Answer]:
        fight = self.fight(planet)
        usual = {"points": min(fight.points, largest(planet, fight))}
        return [
            Answer(f"{usual['points']} points, standard", SetTerms, usual, style="primary"),
            Answer("Set other terms", SetTerms, usual, ("points", "type", "special")),
        ]

    def prompts(self, planet: Planet) -> Iterator[Prompt]:
        if not planet.battles[self.about].report:
            yield self.prompt(planet, order=defence_order(planet, self.about))


class SetTerms(Order):
    """Set the size and type of a battle that you defend."""

    kind = "army defend"

    points: Annotated[int, Option("From 500 to 2500, and no more than your available pool", span=(SMALLEST, LARGEST))]
    type: Annotated[str, TYPE] = "standard"
    special: Annotated[str, Option("A mission special rule or warzone trait", label="Special rules")] = ""

    def carry_out(self, planet: Planet, ctx: Context) -> None:
        id_ = defended(planet, ctx)
        fight = planet.fights[id_]
        check_points(self.points, largest(planet, fight), ctx)
        fight.points = self.points
        fight.type = self.type
        fight.special = self.special
        ctx.close(*Terms.open_in(planet, about=id_))
        show(planet, id_, [], ctx)
        if usable(planet, fight):
            _before_the_battle(planet, id_, fight.defending or ctx.seat, ctx)


def defended(planet: Planet, ctx: Context) -> str:
    """The unplayed battle that the acting seat defends. It has one at most, as a player is attacked once a round."""

    def own() -> str:
        for id_, fight in planet.fights.items():
            if ctx.seat in (fight.defender, fight.stand_in):
                return id_
        raise Refused("Only a defender chooses that, and you are not under attack.")

    battle = BattleRef.assume(planet, ctx, own)
    if battle.report:
        raise Refused(f"The battle for {planet.fights[battle.id].hex} has been played, and its result is waiting.")
    return battle.id


def defence_order(planet: Planet, id_: str) -> int:
    """Keeps each defender's prompts together."""
    return Listing.DEFENCE + list(planet.fights).index(id_)


def side_id(planet: Planet, id_: str, seat: str) -> str:
    """What a menu is about, where each side of a battle has its own."""
    return f"{id_} {planet.seats[seat].id}"


def largest(planet: Planet, fight: Fight) -> int:
    return forces.largest_battle(planet, fight.defending or fight.attacker, fight.hex)


def check_points(points: int | None, most: int, ctx: Context) -> None:
    if points is not None and not SMALLEST <= points <= most:
        why = "" if most == LARGEST else " It is no larger than your available pool (house rule)."
        ctx.forbid(f"This battle may be from {SMALLEST} to {most} points.{why}")


def usable(planet: Planet, fight: Fight) -> dict[Structure, str]:
    """The structures that the defender may still choose from, and where each stands."""
    if fight.defender is None or fight.defence or fight.attacker in planet.armies[fight.defender].betrayed_to:
        return {}
    return territory.defences(planet, fight.defender, fight.hex)


def vacant(planet: Planet, id_: str) -> bool:
    """Whether any player may take the locals. In a Full Rebellion, the rival is asked first."""
    if not planet.fights[id_].locals or planet.battles[id_].sides[LOCALS]:
        return False
    return not BeforeBattle.open_in(planet, about=id_)


def begin(planet: Planet, fight: Fight, ctx: Context, id_: str = "") -> str:
    """Open the battle, for `brief` to announce."""
    attacker = fight.attacker
    foe = fight.defending or LOCALS
    sides = {attacker: attacker, foe: fight.defending}
    battle = open_battle(planet, f"{attacker} v {foe}", sides, ctx, withdrawable_by=attacker, id_=id_)
    planet.fights[battle.id] = fight
    for seat in battle.seats:
        muster.fix_pool(planet, seat)
    return battle.id


def brief(planet: Planet, id_: str, lines: list[str], ctx: Context) -> None:
    """Post a new battle, with the units that each side can field."""
    show(planet, id_, lines, ctx, _sides(planet, id_))
    # The other side's choices have a card of their own, as they are no use to the attacker.
    if vacant(planet, id_):
        title = f"Who will play the locals at {planet.fights[id_].hex}?"
        announce(planet, planet.fights[id_].attacker, title, [], ctx, [Topic(PLAY_LOCALS, id_)])
    for owed in BeforeBattle.open_in(planet, about=id_):
        _before_the_battle(planet, id_, owed.seat, ctx)


def _before_the_battle(planet: Planet, id_: str, seat: str, ctx: Context) -> None:
    title = f"{seat}: before the battle at {planet.fights[id_].hex}"
    announce(planet, seat, title, [], ctx, [Topic(BeforeBattle, id_), Topic(STRUCTURE, id_), Topic(STAND_IN, id_)])


def show(planet: Planet, id_: str, lines: list[str], ctx: Context, sections: Sequence[Section] = ()) -> None:
    """Post the battle's terms as they now stand, with its buttons."""
    ask = [Topic(PlayBattle, id_)]
    ask += [Topic(BORROW, side_id(planet, id_, seat)) for seat in planet.battles[id_].seats]
    ctx.tell(EVERYONE, _card(planet, id_, lines, sections), ask)


def _card(planet: Planet, id_: str, lines: list[str], sections: Sequence[Section]) -> Card:
    return Card(
        title=heading(planet, id_),
        lines=[*lines, *_how_to_play(planet, id_)],
        sections=list(sections),
        colour=colour(planet, planet.fights[id_].attacker),
    )


class OpenBattles(Query[Planet]):
    """The army's battles as they now stand. They are played days after their own cards have scrolled away."""

    kind = "army battles"
    slash = False

    def apply(self, planet: Planet, ctx: Context) -> None:
        own = [id_ for id_ in planet.fights if ctx.seat in planet.battles[id_].seats]
        if not own:
            raise Refused("You have no battle to play.")
        for id_ in own:
            ask = [Topic(about=id_, seat=ctx.seat), Topic(BORROW, side_id(planet, id_, ctx.seat))]
            ctx.tell(only(ctx.seat), _card(planet, id_, [], _sides(planet, id_)), ask)


_OPEN = (Answer("Open my battle", OpenBattles, style="primary"),)


def menus(planet: Planet) -> Iterator[Menu]:
    if planet.round.stage != "battles":
        return
    unplayed = (battle for battle in planet.battles.values() if not battle.report)
    if seats := dict.fromkeys(seat for battle in unplayed for seat in battle.seats):
        yield Menu(OWN_BATTLES, "", _OPEN, tuple(seats), about=str(planet.round.number), order=Listing.SPENDING)


def heading(planet: Planet, id_: str) -> str:
    return f"{planet.battles[id_].title} at {planet.fights[id_].hex}"


def terms(planet: Planet, id_: str) -> str:
    fight = planet.fights[id_]
    return "terms to be set" if Terms.open_in(planet, about=id_) else f"{fight.points} points · {fight.type}"


def listed(planet: Planet) -> list[str]:
    return [f"{bold(heading(planet, id_))}\n↳ {terms(planet, id_)}" for id_ in planet.fights]


def structure_used(fight: Fight, *, effect: bool) -> str:
    """With its `effect`, for a card; without, for a fact."""
    used = fight.defence
    assert used is not None
    name = f"{used.structure} at {used.at}"
    rolled = f", D3 = {used.strength}" if used.at == fight.hex else ""
    if not effect:
        return name + rolled
    noun, rule = STRUCTURES[used.structure]
    return f"{bold(name)}{rolled}. {rule.format(count(used.strength, noun))}"


def _how_to_play(planet: Planet, id_: str) -> Iterator[str]:
    fight = planet.fights[id_]
    if Terms.open_in(planet, about=id_):
        yield f"{planet.land[fight.hex].title()} · {SMALLEST} to {largest(planet, fight)} points"
    else:
        yield bold(terms(planet, id_))
        if fight.special:
            yield fight.special
    if fight.defender is None:
        foe = fight.locals if fight.locals in ("Tyranids", "Orks") else "PDF"
        yield f"{'Beat or draw with' if fight.locals == 'Minor Unrest' else 'Beat'} the {foe} to take it."
        if fight.rival:
            yield f"With the PDF, from {bold(fight.rival)}: {listing(planet.names_of(fight.rival, fight.detachment))}."
        elif vacant(planet, id_):
            yield "Whoever plays the locals confirms the result, or else the GM does."
    elif fight.defence:
        yield structure_used(fight, effect=True)
    elif choices := usable(planet, fight):
        yield f"The defender may use {listing((f'the {kind} at {at}' for kind, at in choices.items()), 'or')}."
    elif territory.defences(planet, fight.defender, fight.hex):
        yield f"{fight.defender} can use no structure: a captured hero gave their secrets away."


def _record(army: Army, unit: Unit) -> str:
    """How the unit differs from the codex, if it does."""
    record = [*forces.advances_of(army, unit.id), *forces.wounds_of(army, unit.id)]
    mark = "⭐" if unit.id in army.advances else "🩸"
    if unit.id == army.warlord.unit and army.warlord.trait:
        record.insert(0, army.warlord.trait)
        mark = "👑"
    if {REVERED_HERO, TACTICAL_GENIUS} & army.advances.get(unit.id, {}).keys():
        record.append(forces.cost(army, unit))
    return f"{mark} {unit.name}: {', '.join(record)}" if record else ""


def _sides(planet: Planet, id_: str) -> list[Section]:
    """Whoever plays the locals fields nothing from their own pool, but for a rival's detachment."""
    fight = planet.fights[id_]
    return [_side(planet, fight, seat) for seat in (fight.attacker, fight.defending) if seat]


def _side(planet: Planet, fight: Fight, seat: str) -> Section:
    """The units that can be fielded: first those that differ from the codex, and then the rest by name."""
    army = planet.armies[seat]
    records = {unit.name: _record(army, unit) for unit in forces.available(planet, seat, fight.hex).values()}
    lines = [record for record in records.values() if record]
    if rest := [name for name, record in records.items() if not record]:
        lines.append(f"{listing(rest, most=_MOST_NAMED)}.")
    if army.hires:
        lines.append(f"Hired: {listing(hire.name for hire in army.hires)}.")
    if loans := [planet.name_of(loan.owner, loan.unit) for loan in fight.loans if loan.borrower == seat]:
        lines.append(f"Borrowed: {listing(loans)}.")
    if away := forces.missing(planet, seat, fight.hex):
        lines.append(f"⛔ Out: {listing(planet.names_of(seat, away), most=_MOST_NAMED)}.")
    return Section(title=f"{seat} · {forces.strength(planet, seat, fight.hex)} points", lines=lines or ["No units."])
