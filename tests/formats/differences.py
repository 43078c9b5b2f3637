"""Saying where what a campaign shows has come apart from its recording."""

import difflib
import json

import pytest

MOST_LINES = 12
MOST_FAULTS = 6


class Differences:
    def __init__(self):
        self.found = []

    def compare(self, where, recorded, shown):
        if recorded == shown:
            return
        if isinstance(recorded, dict) and isinstance(shown, dict):
            for key in recorded | shown:
                self.compare(f"{where} > {key}", recorded.get(key), shown.get(key))
        elif _records(recorded) and _records(shown) and len(recorded) == len(shown):
            for index, pair in enumerate(zip(recorded, shown, strict=True)):
                self.compare(f"{where} > {index}", *pair)
        else:
            diff = list(difflib.unified_diff(_lines(recorded), _lines(shown), lineterm="", n=0))[2:]
            changed = [line[:300] for line in diff if not line.startswith("@@")]
            self.found.append("\n    ".join([where, *changed[:MOST_LINES]]))

    def check(self):
        if self.found:
            heading = f"{len(self.found)} differences (- recorded, + now):"
            pytest.fail("\n".join([heading, *self.found[:MOST_FAULTS]]), pytrace=False)


def _records(value):
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _lines(value):
    return [json.dumps(each, ensure_ascii=False) for each in (value if isinstance(value, list) else [value])]
