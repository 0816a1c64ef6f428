"""Keeping a source apart: its posts match its own copies of the groups, and so have own series."""

from datetime import datetime

from detection.models import Area, Import, KeywordGroup
from detection.pipelines.db import bulk

_COPIED = ("event_type_id", "name", "aliases", "is_watched", "is_counted")


def update() -> None:
    """Give each source that is kept apart a copy of every group, as that now is."""
    sources = set(Import.objects.apart().values_list("source", flat=True))
    KeywordGroup.with_copies.bulk_create(
        [
            KeywordGroup(source=source, **group)
            for source in sorted(sources)
            for group in KeywordGroup.objects.order_by("id").values(*_COPIED)
        ],
        update_conflicts=True,
        unique_fields=["name", "source"],
        update_fields=["event_type", "aliases", "is_watched", "is_counted"],
    )


def of(groups: list[int]) -> list[int]:
    """Return these groups' ids with those of their copies."""
    return list(originals(groups))


def originals(groups: list[int]) -> dict[int, int]:
    """Map each of these groups' ids, and those of its copies, to its own."""
    ids = dict(KeywordGroup.objects.filter(id__in=groups).values_list("name", "id"))
    copies = KeywordGroup.with_copies.filter(name__in=ids).values_list("id", "name")
    return {copy: ids[name] for copy, name in copies}


def sort_matches(first: datetime | None, last: datetime | None) -> None:
    """Put each match between these times, or at any time, under the group of its post's source."""
    if not Import.objects.apart().exists():
        return
    update()
    bulk.execute(
        """
        UPDATE detection_match m SET group_id = due.id
        FROM detection_post p LEFT JOIN detection_import i ON i.id = p.import_id AND i.is_apart,
            detection_keywordgroup now, detection_keywordgroup due
        WHERE m.group_id = ANY(%(groups)s::bigint[]) AND m.area_id = ANY(%(areas)s::bigint[])
            AND m.created_at BETWEEN %(first)s AND %(last)s
            AND p.created_at BETWEEN %(first)s AND %(last)s
            AND (p.created_at, p.id) = (m.created_at, m.post_id) AND now.id = m.group_id
            AND (due.name, due.source) = (now.name, coalesce(i.source, '')) AND due.id <> now.id
        """,
        {
            "groups": list(KeywordGroup.with_copies.watched().values_list("id", flat=True)),
            "areas": list(Area.objects.current().values_list("id", flat=True)),
            "first": first or "-infinity",
            "last": last or "infinity",
        },
    )
