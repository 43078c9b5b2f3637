"""What /help says of the rules."""

from rules.core.words.text import command
from rules.games.pilots.ranks import RANKS

TOPICS = {
    "overview": [
        "Rebel pilots fly X-Wing missions together against the GM, and spend their pay on ships, upgrades and skill.",
        f"Begin with {command('campaign join')}, and pick a ship.",
        "The GM briefs a mission, you sign up, and you play it on the table. Then file a debrief, and spend your pay "
        "in the Emporium.",
    ],
    "credits": [
        "You earn 1 GC for each round in which you hit an enemy, 1 for each kill, 1 for each point of skill that a "
        "victim had over you, and 1 for bringing your ship home.",
        "You lose 1 GC for each round in which you are hit, and for each in which you hit a friend. The total stops "
        "at 0 (house rule), and is all lost if you are shot down.",
        "A completed mission then pays its bounty to every living pilot who flew, shot down or not.",
    ],
    "emporium": [
        "A card costs its squad points, and must fit the ship's upgrade bar. A trade-in fetches half, rounded down. "
        "Crew and elite cards can't be traded in.",
        "When a ship goes, its cards move to your other ships. Upgrades with no slot are traded in, and crew wait in "
        "reserve.",
        "After each mission that you fly you may train once, for twice the new level, up to 9 (house rule). From "
        "Pilot Skill 3 the elite slot costs 5 GC. A new elite card destroys the old.",
        f"There is one of each unique card in the squadron. Bargain for it with {command('pilot swap')}.",
    ],
    "legacy": [
        "In the lobby the GM can choose second-edition cards with Legacy points. All of this is then a house rule.",
        "The grant is 40 GC, a ship costs its cheapest plain pilot's points, and the speciality table has "
        "second-edition ships. Pay, training and the elite slot are unchanged.",
        "Pilot Skill is initiative, and stops at 6. Talents are elite cards, gunners are crew, and devices are "
        "ordnance.",
        "A card with a sliding price is priced for your ship and skill when you buy it. It trades in for half its "
        "lowest price.",
    ],
    "shot down": [
        "One attack die is rolled for the pilot, and one for each crew card. A critical kills. If the bot rolled it, "
        "the Squadron Leader may first spend their re-roll.",
        "The ship and its upgrades are lost. Skill, kills, elite cards, surviving crew and the bank are kept. "
        "A unique crew member who is killed is never on sale again.",
        "Take any basic ship free, with no cashback (house rule), or the type lost for its cost less the grant.",
        "After a death, enlist afresh with a new grant (house rule).",
    ],
    "hyperspace": [
        "Declare the attempt as you reveal your dial. You need two criticals, and they carry over from turn to turn.",
        "Turn 1: two attack dice, and one more with an astromech. Turn 2: add half your Pilot Skill, rounded up. "
        "Turn 3 always succeeds. You leave in the End phase.",
        "A turn begun with an ion token (two, on a large ship) is not counted, and your criticals are kept.",
        f"{command('jump')} works in any channel, with the options skill and astromech.",
    ],
    "aces": [
        "The pilot with the most kills is Squadron Leader, and may re-roll any one roll in each game.",
        "Ranks take effect after the mission, and each keeps those before it. Each ability works once a game.",
        *(f"{rank.kills} kills, {rank.line}" for rank in RANKS),
    ],
    "mistakes": [
        f"A wrong debrief or purchase is taken back with {command('undo')}. Later missions stand.",
        f"The GM changes any finished mission's outcome or bounty with {command('mission correct')}. Everyone who "
        "was paid gets or repays the difference, and what they have bought stands.",
        f"The GM can set a pilot's credits, kills, skill, ships or cards with {command('gm adjust')}. A list takes "
        "+Card and -Card.",
        "Adjusting “owes a debrief” excuses a pilot who never came, or adds one who never signed up.",
    ],
    "emperor": [
        "At the launch the GM alone is dealt one TIE Fighter for each pilot, every third with a better pilot, and "
        "one speciality ship for every two pilots. Its D10 adds the pilots' average skill, rounded up, less 2 "
        "(house rule).",
        f"Change the deal with {command('emperor reroll')} and {command('emperor edit')}, then use "
        f"{command('emperor reveal')}. {command('emperor squadron')} exports it as XWS.",
        f"For a scenario's own force, give its XWS file to {command('emperor list')}.",
        "A named ace appears once in a game, and never again after dying.",
        f"To raise the pressure, set better_ties, weapons_shortage or collection. {command('emperor tables')} has "
        "the tables to edit.",
    ],
}
