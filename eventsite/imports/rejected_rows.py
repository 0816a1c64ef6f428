"""The file that an import's bad rows go to, to be mended and imported."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from detection.sources.tables import bad_rows

SHOWN_ROWS = 10


@dataclass
class RejectedRows:
    """Pass `add` to an import. The file is written only if a row is rejected."""

    path: Path | None
    count: int = 0
    first_reasons: list[str] = field(default_factory=list)

    def add(self, source: str, rows: pl.DataFrame) -> None:
        room = SHOWN_ROWS - len(self.first_reasons)
        self.first_reasons += bad_rows.rejections(source, rows.head(room))
        if self.path:
            self._write(self.path, _table(source, rows))
        self.count += len(rows)

    def _write(self, path: Path, table: pl.DataFrame) -> None:
        from eventsite.events.spreadsheets import write_csv

        path.parent.mkdir(parents=True, exist_ok=True)
        # The rows have authors and coordinates.
        with open(path, "ab" if self.count else "wb", opener=_privately) as out:
            write_csv(table, out, header=not self.count)


def _privately(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _table(source: str, rows: pl.DataFrame) -> pl.DataFrame:
    sheet = pl.format(", sheet {}", "sheet") if "sheet" in rows.columns else pl.lit("")
    return rows.select(
        (source + sheet).alias("file"),
        "row",
        "line",
        pl.col("problem").alias("reason"),
        pl.col("as_written").struct.unnest(),
        pl.col("unread") if "unread" in rows.columns else pl.lit(None, pl.String).alias("unread"),
    )
