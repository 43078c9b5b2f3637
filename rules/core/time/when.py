"""Reading a typed date and time. What could mean two things is refused, never guessed."""

import calendar
import re
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from rules.core.model import Refused
from rules.core.time.periods import read_period, shift

END_OF_DAY = time(23, 59)
FURTHEST = timedelta(days=731)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY = re.compile(r"(?:(this|next) )?(mon|tue|wed|thu|fri|sat|sun)(?:day|s|sday|nesday|r|rs|rsday|urday)?\b ?")
_CLOCK = re.compile(
    r"\b(?:at )?(noon|midday|midnight)\b"
    r"|(?:\bat )?(?<![\d/.:-])(\d{1,2})(?:[:.](\d\d))? ?([ap])\.?m\b\.?"
    r"|(?:\bat )?(?<![\d/.:-])(\d{1,2})[:h](\d\d)(?::00)?\b"
    r"|(?:\bat |^|(?<=day )|(?<=tomorrow )|(?<=tonight ))(\d{1,2})(?:\.(\d\d))?(?:$| (?=to|on |this |next ))",
    re.ASCII,
)
_DAY = r"(?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)?"
_MONTH = r"(?P<month>[a-z]{3,9})\.?"
_YEAR = r"(?: (?P<year>20\d\d))?"
_IN_WORDS = (re.compile(rf"{_DAY} (?:of )?{_MONTH}{_YEAR}"), re.compile(rf"{_MONTH} {_DAY}{_YEAR}"))
_IN_FIGURES = re.compile(r"(\d\d?)([-/.])(\d\d?)(?:\.|[-/.]((?:20)?\d\d))?")
_ISO = re.compile(r"(20\d\d)[-/.](\d\d?)[-/.](\d\d?)")
_STAMP = re.compile(r"<t:([0-9]{1,11})(?::[a-z])?>")
_DAY_OR_TIME = re.compile(r"(0?[1-9]|1[0-9]|2[0-3])\.(0[1-9]|1[0-2])")
_ONLY_A_DAY = re.compile(r"(2[4-9]|3[01])\.\d\d?")  # no hour is as late
_EXAMPLES = "Try “friday 7pm”, “in 2 weeks” or “2027-07-02 19:00”."


class Ambiguous(Refused):
    def __init__(self, why: str, readings: list[datetime]) -> None:
        super().__init__(why)
        self.readings = readings


def spelled(at: datetime, zone: str) -> str:
    local = at.astimezone(ZoneInfo(zone))
    return f"{local:%A} {local.day} {local:%B %Y, %H:%M} ({zone})"


def exactly(at: datetime, zone: str) -> str:
    """A spelling that has only one reading."""
    return f"{at.astimezone(ZoneInfo(zone)):%Y-%m-%d %H:%M}"


def read_time(typed: str, now: datetime, zone: str, *, month_first: bool = False) -> datetime:
    """The moment meant, on the campaign's clock. A day with no time means the end of that day."""
    words = " ".join(re.sub(r"(?<=\d)t(?=\d)|,", " ", typed.lower()).split())
    # Some clients send a suggestion's label, which is as `spelled` wrote it.
    labelled = words.endswith(f" ({zone.lower()})")
    words = words.removesuffix(f" ({zone.lower()})")
    local = now.astimezone(ZoneInfo(zone))
    if stamp := _STAMP.fullmatch(words):
        return _within_reach(datetime.fromtimestamp(int(stamp[1]), UTC), now, zone)
    if both_ways := _DAY_OR_TIME.fullmatch(words):
        raise _day_or_time(int(both_ways[1]), int(both_ways[2]), local, zone)
    clock = None if _ONLY_A_DAY.fullmatch(words) else _CLOCK.search(words)
    rest = words[: clock.start()] + " " + words[clock.end() :] if clock else words
    rest = " ".join(rest.split()).removeprefix("on ")
    if rest.startswith("in ") and not clock:
        return shift(now, _period(rest, typed), zone)
    exact = labelled or bool(_ISO.fullmatch(rest))
    times = _times(clock, evening=rest == "tonight", exact=exact) if clock else [END_OF_DAY]
    if not words:
        raise Refused(f"Say when. {_EXAMPLES}")
    readings = [_moment(day, at, zone) for at in times for day in _days(rest, at, local, month_first, typed)]
    if len(times) > 1:
        hour = times[0].hour or 12
        shown = f"{hour}:{times[0]:%M}" if times[0].minute else str(hour)
        raise Ambiguous(f"Which {shown}: morning or evening? Type {shown}am or {shown}pm.", readings)
    if len(readings) > 1:
        both = " or ".join(spelled(at, zone) for at in readings)
        raise Ambiguous(f"“{typed}” could be {both}. Give the date.", readings)
    return _within_reach(readings[0], now, zone)


def _within_reach(at: datetime, now: datetime, zone: str) -> datetime:
    if at <= now:
        raise Refused(f"{spelled(at, zone)} has already passed. Give a time in the future.")
    if at > now + FURTHEST:
        raise Refused(f"{spelled(at, zone)} is more than two years away. Check the year.")
    return at


def _day_or_time(first: int, second: int, local: datetime, zone: str) -> Ambiguous:
    day = date(local.year, second, first)
    if day < local.date():
        day = day.replace(year=day.year + 1)
    at = time(first, second)
    soonest = local.date() if at > local.time() else local.date() + timedelta(days=1)
    why = f"Is that the day or the time? Type {day.day} {day:%B} or {at:%H:%M}."
    return Ambiguous(why, [_moment(day, END_OF_DAY, zone), _moment(soonest, at, zone)])


def _unreadable(typed: str) -> Refused:
    return Refused(f"I can't read “{typed}” as a date and time. {_EXAMPLES}")


def _period(words: str, typed: str) -> str:
    try:
        return read_period(words.removeprefix("in "))
    except ValueError as error:
        raise Refused(f"I can't read “{typed}”: {error}.") from None


def _times(clock: re.Match[str], *, evening: bool, exact: bool) -> list[time]:
    if clock[1]:
        return [END_OF_DAY if clock[1] == "midnight" else time(12)]
    digits = clock[2] or clock[5] or clock[7]
    half = clock[4]
    hour = int(digits)
    minute = int(clock[3] or clock[6] or clock[8] or 0)
    if minute > 59 or hour > 23 or (half and not 1 <= hour <= 12):
        raise Refused(f"“{clock[0].strip()}” is not a time of day.")
    if half or (evening and hour < 12):
        return [time(hour % 12 if half == "a" else hour % 12 + 12, minute)]
    # 07:30, 12:30, 19:30 and any time after an ISO date are on the 24-hour clock; 7:30 and 10:30 might not be.
    if digits.startswith("0") or hour > 12 or (clock[6] and (hour == 12 or exact)):
        return [time(hour, minute)]
    return [time(hour % 12, minute), time(hour % 12 + 12, minute)]


def _days(words: str, at: time, local: datetime, month_first: bool, typed: str) -> list[date]:
    today = local.date()
    over = at <= local.time()
    if words in ("", "today", "tonight", "tomorrow"):
        tomorrow = words == "tomorrow" or (not words and over)
        return [today + timedelta(days=1) if tomorrow else today]
    if words.startswith("in "):
        if "hour" in (period := _period(words, typed)):
            raise _unreadable(typed)
        return [shift(local, period, str(local.tzinfo)).astimezone(local.tzinfo).date()]
    named = _WEEKDAY.match(words)
    weekday = [day[:3] for day in _WEEKDAYS].index(named[2]) if named else None
    if named and weekday is not None and named.end() == len(words):
        ahead = (weekday - today.weekday()) % 7
        if ahead == 0 and (over or named[1] == "next"):
            ahead = 7
        # "Next Friday", said on a Monday, is this week's to some people and next week's to others.
        doubt = named[1] == "next" and weekday > today.weekday()
        return [today + timedelta(days=days) for days in ((ahead, ahead + 7) if doubt else (ahead,))]
    day = _date(words[named.end() :] if named else words, today, month_first, typed)
    if weekday not in (None, day.weekday()):
        raise Refused(f"{day.day} {day:%B %Y} is a {day:%A}. Check the day and the date.")
    return [day]


def _date(words: str, today: date, month_first: bool, typed: str) -> date:
    if iso := _ISO.fullmatch(words):
        try:
            return date(*map(int, iso.groups()))
        except ValueError:
            raise Refused(f"There is no such date as {words}.") from None
    day, month, year = _parts(words, month_first, typed)
    for each in [year] if year else [today.year, today.year + 1]:
        try:
            found = date(each, month, day)
        except ValueError:
            continue
        # A date only just gone by is a slip, and not a plan for next year.
        if year or found > today - timedelta(days=60):
            return found
    raise _unreadable(typed)


def _parts(words: str, month_first: bool, typed: str) -> tuple[int, int, int | None]:
    """The day, the month and any year. A stray word, such as a zone's name, is refused rather than dropped."""
    if figures := _IN_FIGURES.fullmatch(words):
        first = int(figures[1])
        second = int(figures[3])
        year = 2000 + int(figures[4][-2:]) if figures[4] else None
        # Nobody who puts the month first writes a date with full stops.
        if second > 12 or (month_first and first <= 12 and figures[2] != "."):
            return second, first, year
        return first, second, year
    for pattern in _IN_WORDS:
        if found := pattern.fullmatch(words):
            for number, name in enumerate(calendar.month_name):
                if name.lower().startswith(found["month"]):
                    return int(found["day"]), number, int(found["year"]) if found["year"] else None
    raise _unreadable(typed)


def _moment(day: date, at: time, zone: str) -> datetime:
    first, second = (datetime.combine(day, at.replace(fold=fold), ZoneInfo(zone)).astimezone(UTC) for fold in (0, 1))
    if first != second:
        happens = "happens twice" if first < second else "does not exist"
        raise Refused(f"{at:%H:%M} {happens} on {day.day} {day:%B} in {zone}, as the clocks change. Pick another time.")
    return first
