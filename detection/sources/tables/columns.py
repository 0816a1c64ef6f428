"""Which of a file's columns is which."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from detection.core.errors import UserError
from detection.sources.files.input_file import InputFile, OtherContentError


@dataclass(frozen=True)
class Columns:
    """The columns of a kind of file, and other names that people give them, likeliest first."""

    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    other_names: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # False where the caller owes an answer to every row, even one whose cells are all empty.
    skips_empty_rows: bool = True
    may_be_lists: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return self.required + self.optional

    def spellings_in(self, name: str, header: Sequence[str]) -> list[str]:
        """Return the header's cells that can mean this column, likeliest first."""
        spellings = list(map(fold, (name, *self.other_names.get(name, ()))))
        cells = (cell for cell in header if fold(cell) in spellings)
        return sorted(cells, key=lambda cell: spellings.index(fold(cell)))

    def find(self, header: Sequence[str]) -> dict[str, int]:
        """Map each column that the header has to its position."""
        found = {name: self.spellings_in(name, header) for name in self.names}
        return {name: header.index(cells[0]) for name, cells in found.items() if cells}

    def missing(self, header: Sequence[str]) -> list[str]:
        return [name for name in self.required if not self.spellings_in(name, header)]

    def adopt(
        self, file: InputFile, header: Sequence[str], *, may_repeat: bool = False
    ) -> dict[str, int]:
        """Take this as the file's header, and return what `find` does."""
        places = self.find(header)
        # twarc-csv has both author_id and author.id.
        cells = [(fold(cell), "." in cell) for cell in header]
        for name, place in places.items():
            if cells.count(cells[place]) > 1 and not may_repeat:
                raise file.error(f"the header has two columns for {name}; remove or rename one")
        file.findings.header = list(header)
        file.findings.columns = {name: header[place] for name, place in places.items()}
        return places

    def not_found(self, file: InputFile, closest: Sequence[str], where: str) -> UserError:
        missing = " or ".join(self.missing(closest))
        cause = f"no {missing} column. {where} has {', '.join(closest)[:120]!r}"
        return file.error(cause, OtherContentError)


def fold(name: str) -> str:
    """Return a column's name without case or punctuation."""
    return _fold(name[:100])


@lru_cache(maxsize=10_000)
def _fold(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
