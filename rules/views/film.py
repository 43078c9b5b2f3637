"""Pictures shown one after another."""

from rules.core.model import Model
from rules.core.notices import Picture


class Film(Model):
    frames: list[Picture]
