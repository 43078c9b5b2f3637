"""The permissions that the bot uses, listed once for the invite, the checks in a channel and `adjutant doctor`."""

from collections.abc import Iterable
from dataclasses import dataclass

import discord


@dataclass(frozen=True)
class Permission:
    flag: str  # discord.py's name
    name: str  # as Discord's settings show it
    purpose: str  # follows "to"

    def is_in(self, granted: discord.Permissions) -> bool:
        return bool(granted.administrator or getattr(granted, self.flag))


VIEW_CHANNEL = Permission("view_channel", "View Channel", "see the channel")
SEND_MESSAGES = Permission("send_messages", "Send Messages", "post turns and reminders")
SEND_IN_THREADS = Permission("send_messages_in_threads", "Send Messages in Threads", "post in threads and forums")
EMBED_LINKS = Permission("embed_links", "Embed Links", "show cards")
ATTACH_FILES = Permission("attach_files", "Attach Files", "show maps and other pictures")
PIN_MESSAGES = Permission("pin_messages", "Pin Messages", "pin the board")
CREATE_EVENTS = Permission("create_events", "Create Events", "list club night among the server's events")

REQUIRED = (VIEW_CHANNEL, SEND_MESSAGES, SEND_IN_THREADS, EMBED_LINKS, ATTACH_FILES)
OPTIONAL = (PIN_MESSAGES, CREATE_EVENTS)
INVITE = discord.Permissions(**{each.flag: True for each in (*REQUIRED, *OPTIONAL)})


def required(*, thread: bool) -> list[Permission]:
    """What posting takes in one place. A thread ignores Send Messages, and a channel the threads' permission."""
    ignored = SEND_MESSAGES if thread else SEND_IN_THREADS
    return [each for each in REQUIRED if each is not ignored]


def missing(wanted: Iterable[Permission], granted: discord.Permissions) -> list[Permission]:
    return [each for each in wanted if not each.is_in(granted)]
