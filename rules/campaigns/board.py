"""The board: where a campaign stands, as everyone may know it."""

from rules.core.evenings import night
from rules.core.notice import Card, Section
from rules.core.prompt import asks
from rules.core.words.text import bold, moment
from rules.storage.campaign import Campaign

SLOT = "board"
_MOST_OWED = 15


def card(campaign: Campaign) -> Card:
    rules = campaign.rules
    state = campaign.state
    view = rules.view(state, None, False)
    standings = rules.reports.standings(view).card
    owed = [prompt for prompt in campaign.position.prompts if prompt.text and not (prompt.secret or prompt.optional)]
    waiting = [ask.line for ask in asks(owed[:_MOST_OWED], state)]
    if len(owed) > _MOST_OWED:
        waiting.append(f"And {len(owed) - _MOST_OWED} more.")
    dated = [each for each in state.battles.values() if each.report is None]
    dates = [f"{bold(each.title)}: {moment(each.date.at)}" for each in dated if each.date]
    sections = [Section(title="Waiting for", lines=waiting), Section(title="Dates", lines=dates)]
    if state.night and state.phase != "ended":
        sections.append(Section(title="Club night", lines=night.describe(state.night)))
    # What is owed comes first, since standings too long for one message are cut short.
    sections += [Section(title="Standings", lines=standings.lines), *standings.sections]
    lines = ["The campaign's clock is paused."] if state.paused_at else []
    picture = rules.reports.map(view, None).picture or standings.picture
    return Card(title=f"The board: {state.name}", lines=lines, sections=sections, picture=picture)
