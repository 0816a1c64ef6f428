"""An upload's first rows as they would be stored, and which of its columns gave each field."""

import codecs
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

import polars as pl
from xxhash import xxh3_128_hexdigest

from detection.core.errors import UserError
from detection.sources.files import members
from detection.sources.files.input_file import Chosen, InputFile
from detection.sources.guessing import likely_columns, sample
from detection.sources.posts import post_columns, post_files
from detection.sources.posts.batch import is_network_export
from detection.sources.tables import bad_rows
from detection.sources.tables.columns import Columns
from eventsite.models.job import Job
from summaries.sources import articles, feeds

COLUMNS = {Job.Kind.POSTS: post_columns.COLUMNS, Job.Kind.NEWS: articles.COLUMNS}
_SHOWN_ROWS = 5


@dataclass(frozen=True)
class Table:
    """A table's own columns, and how they would be read if nobody chose."""

    first: sample.Sample
    by_name: dict[str, list[str]]
    guessed: dict[str, str]

    @property
    def key(self) -> str:
        """The same for files with the same header."""
        return xxh3_128_hexdigest("\n".join(sorted(self.first.header)).encode())

    def suggested(self, kind: Job.Kind) -> Chosen:
        """Return the guesses, unless the names are enough to read the table."""
        has_all = self.by_name.keys() >= set(COLUMNS[kind].required)
        return {} if has_all else {name: [own] for name, own in self.guessed.items()}


@dataclass
class Preview:
    rows: list[dict[str, Any]] = field(default_factory=list)
    rejections: list[str] = field(default_factory=list)
    error: str = ""


def first_table(upload: InputFile, kind: Job.Kind) -> Table | None:
    """Return the upload's first table. A feed, a network's JSON or an unreadable file has none."""
    if kind == Job.Kind.NEWS and feeds.is_feed(upload):
        return None
    with suppress(UserError):
        for file in members.members(replace(upload.unwatched(), columns={})):
            if kind == Job.Kind.POSTS and is_network_export(file):
                return None
            first, columns = sample.take(file), COLUMNS[kind]
            if first.columns:
                return Table(first, _by_name(first, columns), likely_columns.guess(first, columns))
    return None


def _by_name(first: sample.Sample, columns: Columns) -> dict[str, list[str]]:
    """A column is listed once, and a stand-in under the field that it stands in for."""
    fields: dict[str, str] = {}
    for name, cells in columns.sources(list(first.columns)).items():
        for cell in cells:
            fields.setdefault(cell, columns.stand_ins.get(name, name))
    return by_field({cell: fields[cell] for cell in first.columns if cell in fields})


def by_field(fields: dict[str, str]) -> dict[str, list[str]]:
    """Turn each column's field into each field's columns."""
    return {
        name: [cell for cell in fields if fields[cell] == name] for name in fields.values() if name
    }


def differences(table: Table, wanted: Chosen) -> Chosen:
    """Return the choices that turn the reading by name into this one."""
    names = sorted({*wanted, *table.by_name})
    return {n: wanted.get(n, []) for n in names if wanted.get(n) != table.by_name.get(n)}


def remembered(upload: InputFile, kind: Job.Kind) -> dict[str, Any]:
    """Return the options of the last import with this header, or else what its cells suggest."""
    for encoding in _encodings_to_try(upload, kind):
        if not (table := first_table(replace(upload, encoding=encoding), kind)):
            continue
        alike = Job.objects.filter(kind=kind, state=Job.State.DONE, options__header=table.key)
        if last := alike.order_by("id").last():
            kept = ("columns", "date_order", "axes")
            options = {name: last.options.get(name) for name in kept} | {"is_remembered": True}
            is_stated = encoding in ("utf-8", "utf-16")
            return options | {"encoding": encoding if is_stated else last.options.get("encoding")}
        if encoding in ("utf-8", "utf-16"):
            return {"encoding": encoding, "columns": table.suggested(kind)}
    return {}


def _encodings_to_try(upload: InputFile, kind: Job.Kind) -> list[str]:
    """UTF-8 and UTF-16 show themselves. Any other is tried only if someone has chosen it."""
    with suppress(UserError):
        if upload.head().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            return ["utf-16"]
    done = Job.objects.filter(kind=kind, state=Job.State.DONE, options__has_key="header")
    used = set(done.values_list("options__encoding", flat=True)) - {None, "", "utf-8", "utf-16"}
    return ["utf-8", *sorted(used)]


def preview(upload: InputFile, kind: Job.Kind, *, now: datetime) -> Preview:
    """Read the first batch just as the import would."""
    if kind == Job.Kind.POSTS:
        batches = post_files.read_all(upload, contents := post_files.Contents(), now=now)
    else:
        batches = ((upload, rows) for rows in feeds.read_file(upload, now=now))
    try:
        with closing(batches):
            for file, rows in batches:
                if len(rows):
                    return _shown(file, rows)
    except UserError as error:
        return Preview(error=str(error).partition(likely_columns.SUGGESTION)[0])
    causes = contents.passed_over if kind == Job.Kind.POSTS else []
    cause = next(iter(causes), f"{upload.name}: no rows in it")
    return Preview(error=cause.partition(likely_columns.SUGGESTION)[0])


def _shown(file: InputFile, rows: pl.DataFrame) -> Preview:
    bad = rows.drop_nulls("problem").head(_SHOWN_ROWS)
    return Preview(
        bad_rows.good_rows(rows).head(_SHOWN_ROWS).to_dicts(),
        list(bad_rows.rejections(file.name, bad)),
    )
