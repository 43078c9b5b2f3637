"""Opening a battle, and the card that says how to play it."""

from rules.core.battles import open_battle
from rules.core.context import Context
from rules.core.notices import EVERYONE, Card, Section
from rules.core.text import bold, listing
from rules.planetary_empires import atlas, forces, muster
from rules.planetary_empires.charts import LOCALS, SMALLEST
from rules.planetary_empires.orders import colour
from rules.planetary_empires.state import Fight, Planet

_PROMPTS = ("battle", "withdraw", "terms", "structure", "stand-in", "rival", "locals")


def begin(planet: Planet, fight: Fight, title: str, lines: list[str], ctx: Context) -> None:
    defending = fight.defending
    sides = {fight.attacker: fight.attacker, defending or LOCALS: defending}
    battle = open_battle(planet, f"the battle for {fight.hex}", sides, ctx, withdrawable_by=fight.attacker)
    planet.fights[battle.id] = fight
    for seat in battle.seats:
        muster.fix_pool(planet, seat)
    show(planet, battle.id, title, lines, ctx)


def show(planet: Planet, id_: str, title: str, lines: list[str], ctx: Context) -> None:
    fight = planet.fights[id_]
    sections = [_side(planet, fight, fight.attacker)]
    if fight.defending:
        sections.append(_side(planet, fight, fight.defending))
    card = Card(title=title, lines=[*lines, *_terms(planet, id_)], sections=sections)
    card.colour = colour(planet, fight.attacker)
    ctx.tell(EVERYONE, card, ask=[f"{prompt}-{id_}" for prompt in _PROMPTS])


def largest(planet: Planet, fight: Fight) -> int:
    return forces.largest_battle(planet, (fight.attacker, fight.defending), fight.hex)


def usable(planet: Planet, fight: Fight) -> dict[str, str]:
    """The structures that the defender may still choose from, and where each stands."""
    if fight.defender is None or fight.structure or fight.attacker in planet.armies[fight.defender].betrayed_to:
        return {}
    return atlas.defences(planet, fight.defender, fight.hex)


def _terms(planet: Planet, id_: str) -> list[str]:
    fight = planet.fights[id_]
    if fight.terms_owed:
        lines = [
            f"{bold(fight.defending)} sets the type of battle, and its size: {SMALLEST} to {largest(planet, fight)}."
        ]
    else:
        lines = [f"{bold(f'{fight.points} points')}, {fight.type}." + f" {fight.special}" * bool(fight.special)]
    if fight.defender is None:
        player, foe = planet.battles[id_].sides[LOCALS], fight.locals if fight.locals in ("Tyranids", "Orks") else "PDF"
        needs = "a win or a draw" if fight.locals == "Minor Unrest" else "a win"
        lines.append(f"{fight.attacker} needs {needs} against the {foe}.")
        if fight.detachment:
            lines.append(f"{bold(player)} leads the locals, with {listing(fight.detachment)}. The rest are PDF.")
        elif player:
            lines.append(f"{bold(player)} plays the locals.")
        else:
            lines.append("Anyone may play the locals. If no player does, the GM confirms the result.")
    elif fight.structure:
        lines.append(fight.structure)
    elif choices := usable(planet, fight):
        lines.append(
            f"The defender may use one structure: {listing((f'{k} at {at}' for k, at in choices.items()), 'or')}."
        )
    elif atlas.defences(planet, fight.defender, fight.hex):
        lines.append(f"{fight.defender} can use no structure: a captured hero gave their secrets away.")
    return lines


def _side(planet: Planet, fight: Fight, seat: str) -> Section:
    army, units = planet.armies[seat], forces.available(planet, seat, fight.hex)
    names = [
        f"{name} {forces.cost(army, unit)}" + f" [{', '.join(army.advances.get(name, ()))}]" * (name in army.advances)
        for name, unit in units.items()
    ]
    lines = [" · ".join(names) or "No units."]
    if army.warlord.trait and army.warlord.unit in units:
        lines.append(f"Warlord: {army.warlord.unit}, {army.warlord.trait}.")
    if army.hires:
        lines.append(f"Hired: {listing(f'{hire.name} {hire.points}' for hire in army.hires)}.")
    if loans := [loan.unit for loan in fight.loans if loan.borrower == seat and loan.agreed]:
        lines.append(f"Borrowed: {listing(loans)}.")
    if away := forces.missing(planet, seat, fight.hex):
        lines.append(f"Out: {listing(away)}.")
    return Section(title=f"{seat}: {forces.strength(planet, seat, fight.hex)} points available", lines=lines)
