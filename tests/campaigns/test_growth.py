"""What is kept in memory, and what is looked at for a move, stay bounded however much is played."""

import gc
import weakref
from datetime import UTC, datetime
from itertools import count, pairwise

import pytest

from rules.campaigns import cache
from rules.campaigns.callers import Caller
from rules.campaigns.service import Campaigns
from rules.core.fact import changes
from rules.core.lifecycle import Start
from rules.core.notice import EVERYONE, Card, Notice
from rules.core.prompt import asks
from rules.games.civil_war.attacks import AttackSystem
from rules.games.civil_war.squadrons.casualties import Casualty
from rules.games.registry import RULESETS
from rules.storage import store
from rules.storage.campaign import Post
from rules.storage.outbox import MOST_WATCHED
from tests.formats import recordings

NOW = datetime(2027, 1, 1, tzinfo=UTC)


def gm(channel):
    return Caller(1, "GM", 1, channel, NOW)


@pytest.fixture
async def campaigns(tmp_path):
    campaigns = Campaigns(tmp_path / "adjutant.db")
    await campaigns.db.open()
    yield campaigns
    await campaigns.db.close()


async def test_a_full_cache_lets_go_of_the_least_recently_used_which_then_loads_again(campaigns):
    held = {}
    for channel in (1, 2, 3):
        await campaigns.create(gm(channel), "civil-war", {"name": f"War {channel}"})
        held[channel] = weakref.ref(await campaigns.find(channel))
        campaigns.cache.most_bytes = 2.5 * cache.weight(held[1]())
        await campaigns.find(1)
    gc.collect()
    assert [channel for channel, campaign in held.items() if campaign()] == [1, 3]
    assert (await campaigns.find(2)).state.name == "War 2"


async def test_a_campaign_that_is_larger_than_the_cache_can_be_played(campaigns):
    campaigns.cache.most_bytes = 1
    await campaigns.create(gm(1), "civil-war", {"name": "War"})
    await campaigns.act(gm(1), Start, {})
    await campaigns.act(gm(1), Casualty, {"name": "Jek Porkins", "for": "Rebels"})
    assert (await campaigns.find(1)).state.sides["Rebels"].fallen == ["Jek Porkins"]


async def test_only_the_newest_cards_are_watched_besides_one_for_each_thing_that_is_owed(campaigns):
    await campaigns.create(gm(1), "civil-war", {"name": "War"})
    await campaigns.act(gm(1), Start, {"dice": "heads"})
    campaign = (await campaigns.act(gm(1), AttackSystem, {"name": "Ilum", "for": "Rebels"})).campaign
    for post in campaign.posts:
        campaigns.outbox.forget(campaign, post)
    owed = next(prompt for prompt in campaign.position.prompts if not prompt.optional)
    offer = next(prompt for prompt in campaign.position.prompts if prompt.optional)
    for message, prompt in zip(count(1), [owed, *[offer] * 50], strict=False):
        post = Post(str(message), Notice(audience=EVERYONE, card=Card(title="A card")))
        campaign.posts.append(post)
        campaigns.outbox.shown(campaign, post, message, asks([prompt], campaign.state))
    assert [post.message for post in campaign.posts] == [1, *range(52 - MOST_WATCHED, 52)]


@pytest.mark.parametrize("game", [key for key, rules in RULESETS.items() if rules.skips_like_facts])
async def test_leaving_out_like_facts_loses_no_change(tmp_path, game):
    campaigns = Campaigns(recordings.unpack(1, game, tmp_path / "played.db"))
    await campaigns.db.open()
    try:
        journal = await campaigns.journal(await store.load(campaigns.db, 1))
        snapshots = await journal.snapshots(range(journal.length)[:150])
    finally:
        await campaigns.db.close()
    rules = RULESETS[game]
    states = [journal.state(snapshot) for snapshot in snapshots]
    found = [rules.changes(before, after) for before, after in pairwise(states)]
    assert found == [changes(before, after) for before, after in pairwise(map(rules.all_facts, states))]
    assert sum(map(bool, found)) > 20


async def test_a_copy_that_was_made_in_advance_is_used_once_and_only_for_its_own_position(campaigns):
    campaign = (await campaigns.create(gm(1), "civil-war", {"name": "War"})).campaign
    lobby = campaign.position
    campaigns.copies.make(campaign)
    campaigns.copies.take(campaign).name = "Changed by a move that was then refused"
    await campaigns.act(gm(1), Start, {})
    assert (campaign.state.name, campaign.state.phase) == ("War", "live")
    campaigns.copies.make(campaign)
    campaign.position = lobby
    assert campaigns.copies.take(campaign).phase == "lobby"
