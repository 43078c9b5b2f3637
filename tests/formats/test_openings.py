"""What was stored in each format opens whole. `saved.json` records what each campaign held when it was stored."""

import gzip
import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from rules.campaigns import history, transfer
from rules.campaigns.callers import Caller
from rules.campaigns.service import Campaigns
from rules.campaigns.story import chronicle
from rules.core.settings import Set
from rules.storage.codec import FORMAT
from rules.storage.journal import Journal

NOW = datetime(2026, 3, 1, tzinfo=UTC)


async def check_whole(campaigns, campaign, saved):
    facts = [[fact.seat, fact.what, fact.value] for fact in campaign.rules.facts(campaign.state)]
    assert not [fact for fact in saved["facts"] if fact not in facts]
    journal, gm = await Journal.open(campaigns.db, campaign), campaign.members[campaign.state.gm].user
    assert len(await journal.entries(range(journal.length))) == saved["entries"]
    for snapshot in filter(None, await journal.snapshots(range(journal.length))):
        assert journal.state(snapshot).name == campaign.state.name
    assert "Undone" in str((await history.page(journal, gm, None, None))[0].lines)
    assert (await chronicle.read(campaigns, campaign)).view.name == campaign.state.name
    caller = Caller(gm, "gm", campaign.guild, campaign.channel, NOW)
    if campaign.state.phase != "ended":
        assert (await campaigns.act(caller, Set, {"setting": "confirm_hours", "value": "5"})).posts


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
async def test_a_database_and_the_exports_of_each_format_open_whole(tmp_path, version):
    folder = Path(__file__).parent / str(version)
    (tmp_path / "old.db").write_bytes(gzip.decompress((folder / "adjutant.db.gz").read_bytes()))
    campaigns = Campaigns(tmp_path / "old.db")
    await campaigns.db.open()
    try:
        for id_, (key, saved) in enumerate(json.loads((folder / "saved.json").read_bytes()).items(), 1):
            await check_whole(campaigns, await campaigns.get(id_), saved)
            imported = await transfer.import_(
                campaigns, Caller(1, "gm", 1, id_, NOW), (folder / f"{key}.jsonl.gz").read_bytes()
            )
            await check_whole(campaigns, imported.campaign, saved)
    finally:
        await campaigns.db.close()
