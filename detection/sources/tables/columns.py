"""Which of a file's columns is which: by the user's choice, a known tool's layout, or by name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from detection.core.errors import UserError, printable
from detection.sources.files.input_file import Chosen, InputFile, OtherContentError

# Stands before a file's own name for a column, to keep it apart from ours in one batch.
OWN = ":"
_LISTED_CHARACTERS = 2_000


class MissingColumnsError(OtherContentError):
    """No row of the file names the columns that are needed."""


@dataclass(frozen=True)
class ToolLayout:
    """The columns of a known tool, whose files have all the columns of one of its `signs`."""

    name: str
    signs: list[list[str]]
    columns: dict[str, list[str]]
    point_is_corner: bool = False  # It gives a corner of a tagged place as if it were a point.


@dataclass(frozen=True)
class Columns:
    """The columns of a kind of file, and other names that people give them, likeliest first."""

    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    other_names: dict[str, tuple[str, ...]] = field(default_factory=dict)
    # False where the caller owes an answer to every row, even one whose cells are all empty.
    skips_empty_rows: bool = True
    may_be_lists: tuple[str, ...] = ()
    # Fields for which an empty cell gives way to the next likeliest column.
    fall_back: tuple[str, ...] = ()
    # Fields that only stand in for another. They are left empty if the user chooses that one.
    stand_ins: dict[str, str] = field(default_factory=dict)
    layouts: tuple[ToolLayout, ...] = ()
    chosen: Chosen = field(default_factory=dict)

    @property
    def names(self) -> tuple[str, ...]:
        return self.required + self.optional

    @property
    def are_numbered(self) -> bool:
        """Whether the user has given every required column by a number."""
        given = [self.chosen.get(name) for name in self.required]
        return all(cells and all(map(str.isdecimal, cells)) for cells in given)

    def count_from_one(self, first_row: Sequence[str]) -> bool:
        """Whether those numbers are places, and not names, such as pandas gives to columns."""
        return self.are_numbered and not "".join(first_row).isdecimal()

    def as_chosen(self, file: InputFile) -> "Columns":
        for name in file.columns.keys() - self.names:
            fields = ", ".join(one for one in self.names if one not in self.stand_ins)
            raise UserError(printable(f'there is no field "{name}"; the fields are {fields}'))
        unused = {name: () for name, main in self.stand_ins.items() if main in file.columns}
        return replace(self, chosen={**unused, **file.columns})

    def layout(self, header: Sequence[str]) -> ToolLayout | None:
        cells = {cell.strip().lower() for cell in header}
        return next((one for one in self.layouts if any(map(cells.issuperset, one.signs))), None)

    def sources(self, header: Sequence[str], *, all_names: bool = False) -> dict[str, list[str]]:
        """Map each field that the header has to its columns, likeliest first.

        With `all_names` every field falls back, as JSON objects need not agree on a name.
        """
        layout, folded = self.layout(header), _by_fold(header)
        found = {}
        for name in self.names:
            if name in self.chosen:
                found[name] = [c for one in self.chosen[name] for c in _chosen(one, header, folded)]
                continue
            tools = layout.columns.get(name, []) if layout else []
            spellings = (*tools, *self._spellings(name)) if tools != [""] else ()
            cells = list(dict.fromkeys(c for one in spellings for c in folded.get(fold(one), ())))
            is_open = all_names or name in self.fall_back
            known = sum(fold(one) in folded for one in tools)
            found[name] = cells if is_open else cells[: known or 1]
        return {name: cells for name, cells in found.items() if cells}

    def find(self, header: Sequence[str]) -> dict[str, int]:
        """Map each column that may be needed to its position. Its name has `OWN` before it."""
        wanted = {cell for cells in self.sources(header).values() for cell in cells}
        outers = self.outer_names(header)
        wanted.update(cell for cell in header if fold(cell) in outers)
        return {OWN + cell: header.index(cell) for cell in wanted}

    def outer_names(self, header: Sequence[str]) -> set[str]:
        """Return the folded names of columns whose cells may be objects: `user`, of `user.id`."""
        names = [one for name in self.names for one in self._spellings(name)]
        names += [one for cells in self.chosen.values() for one in cells]
        if layout := self.layout(header):
            names += [one for cells in layout.columns.values() for one in cells]
        return {fold(name.partition(".")[0]) for name in names if "." in name}

    def missing(self, header: Sequence[str]) -> list[str]:
        found, folded = self.sources(header), _by_fold(header)
        inner = {
            name
            for name, cells in self.chosen.items()
            if any("." in one and fold(one.partition(".")[0]) in folded for one in cells)
        }
        return [name for name in self.required if name not in found and name not in inner]

    def adopt(
        self, file: InputFile, header: Sequence[str], *, may_repeat: bool = False
    ) -> dict[str, int]:
        """Take this as the file's header, and return what `find` does."""
        # twarc-csv has both author_id and author.id.
        cells = [(fold(cell), "." in cell) for cell in header]
        for name, (first, *_) in self.sources(header).items():
            if name in self.chosen:
                repeats = header.count(first)
            else:
                repeats = cells.count((fold(first), "." in first))
            if repeats > 1 and not may_repeat:
                raise file.error(f"the header has two columns for {name}; remove or rename one")
        file.findings.header = list(header)
        return self.find(header)

    def refuse_unknown_choices(self, file: InputFile, header: Sequence[str]) -> None:
        folded = _by_fold(header)
        for cell in (cell for cells in self.chosen.values() for cell in cells):
            if not _chosen(cell, header, folded):
                cause = f'no column "{cell}". It has {listed(header)}'
                raise file.error(printable(cause), OtherContentError)

    def not_found(self, file: InputFile, closest: Sequence[str], where: str) -> UserError:
        missing = " or ".join(self.missing(closest))
        file.findings.header = list(closest)
        cause = f"no {missing} column. {where} has {listed(closest)}"
        return file.error(cause, MissingColumnsError)

    def _spellings(self, name: str) -> tuple[str, ...]:
        return name, *self.other_names.get(name, ())


def listed(header: Sequence[str]) -> str:
    return repr(", ".join(cell[:60] for cell in header)[:_LISTED_CHARACTERS])


def numbers(width: int) -> list[str]:
    """Return the names of the columns of a file that has no header."""
    return [str(number) for number in range(1, width + 1)]


def _chosen(name: str, header: Sequence[str], folded: dict[str, list[str]]) -> list[str]:
    """Return the column of this name, or else the columns of `a+b`."""
    if name in header:
        return [name]
    if cells := folded.get(fold(name)):
        return cells[:1]
    parts = [_chosen(part, header, folded) for part in name.split("+")] if "+" in name else []
    return [cell for part in parts for cell in part] if all(parts) else []


def _by_fold(header: Sequence[str]) -> dict[str, list[str]]:
    folded: dict[str, list[str]] = {}
    for cell in header:
        if key := fold(cell):
            folded.setdefault(key, []).append(cell)
    return folded


def fold(name: str) -> str:
    """Return a column's name without case or punctuation."""
    return _fold(name[:100])


@lru_cache(maxsize=10_000)
def _fold(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
