"""The card behind the last button of /status, which leads to the shared commands with nothing typed."""

from bot.ui import controls, messages
from bot.ui.markup import Markup
from rules.campaigns import board, errands
from rules.core.notice import Card, Notice
from rules.core.story import telling
from rules.core.words.names import handle
from rules.core.words.text import message_link
from rules.storage.campaign import Campaign


def after_status(notice: Notice, campaign: Campaign, markup: Markup) -> list[messages.Message]:
    """The status card, ending with the button."""
    button = controls.button("Roster, map and more", controls.custom_id("more", campaign.id))
    return messages.of_notice(notice, campaign.id, markup, public=False, last=button)


def message(campaign: Campaign, user: int, markup: Markup) -> messages.Message:
    seat = campaign.seat_of(user)
    ids = {}
    if whose := seat or next(iter(campaign.state.playing), None):
        ids["Roster"] = controls.custom_id("roster", campaign.id, handle(whose), 0)
    ids["Standings"] = controls.custom_id("look", campaign.id, "standings")
    ids["Map"] = controls.custom_id("look", campaign.id, "map")
    ids["History and undo"] = controls.custom_id("history", campaign.id, "", "")
    ids["Help"] = "help"
    # Under fog of war no public card has this button.
    if seat and (latest := next(telling.subjects(campaign.state, campaign.key_of(user)), None)):
        ids["Write up the last battle"] = controls.write_up_id(campaign.id, latest.id)
    if campaign.state.phase != "ended":
        if seat or campaign.is_gm(user):
            ids["Reminders"] = controls.custom_id("reminders", "", "")
        if campaign.is_gm(user):
            ids["End the campaign…"] = controls.custom_id("ending", campaign.id)
    (card,) = messages.of_card(Card(title=campaign.state.name), markup)
    buttons = [controls.button(label, id_) for label, id_ in ids.items()]
    if slot := campaign.slots.get(board.SLOT):
        address = markup.markdown(message_link(campaign.guild, campaign.channel, slot.id))
        buttons.append(controls.link("The board", address))
    card.rows = controls.in_rows(buttons)
    for number, (placeholder, answers) in enumerate(errands.menus(campaign, user).items()):
        entries = [(each.key, each.label) for each in answers]
        card.rows.append([controls.menu(placeholder, controls.custom_id("errand", campaign.id, number), entries)])
    return card
