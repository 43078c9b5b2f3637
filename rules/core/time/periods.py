"""Lengths of time as people type them, counted on the campaign's own clock."""

import re
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from pydantic import AfterValidator

from rules.core.words.names import find, near
from rules.core.words.text import count, listing

_UNITS = {"week": timedelta(weeks=1), "day": timedelta(days=1), "hour": timedelta(hours=1)}
_SPELLINGS = {"w": "week", "wk": "week", "d": "day", "h": "hour", "hr": "hour"} | {unit: unit for unit in _UNITS}
_WORDS = {"daily": "1 day", "weekly": "1 week", "fortnightly": "2 weeks", "fortnight": "2 weeks"}
_PERIOD = re.compile(r"([0-9]{1,4})? ?([a-z]+?)s?")
LONGEST = timedelta(days=366)


def read_period(typed: str) -> str:
    """`14d` as `14 days`. Raises ValueError, so that it can validate a setting."""
    words = re.sub(r"^(every |an? |one )+", "", " ".join(typed.lower().split()))
    found = _PERIOD.fullmatch(_WORDS.get(words, words))
    if not found or found[2] not in _SPELLINGS:
        raise ValueError("give a whole number of hours, days or weeks, such as 3 days")
    period = count(int(found[1] or 1), _SPELLINGS[found[2]])
    if not timedelta(0) < length(period) <= LONGEST:
        raise ValueError("it must be between 1 hour and 366 days")
    return period


def length(period: str) -> timedelta:
    number, unit = period.split()
    return int(number) * _UNITS[unit.removesuffix("s")]


def shift(at: datetime, period: str, zone: str, times: int = 1) -> datetime:
    """`times` periods after `at`. Days and weeks keep the local time across a clock change; hours are real hours."""
    clock = UTC if "hour" in period else ZoneInfo(zone)
    return (at.astimezone(clock) + times * length(period)).astimezone(UTC)


@cache
def zones() -> list[str]:
    return ["UTC", *sorted(name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))]


# Every move validates the campaign's zone, and matching it among hundreds would take longer than the move.
@lru_cache(maxsize=1024)
def read_zone(typed: str) -> str:
    """`paris` as `Europe/Paris`. Abbreviations such as EST are refused: they have no summer time."""
    if typed.upper() == "UTC":
        return "UTC"
    cities = {zone.rpartition("/")[2]: zone for zone in zones()}
    if found := find(typed, zones()) or cities.get(find(typed, cities) or ""):
        return found
    close = [cities[city] for city in near(typed.rpartition("/")[2], cities)] if len(typed) > 4 else []
    hint = f"did you mean {listing(close, 'or')}?" if close else "name a city, such as Europe/London"
    raise ValueError(f"that is not a time zone; {hint}")


def usual_periods(view: object, seat: object, filled: object) -> list[str]:
    return ["1 day", "3 days", "1 week", "2 weeks", "4 weeks"]


Period = Annotated[str, AfterValidator(read_period)]
Zone = Annotated[str, AfterValidator(read_zone)]
