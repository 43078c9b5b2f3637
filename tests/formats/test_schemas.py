"""No stored model changes without a new format."""

import json

import pytest
from pydantic import create_model

from rules.core.model import Model
from rules.core.state import Seat
from rules.games.registry import RULESETS
from tests.formats import schemas


@pytest.mark.parametrize("part", schemas.PARTS)
def test_each_stored_model_is_as_its_format_committed_it(part):
    changed = schemas.changed(schemas.committed(part), schemas.present(part))
    assert not changed, "These need a new FORMAT and an upgrade. tests/formats/README.md says how."


def test_a_renamed_field_is_noticed_however_deep_it_lies():
    war = RULESETS["civil-war"].state
    committed = {"state": schemas.committed("civil-war")["state"]}
    fields = {name: (field.annotation, field) for name, field in Seat.model_fields.items()}

    def with_seats(seat_fields):
        seat = create_model("AnyName", __base__=Model, **seat_fields)
        return {"state": schemas.schema(create_model("War", __base__=war, seats=(dict[str, seat], {})))}

    assert not schemas.changed(committed, with_seats(fields))
    fields["withdrawn"] = fields.pop("retired")
    assert schemas.changed(committed, with_seats(fields)) == ["state"]


@pytest.mark.parametrize("part", schemas.PARTS)
def test_no_action_journals_a_file_as_it_was_uploaded(part):
    actions = {name: each for name, each in schemas.committed(part).items() if name.startswith("action")}
    assert actions and not [name for name, each in actions.items() if '"binary"' in json.dumps(each)]
