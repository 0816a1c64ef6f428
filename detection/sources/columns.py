"""Which of a file's columns is which."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Columns:
    """The columns of a kind of file, and other names that people give them, likeliest first."""

    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    other_names: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # False where the caller owes an answer to every row, even one whose cells are all empty.
    skips_empty_rows: bool = True

    @property
    def names(self) -> tuple[str, ...]:
        return self.required + self.optional

    def find(self, header: Sequence[str]) -> dict[str, list[int]]:
        """Map each column that the header has to its position; to several if it is repeated."""
        cells = [_fold(cell) for cell in header]
        found = {}
        for name in self.names:
            spellings = map(_fold, (name, *self.other_names.get(name, ())))
            if used := next((spelling for spelling in spellings if spelling in cells), None):
                found[name] = [i for i, cell in enumerate(cells) if cell == used]
        return found

    def missing(self, header: Sequence[str]) -> list[str]:
        found = self.find(header)
        return [name for name in self.required if name not in found]


def _fold(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
