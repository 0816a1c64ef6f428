from datetime import UTC, datetime, timedelta

import pytest

from detection.core.errors import UserError
from summaries.models import Article
from summaries.pipelines.news import articles
from tests.feed_server import rss
from tests.study import NOW, news_on

pytestmark = pytest.mark.django_db
QUIETLY = {"now": NOW, "on_rejection": print}
ATOM = """<?xml version="1.0" encoding="windows-1252"?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <entry>
    <title type="html">Café &amp;amp; &lt;b&gt;bar&lt;/b&gt; shut</title>
    <link href="https://example.org/a"/>
    <updated>2021-05-13T11:30:00+02:00</updated>
    <summary>1 &lt; 2</summary>
    <content type="html">&lt;p&gt;One&lt;/p&gt;&lt;p&gt;Two&lt;/p&gt;</content>
  </entry>
  <entry><title>Undated</title><link href="https://example.org/b"/></entry>
  <entry><title>Garbled</title><link href="https://example.org/c"/><updated>?</updated></entry>
  <entry><title>Trap</title><link href="javascript:alert(1)"/></entry>
</feed>""".encode("cp1252")


def test_an_article_is_stored_once_whatever_its_address(study):
    assert study.add_news(news_on(0)).stored == 3
    again = study.add_news(news_on(0).replace("example.org/", "example.org/new-"))
    assert (again.stored, again.repeated) == (0, 3)


def test_a_link_that_is_not_a_web_address_is_rejected(study):
    report = study.add_news(news_on(0).replace("https://example.org/3", "javascript:alert(1)"))
    assert (report.stored, report.rejected) == (2, 1)
    assert "row 4: url" in study.rejections[0]


def test_search_finds_a_phrase_in_any_inflection_titles_first(study):
    study.add_news(
        "published_at,title,summary,url\n"
        "2021-03-01,Storm,The river banks broke,https://example.org/1\n"
        "2021-03-02,River bank fails,,https://example.org/2\n"
        "2021-03-03,Bank by the river shuts,,https://example.org/3\n"
    )
    assert [a.title for a in Article.objects.search("river bank")] == ["River bank fails", "Storm"]
    assert not Article.objects.search("' & | !(")


def test_a_saved_feed_becomes_plain_text(write):
    file = write(ATOM, "news.atom")
    report = articles.import_file(file, **QUIETLY)
    assert list(Article.objects.values_list("title", "summary", "text", "published_at")) == [
        ("Café & bar shut", "1 < 2", "One Two", datetime(2021, 5, 13, 9, 30, tzinfo=UTC)),
        ("Undated", "", "", NOW),
    ]
    assert report.rejected == 2
    assert articles.import_file(file, now=NOW + timedelta(3), on_rejection=print).stored == 0


def test_an_emoji_written_in_halves_costs_only_itself(write):
    feed = rss("Sun &#55357;&#56832; out").replace(b"/story", b"https://example.org")
    articles.import_file(write(feed, "feed.rss"), **QUIETLY)
    assert Article.objects.get().title == "Sun out"


def test_a_page_is_not_a_feed(write):
    with pytest.raises(UserError, match="not an RSS or Atom feed"):
        articles.import_file(write("<html><p>Hello</p></html>", "page.xml"), **QUIETLY)
