"""Events, posts and keywords as files."""

import json
from collections.abc import Callable
from typing import IO, Any

import polars as pl

from detection.core.annotation import with_areas
from detection.models import Area, Event, KeywordGroup
from detection.models.event import EventQuerySet
from detection.pipelines.events.posts import PostSet
from detection.pipelines.keywords.keyword_groups import awaits_shipped
from detection.pipelines.places.locator import load_locator
from detection.pipelines.posts import post_store
from detection.sources.keywords import shipped_groups
from detection.sources.tables.times import INSTANT
from eventsite.api.serializers import EventSerializer
from eventsite.events.reports import reports, with_explanations
from eventsite.events.spreadsheets import write_csv, write_xlsx

Record = dict[str, Any]

POST_COLUMNS = (
    "id",
    "created_at",
    "text",
    "lon",
    "lat",
    "place",
    "lang",
    "is_retweet",
    "precision",
    "placed_by",
    "area",
)
_FLAT_COLUMNS = [
    name
    for name in EventSerializer._declared_fields
    if name not in ("gist_top_posts", "neighbour_ids")
]


def write_events(events: EventQuerySet, file_format: str, out: IO[bytes]) -> None:
    ordered = with_explanations(events.order_by("start", "id")).iterator(chunk_size=500)
    records = EventSerializer(reports(ordered), many=True).data
    EVENT_WRITERS[file_format](list(records), out)


def write_event_posts(event: Event, file_format: str, out: IO[bytes]) -> None:
    """Write an event's posts, without their coordinates or authors."""
    rows = PostSet.of_event(event).rows().values_list("external_id", "created_at", "text", "kept")
    schema = {"id": pl.String(), "created_at": INSTANT, "text": pl.String(), "kept": pl.Boolean()}
    table = pl.DataFrame(list(rows), schema, orient="row")
    # As text, since a spreadsheet's times have no zone.
    TABLE_WRITERS[file_format](table.with_columns(pl.col("created_at").dt.strftime("%FT%TZ")), out)


def write_posts(out: IO[bytes]) -> None:
    write_csv(pl.DataFrame(schema=POST_COLUMNS), out)
    locator = load_locator()
    names = dict(Area.objects.on_map().values_list("id", "name"))
    area = pl.col("area_id").replace_strict(names, default=None, return_dtype=pl.String)
    for posts in post_store.batches(list(post_store.SCHEMA)):
        located = with_areas(posts, locator).with_columns(id="external_id", area=area)
        write_csv(located.select(POST_COLUMNS), out, header=False)


def write_keywords(out: IO[bytes]) -> None:
    """Write the groups being watched or, if there never were any, the shipped ones."""
    groups = KeywordGroup.objects.watched().order_by("id")
    rows = list(groups.values_list("event_type__name", "name", "aliases"))
    schema = {"type": pl.String(), "group": pl.String(), "alias": pl.List(pl.String)}
    stored = pl.DataFrame(rows, schema, orient="row").explode("alias")
    write_csv(
        stored
        if not awaits_shipped()
        else pl.DataFrame(
            [(g.event_type, g.name, a) for g in shipped_groups() for a in g.aliases],
            schema=stored.columns,
            orient="row",
        ),
        out,
    )


def _json(value: object, out: IO[bytes]) -> None:
    out.write(json.dumps(value, ensure_ascii=False, indent=2).encode() + b"\n")


def _geojson(records: list[Record], out: IO[bytes]) -> None:
    areas = Area.objects.filter(id__in={record["area"]["id"] for record in records})
    shapes = {area.id: json.loads(area.shape.geojson) for area in areas if area.shape}
    features = [
        {"type": "Feature", "id": r["id"], "geometry": shapes.get(r["area"]["id"]), "properties": r}
        for r in records
    ]
    _json({"type": "FeatureCollection", "features": features}, out)


def _table(records: list[Record]) -> pl.DataFrame:
    flat = [
        record
        | {
            "area": record["area"]["name"],
            "place": record["place"] and record["place"]["name"],
            "terms": "; ".join(record["terms"]),
            "top_posts": "\n".join(post["text"] for post in record["top_posts"]),
            "news": "\n".join(f"{link['title']} {link['url']}" for link in record["news"]),
        }
        for record in records
    ]
    return pl.DataFrame({name: [row[name] for row in flat] for name in _FLAT_COLUMNS})


TABLE_WRITERS: dict[str, Callable[[pl.DataFrame, IO[bytes]], None]] = {
    "csv": write_csv,
    "xlsx": write_xlsx,
}
EVENT_WRITERS: dict[str, Callable[[list[Record], IO[bytes]], None]] = {
    "json": _json,
    "geojson": _geojson,
    "csv": lambda records, out: write_csv(_table(records), out),
    "xlsx": lambda records, out: write_xlsx(_table(records), out),
}
