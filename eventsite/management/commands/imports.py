import sys
from typing import Any

import polars as pl

from detection.models import Import
from detection.sources.tables.times import INSTANT
from eventsite.events.spreadsheets import write_csv
from eventsite.management.base import DatabaseCommand

_COLUMNS = pl.Schema(
    {
        "id": pl.Int64(),
        "created_at": INSTANT,
        **dict.fromkeys(("kind", "file", "source", "person"), pl.String()),
        **dict.fromkeys(("stored", "repeated", "rejected"), pl.Int64()),
        "undone_at": INSTANT,
        "undone_by": pl.String(),
    }
)


class Command(DatabaseCommand):
    help = "List the imports as CSV, oldest first. undo_import takes one back."

    def handle(self, **options: Any) -> None:
        rows = list(Import.objects.order_by("id").values_list(*_COLUMNS))
        table = pl.DataFrame(rows, _COLUMNS, orient="row")
        write_csv(table.with_columns(pl.col("undone_by").replace("", None)), sys.stdout.buffer)
