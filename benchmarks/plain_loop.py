"""The baseline: importing posts as a first Django program would."""

import csv
import re
from datetime import datetime
from itertools import islice
from pathlib import Path

from django.contrib.gis.geos import Point

from detection.core.aliases import without_language
from detection.models import Area, KeywordGroup, Match, Post

BATCH_POSTS = 2_000


def import_plainly(path: Path, limit: int) -> None:
    """A regex for each group, a polygon test for each area, `bulk_create`.

    It does less than `import_posts`: no filter, sentiment, hashtags, checks or de-duplication.
    """
    patterns = [
        (group.id, re.compile(rf"\b(?:{'|'.join(_words(group))})\b", re.IGNORECASE))
        for group in KeywordGroup.objects.all()
    ]
    shapes = [(area.id, area.shape) for area in Area.objects.current() if area.shape]
    everywhere = Area.objects.everywhere().id
    with path.open(encoding="utf-8", newline="") as file:
        rows = enumerate(islice(csv.DictReader(file), limit))
        while batch := list(islice(rows, BATCH_POSTS)):
            posts, matches = [], []
            for number, row in batch:
                post = Post(
                    id=number,
                    external_id=row["id"],
                    created_at=datetime.fromisoformat(row["created_at"]),
                    author=hash(row["author"]),
                    text=row["text"],
                    is_retweet=False,
                )
                area_id = everywhere
                if row["lon"]:
                    post.lon, post.lat = float(row["lon"]), float(row["lat"])
                    point = Point(post.lon, post.lat, srid=4326)
                    area_id = next((pk for pk, shape in shapes if shape.contains(point)), area_id)
                posts.append(post)
                matches += [
                    Match(
                        group_id=group_id,
                        area_id=area_id,
                        created_at=post.created_at,
                        post_id=number,
                        kept=True,
                    )
                    for group_id, pattern in patterns
                    if pattern.search(post.text)
                ]
            Post.objects.bulk_create(posts)
            Match.objects.bulk_create(matches)


def _words(group: KeywordGroup) -> list[str]:
    """Only English and Arabic, so that more languages do not flatter the product."""
    kept = [a for a in group.aliases if a.startswith(("en:", "ar:")) or a == without_language(a)]
    return [re.escape(without_language(alias)) for alias in kept]
