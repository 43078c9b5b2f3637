"""What /help says of the rules. The club's own are in /club rules."""

from rules.core.words.text import command

TOPICS = {
    "overview": [
        "A league, ladder or map campaign for any game. The GM picks ready-made rules, or uploads the club's own.",
        f"After a game, press Report a game or use {command('club played')}. Your opponent confirms with one tap.",
        f"{command('club rules')} gives this campaign's rules in words, and {command('standings')} the table.",
    ],
    "games": [
        f"Where players arrange their own games, {command('club played')} is all that is needed. "
        f"{command('club challenge')} agrees the opponent and the stake beforehand.",
        "A score is yours and then theirs: 85-60. With several, put commas between them: 3-0, 85-60.",
        "Either player can tick claims until the result is confirmed, and the other side then confirms it all.",
        "A game past a limit is recorded, but earns that player nothing.",
    ],
    "rounds": [
        f"A round ends at its deadline, or with the GM's {command('club next')}. Then income is paid.",
        "The GM makes unplayed games a draw, voids them or carries them over. Nobody forfeits.",
        f"{command('club sit-out')} leaves you out of the next pairings, and {command('club pair')} is the GM's way "
        "to open any battle.",
    ],
    "your own rules": [
        f"{command('club rules')} attaches the rule file. Edit it in any text editor, and upload it with the same "
        "command. A preview shows what would change, and nothing is scored again.",
        f"{command('campaign set')} changes a single value, such as what a win gives.",
    ],
}
