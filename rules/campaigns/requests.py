"""What a member has asked of a campaign, before it becomes a move."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from rules.campaigns.callers import Caller, Person
from rules.core import engine
from rules.core.action import Action, field_type, options
from rules.core.prompt import DICE
from rules.core.time.when import read_time
from rules.core.words.text import clean
from rules.storage.campaign import Campaign, Member


@dataclass(frozen=True)
class Options:
    member: int
    for_: str | None
    dice: str | None
    fields: dict[str, Any]  # the action's own, with people as their keys
    changed: dict[int, Member]  # new members and new names, to be saved only if the move stands


@dataclass(frozen=True)
class Request:
    campaign: Campaign
    kind: type[Action[Any]]
    values: Mapping[str, Any]

    def options(self, caller: Caller) -> Options:
        """The values, sorted out, having checked that the caller may take such an action."""
        changed: dict[int, Member] = {}
        key = _enrol(self.campaign, caller, changed)
        fields = dict(self.values)
        for name, value in self.values.items():
            if isinstance(value, Person):
                fields[name] = _enrol(self.campaign, value, changed)
        for_ = clean(str(fields.pop("for", None) or "")) or None
        dice = clean(str(fields.pop(DICE, None) or "")) or None
        engine.admit(self.campaign.state, self.kind, key, for_)
        zone = self.campaign.state.settings.timezone
        for name in options(self.kind):
            if field_type(self.kind, name) is datetime and isinstance(typed := fields.get(name), str):
                fields[name] = read_time(clean(typed), caller.now, zone, month_first=caller.month_first)
        return Options(key, for_, dice, fields, changed)


def _enrol(campaign: Campaign, person: Person, changed: dict[int, Member]) -> int:
    """The person's key. A new member or a new name goes into `changed`."""
    known = campaign.members | changed
    name = clean(person.name)
    key = next((key for key, member in known.items() if member.user == person.user), max(known) + 1)
    if key not in known:
        changed[key] = Member(person.user, name)
    elif known[key].name != name:
        changed[key] = replace(known[key], name=name)
    return key
