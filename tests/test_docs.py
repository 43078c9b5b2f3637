import re
from pathlib import Path

from scripts import list_commands

ROOT = Path(__file__).parents[1]


async def test_the_list_of_commands_is_up_to_date(club):
    assert list_commands.PAGE.read_text("utf-8") == list_commands.page(club.server.bot)


def test_every_link_in_the_manual_leads_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))]
    assert links and not [(page.name, link) for page, link in links if not (page.parent / link).exists()]
