"""Odds in words, and as the data of a chart."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from math import ceil, gcd
from typing import TYPE_CHECKING

from rules.core.notice import Card, Picture, Section
from rules.core.words.text import bold, listing, shorten
from rules.dice.tree import Check, Pool, Shot
from rules.views.odds import Bar, Chances, Charts

if TYPE_CHECKING:
    from rules.dice.odds import Odds

ROWS = 21
BARS = 60
_TAIL = 2000  # a long chart leaves off each tail that comes up less than once in so many rolls


def percent(ways: int, out_of: int) -> str:
    """Only what is impossible or certain is shown as 0% or 100%."""
    if ways in (0, out_of):
        return "100%" if ways else "0%"
    tenths = (2000 * ways + out_of) // (2 * out_of)
    if tenths == 0:
        return "<0.1%"
    if tenths == 1000:
        return ">99.9%"
    return f"{tenths / 10:.1f}%"


def chance(ways: int, out_of: int, digits: int = 12) -> str:
    """With the exact fraction, if its denominator has no more than so many digits."""
    if 0 < ways < out_of < 10**100 and (exact := Fraction(ways, out_of)).denominator < 10**digits:
        return f"{percent(ways, out_of)} ({exact})"
    return percent(ways, out_of)


def _decimal(mean: Fraction) -> str:
    return f"{float(mean):z.3f}".rstrip("0").rstrip(".")


def _mean(mean: Fraction) -> str:
    if 1000 % mean.denominator == 0:
        return bold(_decimal(mean))
    return f"{bold(_decimal(mean))} ({mean})" if mean.denominator < 10**12 else f"about {bold(_decimal(mean))}"


def _unit(odds: Odds) -> str:
    node = odds.roll.node.total if isinstance(odds.roll.node, Check) else odds.roll.node
    if isinstance(node, Shot):
        if not node.attack:
            return "Evades"
        return "Damage" if node.defence else "Hits and criticals"
    return "Successes" if isinstance(node, Pool) and node.targets else "Total"


def summary(odds: Odds) -> list[str]:
    roll = odds.roll
    values = list(odds.ways)
    said = [f"{bold(roll.node.text)} · {roll.label}" if roll.label else bold(roll.node.text)]
    if roll.notes:
        said.append(" ".join(roll.notes))
    if (success := odds.success) is not None:
        said.append(f"Success: {bold(chance(*success.as_integer_ratio()))}")
    said.append(f"Mean: {_mean(odds.mean)}")
    most = max(odds.ways.values())
    likeliest = [str(value) for value, ways in odds.ways.items() if ways == most]
    usual = f", most often {listing(likeliest, 'or')}" if len(likeliest) < min(3, len(values)) else ""
    said.append(f"{_unit(odds)}: {values[0]} to {values[-1]}{usual}")
    if odds.critical is not None:
        said.append(f"At least one critical: {chance(*odds.critical.as_integer_ratio())}")
    return said


def table(odds: Odds, most: int | None = None, digits: int = 4) -> Section:
    """Each result's chance. Past `most` rows, those of results spread across the likely ones."""
    values = list(odds.ways)
    ways = list(odds.ways.values())
    below = [0, *accumulate(ways)]
    rows = range(len(values))
    title = f"{_unit(odds)}: exactly · at least"
    if most and len(rows) > most:
        rows = _likely(below)
        rows = rows[:: ceil(len(rows) / most)]
        title += f" ({len(rows)} of {len(values):,} results)"
    return Section(
        title=title,
        lines=[
            f"{bold(values[i])}: {chance(ways[i], odds.out_of, digits)}"
            f" · {chance(odds.out_of - below[i], odds.out_of, digits)}"
            for i in rows
        ],
    )


def _likely(below: Sequence[int]) -> range:
    """The places of the results between the two tails."""
    tail = below[-1] // _TAIL
    return range(bisect_left(below, tail + 1) - 1, bisect_left(below, below[-1] - tail))


def _chart(odds: Odds) -> Chances:
    values = list(odds.ways)
    node = odds.roll.node
    if len(values) > ROWS:
        likely = _likely([0, *accumulate(odds.ways.values())])
        values = values[likely.start : likely.stop]
    low = values[0]
    step = gcd(*(value - low for value in values)) or 1
    places = (values[-1] - low) // step + 1
    width = step * ceil(places / BARS)
    bars = [Bar(label=str(start), chance=0) for start in range(low, values[-1] + 1, width)]
    for value in values:
        bar = bars[(value - low) // width]
        share = odds.ways[value] / odds.out_of
        bar.chance += share
        if isinstance(node, Check) and node.target.met(value):
            bar.marked += share
    mean = odds.mean
    success = odds.success
    parts = [f"Mean {_decimal(mean)}"]
    if width > step:
        parts.append(f"each bar spans {width:,}")
    if success is not None:
        parts.append(f"success {percent(*success.as_integer_ratio())}")
    at = float((mean - low - Fraction(width - step, 2)) / width)
    return Chances(
        title=shorten(node.text, 80),
        subtitle=" · ".join(parts),
        bars=bars,
        mean=at if -0.5 <= at <= len(bars) - 0.5 else None,
        has_target=success is not None,
    )


def picture(every: Sequence[Odds]) -> Picture:
    charts = [_chart(odds) for odds in every]
    alt = " ".join(
        f"Bar chart of {each.title}, from {each.bars[0].label} to {each.bars[-1].label}. {each.subtitle}."
        for each in charts
    )
    return Picture.of(Charts(charts=charts), alt)


def card(every: Sequence[Odds]) -> Card:
    """Several rolls are compared by their summaries and charts alone, which keeps them to one message."""
    said = [line for odds in every for line in ("", *summary(odds))][1:]
    sections = [table(every[0], ROWS)] if len(every) == 1 else []
    return Card(title="Odds", lines=said, sections=sections, picture=picture(every))
