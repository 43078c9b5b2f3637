"""Exporting and importing. Either one retires the dice secret, so that no file holds a live one."""

import asyncio
import secrets
from collections.abc import Iterator

from rules.campaigns import heavy
from rules.campaigns.callers import Caller, Played
from rules.campaigns.service import Campaigns
from rules.campaigns.story import milestones
from rules.core import engine
from rules.core.engine import Move
from rules.core.lifecycle import Export, Import
from rules.core.model import Refused
from rules.core.undo.journal import Entry, standing
from rules.core.words.text import clean
from rules.storage import archive, store, stories
from rules.storage.archive import MOST_BYTES, Archive
from rules.storage.campaign import NOBODY, Campaign, Member
from rules.storage.database import Statement
from rules.storage.verify import verify

_PHOTO_GROWTH = 1.1  # at most, from being written in base64 and then compressed
_REVEALED = "UPDATE campaigns SET revealed = ?, secret = ? WHERE id = ?"


def _hex(revealed: list[bytes]) -> str:
    return "".join(f" {secret.hex()}" for secret in revealed)


@heavy.turn()
async def export(campaigns: Campaigns, campaign: Campaign, caller: Caller) -> tuple[bytes, int]:
    """The file, and how many photos it leaves out."""
    move = Move(Export(), caller.now, campaign.key_of(caller.user))
    secret = secrets.token_bytes(32)
    # Played once now, to refuse before the file is made.
    engine.play(campaign.position, move, secret)
    journal = await campaigns.journal(campaign)
    async with campaigns.db.lock:
        campaign.check_kept()
        ((earlier,),) = await campaigns.db.rows("SELECT revealed FROM campaigns WHERE id = ?", campaign.id)
    revealed = [*map(bytes.fromhex, earlier.split()), journal.secret]
    every_entry = await journal.every_entry()
    along = {entry.label: milestone for entry, milestone in await milestones.along(journal)}

    def entries() -> Iterator[Entry]:
        for entry in every_entry():
            entry.milestone = along.get(entry.label)
            yield entry

    told = await stories.every(campaigns.db, campaign.id, standing(journal.undos).struck)
    told = [story for story in told if journal.index.get(story.entry, journal.length) < journal.length]
    whole = Archive(journal.position, entries, revealed, len(campaign.members), told)
    data = await asyncio.to_thread(archive.write, whole)
    left_out = await stories.load_photos(campaigns.db, campaign.id, told, int((MOST_BYTES - len(data)) / _PHOTO_GROWTH))
    if any(story.photo for story in told):
        data = await asyncio.to_thread(archive.write, whole)
    async with campaigns.db.lock:
        if campaign.secret != journal.secret:
            raise Refused("Someone else exported the campaign just then. Try again.")
        outcome = engine.play(campaign.position, move, secret)
        await campaigns.save(campaign, move, outcome, {}, (_REVEALED, (_hex(revealed), secret, campaign.id)))
        campaign.secret = secret
    return data, left_out


def _checked(data: bytes) -> Archive:
    found = archive.read(data)
    if faults := verify(found).faults:
        raise Refused(f"That export's dice do not add up, so none of it was used. {faults[0]}.")
    return found


@heavy.turn()
async def import_(campaigns: Campaigns, caller: Caller, data: bytes) -> Played:
    await campaigns.check_room(caller)
    found = await asyncio.to_thread(_checked, data)
    secret = secrets.token_bytes(32)
    move = Move(Import(), caller.now, found.members + 1)
    outcome = engine.play(found.position, move, secret)
    members = dict.fromkeys(range(1, found.members + 1), NOBODY) | {
        found.members + 1: Member(caller.user, clean(caller.name))
    }
    rows = await asyncio.to_thread(lambda: [store.journal_values(entry) for entry in found.entries()])

    def history(id_: int) -> list[Statement]:
        return [
            (_REVEALED, (_hex(found.secrets), secret, id_)),
            *((store.JOURNAL, (id_, *row, None)) for row in rows),
            *(stories.imported(id_, story) for story in found.stories),
        ]

    return await campaigns.found(caller, secret, move, outcome, members, history)
