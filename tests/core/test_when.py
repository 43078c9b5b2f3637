import re
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.core.model import Refused
from rules.core.time.periods import read_period, read_zone
from rules.core.time.when import Ambiguous, read_time

# A Friday, 15:00 in Paris. The clocks there go forward on 28 March and back on 31 October.
NOW = datetime(2027, 3, 19, 14, tzinfo=UTC)
WORDS = "next in at on sat 7 31 0 2027 12 : / - . pm am weeks may noon tonight"


def read(typed, **options):
    return f"{read_time(typed, NOW, 'Europe/Paris', **options):%Y-%m-%d %H:%M}"


@pytest.mark.parametrize(
    ("typed", "utc"),
    [
        ("2027-07-02 09:00", "2027-07-02 07:00"),
        ("2027-07-02T19:30", "2027-07-02 17:30"),
        ("2027-07-02 10:30", "2027-07-02 08:30"),
        ("saturday 7pm", "2027-03-20 18:00"),
        ("Sat, 7.30 PM", "2027-03-20 18:30"),
        ("7pm on Tuesday", "2027-03-23 18:00"),
        ("friday 7pm", "2027-03-19 18:00"),
        ("friday noon", "2027-03-26 11:00"),
        ("next monday at 19:00", "2027-03-22 18:00"),
        ("tomorrow", "2027-03-20 22:59"),
        ("tomorrow midnight", "2027-03-20 22:59"),
        ("tomorrow 12am", "2027-03-19 23:00"),
        ("tonight at 8", "2027-03-19 19:00"),
        ("9am", "2027-03-20 08:00"),
        ("in 2 weeks", "2027-04-02 13:00"),
        ("in a week at 6pm", "2027-03-26 17:00"),
        ("in 36 hours", "2027-03-21 02:00"),
        ("03/04 19:00", "2027-04-03 17:00"),
        ("3.4.2027 19h00", "2027-04-03 17:00"),
        ("Saturday 3rd April at 7pm", "2027-04-03 17:00"),
        ("april 3", "2027-04-03 21:59"),
        ("5 jan 18:00", "2028-01-05 17:00"),
    ],
)
def test_times_are_read_on_the_campaigns_clock(typed, utc):
    assert read(typed) == utc


def test_a_date_in_figures_follows_the_users_order():
    assert read("05/04 19:00") == "2027-04-05 17:00"
    assert read("05/04 19:00", month_first=True) == "2027-05-04 17:00"
    assert read("2027-05-04 19:00") == read("2027-05-04 19:00", month_first=True)


@pytest.mark.parametrize("typed", ["tomorrow at 7", "tomorrow 7", "saturday 7:00", "7 tomorrow", "20 march at 7"])
def test_an_hour_that_could_be_either_asks_which(typed):
    with pytest.raises(Ambiguous, match="Which 7") as doubt:
        read(typed)
    assert [(at.day, at.hour) for at in doubt.value.readings] == [(20, 6), (20, 18)]


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("next saturday 7pm", "20 March.* or .*27 March"),
        ("saturday 10:30", "10:30am or 10:30pm"),
        ("today 9am", "already passed"),
        ("1 march", "already passed"),
        ("2027-03-28 02:30", "does not exist"),
        ("2027-10-31 02:30", "happens twice"),
        ("2027-02-30", "no such date"),
        ("31/04 19:00", "can't read"),
        ("monday 3 april", "is a Saturday"),
        ("tomorrow 25:00", "not a time of day"),
        ("tomorrow 7pm EST", "can't read"),
        ("3 april 7", "can't read"),
        ("2072-07-02", "two years"),
        ("in 3 moons", "hours, days or weeks"),
        ("soon", "can't read"),
    ],
)
def test_a_doubtful_time_is_refused_with_the_reason(typed, why):
    with pytest.raises(Refused, match=why):
        read(typed)


@given(st.lists(st.sampled_from(re.split("( )", WORDS))))
def test_any_words_give_a_future_time_or_a_refusal(parts):
    try:
        assert read_time("".join(parts), NOW, "Europe/Paris") > NOW
    except Refused as refusal:
        assert str(refusal)


def test_periods_and_zones_are_read_as_people_type_them():
    assert [read_period(each) for each in ("14d", "Every week", "a fortnight", "36 hrs")] == [
        "14 days",
        "1 week",
        "2 weeks",
        "36 hours",
    ]
    assert [read_zone(each) for each in ("europe/paris", "new york", "utc")] == [
        "Europe/Paris",
        "America/New_York",
        "UTC",
    ]
    for bad in ("7", "0 days", "400 days", "1 month"):
        with pytest.raises(ValueError):
            read_period(bad)
    with pytest.raises(ValueError, match="Europe/London"):
        read_zone("Europe/Lundon")


def test_figures_that_could_be_a_day_or_a_time_ask_which():
    with pytest.raises(Ambiguous, match="20 January or 20:01") as doubt:
        read("20.01")
    assert [f"{at:%Y-%m-%d %H:%M}" for at in doubt.value.readings] == ["2028-01-20 22:59", "2027-03-19 19:01"]
    assert read("19.30") == "2027-03-19 18:30"
    assert read("29.11") == "2027-11-29 22:59"


@pytest.mark.parametrize("month_first", [False, True])
def test_a_date_with_full_stops_has_its_day_first(month_first):
    assert read("29.11. 19:00", month_first=month_first) == "2027-11-29 18:00"
    assert read("5.4. 19:00", month_first=month_first) == "2027-04-05 17:00"


def test_a_discord_timestamp_is_read_as_it_stands():
    stamp = int(datetime(2027, 7, 2, 17, tzinfo=UTC).timestamp())
    assert read(f"<t:{stamp}:F>") == read(f"<t:{stamp}>") == "2027-07-02 17:00"
    with pytest.raises(Refused, match="already passed"):
        read("<t:1700000000:R>")
