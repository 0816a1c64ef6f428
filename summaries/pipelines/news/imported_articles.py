"""Which import each article came with, and taking an import's articles out again."""

from datetime import datetime

import polars as pl

from detection.models import Import, TrustedSource
from detection.pipelines.db import bulk
from detection.pipelines.imports import records
from detection.sources.tables.times import INSTANT
from summaries.models import Article, LinkMark
from summaries.pipelines import outdated

_KEYS: bulk.Schema = {"created_at": INSTANT, "id": pl.Int64}


def note_repeats(import_id: int | None, fingerprints: pl.Series) -> None:
    """Note that these were delivered again, so that they outlast the import that stored them."""
    stored = bulk.read(
        """
        SELECT published_at, id FROM summaries_article
        WHERE fingerprint = ANY(%(wanted)s::bigint[]) AND import_id <> %(import)s
        """,
        {"wanted": bulk.array(fingerprints), "import": import_id or 0},
        _KEYS,
    )
    if import_id:
        records.note_repeats(Import.Kind.NEWS, import_id, stored)
    else:
        Article.objects.filter(id__in=stored["id"].to_list()).update(import_id=None)


def watch(fingerprints: pl.Series, watcher: int) -> None:
    """Let these stored articles raise events, for as long as that import stands."""
    bulk.execute(
        """
        UPDATE summaries_article SET watched_by = watched_by || %(watcher)s::integer
        WHERE fingerprint = ANY(%(wanted)s::bigint[]) AND %(watcher)s <> ALL(watched_by)
        """,
        {"wanted": bulk.array(fingerprints), "watcher": watcher},
    )


def count(record: Import) -> tuple[int, int]:
    """Return how many of its articles would go, and how many others delivered too."""
    own = _own(record)
    staying = len(records.heirs(record, own))
    return len(own) - staying, staying


def remove(record: Import, now: datetime) -> None:
    """People's marks on links to the articles go with them."""
    for (heir,), held in records.heirs(record, _own(record)).group_by("heir"):
        Article.objects.filter(id__in=held["id"].to_list()).update(import_id=heir)
    gone = Article.objects.filter(import_id=record.id)
    outdated.note_removed_articles(gone)
    LinkMark.objects.filter(article__in=gone).delete()
    gone.only("id").delete()
    TrustedSource.objects.filter(import_id=record.id).delete()
    bulk.execute(
        """
        UPDATE summaries_article SET watched_by = array_remove(watched_by, %(id)s::integer)
        WHERE %(id)s = ANY(watched_by)
        """,
        {"id": record.id},
    )


def _own(record: Import) -> pl.DataFrame:
    query = "SELECT published_at, id FROM summaries_article WHERE import_id = %s"
    return bulk.read(query, [record.id], _KEYS)
