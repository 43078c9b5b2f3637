"""Neighbouring states share the parts that a move left alone, and still read as if each were parsed whole."""

import pytest
from pydantic import Field, ValidationError

from rules.core.model import Model, Parsed


class Squad(Model):
    ships: int = Field(ge=0)


class Fleet(Model):
    turn: int = 0
    squads: dict[str, Squad] = {}


BEFORE = b'{"turn":1,"squads":{"Red":{"ships":3},"Gold":{"ships":4},"Blue":{"ships":5}}}'


def test_only_what_a_move_changed_is_parsed_again():
    before = Parsed.read(Fleet, BEFORE)
    after = Parsed.read(Fleet, b'{"turn":2,"squads":{"New":{"ships":1},"Blue":{"ships":5},"Red":{"ships":2}}}', before)
    assert after.model.turn == 2
    assert [(name, each.ships) for name, each in after.model.squads.items()] == [("New", 1), ("Blue", 5), ("Red", 2)]
    assert after.model.squads["Blue"] is before.model.squads["Blue"]
    assert before.model.model_dump_json().encode() == BEFORE


@pytest.mark.parametrize("fault", [(b'"ships":4', b'"ships":-4'), (b'"turn"', b'"tern"')])
def test_a_changed_part_is_checked_as_strictly_as_ever(fault):
    with pytest.raises(ValidationError):
        Parsed.read(Fleet, BEFORE.replace(*fault), Parsed.read(Fleet, BEFORE))


@pytest.mark.parametrize("damaged", [b"", b"[]", BEFORE[:-9], b'{"squads":7}'])
def test_what_is_no_such_json_raises_what_the_store_takes_for_damage(damaged):
    with pytest.raises(ValueError):
        Parsed.read(Fleet, damaged, Parsed.read(Fleet, BEFORE))
