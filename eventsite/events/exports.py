"""Events, posts and keywords as files."""

import json
from collections.abc import Callable
from typing import IO, Any

import polars as pl
import shapely

from detection.core.aliases import LANGUAGE
from detection.core.annotation import with_areas
from detection.core.geo.precision import LOCAL
from detection.models import Area, Event, KeywordGroup
from detection.models.event import EventQuerySet
from detection.pipelines.events.posts import PostSet
from detection.pipelines.keywords.keyword_groups import awaits_shipped
from detection.pipelines.places.locator import load_locator
from detection.pipelines.places.place_areas import outline_of
from detection.pipelines.posts import post_store
from detection.sources.keywords import shipped_groups
from detection.sources.tables.times import INSTANT
from eventsite.api.serializers import EventSerializer
from eventsite.events.reports import Report, reports, with_explanations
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
    if name not in ("areas", "gist_top_posts", "neighbour_ids", "official", "outbreak")
]
_PLACE_COLUMNS = ("country", "precision", "lon", "lat")


def write_events(events: EventQuerySet, file_format: str, out: IO[bytes]) -> None:
    ordered = with_explanations(events.order_by("start", "id")).iterator(chunk_size=500)
    EVENT_WRITERS[file_format](list(reports(ordered)), out)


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
    if awaits_shipped():
        rows = [(group.event_type, group.name, group.aliases) for group in shipped_groups()]
    schema = {"type": pl.String(), "group": pl.String(), "alias": pl.List(pl.String)}
    alias = pl.col("alias")
    table = pl.DataFrame(rows, schema, orient="row").explode("alias")
    table = table.with_columns(
        alias.str.replace(LANGUAGE, "${2}"), lang=alias.str.extract(LANGUAGE)
    )
    write_csv(table if table["lang"].count() else table.drop("lang"), out)


def _records(told: list[Report]) -> list[Record]:
    return list(EventSerializer(told, many=True).data)


def _json(value: object, out: IO[bytes]) -> None:
    out.write(json.dumps(value, ensure_ascii=False, indent=2).encode() + b"\n")


def _geojson(told: list[Report], out: IO[bytes]) -> None:
    """A town is a point, and a region or country its outline. With no place, it is the areas."""
    areas = Area.objects.filter(id__in={a.id for r in told if not r.place for a in r.areas})
    shapes = {area.id: shapely.from_wkb(bytes(area.shape.wkb)) for area in areas if area.shape}

    def geometry(report: Report) -> object:
        if not (place := report.place):
            own = [shapes[area.id] for area in report.areas if area.id in shapes]
            shape = shapely.union_all(own) if own[1:] else next(iter(own), None)
        elif place.precision in LOCAL:
            shape = shapely.Point(place.lon, place.lat)
        else:
            shape = outline_of(place.full_name)
        # RFC 7946 winds outer rings counter-clockwise, and holes the other way.
        return shapely.geometry.mapping(shapely.orient_polygons(shape)) if shape else None

    features = [
        {"type": "Feature", "id": record["id"], "geometry": geometry(report), "properties": record}
        for report, record in zip(told, _records(told), strict=True)
    ]
    _json({"type": "FeatureCollection", "features": features}, out)


def _table(told: list[Report]) -> pl.DataFrame:
    flat = [
        record
        | {
            "area": "; ".join(area["name"] for area in record["areas"]),
            "place": record["place"] and record["place"]["name"],
            "terms": "; ".join(record["terms"]),
            "top_posts": "\n".join(post["text"] for post in record["top_posts"]),
            "news": "\n".join(f"{link['title']} {link['url']}" for link in record["news"]),
        }
        | {f"place_{name}": (record["place"] or {}).get(name) for name in _PLACE_COLUMNS}
        for record in _records(told)
    ]
    columns = _FLAT_COLUMNS + [f"place_{name}" for name in _PLACE_COLUMNS]
    return pl.DataFrame({name: [row[name] for row in flat] for name in columns})


TABLE_WRITERS: dict[str, Callable[[pl.DataFrame, IO[bytes]], None]] = {
    "csv": write_csv,
    "xlsx": write_xlsx,
}
EVENT_WRITERS: dict[str, Callable[[list[Report], IO[bytes]], None]] = {
    "json": lambda told, out: _json(_records(told), out),
    "geojson": _geojson,
    "csv": lambda told, out: write_csv(_table(told), out),
    "xlsx": lambda told, out: write_xlsx(_table(told), out),
}
