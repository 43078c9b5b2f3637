"""What may go with a result: each side's scores, and the claims that its players tick."""

import re
from collections.abc import Iterable

from rules.core.context import Context
from rules.core.model import Refused
from rules.core.ref import Filled, Named, Ref
from rules.core.state import Battle, Claims, Scores, State
from rules.core.words.names import match
from rules.core.words.text import listing

_NUMBERS = r"[0-9]{1,6}(?: ?(?:[-–—−:/ ]|to|v) ?[0-9]{1,6})*"
_THOUSANDS = re.compile(r"(?<=[0-9]),(?=[0-9]{3}\b)")
_EXAMPLE = ("85", "60", "40", "25", "10", "5")


def _order(battle: Battle, seat: str | None) -> list[str]:
    """Of two sides, the speaker's comes first. Otherwise they are as in the battle's title."""
    if len(battle.sides) > 2:
        return list(battle.sides)
    return sorted(battle.sides, key=lambda side: side != battle.side_of(seat))


def how_to_score(battle: Battle, seat: str | None) -> str:
    sides = _order(battle, seat)
    numbers = "-".join(_EXAMPLE[: len(sides)])
    example = numbers if len(battle.scoring) == 1 else ", ".join(f"{name} {numbers}" for name in battle.scoring)
    return f"Give the {listing(battle.scoring)} of {', then '.join(sides)}, such as {example}."


def read(typed: str, battle: Battle, seat: str | None) -> Scores:
    """`85-60`. Several scores go between commas, in their order or each after its name."""
    if not battle.scoring:
        raise Refused("This battle has no scores. Leave the score out.")
    if len(battle.scoring) == 1:
        typed = _THOUSANDS.sub("", typed)
    sides = _order(battle, seat)
    unclear = Refused(f"I can't read the score “{typed}”. {how_to_score(battle, seat)}")
    parts = [part.strip() for part in re.split("[,;]", typed) if part.strip()]
    if len(parts) != len(battle.scoring):
        raise unclear
    scores = {}
    for usual, part in zip(battle.scoring, parts, strict=True):
        found = re.fullmatch(rf"(?:([^\W\d].*?)[: ]+)??({_NUMBERS})", part)
        numbers = re.findall("[0-9]+", found[2]) if found else []
        if not found or len(numbers) != len(sides):
            raise unclear
        name = match(found[1], battle.scoring, "score") if found[1] else usual
        by_side = dict(zip(sides, map(int, numbers), strict=True))
        scores[name] = {side: by_side[side] for side in battle.sides}
    if len(scores) != len(parts):
        raise unclear
    return scores


def as_typed(battle: Battle, scores: Scores, seat: str | None) -> str:
    """What a form starts with. Where there are several scores, it names them."""
    sides = _order(battle, seat)
    numbers = {name: "-".join(str(by_side[side]) for side in sides) for name, by_side in scores.items()}
    if len(battle.scoring) == 1:
        return numbers.get(battle.scoring[0], "")
    return ", ".join(f"{name} {numbers.get(name, '-'.join('?' * len(sides)))}" for name in battle.scoring)


def lines(scores: Scores, claims: Claims | None = None) -> list[str]:
    said = []
    for name, by_side in scores.items():
        said.append(f"{name[:1].upper()}{name[1:]}: {', '.join(f'{side} {by_side[side]}' for side in by_side)}.")
    return said + [f"{seat} claims {listing(names)}." for seat, names in (claims or {}).items() if names]


class ClaimRef(Ref[State, str]):
    """One of the claims of the battle that `battle` names, or else of the player's own."""

    noun = "claim in this battle"

    @classmethod
    def among(cls, state: State, seat: str | None, filled: Filled) -> Iterable[Named[str]]:
        for battle in state.battles.values():
            named = filled.get("battle")
            if named in (battle.id, cls.to(battle.id)) or (named is None and seat in battle.seats):
                for name, for_winner in battle.claimable.items():
                    yield Named(name, name, name, f"{name} (the winner only)" if for_winner else name)

    def ticked(self, state: State, battle: Battle, winner: str | None, ctx: Context) -> list[str]:
        if ctx.acting not in battle.seats:
            raise Refused("Only a battle's own players have claims. Leave them out.")
        names = list(dict.fromkeys(self.resolve_each(state, ctx, battle=battle.id)))
        for name in names:
            if battle.claimable[name] and battle.side_of(ctx.acting) != winner:
                ctx.forbid(f"Only the winner may claim {name}.")
        return names
