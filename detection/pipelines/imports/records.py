"""Recording each import, and what it held that another had stored."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

import numpy as np
import polars as pl
from django.db import transaction
from django.db.models import F, Max

from detection.models import Event, Import, Repeats, Variant
from detection.pipelines.db import bulk
from detection.pipelines.posts import post_store

_OWN_COLUMNS = ("created_at", "author")
_IN_JSON = {name: kind for name, kind in post_store.SCHEMA.items() if name not in _OWN_COLUMNS}


@contextmanager
def recording(kind: Import.Kind, file: str, *, person: str, now: datetime) -> Iterator[Import]:
    """Yield a record to fill in. An import that fails leaves none."""
    with transaction.atomic():
        record = Import.objects.create(
            kind=kind,
            file=file.encode(errors="replace").decode(),
            person=person,
            created_at=now,
            last_event_id=Event.objects.aggregate(id=Max("id", default=0))["id"],
        )
        yield record
        record.save()


def note_repeats(kind: Import.Kind, import_id: int | None, rows: pl.DataFrame) -> None:
    """Note that these posts or articles, by `created_at` and `id`, were delivered again."""
    days = rows.group_by(pl.col("created_at").dt.date()).agg("id")
    Repeats.objects.bulk_create(
        Repeats(record_id=import_id, kind=kind, day=day, ids=ids.to_numpy().astype("<i8").tobytes())
        for day, ids in zip(days["created_at"], days["id"], strict=True)
    )


def heirs(record: Import, rows: pl.DataFrame) -> pl.DataFrame:
    """Return `id` and `heir` of those of its rows that others delivered too.

    The heir is null for a live source, which is never undone, and else the earliest import.
    """
    days = rows["created_at"].dt.date().unique().to_list()
    others = Repeats.objects.filter(kind=record.kind, day__in=days).exclude(record=record)
    held = defaultdict(list)
    for heir, ids in others.order_by(F("record").asc(nulls_first=True)).values_list(
        "record", "ids"
    ):
        held[heir].append(ids)
    found = [rows.select("id", heir=pl.lit(None, pl.Int32)).clear()]
    for heir, parts in held.items():
        is_held = pl.col("id").is_in(pl.Series(np.frombuffer(b"".join(parts), "<i8")).implode())
        found.append(rows.filter(is_held).select("id", heir=pl.lit(heir, pl.Int32)))
    return pl.concat(found).unique("id", keep="first")


def note_variants(posts: pl.DataFrame) -> None:
    """Keep these other versions of stored posts. Each has its `stored_id`."""
    columns = pl.struct(*_IN_JSON).struct.json_encode()
    bulk.write(
        Variant, posts.select("stored_id", *_OWN_COLUMNS, record_id="import_id", columns=columns)
    )


def variants_of(ids: pl.Series) -> pl.DataFrame:
    """Return, as posts with a `stored_id`, the other versions of these stored posts."""
    rows = bulk.read(
        """
        SELECT stored_id, created_at, author, columns FROM detection_variant
        WHERE stored_id = ANY(%(ids)s::bigint[])
        """,
        {"ids": bulk.array(ids)},
        {"stored_id": pl.Int64, **post_store.schema_of(*_OWN_COLUMNS), "columns": pl.String},
    )
    return rows.with_columns(pl.col("columns").str.json_decode(pl.Struct(_IN_JSON))).unnest(
        "columns"
    )
