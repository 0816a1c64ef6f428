from datetime import UTC, datetime

import pytest

from detection.core.errors import UserError
from summaries.models import Article
from summaries.pipelines.news import articles
from summaries.sources import feeds

NOW = datetime(2022, 1, 1, tzinfo=UTC)
DATE = "Wed, 14 Jul 2021 09:30:00 GMT"


def item(title="Flood", link="https://example.org/a", guid="", date=DATE):
    parts = {"title": title, "link": link, "guid": guid, "pubDate": date}
    return "<item>" + "".join(f"<{k}>{v}</{k}>" for k, v in parts.items() if v) + "</item>"


def feed(*items, encoding="utf-8"):
    return (
        f'\r\n<?xml version="1.0" encoding="{encoding}"?><rss version="2.0"><channel>'
        f"<link>https://example.org/news/</link>{''.join(items)}</channel></rss>"
    )


def first(file):
    return next(feeds.read_file(file, now=NOW)).row(0, named=True)


@pytest.mark.parametrize(
    "date",
    [
        "الأربعاء، 14 تموز 2021 12:30:00 +0300",
        "mer., 14 juillet 2021 11:30:00 +0200",
        "Ср, 14 июля 2021 12:30:00 MSK",
        "14 de julio de 2021 09:30",
        "Wed, 14 Jul 2021 16:30:00 WIB",
        "2021년 7월 14일 오전 9:30",
    ],
)
def test_dates_are_read_in_the_feeds_language(write, date):
    article = first(write(feed(item(date=date)), "f.xml"))
    assert article["published_at"] == datetime(2021, 7, 14, 9, 30, tzinfo=UTC)


def test_a_relative_link_is_on_the_feeds_site(write):
    assert first(write(feed(item(link="7")), "f.xml"))["url"] == "https://example.org/news/7"


def test_a_feed_is_never_garbled(write):
    stated = feed(item("Паводок"), encoding="windows-1251").encode("cp1251")
    assert first(write(stated, "f.xml"))["title"] == "Паводок"
    damaged = feed(item("Паводок"), item("?")).encode().replace(b">?<", b">\xd0<")
    assert first(write(damaged, "f.xml"))["title"] == "Паводок"
    misstated = feed(item("Паводок")).encode("cp1251")
    with pytest.raises(UserError, match="not in the encoding that it states"):
        first(write(misstated, "f.xml"))
    assert first(write(misstated, "f.xml", encoding="cp1251"))["title"] == "Паводок"


def test_a_retitled_article_is_stored_once_but_a_shared_link_merges_nothing(db, write):
    def store(*items):
        articles.import_file(write(feed(*items), "f.xml"), now=NOW, on_rejection=pytest.fail)

    own, shared = "https://example.org/b", "https://example.org/alerts"
    store(item("A in town"), item("B", own, own), item("C", shared, "1"), item("D", shared, "2"))
    store(item("A in town, updated"), item("B, updated", own, own, DATE.replace("09:", "18:")))
    assert sorted(Article.objects.values_list("title", flat=True)) == ["A in town", "B", "C", "D"]
