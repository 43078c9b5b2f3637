"""Users' text stays text in every game: in messages, pictures, CSV and the chronicle."""

import csv
import re

import pytest

from bot.pictures.lettering import drawable
from rules.games.registry import RULESETS

# Each has "zq" beside its markup, so that it can be told from ours.
NAMES = ["=SUM(zq)", "_zq_Five_", "@everyone zq", "||zq|| `zq`", "[zq](https://a.b)", "Ørks Волки 🔥", "<@&1> **zq**"]
LIVE = re.compile(r"(?<!\\)(_zq_|\|\|zq|`zq|\[zq\]|<@&)|@everyone zq|(?<!\\\*)\*\*zq\*\*")


def renamed(rules):
    """The game's opening, with its campaign, members and seats given awkward names."""
    script = re.sub(
        r"(ruleset:\S+ name:).*?(?= \w+:|$)", r"\1_zq_ ||zq|| @everyone zq", rules.demo(), flags=re.MULTILINE
    )
    seats = re.findall(r"^/campaign join name:(.*)$", script, re.MULTILINE) if rules.seating.founded else []
    for seat, name in zip(seats, NAMES, strict=False):
        script = re.sub(rf"(:| v ){re.escape(seat)}(?= \w+:| v |$)", rf"\g<1>{name}", script, flags=re.MULTILINE)
    return re.sub(r"^as (?!gm$)(.*)$", r"as _zq_ `zq` \1", script, flags=re.MULTILINE)


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_awkward_names_are_shown_as_typed_and_ping_nobody(club, ruleset):
    await club.script(renamed(RULESETS[ruleset]))
    state = await club.state()
    for line in (
        "/status",
        "/standings",
        "/map",
        "/history",
        "/help",
        "/undo",
        "skip 2 weeks",
        *(f"/roster player:{seat}" for seat in state.playing),
    ):
        await club.do("gm", line)
    table = await (await club.do("gm", "/standings format:csv")).messages[-1].attachments[0].read()
    names = [row[0] for row in csv.reader(table.decode("utf-8-sig").splitlines())][1:]
    assert sorted(name.removeprefix("'") for name in names) == sorted(state.playing)
    assert not any(name.startswith(("=", "@")) for name in names)
    await club.do("gm", "/campaign end")
    await club.do("gm", "press End the campaign")
    await club.do("gm", "/campaign chronicle format:markdown")

    shown = []
    for message in club.server.history("gm"):
        shown.append(message.content)
        for embed in message.embeds:
            shown += [embed.title or "", embed.description or "", *(f"{f.name}\n{f.value}" for f in embed.fields)]
        for attachment in message.attachments:
            if attachment.filename.endswith(".md"):
                shown.append((await attachment.read()).decode().replace("@everyone", ""))
    assert "\\_zq\\_" in "".join(shown) and any(each.startswith("# ") for each in shown)
    assert not [each for each in shown if LIVE.search(each)]


def test_pictures_leave_out_only_what_the_font_lacks():
    assert drawable("Ørks Волки 🔥") == "Ørks Волки"
