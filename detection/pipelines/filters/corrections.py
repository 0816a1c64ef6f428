"""What a team has said of single posts and texts."""

import polars as pl

from detection.core.filters import labelling
from detection.models.correction import Example
from detection.pipelines.db import bulk


def said(filter_name: str, posts: pl.DataFrame) -> pl.Series:
    """Return whether people have said to keep each post (`created_at`, `id`), or null."""
    corrected = bulk.read(
        """
        SELECT post_id, keep FROM detection_correction
        WHERE filter_name = %(name)s AND created_at BETWEEN %(first)s AND %(last)s
        """,
        {
            "name": filter_name,
            "first": posts["created_at"].min(),
            "last": posts["created_at"].max(),
        },
        {"id": pl.Int64, "keep": pl.Boolean},
    )
    return posts.select("id").join(corrected, on="id", how="left", maintain_order="left")["keep"]


def labels(filter_name: str) -> pl.DataFrame:
    """Return `text`, `keep`, `lang`, `is_private` and `digest` of each distinct labelled text.

    A correction stands above a file's example, and a later one above an earlier.
    """
    rows = bulk.read(
        """
        SELECT text, NULL AS lang, keep, false, 0 AS turn
        FROM detection_example WHERE filter_name = %(name)s
        UNION ALL
        SELECT (
            SELECT text FROM detection_post p WHERE (p.created_at, p.id) = (c.created_at, c.post_id)
        ), (
            SELECT lang FROM detection_post p WHERE (p.created_at, p.id) = (c.created_at, c.post_id)
        ), keep, true, rank() OVER (ORDER BY corrected_at)
        FROM detection_correction c WHERE filter_name = %(name)s AND keep IS NOT NULL
        ORDER BY turn
        """,
        {"name": filter_name},
        {
            "text": pl.String,
            "lang": pl.String,
            "keep": pl.Boolean,
            "is_private": pl.Boolean,
            "turn": pl.Int64,
        },
    )
    rows = rows.drop("turn").drop_nulls("text")
    return (
        rows.with_columns(labelling.digests(rows["text"]))
        .unique("digest", keep="last")
        .sort("digest")
    )


def store_examples(filter_name: str, examples: pl.DataFrame) -> None:
    """Add examples (`text`, `keep`), in place of any with the same text."""
    rows = examples.select("text", "keep", labelling.digests(examples["text"]))
    rows = rows.unique("digest", keep="last")
    Example.objects.filter(filter_name=filter_name, digest__in=rows["digest"].to_list()).delete()
    bulk.write(Example, rows.with_columns(filter_name=pl.lit(filter_name)))
