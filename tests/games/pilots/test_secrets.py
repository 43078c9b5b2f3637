"""Two worlds with the same public play and different Imperial squadrons look the same to the pilots."""

from rules.campaigns import history
from rules.campaigns.corrections import plans
from rules.core.model import Refused
from rules.core.undo.adjust import Adjust
from rules.games.pilots.debriefs.debrief import Debrief
from rules.games.pilots.emperor.collection import Count
from rules.games.pilots.emperor.editing import Edit
from rules.games.pilots.emperor.reveal import Reroll, Reveal
from rules.games.pilots.emporium.training import Train
from rules.games.pilots.hyperspace.jumps import Jump
from rules.games.pilots.missions.roll_call import SitOut
from rules.lists.cards import first_edition
from tests.games.pilots.wing import Wing
from tests.harness.corrections import on_disk, take_back
from tests.harness.table import GM, words

HOME_MADE = "Elite,Lucky,lucky,,,,,1"


def deal_in_the_open(wing):
    """The same squadron in both worlds, over whatever was dealt."""
    while wing.state.flight.enemy:
        wing.do(GM, Edit, number="1", remove=True)
    wing.do(GM, Edit, ship="TIE Fighter", pilot="Night Beast")
    wing.do(GM, Reveal)


def world(seed, dice, scheme):
    wing = Wing(4, ship="Y-Wing", seed=seed)
    wing.do(GM, Adjust, seat="One", what="kills", value="1", reason="A veteran")
    wing.do(GM, Adjust, seat="One", what="skill", value="9", reason="A veteran")
    wing.do(GM, Count, item="TIE Fighter", count=9)
    wing.upload(first_edition() + HOME_MADE)
    wing.launch("One", "Two")
    scheme(wing)
    deal_in_the_open(wing)
    wing.end()
    wing.do("One", Debrief.report)
    wing.do("Two", Debrief.report, hits=4)
    wing.do("Two", Train)
    wing.buy("R2 Astromech", "Two")
    wing.launch("One", "Two", "Three", "Four", dice=dice)
    wing.do(GM, SitOut, for_="Four")
    scheme(wing)
    wing.do("Two", Jump, dice="crit hit hit")
    return wing


def scheming(wing):
    wing.do(GM, Reroll, number="1")
    wing.do(GM, Edit, pilot="Darth Vader", upgrades="Lucky")


async def seen_by_a_pilot(wing, folder):
    """For each public entry: the preview of its undo, who must agree and what they would be asked; or the refusal."""
    folder.mkdir()
    seen = {}
    async with on_disk(wing, folder) as (campaigns, campaign, _):
        journal = await campaigns.journal(campaign)
        user = campaign.members[wing.key("Two")].user
        for label in [journal.lines[index].label for index in journal.visible(user)][8:]:
            try:
                plan = await plans.plan(journal, user, label, None)
            except Refused as refusal:
                seen[label] = str(refusal)
                continue
            asked = plan.announcement(plan.trials, done=False)
            seen[label] = (words(plan.preview), plan.waiting, plan.digest, words(asked))
    return seen


async def test_previews_and_consent_prompts_are_the_same_in_two_worlds(tmp_path):
    # With the pilots' skill, a 10 calls for a D6 as well.
    first = await seen_by_a_pilot(world(1, "1 2", lambda wing: None), tmp_path / "first")
    second = await seen_by_a_pilot(world(2, "10 1 10 5", scheming), tmp_path / "second")
    assert len(first) > 20 and first == second


async def test_undoing_a_secret_change_never_shows_the_deal_that_it_replaced(tmp_path):
    wing = Wing(2)
    wing.launch(dice="10")
    change = wing.do(GM, Edit, number="3", pilot="Darth Vader").entry
    reveal = wing.do(GM, Reveal).entry
    shown = wing.state.flight.enemy
    async with on_disk(wing, tmp_path) as (campaigns, campaign, gm):
        await take_back(campaigns, campaign, gm, change.label)
        journal = await campaigns.journal(campaign)
        user = campaign.members[wing.key("One")].user
        told = words(await history.whole(journal, user, history.find(journal, user, reveal.label)))
    assert campaign.state.flight.enemy == shown and "Darth Vader" in told and "Punisher" not in told
