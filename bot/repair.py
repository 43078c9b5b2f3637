"""The way out of a damaged campaign, which any command in its channel offers."""

from bot.delivery import Delivery
from bot.lookup import Lookup
from bot.scheduler import Scheduler
from bot.ui import controls, inputs, messages, replies
from bot.ui.replies import Interaction
from bot.ui.routing import route
from rules.campaigns import repair
from rules.campaigns.service import Campaigns
from rules.core.notice import Card
from rules.core.words.text import count

_BACKUP = "Whoever runs this bot can also restore it from a backup."


class Repair:
    def __init__(self, campaigns: Campaigns, lookup: Lookup, delivery: Delivery, scheduler: Scheduler) -> None:
        self._campaigns = campaigns
        self._lookup = lookup
        self._delivery = delivery
        self._scheduler = scheduler

    async def offer(self, interaction: Interaction, id_: int) -> None:
        db = self._campaigns.db
        async with db.lock:
            allowed = await repair.may_repair(db, inputs.caller(interaction), id_)
            way = await repair.way_back(db, id_) if allowed else None
        buttons = [controls.button("Delete the campaign…", controls.custom_id("give-up", id_))] if allowed else []
        if not allowed:
            line = "Its GM can go back to the last readable entry, or delete it: any command here offers them both."
        elif way is None:
            line = "No earlier entry can be read either."
        else:
            line = f"Entry #{way.entry} can be read. Going back to it gives up {count(way.lost, 'later move')}."
            buttons.insert(
                0, controls.button(f"Go back to #{way.entry}", controls.custom_id("go-back", id_), "primary")
            )
        await self._say(
            interaction, Card(title="This campaign's saved game is damaged", lines=[line, _BACKUP]), buttons
        )

    @route("go-back")
    async def _go_back(self, interaction: Interaction, id_: int) -> None:
        await self._lookup.check_card(interaction)
        going = repair.go_back(self._campaigns, inputs.caller(interaction), id_)
        await self._delivery.answer(interaction, await replies.patiently(interaction, going))

    @route("give-up")
    async def _ask(self, interaction: Interaction, id_: int) -> None:
        await self._lookup.check_card(interaction)
        card = Card(title="Delete the damaged campaign?", lines=["Its whole history is erased, for good."])
        yes = controls.button("Delete the campaign", controls.custom_id("scrap", id_), "danger")
        await self._say(interaction, card, [yes, controls.button("Never mind", "keep")])

    @route("scrap")
    async def _delete(self, interaction: Interaction, id_: int) -> None:
        await self._lookup.check_card(interaction)
        await replies.patiently(interaction, repair.delete(self._campaigns, inputs.caller(interaction), id_))
        self._scheduler.retry()
        card = Card(title="This channel's damaged campaign has been deleted")
        await replies.announce(interaction, messages.of_card(card, self._lookup.markup()))

    async def _say(self, interaction: Interaction, card: Card, buttons: list[controls.Control]) -> None:
        (message,) = messages.of_card(card, self._lookup.markup())
        message.rows = controls.in_rows(buttons)
        await replies.send(interaction, [message], private=True)
