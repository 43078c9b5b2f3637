"""Names that the font can't draw are told apart by marks, which the message explains."""

import pytest

from bot.pictures import draw, film, key_lines
from rules.core.notice import Picture
from rules.views.galaxy import Galaxy, Planet, Power
from rules.views.hexmap import Force, HexMap
from rules.views.progress import Progress
from rules.views.squadron import Flyer, Lineup
from rules.views.stars import StarMap, Team
from rules.views.turf import Street, Turf

HEAD = {"title": "War", "subtitle": ""}


def hexmap(*names):
    forces = [Force(name=name, banner=index, hexes=[]) for index, name in enumerate(names)]
    return HexMap(**HEAD, land={"A1": "city"}, forces=forces)


def turf(*names):
    return Turf(**HEAD, streets=[Street(name=name, score="", colour=0xFFFFFF, emblem=0, plots=[]) for name in names])


def lineup(*names):
    return Lineup(**HEAD, flyers=[Flyer(name=name, ship="", skill=2, kills=0, credits=0) for name in names])


def progress(*names):
    lines = {name: [0, 1] for name in names}
    return Progress(title="War", first_day="", last_day="", lines=lines, colours={names[0]: 0xFF0000})


def galaxy(*names):
    planets = [Planet(name="Hoth", region="", x=0, y=0, points=100)]
    return Galaxy(**HEAD, powers=[Power(name=name, score="") for name in names], planets=planets)


def stars(*names):
    return StarMap(**HEAD, teams=[Team(name=name, score="") for name in names], regions=[], lanes=[])


def test_a_films_frames_share_their_marks():
    def frames(first, second):
        return [Picture.of(turf(first), ""), Picture.of(turf(first, second), "")]

    assert key_lines(*frames("李明", "राम")) == ["[A] राम", "[B] 李明"]
    assert film(frames("李明", "राम")) == film(frames("[B]", "[A]"))


@pytest.mark.parametrize("view", [hexmap, turf, lineup, progress, galaxy, stars])
def test_every_picture_shows_the_marks_of_its_key_and_no_boxes(view):
    picture = Picture.of(view("李明", "राम"), "")
    assert key_lines(picture) == ["[A] राम", "[B] 李明"]
    assert draw(picture) == draw(Picture.of(view("[B]", "[A]"), ""))


def test_what_can_be_drawn_of_a_name_follows_its_mark():
    picture = Picture.of(turf("Ørks 🔥", "Волки"), "")
    assert key_lines(picture) == ["[A] Ørks 🔥"]
    assert draw(picture) == draw(Picture.of(turf("[A] Ørks", "Волки"), ""))


def test_names_that_can_be_drawn_have_no_key():
    assert key_lines(Picture.of(turf("Ørks", "Волки", "Νίκος"), "")) == []


def test_no_mark_is_another_seats_name_and_marks_do_not_run_out():
    lines = key_lines(Picture.of(lineup("[A]", *(chr(0x4E00 + index) for index in range(40))), ""))
    assert lines[0] == "[B] 一"
    assert len({line.split()[0] for line in lines}) == 40
