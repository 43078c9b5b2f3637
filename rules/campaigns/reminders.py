"""How each member wants to be reminded. These choices are the member's own, so they are not in the journal."""

from dataclasses import replace
from datetime import UTC, datetime

from rules.core.model import Refused
from rules.core.notice import Card, Notice
from rules.core.time.periods import read_period, shift
from rules.core.words.text import member as name_of
from rules.core.words.text import moment
from rules.storage.campaign import Campaign, Member

_MODES = {
    "on": "You are pinged in the channel when you owe something.",
    "dm": "You are pinged in the channel when you owe something, and sent a copy by DM.",
    "mute": "Reminders do not ping you. You are still pinged when it becomes your move.",
}


def is_away(member: Member, now: datetime) -> bool:
    return member.away_until is not None and member.away_until > now.timestamp()


def _return(member: Member) -> str:
    return moment(datetime.fromtimestamp(member.away_until or 0, UTC))


def choose(member: Member, mode: str, away: str, now: datetime, zone: str) -> Member:
    if mode in _MODES:
        member = replace(member, reminders=mode)
    if away.lower() in ("back", "no", "off"):
        return replace(member, away_until=None)
    try:
        return replace(member, away_until=shift(now, read_period(away), zone).timestamp()) if away else member
    except ValueError as error:
        raise Refused(f"For away, {error}; or back.") from None


def card(campaign: Campaign, member: Member, now: datetime) -> Card:
    lines = [_MODES[member.reminders], f"This campaign's reminders: {campaign.state.settings.reminders}."]
    if is_away(member, now):
        lines.insert(0, f"You are away until {_return(member)}. Until then, reminders say so and do not ping you.")
    return Card(title=f"Your reminders in {campaign.state.name}", lines=lines)


def as_wanted(campaign: Campaign, notice: Notice, now: datetime) -> Notice:
    """A reminder without the pings of those who are muted or away."""
    owing = {key: campaign.members[key] for key in notice.pings}
    away = [f"{name_of(key)} is away until {_return(each)}." for key, each in owing.items() if is_away(each, now)]
    pings = [key for key, each in owing.items() if each.reminders != "mute" and not is_away(each, now)]
    card = notice.card.model_copy(update={"lines": notice.card.lines + away})
    return notice.model_copy(update={"pings": pings, "card": card})
