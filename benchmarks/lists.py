"""Reading a list of 100 units in each format, and refusing what is too long. Run as `python benchmarks/lists.py`."""

import json
import sys
import time
from contextlib import suppress
from statistics import median

from rules.core.model import Refused
from rules.core.upload import MOST_BYTES, Upload
from rules.lists import reading, sheets
from rules.lists.roster import ARMY, GANG, Kind

READ_MS = 50
REFUSE_MS = 500
UNITS = range(100)
WARGEAR = "  • 1x Sergeant\n    • 1x Pistol\n      1x Sword\n  • 9x Trooper\n    • 9x Rifle\n      9x Knife\n"
APP = "Ours (9500 points)\n\nWardens\nOnslaught (3000 points)\n\nBATTLELINE\n\n"
APP += "".join(f"Squad {n} (95 points)\n{WARGEAR}\n" for n in UNITS)
COST = '<costs><cost name="pts" value="5"/></costs>'
OPTIONS = f'<selection name="Trooper" type="model" number="2">{COST}</selection>' * 8
SELECTIONS = "".join(
    f'<selection name="Squad" type="unit"><selections>{OPTIONS}</selections></selection>' for _ in UNITS
)
GANGERS = [{"name": f"Fighter {n}", "type": "Ganger", "cost": "95", "xp": "3", "status": "Alive"} for n in UNITS]
LISTS = {
    "official app": (ARMY, APP),
    "app, with a wrong total": (ARMY, APP.replace("9500", "9505")),
    "typed lines": (ARMY, "Squad, 95, Troops\n" * 100),
    "CSV": (GANG, sheets.write(reading.pasted(APP, ARMY), GANG)),
    ".ros": (ARMY, f"<roster><forces><force><selections>{SELECTIONS}</selections></force></forces></roster>"),
    "YakTribe": (GANG, json.dumps({"gang": {"gangers": GANGERS}})),
}
TOO_LONG = {
    "units": "Squad (95 points)\n",
    "empty lines": "\n",
    "one line": "Squad (95 points) ",
    "brackets": "a (1, " * 300 + "\n",
    "numbers": "a" + " 1" * 900 + "\n",
    "prices": "a (1 pts) " * 900 + "\n",
}


def milliseconds(text: str, kind: Kind) -> float:
    """Processor time, so that other work on the machine does not count."""
    file = Upload(name="list", data=text.encode())
    start = time.process_time()
    with suppress(Refused):
        reading.uploaded(file, kind)
    return 1000 * (time.process_time() - start)


def main() -> int:
    slow = False
    for name, (kind, text) in LISTS.items():
        assert len(reading.pasted(text, kind).rows) == len(UNITS)
        taken = median(milliseconds(text, kind) for _ in range(7))
        slow |= taken > READ_MS
        print(f"{name:30}{taken:8.1f} ms")
    for name, piece in TOO_LONG.items():
        taken = milliseconds(piece * (MOST_BYTES // len(piece)), ARMY)
        slow |= taken > REFUSE_MS
        print(f"{'2 MiB of ' + name:30}{taken:8.1f} ms")
    return int(slow)


if __name__ == "__main__":
    sys.exit(main())
