"""A file of a network's JSON."""

import re
from collections.abc import Iterator
from contextlib import closing

import polars as pl

from detection.sources.files.input_file import InputFile, OtherContentError
from detection.sources.networks import records, twitter
from detection.sources.tables import json_records

_MAY_WITHDRAW = re.compile(rb'"(?:deleted?"|edit_history_(?:tweet|post)_ids":\s*\[\s*"[0-9]+"\s*,)')
_FIRST_RECORDS = 100
_INCLUDED = {
    "profile_location": "author",
    **dict.fromkeys(("place", "place_type", "box"), "place_id"),
}


def is_export(file: InputFile) -> bool:
    with closing(json_records.read(file.unwatched(), 1 << 16)) as batches:
        return any(map(records.is_known, next(batches).texts[:_FIRST_RECORDS]))


def read(file: InputFile, batch_characters: int) -> Iterator[pl.DataFrame]:
    """Yield the file's posts as text columns, without those that it deletes or replaces."""
    findings, formats, owner = file.findings, set[str](), None
    for batch in json_records.read(file, batch_characters):
        found = records.table(batch.texts, batch.rows, batch.lines)
        rows, formats = found.rows, formats | found.formats
        findings.format = ", ".join(sorted(formats))
        findings.other_records += found.other_records
        if found.withdrawn and findings.withdrawn is None:
            findings.withdrawn = _all_withdrawn(file.unwatched(), batch_characters)
        if findings.withdrawn is not None:
            is_gone = pl.any_horizontal(pl.col("id", "author").is_in(findings.withdrawn.implode()))
            rows = rows.filter(~is_gone.fill_null(False))
            findings.withdrawn_posts += len(found.rows) - len(rows)
        if records.ARCHIVE in found.formats and len(rows):
            # An archive's tweets name no author, but they all have the same one.
            owner = owner or f"the author of {rows['id'][0]}"
            rows = rows.with_columns(pl.col("author").fill_null(owner))
        yield _with_includes(rows, file.companion) if file.companion else rows


def _with_includes(rows: pl.DataFrame, companion: InputFile) -> pl.DataFrame:
    """Fill in the profiles and places that were saved in a file of their own."""
    try:
        found = [
            row
            for batch in json_records.read(companion, 1 << 20)
            for text in batch.texts
            for row in records.read_leniently(twitter.included, json_records.mended(text))
        ]
    except OtherContentError:  # It is empty.
        return rows
    except (ValueError, RecursionError) as error:
        raise companion.error(json_records.explain(error)) from error
    for name, key in _INCLUDED.items():
        values = {getattr(row, key): getattr(row, name) for row in found if getattr(row, key)}
        filled = pl.col(key).replace_strict(values, default=None, return_dtype=pl.String)
        rows = rows.with_columns(pl.coalesce(name, filled))
    return rows


def _all_withdrawn(file: InputFile, batch_characters: int) -> pl.Series:
    """A delete follows its post, perhaps by hours, so a file that has any is read twice."""
    withdrawn = pl.Series(dtype=pl.String)
    for batch in json_records.read(file, batch_characters):
        texts = list(filter(_MAY_WITHDRAW.search, batch.texts))
        numbers = list(range(len(texts)))
        withdrawn.extend(
            pl.Series(records.table(texts, numbers, numbers).withdrawn, dtype=pl.String)
        )
    return withdrawn
