"""Cutting CSV text into records, so that a broken one costs only its first line.

No library does this: after one stray quote, Polars refuses the file, and PyArrow and `csv` join the
next rows into one cell. Restarting a strict `csv` reader would work, but row by row, with up to 1.6
times the processor time and under the GIL, which an import's other threads need. So a pattern finds
the records, and Polars is given only rows that leave it no doubt.
"""

from dataclasses import dataclass

import polars as pl

from detection.sources.files import limits
from detection.sources.files.lines import LINE_END

_LINE = rf"[^\r\n]*{LINE_END}"
_OPENED = r'"(?:[^"]|"")*'
_BLANK = r'(?:"\s*"|\s*)'
_RECORD = pl.col("record")
IS_EMPTY_LINE = _RECORD.str.contains(f"^{LINE_END}$")


@dataclass(frozen=True)
class Layout:
    separator: str
    width: int
    ends_in_text: bool = False  # Then a separator too many is part of that text.

    @property
    def _mark(self) -> str:
        return rf"\x{ord(self.separator):02x}"

    @property
    def _cell(self) -> str:
        """A quote has a meaning only at a cell's start."""
        return rf'(?:{_OPENED}"|[^"{self._mark}\r\n][^{self._mark}\r\n]*|)'

    @property
    def is_blank(self) -> pl.Expr:
        return _RECORD.str.contains(rf"^{_BLANK}(?:{self._mark}{_BLANK})*{LINE_END}$")

    def cut(self, text: pl.Series, *, may_go_on: bool) -> tuple[pl.DataFrame, str]:
        """Return the records in one text of whole lines, and what is left for more text to close.

        Each `record` has its number of `lines`, and whether it `is_sound` and `is_tidy`.
        """
        pattern = rf"(?:{self._cell}{self._mark})*(?:{self._cell}|{_OPENED}){LINE_END}|{_LINE}"
        records = self._judged(text.str.extract_all(pattern).explode())
        left_over, is_sound = records.select("record", "is_sound").row(-1)
        if is_sound or not may_go_on or self._is_hopeless(left_over):
            left_over = ""
        else:
            records = records.head(-1)
        if not records["is_sound"].all():
            lines = pl.when(~pl.col("is_sound")).then(_RECORD).str.extract_all(_LINE)
            parts = records.select(record=pl.coalesce(lines, pl.concat_list(_RECORD)))
            records = self._judged(parts["record"].explode())
        return records, left_over

    def cells(self, records: pl.DataFrame, positions: dict[str, int]) -> pl.DataFrame:
        """Return these columns, and `problem` and `unread` for a record that is broken."""
        untidy = (~records["is_tidy"]).arg_true()
        rows, problem = records["record"].clone(), records["record"].clear(len(records))
        if len(untidy):
            tidied = self._tidied(records[untidy])
            rows.scatter(untidy, tidied["record"])
            problem.scatter(untidy, tidied["problem"])
        header = self.separator.join(map(str, range(self.width))) + "\n"
        table = pl.read_csv(
            pl.concat([pl.Series([header]), rows]).str.join("").cast(pl.Binary).item(),
            separator=self.separator,
            columns=sorted(set(positions.values())),
            infer_schema=False,
        )
        unread = pl.when(problem.is_not_null()).then(records["record"])
        return table.select(
            *(pl.col(str(place)).alias(name) for name, place in positions.items()),
            problem=problem,
            unread=unread.str.head(limits.FIELD_CHARACTERS)
            .str.replace_all("\0", "")
            .str.strip_chars(),
        )

    def _is_hopeless(self, unclosed: str) -> bool:
        closed = pl.DataFrame({"record": [unclosed + '"\n']})
        return len(unclosed) > limits.LINE_CHARACTERS or closed.select(self._has_long_cell()).item()

    def _judged(self, records: pl.Series) -> pl.DataFrame:
        """A tidy record has no quote in a bare cell, no spare cell and no lone carriage return."""
        cell = rf'(?:{_OPENED}"|[^"{self._mark}\r\n]*)'
        crowded = pl.when(self._separators(_RECORD) >= self.width).then(_RECORD)
        has_spare = self._separators(crowded.str.replace_all('"[^"]*"', "")) >= self.width
        frame = records.to_frame("record").with_columns(
            is_tidy=_RECORD.str.contains(rf"^{cell}(?:{self._mark}{cell})*\r?\n$")
            & ~has_spare.fill_null(False),
            lines=_RECORD.str.count_matches(LINE_END),
        )
        untidy = pl.when(~pl.col("is_tidy")).then(_RECORD)
        is_whole = untidy.str.contains(rf"^(?:{self._cell}{self._mark})*{self._cell}{LINE_END}$")
        is_sound = is_whole.fill_null(True) & ~self._has_long_cell() & ~self._joins_rows()
        return frame.with_columns(is_sound=is_sound).with_columns(
            pl.col("is_tidy") & pl.col("is_sound")
        )

    def _separators(self, text: pl.Expr) -> pl.Expr:
        return text.str.count_matches(self.separator, literal=True)

    def _as_written(self, record: pl.Expr) -> pl.Expr:
        ending = f"(?:{self._mark}|{LINE_END})"
        cells = record.str.extract_all(self._cell + ending)
        return cells.list.eval(pl.element().str.replace(ending + "$", ""))

    def _has_long_cell(self) -> pl.Expr:
        long = pl.when(_RECORD.str.len_bytes() > limits.CELL_CHARACTERS).then(_RECORD)
        sizes = self._as_written(long).list.eval(pl.element().str.strip_chars('"').str.len_chars())
        return (sizes.list.max() > limits.CELL_CHARACTERS).fill_null(False)

    def _joins_rows(self) -> pl.Expr:
        """Between tabs, a text's own opening quote and a later one's closing look like a pair."""
        if self.separator != "\t":
            return pl.lit(False)
        lines = pl.when(pl.col("lines") > 1).then(_RECORD).str.extract_all(_LINE)
        is_row = self._separators(pl.element()) == self.width - 1
        return lines.list.eval(is_row).list.all().fill_null(False)

    def _tidied(self, records: pl.DataFrame) -> pl.DataFrame:
        """Quote every cell and drop those past the header's. A broken record is left empty."""
        cell, cells = pl.element(), pl.col("cells")
        quoted = '"' + cell.str.replace_all('"', '""', literal=True) + '"'
        row = cells.list.head(self.width).list.eval(
            pl.when(cell.str.starts_with('"')).then(cell).otherwise(quoted)
        )
        too_many = pl.format(
            f"{{}} cells where the header has {self.width}; "
            f"text that holds {self.separator!r} needs quotes",
            cells.list.len(),
        )
        too_long = f"a cell has over {limits.CELL_CHARACTERS:,} characters"
        records = records.with_columns(cells=self._as_written(pl.when("is_sound").then(_RECORD)))
        if self.ends_in_text:
            rest = cells.list.slice(self.width - 1)
            is_bare = ~rest.list.eval(cell.str.starts_with('"')).list.any()
            joined = cells.list.head(self.width - 1).list.concat(rest.list.join(self.separator))
            records = records.with_columns(cells=pl.when(is_bare).then(joined).otherwise(cells))
        return records.select(
            record=row.list.join(self.separator).fill_null("") + "\n",
            problem=pl.when(self._has_long_cell())
            .then(pl.lit(f"a quote is not closed, or {too_long}"))
            .when(~pl.col("is_sound"))
            .then(pl.lit("a quote is not closed, or is not doubled inside quoted text"))
            .when(
                ~cells.list.slice(self.width).list.eval(cell.str.contains(f"^{_BLANK}$")).list.all()
            )
            .then(too_many),
        )
