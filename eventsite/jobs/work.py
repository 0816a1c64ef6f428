"""What each kind of job does. Each returns its report, and is safe to run twice."""

import io
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

import polars as pl

from detection.core.areas.hulls import Density
from detection.core.errors import UserError
from detection.core.languages import shares
from detection.pipelines.filters import retraining
from detection.pipelines.keywords import keyword_groups
from detection.pipelines.official.storing import store_counts
from detection.pipelines.places import areas, placing
from detection.pipelines.posts import importing
from detection.sources.counts import read_counts
from detection.sources.files.input_file import InputFile
from detection.sources.keywords import GroupDefinition
from eventsite.events.spreadsheets import BYTE_ORDER_MARK, write_csv
from eventsite.events.thresholds import current_method
from eventsite.imports import undoing
from eventsite.imports.form_words import on_page
from eventsite.imports.import_preview import remarks
from eventsite.imports.rejected_rows import SHOWN_ROWS, RejectedRows
from eventsite.lab import trials
from eventsite.models.job import Job, JobChunk
from summaries.models import Feed
from summaries.pipelines.news import articles

Report = dict[str, Any]


@dataclass(frozen=True)
class Task:
    job: Job
    file: InputFile
    rejected: RejectedRows
    now: datetime


def _import_posts(task: Task) -> Report:
    report = importing.import_posts(
        task.file,
        now=task.now,
        on_rejected=task.rejected.add,
        person=task.job.user.username,
        source_name=task.job.options.get("source") or None,
    )
    counts = {name: count for name, count in vars(report).items() if isinstance(count, int)}
    languages = [shares.note(report.languages)] if report.languages else []
    return counts | {"notes": [*report.notes, *remarks(report.contents), *languages]}


def _import_news(task: Task) -> Report:
    rejections: list[str] = []
    try:
        report = articles.import_file(
            task.file,
            now=task.now,
            on_rejection=rejections.append,
            person=task.job.user.username,
            use=articles.Use(*(bool(task.job.options.get(name)) for name in ("watch", "trusted"))),
        )
    finally:  # A failed job keeps them too.
        _keep_news_rejections(task.job, rejections)
    return {**asdict(report), **task.job.report}


def _keep_news_rejections(job: Job, rejections: list[str]) -> None:
    job.report["rejections"] = rejections[:SHOWN_ROWS]
    job.chunks.filter(role=JobChunk.Role.REJECTED).delete()
    if rejections:
        worded = [on_page(rejection) for rejection in rejections]
        write_csv(pl.DataFrame({"reason": worded}), table := io.BytesIO())
        job.attach(JobChunk.Role.REJECTED, [BYTE_ORDER_MARK + table.getvalue()])


def _read_feeds(task: Task) -> Report:
    ids, rejections = task.job.options["feed_ids"], list[str]()
    report = articles.read_feeds(ids, now=task.now, on_rejection=rejections.append)
    _keep_news_rejections(task.job, rejections)
    feeds = Feed.objects.filter(id__in=ids)
    errors = [feed.error for feed in feeds if feed.error]
    if errors and len(errors) == len(feeds):
        raise UserError(errors[0])
    return {**asdict(report), **task.job.report, "notes": errors}


def _undo_import(task: Task) -> Report:
    done = undoing.undo(task.job.options["id"], person=task.job.user.username, now=task.now)
    return {"removed": done.going}


def _import_counts(task: Task) -> Report:
    options = task.job.options
    report = store_counts(
        read_counts(task.file, options["weeks"] or None),
        task.file.name,
        person=task.job.user.username,
        now=task.now,
        **{name: options[name] for name in ("name", "place", "group")},
    )
    return asdict(report)


def _import_keywords(task: Task) -> Report:
    report = keyword_groups.import_keywords(task.file, replace=task.job.options["replace"])
    return {"groups": report.changed, "stopped": report.dropped}


def _add_shipped_groups(task: Task) -> Report:
    return {"groups": keyword_groups.add_shipped(user_id=task.job.user_id)}


def _save_group(task: Task) -> Report:
    keyword_groups.save_groups([GroupDefinition(**task.job.options)], user_id=task.job.user_id)
    return {"groups": 1}


def _stop_group(task: Task) -> Report:
    keyword_groups.stop_watching(task.job.options["group_id"], user_id=task.job.user_id)
    return {"stopped": 1}


def _import_areas(task: Task) -> Report:
    choices = {name: task.job.options.get(name) or None for name in ("name_field", "layer", "crs")}
    report = areas.import_areas(task.file, **choices, now=task.now)
    return {"areas": len(report.areas), "mended": report.mended, "skipped": report.skipped}


def _build_areas(task: Task) -> Report:
    if not (built := areas.build_areas(Density(**task.job.options), now=task.now)):
        raise UserError("nowhere has enough located posts, so the areas are unchanged")
    return {"areas": len(built)}


def _retrain_filter(task: Task) -> Report:
    retraining.retrain(task.job.subject, current_method(), user_id=task.job.user_id, now=task.now)
    return {}


def _adopt_filter(task: Task) -> Report:
    retraining.adopt(task.job.options["version_id"], user_id=task.job.user_id, now=task.now)
    return {}


def _roll_back_filter(task: Task) -> Report:
    retraining.roll_back(task.job.options["version_id"], user_id=task.job.user_id, now=task.now)
    return {}


def _try_thresholds(task: Task) -> Report:
    trials.try_thresholds(current_method(), now=task.now)
    return {}


WORK: dict[Job.Kind, Callable[[Task], Report]] = {
    Job.Kind.POSTS: _import_posts,
    Job.Kind.NEWS: _import_news,
    Job.Kind.READ_FEEDS: _read_feeds,
    Job.Kind.UNDO_IMPORT: _undo_import,
    Job.Kind.COUNTS: _import_counts,
    Job.Kind.KEYWORD_FILE: _import_keywords,
    Job.Kind.SHIPPED_GROUPS: _add_shipped_groups,
    Job.Kind.KEYWORD_GROUP: _save_group,
    Job.Kind.STOP_GROUP: _stop_group,
    Job.Kind.AREA_FILE: _import_areas,
    Job.Kind.BUILD_AREAS: _build_areas,
    Job.Kind.RETRAIN_FILTER: _retrain_filter,
    Job.Kind.ADOPT_FILTER: _adopt_filter,
    Job.Kind.ROLL_BACK_FILTER: _roll_back_filter,
    Job.Kind.PLACE_AGAIN: lambda task: {"placed": placing.place_again()},
    Job.Kind.DETECT: lambda task: {},
    Job.Kind.TRY_THRESHOLDS: _try_thresholds,
}
