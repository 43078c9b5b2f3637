"""Ledgers, offers and uploaded files, through exports and the upgrade from format 1."""

import gzip
import json
import random
import re
from datetime import datetime

import pytest

from rules.campaigns import transfer
from rules.core.state import Texts
from rules.core.undo.adjust import Adjust
from rules.core.upload import Upload
from rules.games.pilots import RULESET
from rules.games.pilots.emperor.editing import FieldList
from rules.games.pilots.emporium.swaps import SwapOffer
from rules.lists.cards import first_edition
from rules.storage import codec
from tests.formats import product, recordings
from tests.games.pilots.wing import Wing
from tests.harness.corrections import stored
from tests.harness.table import GM

BROUGHT_FORWARD = "Brought forward: the earlier lines were not in the export"
IMPORTED_IN_FORMAT_1 = 9  # the recorded campaign that was made from the export of campaign 1


async def ledger(played, seat, now):
    """Each line of /pilot ledger as its amount, the balance after it and its text, oldest first."""
    pages = (await played.ledgers([seat], now))[seat]
    text = "\n".join(line for page in pages for line in page).replace("−", "-")
    rows = re.findall(r"^([+-]?\d+) → (-?\d+) GC(?: · #\d+)?\n↳ (.*)", text, re.MULTILINE)
    return [(int(amount), int(balance), why) for amount, balance, why in reversed(rows)]


async def exported(service, wing):
    campaign, caller = await stored(service, wing, wing.moves, 1)
    data, _ = await transfer.export(service, campaign, caller)
    return data


def recording(id_):
    return next(each for each in recordings.recorded(1, "pilots") if each["id"] == id_)


def last_state(campaign):
    """As format 1 stored it, with the texts of its export."""
    header, *_, footer = gzip.decompress(recordings.export(1, campaign)).splitlines()
    return json.loads(footer)["state"], Texts(json.loads(header)["texts"])


async def test_a_ledger_of_several_pages_is_whole_after_an_export_and_an_import(tmp_path):
    wing = Wing(ship="Z-95")
    expected = [(22, 22, "Rebellion Grant"), (-12, 10, "Z-95 Headhunter")]
    for number in range(1, 41):
        wing.do(GM, Adjust, seat="One", what="credits", value="+2", reason=f"Gift {number}")
        expected.append((2, 10 + 2 * number, f"Adjusted by the GM. Reason: Gift {number}"))
    async with product.opened(tmp_path / "a.db") as service:
        data = await exported(service, wing)
    async with product.opened(tmp_path / "b.db") as service:
        id_ = (await product.import_(service, data, 2, wing.now)).id
    async with product.opened(tmp_path / "b.db") as service:
        assert await ledger(await product.load(service, id_), "One", wing.now) == expected


@pytest.mark.parametrize("source", ["export", "database"])
async def test_a_ledger_that_lost_its_older_pages_in_format_1_brings_their_sum_forward(tmp_path, source):
    original = recording(1)
    now = datetime.fromisoformat(recording(IMPORTED_IN_FORMAT_1)["now"])
    async with product.opened(recordings.unpack(1, "pilots", tmp_path / "old.db")) as service:
        whole = await product.load(service, original["id"])
        if source == "export":
            cut = await product.import_(service, recordings.export(1, original), 10**7, now)
        else:
            cut = await product.load(service, IMPORTED_IN_FORMAT_1)
        assert await ledger(cut, "One", now) == await ledger(whole, "One", now)
        for seat in ("Two", "Three", "Recruit 110"):
            every = await ledger(whole, seat, now)
            first, *kept = await ledger(cut, seat, now)
            lost = every[: -len(kept)]
            missing = sum(amount for amount, _, _ in lost)
            assert lost and [*lost, *kept] == every
            assert first == (missing, missing, BROUGHT_FORWARD)
        assert not [name for name in cut.campaign.state.tables if name.startswith("ledger")]

        before = await ledger(cut, "Two", now)
        await cut.command(cut.gm, "gm adjust", now, seat="Two", what="credits", value="+1", reason="A gift")
        gift = (1, before[-1][1] + 1, "Adjusted by the GM. Reason: A gift")
        assert await ledger(cut, "Two", now) == [*before, gift]
        assert len(cut.campaign.state.pilots["Two"].purse.lines) == 1


async def test_a_swap_that_was_on_offer_in_format_1_can_be_accepted(tmp_path):
    stop = next(each for each in recording(1)["stops"] if each["name"].endswith("(pilot swap)"))
    database = recordings.unpack(1, "pilots", tmp_path / "old.db")
    (id_,) = recordings.add_copies(database, [stop["rows"]])
    async with product.opened(database) as service:
        played = await product.load(service, id_)
        before = {seat: pilot.bank for seat, pilot in played.campaign.state.pilots.items()}
        at = next(at for at, prompt in enumerate(played.prompts()) if "Two gives 4 GC" in prompt["line"])
        await played.press(
            at, "Accept", played.players("Recruit 110")[0], None, {}, datetime.fromisoformat(stop["now"])
        )
        after = {seat: pilot.bank for seat, pilot in played.campaign.state.pilots.items()}
        assert after == before | {"Two": before["Two"] - 4, "Recruit 110": before["Recruit 110"] + 4}
        assert "Two" not in [offer.maker for offer in SwapOffer.open_in(played.campaign.state)]


@pytest.mark.parametrize(
    ("give", "shown", "hangars"),
    [
        ("t65", "T-65 X-Wing", [{"T-65 X-Wing #2": ["R2-D2"]}, {"Y-Wing": [], "T-65 X-Wing": []}]),
        ("t65 xwing 2", "T-65 X-Wing (with R2-D2)", [{"T-65 X-Wing": []}, {"Y-Wing": [], "T-65 X-Wing": ["R2-D2"]}]),
        ("r2d2", "R2-D2", [{"T-65 X-Wing": [], "T-65 X-Wing #2": []}, {"Y-Wing": ["R2-D2"]}]),
    ],
)
def test_goods_that_a_format_1_offer_holds_as_they_were_typed_change_hands(give, shown, hangars):
    state, texts = last_state(recording(4))
    state["pilots"]["One"]["hangar"] = [
        {"name": "T-65 X-Wing", "type": "T-65 X-Wing", "cards": []},
        {"name": "T-65 X-Wing #2", "type": "T-65 X-Wing", "cards": ["R2-D2"]},
    ]
    state["pilots"]["Two"]["hangar"] = [{"name": "Y-Wing", "type": "Y-Wing", "cards": []}]
    for pilot in state["pilots"].values():
        pilot.update(enlisted=True, lost="")
    for mission in state["missions"]:
        mission["sorties"] = {}
    terms = f"One gives {shown}. Two gives nothing."
    state["offers"] = {"One": {"id": "7", "to": "Two", "give": give, "take": "", "credits": 0, "terms": terms}}
    wing = Wing(3)
    wing.resume(codec.state(RULESET, 1, json.dumps(state).encode(), texts))
    wing.keys["Two"] = state["seats"]["Two"]["members"][0]
    wing.press("Two", "Accept")
    assert [wing.hangar("One"), wing.hangar("Two")] == hangars


async def test_padding_in_a_file_is_neither_stored_nor_exported(tmp_path):
    rng = random.Random(0)

    def padded(table):
        header, *rows = table.splitlines()
        size = min(50_000, 500_000 // len(rows))
        return "\n".join([f"notes,{header}", *(f"{rng.randbytes(size).hex()},{row}" for row in rows)])

    wing = Wing(2)
    wing.upload(padded(first_edition() + "Elite,Lucky,lucky,,,,,1"))
    wing.upload(padded(wing.state.table("ships")))
    wing.upload(padded(wing.state.table("speciality")))
    wing.upload(padded("name,count\nB-Wing,2\nTIE Fighter,4"))
    wing.launch()
    pilots = [{"name": "academypilot", "ship": "tiefighter", "vendor": rng.randbytes(400_000).hex()}]
    squad = {"faction": "imperial", "pilots": pilots, "description": rng.randbytes(400_000).hex()}
    wing.do(GM, FieldList, file=Upload(name="squad.json", data=json.dumps(squad).encode()))
    assert [each.pilot for each in wing.state.flight.enemy] == ["Academy Pilot"]
    assert sum(map(len, wing.state.texts.shared.values())) < 3 * len(first_edition())
    async with product.opened(tmp_path / "a.db") as service:
        data = await exported(service, wing)
        assert len(data) < 50_000
        copy = (await product.import_(service, data, 2, wing.now)).campaign.state
    assert copy.shop.price("Lucky") == 1 and copy.tables == wing.state.tables
