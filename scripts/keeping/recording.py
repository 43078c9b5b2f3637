"""Recording one game: its database, its exports, and what they must show."""

import json
import lzma
import random
import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any

from rules.campaigns import transfer
from rules.campaigns.service import Campaigns
from rules.core.model import Refused
from rules.core.undo.replay import actions_of
from rules.games.registry import RULESETS
from rules.storage.copying import back_up
from scripts.keeping import choosing, coverage, situations, storing
from scripts.keeping.storing import Kept
from tests.formats import product, recordings
from tests.formats.playing import by_bot, choose_press

# An undo need not be possible after an upgrade.
NOT_PRESSED = ("Agree to undo",)


async def record(
    ruleset: str, surveys: list[choosing.Survey], folder: Path, scratch: Path
) -> tuple[set[str], set[str]]:
    """Returns what the recording holds, and what it lacks that this game alone could give."""
    required = coverage.required(RULESETS[ruleset])
    chosen = choosing.choose(surveys, {item for item in required if "rules.core" not in item})
    async with product.opened(scratch / f"{ruleset}-played.db") as service:
        campaigns = await _play(service, chosen)
        exports = [await _export(kept) for kept in campaigns]
    database = scratch / f"{ruleset}.db"
    back_up(service.db.path, database)
    (folder / f"{ruleset}.db.xz").write_bytes(recordings.pack(Path(shutil.copy(database, scratch / "packed.db"))))

    pressed: set[str] = set()
    recorded = []
    for kept, data in zip(campaigns, exports, strict=True):
        name = f"{ruleset}-{kept.played.campaign.id}.jsonl.gz"
        (folder / name).write_bytes(data)
        for stop in kept.stops:
            await _note_next(stop, database, scratch, pressed)
        recorded.append(await _describe(kept, database, scratch, name, data))
    text = json.dumps(recorded, ensure_ascii=False)
    (folder / f"{ruleset}.json.xz").write_bytes(lzma.compress(text.encode(), preset=9))

    held = set().union(*(kept.held for kept in campaigns)) | _journalled(ruleset, database)
    held |= {f"situation {name}" for kept in campaigns for name in kept.situations}
    if any(len(pages) > 1 for each in recorded for pages in each["ledgers"].values()):
        held.add("situation long ledger")
    own = {item for item in required if "rules.core" not in item and "rules/core" not in item}
    own |= {f"situation {each.__name__}" for each in situations.IN_ORDER if each not in situations.WHERE_POSSIBLE}
    return held, own - held


async def _play(service: Campaigns, chosen: list[tuple[Any, int]]) -> list[Kept]:
    chosen.sort(key=lambda each: -each[1])
    games = [(game, list(islice(game.play(), length))) for game, length in chosen]
    longest, moves = games[0]
    games.append((longest, [each for each in moves if each[1].position.state.phase == "lobby"]))
    stops = storing.choose_stops([moves for _, moves in games])
    campaigns = []
    for number, (game, moves) in enumerate(games):
        own = {index for of, index in stops if of == number}
        campaigns.append(await storing.store(service, number + 1, game, moves, own))

    for situation in situations.IN_ORDER:
        live = [kept for kept in campaigns if not (kept.played.ended or kept.played.in_lobby)]
        for kept in sorted(live, key=lambda kept: len(kept.situations)):
            with suppress(Refused):
                await situation(kept)
                kept.situations.append(situation.__name__)
                kept.stop(situation.__name__.replace("_", " "))
                break

    live = [kept for kept in campaigns if not (kept.played.ended or kept.played.in_lobby)]
    # Format 1's exports leave out the older pages of a ledger, and an upgrade must cope with such an import.
    lossy = [kept for kept in live if _has_old_pages(kept)]
    source = lossy[-1] if lossy else live[len(live) // 2]
    played = await product.import_(service, await _export(source), len(campaigns) + 1, source.now)
    imported = Kept(played, source.now, random.Random(0), situations=["imported"])
    await situations.claimed_after_import(imported)
    return [*campaigns, imported]


def _has_old_pages(kept: Kept) -> bool:
    state = kept.played.campaign.state
    pages = (state.table(name) for name in state.tables if name.startswith("ledger "))
    return any(not page.startswith("\n") for page in pages)


async def _ledgers(played: product.Played, now: datetime) -> dict[str, Any]:
    """Those that can be shown. A pilot is left out if an import has lost the older pages."""
    found = {}
    for seat in played.campaign.state.seats if played.campaign.rules.key == "pilots" else ():
        with suppress(KeyError):
            found |= await played.ledgers([seat], now)
    return found


async def _export(kept: Kept) -> bytes:
    """The last move's posts and the export's own stay unsent."""
    played = kept.played
    data, _ = await transfer.export(played.service, played.campaign, played.caller(played.gm, kept.now))
    return data


def _journalled(ruleset: str, database: Path) -> set[str]:
    actions = actions_of(RULESETS[ruleset])
    with closing(sqlite3.connect(database)) as db:
        rows = db.execute("SELECT kind, action FROM journal").fetchall()
    return set().union(*(coverage.of_action(actions[kind].model_validate_json(action)) for kind, action in rows))


async def _note_next(stop: dict[str, Any], database: Path, scratch: Path, pressed: set[str]) -> None:
    """Try a stop's buttons and its clock, each on a copy of its own."""
    now = datetime.fromisoformat(stop["now"])
    rng = random.Random(stop["name"])
    path = Path(shutil.copy(database, scratch / "trial.db"))
    async with product.opened(path) as service:

        async def fresh() -> product.Played:
            (id_,) = recordings.add_copies(path, [stop["rows"]])
            return await product.load(service, id_)

        played = await fresh()
        if played.shows() != stop["shows"]:
            raise SystemExit(f"Cut back to {stop['name']}, the database does not show what play did.")
        stop["presses"] = []
        for at, prompt in enumerate(stop["shows"]["prompts"]):
            for label in _worth_pressing(played, at, prompt, rng, pressed):
                # A refusal changes nothing, so the copy serves for another try.
                for _ in range(25):
                    press = choose_press(played, rng, at, prompt, label)
                    result = await played.result_of(played.press(at, now=now, **press))
                    if "refused" not in result:
                        stop["presses"].append({"prompt": at, "press": press, "result": result})
                        played = await fresh()
                        pressed.add(_button_kind(played, at, label))
                        break
        stop["tick"] = None
        if played.wake:
            at = max(now, played.wake)
            stop["tick"] = {"at": at.isoformat(), "result": await played.result_of(played.tick(at))}
        # The first ticks are only reminders, so see too what lapses.
        stop["lapse"] = None
        played = await fresh()
        if dues := [timer.due for timer in played.campaign.state.timers.values() if not timer.lapsed]:
            at = max(now, min(dues))
            if played.wake and at > played.wake:
                stop["lapse"] = {"at": at.isoformat(), "result": await played.result_of(played.run_clock(now, at))}


def _button_kind(played: product.Played, at: int, label: str) -> str:
    prompt = played.campaign.position.prompts[at]
    answer = next(each for each in prompt.answers if each.label == label)
    flags = [item for item in answer.values.items() if isinstance(item[1], bool)]
    return repr((prompt.__dict__["site"], answer.action.kind, flags))


def _worth_pressing(
    played: product.Played, at: int, prompt: dict[str, Any], rng: random.Random, pressed: set[str]
) -> list[str]:
    """One button of each kind not yet pressed in this game, and at least one of whatever is owed."""
    labels = [label for label in by_bot(prompt["buttons"]) if label not in NOT_PRESSED]
    rng.shuffle(labels)
    kinds = {_button_kind(played, at, label): label for label in labels}
    new = [label for kind, label in kinds.items() if kind not in pressed]
    if new or prompt["optional"]:
        return new
    return sorted(labels, key=lambda label: label.startswith("Upload"))[:1]


async def _describe(kept: Kept, database: Path, scratch: Path, file: str, data: bytes) -> dict[str, Any]:
    id_ = kept.played.campaign.id
    async with product.opened(Path(shutil.copy(database, scratch / "trial.db"))) as service:
        played = await product.load(service, id_)
        readers = {"the GM": played.gm, "an outsider": product.OUTSIDER}
        players = [user for seat in played.seats for user in played.players(seat) if user != played.gm]
        if players:
            readers["a player"] = players[0]
        history = {}
        for reader, user in readers.items():
            labels = await played.labels(user)
            entries = await played.entries(user, labels)
            history[reader] = {"user": user, "pages": await played.history(user), "entries": entries}
        imported = await product.import_(service, data, 10**5, kept.now)
        export = {"file": file, "verify": product.verified(data), "shows": imported.shows()}
        export["pages"] = await imported.history(imported.gm)
        export["chronicle"] = await imported.chronicle()
        export["ledgers"] = await _ledgers(imported, kept.now)
        return {
            "id": id_,
            "situations": kept.situations,
            "now": kept.now.isoformat(),
            "members": played.members(),
            "shows": played.shows(),
            "posts": played.posts(),
            "history": history,
            "chronicle": await played.chronicle(),
            "ledgers": await _ledgers(played, kept.now),
            "export": export,
            "stops": kept.stops,
        }
