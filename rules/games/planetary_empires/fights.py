"""Opening a battle, and the card that says how to play it."""

from rules.core.battles.fighting import open_battle
from rules.core.battles.results import PlayBattle
from rules.core.context import Context
from rules.core.notice import EVERYONE, Card, Section
from rules.core.prompt import Topic, Wanted
from rules.core.words.text import bold, listing
from rules.games.planetary_empires import atlas, forces, muster
from rules.games.planetary_empires.charts import LOCALS, REVERED_HERO, SMALLEST, TACTICAL_GENIUS
from rules.games.planetary_empires.orders import colour
from rules.games.planetary_empires.state import Fight, Planet

_PROMPTS = ("terms", "structure", "stand-in", "rival")
_MOST_NAMED = 30


def begin(planet: Planet, fight: Fight, lines: list[str], ctx: Context) -> None:
    attacker, foe = fight.attacker, fight.defending or LOCALS
    sides = {attacker: attacker, foe: fight.defending}
    battle = open_battle(planet, f"{attacker} v {foe}", sides, ctx, withdrawable_by=attacker)
    planet.fights[battle.id] = fight
    for seat in battle.seats:
        muster.fix_pool(planet, seat)
    show(planet, battle.id, lines, ctx).sections = [_side(planet, fight, seat) for seat in battle.seats]


def show(planet: Planet, id_: str, lines: list[str], ctx: Context) -> Card:
    """Post the battle's terms as they now stand, with its buttons."""
    fight, battle = planet.fights[id_], planet.battles[id_]
    card = Card(
        title=heading(planet, id_), lines=[*lines, *_orders(planet, id_)], colour=colour(planet, fight.attacker)
    )
    ask: list[Wanted] = [
        *(f"{prompt}-{id_}" for prompt in _PROMPTS),
        Topic(PlayBattle, id_),
        *(f"borrow-{id_}-{seat}" for seat in battle.seats),
    ]
    if vacant(planet, id_):
        ask.append(f"locals-{planet.round.number}")
    return ctx.tell(EVERYONE, card, ask).card


def heading(planet: Planet, id_: str) -> str:
    return f"{planet.battles[id_].title} at {planet.fights[id_].hex}"


def terms(fight: Fight) -> str:
    return "terms to be set" if fight.terms_owed else f"{fight.points} points · {fight.type}"


def largest(planet: Planet, fight: Fight) -> int:
    return forces.largest_battle(planet, (fight.attacker, fight.defending), fight.hex)


def usable(planet: Planet, fight: Fight) -> dict[str, str]:
    """The structures that the defender may still choose from, and where each stands."""
    if fight.defender is None or fight.structure or fight.attacker in planet.armies[fight.defender].betrayed_to:
        return {}
    return atlas.defences(planet, fight.defender, fight.hex)


def rival_to_answer(planet: Planet, id_: str) -> bool:
    fight = planet.fights[id_]
    return bool(fight.rival and not fight.detachment and not planet.battles[id_].report)


def vacant(planet: Planet, id_: str) -> bool:
    """Whether any player may take the locals. In a Full Rebellion the rival has first refusal."""
    unplayed = planet.fights[id_].locals and planet.battles[id_].sides[LOCALS] is None
    return bool(unplayed) and not rival_to_answer(planet, id_)


def _orders(planet: Planet, id_: str) -> list[str]:
    fight = planet.fights[id_]
    if fight.terms_owed:
        lines = [f"{planet.land[fight.hex].title()} · {SMALLEST} to {largest(planet, fight)} points"]
    else:
        lines = [bold(terms(fight)), *[fight.special] * bool(fight.special)]
    if fight.defender is None:
        player, foe = planet.battles[id_].sides[LOCALS], fight.locals if fight.locals in ("Tyranids", "Orks") else "PDF"
        lines.append(f"{'Beat or draw with' if fight.locals == 'Minor Unrest' else 'Beat'} the {foe} to take it.")
        if fight.detachment:
            lines.append(f"With the PDF, from {bold(player)}: {listing(fight.detachment)}.")
        elif vacant(planet, id_):
            lines.append("Whoever plays the locals confirms the result, or else the GM does.")
    elif fight.structure:
        lines.append(fight.structure)
    elif choices := usable(planet, fight):
        lines.append(f"The defender may use {listing((f'the {kind} at {at}' for kind, at in choices.items()), 'or')}.")
    elif atlas.defences(planet, fight.defender, fight.hex):
        lines.append(f"{fight.defender} can use no structure: a captured hero gave their secrets away.")
    return lines


def _side(planet: Planet, fight: Fight, seat: str) -> Section:
    """The units that can be fielded: first those that differ from the codex, and then the rest by name."""
    army, units = planet.armies[seat], forces.available(planet, seat, fight.hex)
    warlord, lines, rest = army.warlord, [], []
    for name, unit in units.items():
        leads = name == warlord.unit and bool(warlord.trait)
        if not (leads or name in army.advances or name in army.wounds):
            rest.append(name)
            continue
        record = [*[warlord.trait] * leads, *forces.advances_of(army, name), *forces.wounds_of(army, name)]
        if {REVERED_HERO, TACTICAL_GENIUS} & army.advances.get(name, {}).keys():
            record.append(forces.cost(army, unit))
        lines.append(f"{'👑' if leads else '⭐' if name in army.advances else '🩸'} {name}: {', '.join(record)}")
    if rest:
        lines.append(f"{listing(rest, most=_MOST_NAMED)}.")
    if army.hires:
        lines.append(f"Hired: {listing(hire.name for hire in army.hires)}.")
    if loans := [loan.unit for loan in fight.loans if loan.borrower == seat and loan.agreed]:
        lines.append(f"Borrowed: {listing(loans)}.")
    if away := forces.missing(planet, seat, fight.hex):
        lines.append(f"⛔ Out: {listing(away, most=_MOST_NAMED)}.")
    return Section(title=f"{seat} · {forces.strength(planet, seat, fight.hex)} points", lines=lines or ["No units."])
