"""Small studies, built through the ordinary readers and pipelines."""

import csv
from datetime import UTC, date, datetime, timedelta
from itertools import count

from detection.core.areas.hulls import Density
from detection.models import DailyCount, Event
from detection.pipelines.keywords import keyword_groups
from detection.pipelines.places import areas
from detection.pipelines.posts import importing
from detection.sources.files.input_file import InputFile
from detection.sources.tables import bad_rows
from eventsite import cycle
from summaries.pipelines.news import articles

NOW = datetime(2022, 1, 1, tzinfo=UTC)
LEEDS = {"lon": -1.55, "lat": 53.80}
CARDIFF = {"lon": -3.18, "lat": 51.48}
TOWNS = [LEEDS, CARDIFF, *({"lon": -2.0 * n, "lat": 56.0} for n in range(4))]
POST_COLUMNS = ["id", "created_at", "author", "text", "lon", "lat", "place"]
KEYWORDS = "type,group,alias\nweather,flood,flood\nweather,flood,flooded\n"

_serial = count()


def day(number):
    return date(2021, 3, 1) + timedelta(number)


def posts_on(number, how_many, text="the cellar is flooded", where=LEEDS, **fields):
    """Return rows of a posts file, each by a different author unless one is given."""
    return [
        {"id": n, "created_at": f"{day(number)}T12:00:00Z", "author": f"a{n}", "text": text}
        | where
        | fields
        for n in (next(_serial) for _ in range(how_many))
    ]


def background(days, matches=2):
    """Each day, 2 matching posts in Leeds and 3 others in Cardiff."""
    return [
        row
        for number in days
        for row in posts_on(number, matches) + posts_on(number, 3, "lunch time", CARDIFF)
    ]


def in_every_town(days):
    """Each day, 3 matching posts in each of the `TOWNS`."""
    return [row for number in days for town in TOWNS for row in posts_on(number, 3, where=town)]


def burst(number, how_many=40, cause="flooded, the canal bank gave way by", **fields):
    """Half the posts name the cause, in words that `NEWS` shares."""
    named = [
        row
        for n in range(how_many // 2)
        for row in posts_on(number, 1, f"{cause} lock{n}x{next(_serial)}", **fields)
    ]
    return named + posts_on(number, how_many - len(named), **fields)


def argument(number, how_many=40):
    """Replies with no author: a strong rise, which is set aside as perhaps one person's."""
    return posts_on(number, how_many, "@ann it is flooded", author="")


def news_on(number):
    return (
        "published_at,title,url\n"
        f"{day(number)}T15:00:00Z,Canal bank collapses in Leeds,https://example.org/1\n"
        f"{day(number)}T16:00:00Z,Homes evacuated as canal bank fails,https://example.org/2\n"
        f"{day(number)}T17:00:00Z,Bakery wins prize,https://example.org/3\n"
    )


def write_posts(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, POST_COLUMNS)
        writer.writeheader()
        writer.writerows(rows)
    return path


def copy_of(event, **changes):
    copy = Event.objects.get(id=event.id)
    copy.pk, copy._state.adding = None, True
    for name, value in changes.items():
        setattr(copy, name, value)
    copy.save()
    return copy


class Study:
    def __init__(self, folder):
        self.folder = folder
        self.rejections = []
        self.finds_topics = False  # A burst is a topic too, which most tests would have to ignore.

    def file(self, text):
        path = self.folder / f"file{next(_serial)}.csv"
        path.write_text(text, encoding="utf-8")
        return InputFile(path)

    def watch(self, text=KEYWORDS, **options):
        return keyword_groups.import_keywords(self.file(text), **options)

    def add(self, rows, **options):
        return self.add_file(InputFile(write_posts(self.file("").path, rows)), **options)

    def add_file(self, file, **options):
        return importing.import_posts(file, now=NOW, on_rejected=self._reject, **options)

    def _reject(self, name, rows):
        self.rejections.extend(bad_rows.rejections(name, rows))

    def add_news(self, text):
        return articles.import_file(self.file(text), now=NOW, on_rejection=self.rejections.append)

    def build_areas(self, **options):
        return areas.build_areas(Density(**options), now=NOW)

    def detect(self):
        stages = [name for name in cycle.STAGES if self.finds_topics or name != "topics"]
        cycle.run_daily(now=NOW, only=stages).raise_first()

    def analyse(self, rows):
        self.watch()
        self.add(rows)
        self.build_areas()
        self.detect()

    def counts(self, group="flood", area="Leeds"):
        rows = DailyCount.objects.filter(group__name=group, area__name=area)
        return dict(rows.values_list("day", "post_count"))

    def alarms(self, area="Leeds"):
        return list(Event.objects.alarms().filter(area__name=area).order_by("start"))
