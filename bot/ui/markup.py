"""The rules' plain text as Discord Markdown. Everything is escaped, so users' text stays text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime

from rules.core.time.when import spelled
from rules.core.words.text import BOLD, MARK
from rules.storage.campaign import Member

_SPECIAL = re.compile(r"[\\*_~|`\[\]<]|:(?=//)|^[ \t]*(?:[#>-]|[0-9]+\.(?= ))", re.MULTILINE)
_EVERYONE = re.compile("@(?=everyone|here)")


def escape(text: str) -> str:
    return _EVERYONE.sub("@\u200b", _SPECIAL.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", text))


@dataclass(frozen=True)
class Markup:
    members: Mapping[int, Member]
    links: Mapping[str, str]  # each command's tappable mention

    def name(self, key: int) -> str:
        return self.members[key].name if key in self.members else "someone"

    def markdown(self, text: str) -> str:
        parts = MARK.split(text)
        out = [escape(parts[0])]
        for kind, value, after in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            if kind == "m":
                out.append(escape(self.name(int(value))))
            elif kind == "t":
                out.append(f"<t:{value}:f> (<t:{value}:R>)")
            elif kind == "l":
                out.append(f"https://discord.com/channels/{value}")
            else:
                out.append(self.links.get(value) or f"`{value}`")
            out.append(escape(after))
        return "".join(out).replace(BOLD, "**")

    def on_paper(self, text: str, zone: str) -> str:
        """For a file, where Discord can't show a time in the reader's own zone."""

        def dated(mark: re.Match[str]) -> str:
            return spelled(datetime.fromtimestamp(int(mark[2]), UTC), zone) if mark[1] == "t" else mark[0]

        return self.plain(MARK.sub(dated, text))

    def plain(self, text: str) -> str:
        """For labels, footers and menus, which show no Markdown."""
        return MARK.sub(lambda m: self.name(int(m[2])) if m[1] == "m" else m[2], text).replace(BOLD, "")
