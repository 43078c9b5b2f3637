import re
from pathlib import Path

import pytest

from rules.games.registry import RULESETS
from scripts import list_commands

ROOT = Path(__file__).parents[1]
WALKTHROUGHS = [
    (page.stem, script)
    for page in sorted((ROOT / "docs").glob("*.md"))
    for script in re.findall(r"```demo\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
]


async def test_the_list_of_commands_is_up_to_date(club):
    assert list_commands.PAGE.read_text("utf-8") == list_commands.page(club.server.bot)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda page: page.stem
)
def test_every_link_in_the_manual_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (path or page.name)
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


def test_every_game_has_a_walkthrough():
    assert set(RULESETS) <= {page for page, _ in WALKTHROUGHS}


@pytest.mark.parametrize(("page", "script"), WALKTHROUGHS, ids=[page for page, _ in WALKTHROUGHS])
async def test_a_walkthrough_plays_as_its_page_says(club, page, script):
    """Each `# → words` line quotes the answer to the line before it. A refusal must be quoted too."""
    who, reply, quoted = "gm", None, True
    for line in [*filter(None, script.splitlines()), "# the end"]:
        if line.startswith("# →"):
            assert line.removeprefix("# →").strip() in reply.text
            quoted = True
            continue
        assert quoted, reply.text
        if line.startswith("as "):
            who = line.removeprefix("as ")
        elif not line.startswith("#"):
            reply = await club.do(who, line)
            quoted = all(message.embeds for message in reply.private)


def test_the_worked_example_is_the_code_that_is_tested():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "architecture.md").read_text("utf-8"), re.DOTALL)
    source = (ROOT / "tests" / "ladder.py").read_text("utf-8")
    assert blocks and not [block for block in blocks if block not in source]
