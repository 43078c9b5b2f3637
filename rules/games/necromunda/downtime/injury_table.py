"""The injury table, on D66. It is a house rule: the author's own is lost, so this one follows the 2017 rules."""

PERMANENT = {
    46: "-1 Leadership and Cool",
    51: "-1 Intelligence and Willpower",
    52: "-1 BS",
    53: "-1 WS",
    54: "-1 Move",
    55: "-1 Strength",
    56: "-1 Toughness",
}
LESSON = 11
CRITICAL = range(61, 65)
SOLD = 65
MEMORABLE = 66
