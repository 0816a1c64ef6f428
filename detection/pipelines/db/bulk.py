"""Frames into and out of PostgreSQL, through COPY."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import polars as pl
from django.db import connection, models
from psycopg import Copy, errors, pq

from detection.sources.tables.times import INSTANT

Params = Mapping[str, object] | Sequence[object]
Schema = Mapping[str, pl.DataType | type[pl.DataType]]

# After adding this many rows, refresh the planner's statistics without waiting for autovacuum.
MANY_ROWS = 1_000


def array(numbers: pl.Series) -> str:
    """Return a PostgreSQL array literal, far sooner than psycopg makes one from a list."""
    return "{" + str(numbers.cast(pl.String).str.join(",").item()) + "}"


def write(model: type[models.Model], frame: pl.DataFrame) -> None:
    """Append the frame's rows to the model's table. Column names must be the table's."""
    if frame.is_empty():
        return
    data = io.BytesIO()
    frame.write_csv(data, include_header=False, datetime_format="%Y-%m-%d %H:%M:%SZ")
    columns = ", ".join(map(connection.ops.quote_name, frame.columns))
    statement = f"COPY {model._meta.db_table} ({columns}) FROM STDIN (FORMAT csv)"
    with _copy(statement) as copy:
        copy.write(data.getbuffer())


def read(query: str, params: Params, schema: Schema) -> pl.DataFrame:
    """Return the query's rows under the schema's names and types."""
    statement = f"COPY ({query}) TO STDOUT (FORMAT csv, HEADER)"
    with _copy(statement, params) as copy:
        data = _drained(copy)
    as_text = {name: pl.String for name, kind in schema.items() if kind in (INSTANT, pl.Boolean)}
    frame = pl.read_csv(data, new_columns=list(schema), schema={**schema, **as_text})
    return frame.with_columns(
        pl.col(name) == "t"
        if schema[name] == pl.Boolean
        else pl.col(name).str.to_datetime("%Y-%m-%d %H:%M:%S%#z", time_unit="us")
        for name in as_text
    )


def _drained(copy: Copy) -> bytes:
    """Return all that is copied. `Copy.read` costs 2 µs a row, so it is called only to wait."""
    data, server = io.BytesIO(), copy.connection.pgconn
    size = 0
    while not size and data.write(copy.read()):
        size, row = server.get_copy_data(True)
        while size > 0:
            data.write(row)
            size, row = server.get_copy_data(True)
    # Once libpq has told us of the end, the outcome is ours to take too.
    for outcome in list(iter(server.get_result, None)):
        if outcome.status != pq.ExecStatus.COMMAND_OK:
            raise errors.error_from_result(outcome)
    return data.getvalue()


def execute(statement: str, params: Mapping[str, object] | None = None) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement, params)  # type: ignore[arg-type]


@contextmanager
def _copy(statement: str, params: Params | None = None) -> Iterator[Copy]:
    with (
        connection.wrap_database_errors,
        connection.cursor() as cursor,
        cursor.cursor.copy(statement, params) as copy,
    ):
        yield copy
