"""Ace ranks. Each ability may be used once a game, and a pilot keeps those of every lower rank."""

from typing import NamedTuple

from rules.core.words.text import bold


class Rank(NamedTuple):
    kills: int
    title: str
    ability: str

    @property
    def line(self) -> str:
        return f"{bold(self.title)}: {self.ability}."


HEADING = "Ace abilities, each once a game"
RANKS = (
    Rank(5, "Ace", "take an action while stressed"),
    Rank(10, "Double Ace", "fly a red manoeuvre as white, or a white as green"),
    Rank(15, "Triple Ace", "turn a blank into a hit or an evade"),
    Rank(
        20,
        "Quad Ace",
        "take two actions. You are always the priority target: an enemy with you and another Rebel at range 1-2 "
        "must fire at you",
    ),
    Rank(
        25,
        "Quint Ace",
        "pick a K-turn's speed (1, 3 or 5) after revealing your dial, and suffer one unmodified attack die",
    ),
    Rank(30, "Hex Ace", "draw three damage cards for a critical hit, and choose the one that you suffer"),
    Rank(40, "Top Ace", "change your revealed dial to any of its manoeuvres"),
)


def ranks(kills: int) -> list[Rank]:
    return [rank for rank in RANKS if rank.kills <= kills]


def title(kills: int) -> str:
    return held[-1].title if (held := ranks(kills)) else ""
