"""Campaigns that were recorded in each format open, show what they showed, and play on. See README.md here."""

import random
from datetime import datetime

import pytest

from tests.formats import product, recordings
from tests.formats.differences import Differences
from tests.formats.playing import play_on

# A quick run reads one in so many history entries, and plays one campaign of each game to its natural end; the GM
# ends the others after a short play. With --campaigns it reads every entry, and plays all out with that many seeds.
SAMPLE = 20
SHORT_PLAY = 15
LONG_PLAY = 5000
WITHOUT_AN_ENDING = ("pilots", "necromunda")

pytestmark = pytest.mark.parametrize(("version", "game"), recordings.every())


@pytest.fixture
def campaigns(version, game):
    return recordings.recorded(version, game)


@pytest.fixture
def database(version, game, tmp_path):
    return recordings.unpack(version, game, tmp_path / "old.db")


@pytest.fixture
def thorough(request):
    return bool(request.config.getoption("campaigns"))


def when(text):
    return datetime.fromisoformat(text)


def stops_of(campaigns):
    return [stop for campaign in campaigns for stop in campaign["stops"]]


async def test_each_stop_shows_the_same(campaigns, database):
    differences = Differences()
    stops = stops_of(campaigns)
    ids = recordings.add_copies(database, [stop["rows"] for stop in stops])
    async with product.opened(database) as service:
        for stop, id_ in zip(stops, ids, strict=True):
            played = await product.load(service, id_)
            differences.compare(stop["name"], stop["shows"], played.shows())
    differences.check()


def find_prompt(played, stop, press):
    """Where the recorded prompt is now. Of several that read alike, it keeps its place among them."""

    def alike(prompts):
        return [
            at
            for at, prompt in enumerate(prompts)
            if prompt["seats"] == wanted["seats"] and press["press"]["label"] in prompt["buttons"]
        ]

    recorded = stop["shows"]["prompts"]
    wanted = recorded[press["prompt"]]
    place = alike(recorded).index(press["prompt"])
    found = alike(played.prompts())
    return found[place] if place < len(found) else None


async def test_each_open_button_does_the_same(campaigns, database):
    differences = Differences()
    presses = [(stop, press) for stop in stops_of(campaigns) for press in stop["presses"]]
    ids = recordings.add_copies(database, [stop["rows"] for stop, _ in presses])
    async with product.opened(database) as service:
        for (stop, press), id_ in zip(presses, ids, strict=True):
            played = await product.load(service, id_)
            result = {"refused": "There is no such button."}
            if (at := find_prompt(played, stop, press)) is not None:
                result = await played.result_of(played.press(at, now=when(stop["now"]), **press["press"]))
            differences.compare(f"{stop['name']} > {press['press']}", press["result"], result)
    differences.check()


async def test_each_clock_does_the_same(campaigns, database):
    differences = Differences()
    waits = [(stop, name) for stop in stops_of(campaigns) for name in ("tick", "lapse") if stop[name]]
    ids = recordings.add_copies(database, [stop["rows"] for stop, _ in waits])
    async with product.opened(database) as service:
        for (stop, name), id_ in zip(waits, ids, strict=True):
            played = await product.load(service, id_)
            until = when(stop[name]["at"])
            waiting = played.tick(until) if name == "tick" else played.run_clock(when(stop["now"]), until)
            differences.compare(f"{stop['name']} > {name}", stop[name]["result"], await played.result_of(waiting))
    differences.check()


async def test_each_campaign_keeps_its_members_posts_and_story(campaigns, database):
    differences = Differences()
    async with product.opened(database) as service:
        for campaign in campaigns:
            played = await product.load(service, campaign["id"])
            shown = {
                "members": played.members(),
                "shows": played.shows(),
                "posts": played.posts(),
                "ledgers": await played.ledgers(campaign["ledgers"], when(campaign["now"])),
            }
            differences.compare(f"campaign {campaign['id']}", {key: campaign[key] for key in shown}, shown)
            differences.compare(f"chronicle {campaign['id']}", campaign["chronicle"], await played.chronicle())
    differences.check()


async def test_each_reader_has_the_same_history(campaigns, database, thorough):
    differences = Differences()
    async with product.opened(database) as service:
        for campaign in campaigns:
            played = await product.load(service, campaign["id"])
            for offset, (reader, history) in enumerate(campaign["history"].items()):
                where = f"campaign {campaign['id']} > history for {reader}"
                user = history["user"]
                labels = await played.labels(user)
                differences.compare(f"{where} > numbers", list(history["entries"]), labels)
                pages = None if thorough else 1
                differences.compare(f"{where} > pages", history["pages"][:pages], await played.history(user, pages))
                sample = labels if thorough else labels[offset::SAMPLE]
                recorded = {label: history["entries"].get(label) for label in sample}
                differences.compare(f"{where} > entry", recorded, await played.entries(user, sample))
    differences.check()


async def test_each_export_verifies_and_imports(version, campaigns, tmp_path):
    differences = Differences()
    async with product.opened(tmp_path / "new.db") as service:
        for campaign in campaigns:
            data = recordings.export(version, campaign)
            played = await product.import_(service, data, campaign["id"], when(campaign["now"]))
            export = campaign["export"]
            shown = {
                "verify": product.verified(data),
                "shows": played.shows(),
                "pages": await played.history(played.gm),
                "ledgers": await played.ledgers(export["ledgers"], when(campaign["now"])),
            }
            differences.compare(export["file"], {key: export[key] for key in shown}, shown)
            differences.compare(f"{export['file']} > chronicle", export["chronicle"], await played.chronicle())
            differences.compare(f"{export['file']} > the database's facts", campaign["shows"]["facts"], played.facts())
    differences.check()


async def test_each_campaign_plays_on_to_an_ending(version, game, campaigns, tmp_path, request):
    seeds = request.config.getoption("campaigns")
    for seed in range(seeds or 1):
        async with product.opened(recordings.unpack(version, game, tmp_path / f"{seed}.db")) as service:
            loaded = [(campaign, await product.load(service, campaign["id"])) for campaign in campaigns]
            unfinished = [(campaign, played) for campaign, played in loaded if not played.ended]
            assert unfinished
            for number, (campaign, played) in enumerate(unfinished):
                by_its_rules = game not in WITHOUT_AN_ENDING and (number == 0 or bool(seeds))
                await finish(played, seed, when(campaign["now"]), by_its_rules)


async def finish(played, seed, now, by_its_rules):
    if played.paused:
        await played.command(played.gm, "campaign resume", now)
    moves = LONG_PLAY if by_its_rules else SHORT_PLAY
    now, made = await play_on(played, random.Random(seed), now, moves)
    if made == moves and not by_its_rules and not played.ended:
        await played.command(played.gm, "campaign end", now)
    assert played.ended, f"campaign {played.id}, seed {seed}, is stuck after {made} moves at {played.prompts()}"
    assert (await played.chronicle())["outcome"]
