"""Which spellings count as one name."""

import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.core.words.names import find, fold


@pytest.mark.parametrize(
    "names",
    [
        "राम रमा रोम",
        "कमल कमला",
        "রাম রমা",
        "மாலா மலை",
        "มา ม้า",
        "ปู ปี",
        "カンタム ガンダム",
        "ハン バン パン",
        "Мой Мои",
        "Їжак Іжак",
    ],
)
def test_a_mark_that_makes_another_word_makes_another_name(names):
    for name in names.split():
        assert find(name, names.split()) == name


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("orks", "Ørks!"),
        ("elan vital", "Élan-Vital"),
        ("nguyen", "Nguyễn"),
        ("ΝΙΚΟΣ", "Νίκος"),
        ("петр", "Пётр"),
        ("МОЙ", "мои\u0306"),
        ("ｶﾞﾝﾀﾞﾑ", "ガンダム"),
        ("रामसेना", "राम-सेना।"),
        ("דוד", "דָּוִד"),
        ("احمد", "أَحْمَد"),
        ("red", "Red ☠\ufe0f"),
    ],
)
def test_case_accents_and_punctuation_are_ignored(typed, name):
    assert find(typed, ["Other", name]) == name


@given(st.text() | st.text("aÉø रामगガाั้й\u0301\ufe0f🔥-_", max_size=6))
def test_names_that_format_1_kept_apart_stay_apart(name):
    """Format 1 compared letters and digits alone. Those can be read back from a fold, so no two of its names merge."""
    plain = unicodedata.normalize("NFKD", name.casefold())
    for stroked, letters in (("ø", "o"), ("ł", "l"), ("đ", "d"), ("æ", "ae"), ("œ", "oe")):
        plain = plain.replace(stroked, letters)
    if letters := "".join(filter(str.isalnum, plain)):
        assert "".join(filter(str.isalnum, fold(name))) == letters
    else:
        assert fold(name) == name.strip()
