"""Pictures shown one after another."""

from rules.core.model import Model
from rules.core.notice import Picture


class Film(Model):
    frames: list[Picture]
