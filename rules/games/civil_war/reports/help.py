"""What /help says of the rules."""

from rules.core.words.text import command

TOPICS = {
    "overview": [
        "Rebels and Empire take turns to attack a system and fight for it in X-Wing. Hold most of the galaxy, "
        "or destroy the enemy's base.",
        "Join a side, and the GM starts. A coin picks who attacks first.",
        f"A turn: {command('attack system')}, play the battle, and report it. The winner takes the system and 1 "
        "Renown, which is the highest Pilot Skill that a side may field.",
    ],
    "battles": [
        "Any neutral system may be attacked. Its symbols set the size: 0 or 1 is 100 points; 2 is 200 and 3 is 300 "
        "(house rule). The attacker chooses whether a hexagon counts as a symbol.",
        f"Play any scenario that you agree on. {command('roster')} lists your legal pilots, and "
        f"{command('war squad')} checks a squad. Crew and upgrades may change from battle to battle.",
        "After a draw the system stays neutral, nobody gains Renown, and the turn passes (house rule).",
        "On a map of 16 systems or fewer, a win gives 2 Renown (house rule).",
        "With nothing neutral and the sides level, one final battle decides the war.",
    ],
    "cards": [
        "The GM picks the cards in the lobby: first edition, or the second-edition lists Legacy, AMG and XWA. Battles "
        "are one, two and three times the list's standard game of 100, 200, 20 or 50 points.",
        "On second-edition cards Renown caps initiative: 1 at the start, then 2 at Renown 3, 3 at 4, 4 at 6, 5 at 7 "
        "and 6 at 9. Each side may be played as any of the seven factions (house rules).",
    ],
    "tables": [
        "So that a club can play at once, the GM can raise the setting tables (house rule). A side may then make that "
        "many attacks in its turn, each on a different system.",
        f"Whoever declares an attack flies it. A defender presses Fly the defence, or uses {command('war fly')}.",
        "The turn passes when its battles are settled. After one attack, the side may give up its other tables with "
        f"{command('war end-turn')}.",
        "Each result gives its system and Renown. For Major Victories a turn counts once, for the side that won more.",
    ],
    "bases": [
        "Your spies find the enemy's base at Renown 10, and again at 12, 14 and so on. You may then use "
        f"{command('attack base')} on your next turn, at the largest battle size. Win it, and you win the war.",
        "A base that survives moves to a neutral system, which is then no ordinary target. A hideout that is "
        "defended becomes the defender's.",
        "When only hideouts are left neutral, the bases go home and those systems open (house rule).",
    ],
    "uniques": [
        "A unique pilot, crew card or ship title that is destroyed is gone for the whole campaign, on every card of "
        f"that name. Record it with {command('war casualty')}.",
        "A unique may flee off any board edge. It counts as destroyed in that battle, but lives. Agree beforehand "
        "whether to play on until they have all fled, or to count those left as escaped.",
    ],
    "recruits": [
        "In the lobby each side may put five unique pilots on neutral systems. They can't be fielded, as pilot or "
        "crew, until their side wins that system. After that they ignore the Renown cap.",
        "Renown 3, 6, 9, 12 and 15 each give one chance, on your next turn, to attack such a system. Without a chance "
        "you may do so only when there is no other target (house rule).",
        "The enemy may attack there at any time. If the enemy wins the system, the recruit is lost for good.",
    ],
    "major victories": [
        "Three wins running, or three in your own turns, let you put one system that the enemy won out of play. "
        "Bases are safe, and so is a home until its side has won a battle there. The majority is then counted over "
        "the systems that are left.",
        "With no target, the Major Victory is forfeited, and cancels the enemy's next one. Declining banks nothing.",
    ],
}
