"""Checks of the bot's application in the Developer Portal, and of the clock against Discord's."""

from collections.abc import Iterator
from email.utils import parsedate_to_datetime

import aiohttp
import discord

from bot.doctor.findings import Finding, advice, failed, passed
from bot.live import SPARE_LOGINS

CLOCK_TOLERANCE = 60  # seconds


class Clock:
    """Compares this machine's time with the Date header of Discord's answers."""

    def __init__(self) -> None:
        self.trace = aiohttp.TraceConfig()
        self.trace.on_request_end.append(self._note)
        self._ahead: float | None = None

    async def _note(self, session: object, context: object, ended: aiohttp.TraceRequestEndParams) -> None:
        if date := ended.response.headers.get("Date"):
            self._ahead = discord.utils.utcnow().timestamp() - parsedate_to_datetime(date).timestamp()

    def finding(self) -> Finding:
        fix = "Have the system set its clock from the network. On Linux: timedatectl set-ntp true"
        if self._ahead is None:
            return advice("Discord's answer had no date, so the clock was not checked.", fix)
        if abs(self._ahead) <= CLOCK_TOLERANCE:
            return passed("The clock agrees with Discord's.")
        way, when = ("ahead of", "early") if self._ahead > 0 else ("behind", "late")
        return failed(f"The clock is {abs(self._ahead):,.0f} seconds {way} Discord's, so deadlines fall {when}.", fix)


def portal(application: discord.AppInfo) -> Iterator[Finding]:
    page = f"https://discord.com/developers/applications/{application.id}"
    if application.interactions_endpoint_url:
        yield failed(
            "The application has an Interactions Endpoint URL, so Discord sends commands there and not to the bot.",
            f"Clear it at {page}/information",
        )
    if application.bot_require_code_grant:
        yield failed(
            "Requires OAuth2 Code Grant is on, so the invite link does not work.", f"Turn it off at {page}/bot"
        )
    if application.bot_public:
        yield advice(
            "Public Bot is on, so anyone can add the bot to a server and keep their data on your machine.",
            f"Set Install Link to None at {page}/installation and turn Public Bot off at {page}/bot",
        )
    if not application.privacy_policy_url:
        yield advice(
            "The application links to no privacy policy, which Discord's terms ask for.",
            f"Publish one, starting from docs/privacy.md, and give its address at {page}/information",
        )


async def logins(client: discord.Client) -> Finding:
    _, _, limit = await client.http.get_bot_gateway()
    used = limit["total"] - limit["remaining"]
    text = f"The bot has used {used:,} of the {limit['total']:,} logins that Discord allows in a day."
    if used < SPARE_LOGINS:
        return passed(text)
    return failed(text, "It keeps restarting, and now waits two minutes each time. Its log says why it stops.")
