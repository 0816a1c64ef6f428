"""Outbreaks, from files to pages. The texts are model-written."""

from datetime import timedelta
from io import BytesIO
from types import SimpleNamespace

import pytest
from django.core.management import call_command

from detection.models import DiseaseMention, Event, TrustedSource
from eventsite.api.serializers import EventSerializer
from eventsite.events import exports
from eventsite.events.reports import reports, with_explanations
from eventsite.imports import undoing
from eventsite.lab import simulator
from eventsite.monitoring import problems
from eventsite.privacy import erasure, retention
from summaries.models import Feed
from summaries.pipelines.news import articles, polling
from tests.study import NOW, day, posts_on
from tests.topic_posts import WORDS

FIRST = "Cholera outbreak in Mozambique kills 12"


@pytest.fixture
def study(study):
    study.watch("type,group,alias\ndisease,cholera,cholera\n")
    return study


def news(study, *rows, **use):
    lines = [f"{day(n)}T09:00:00Z,{title},https://{host}/{n}" for n, host, title in rows]
    file = study.file("\n".join(["published_at,title,url", *lines]))
    report = articles.import_file(file, now=NOW, on_rejection=print, use=articles.Use(**use))
    study.detect()
    return report.import_id


def post(number, text, **fields):
    return posts_on(number, 1, text, **fields)


def outbreaks():
    return list(reports(with_explanations(Event.objects.events().outbreaks().order_by("start"))))


def test_each_country_is_a_story_whose_event_keeps_its_id_as_days_come(study, signed_in):
    study.add(post(0, FIRST) + post(0, "So many cholera cases in Mozambique now"))
    study.detect()
    (first,) = outbreaks()
    assert (first.title, first.place.country) == ("Cholera in Mozambique", "MZ")
    assert (first.outbreak.verification, first.outbreak.first.name) == ("public", "")

    call_command("trusted", add="ministry.example", name="The ministry", official=True)
    news(
        study,
        (2, "www.ministry.example", "Mozambique confirms 340 cholera cases"),
        (4, "ministry.example", "First cholera case confirmed in Malawi"),
        watch=True,
    )
    grown, second = outbreaks()
    assert (grown.event.id, grown.event.end) == (first.event.id, day(2))
    assert (second.title, second.story_id != grown.story_id) == ("Cholera in Malawi", True)
    assert grown.summary.endswith("3 reports from 3 sources. Reported: 340 cases, 12 deaths.")
    facts = EventSerializer(grown).data["outbreak"]
    assert (facts["verification"], facts["deaths"]["sentence"]) == ("official", FIRST)
    assert facts["cases"]["reported_by"]["name"] == "The ministry"

    client = signed_in("admin")
    for path in (f"/events/{second.event.id}/", f"/stories/{second.story_id}/"):
        page = client.get(path).text
        assert "The ministry" in page
        assert "Cholera in Mozambique" in page
    for path in ("/", f"/events/{grown.event.id}/brief/", "/label/"):
        assert "Cholera in M" in client.get(path).text
    table = BytesIO()
    exports.EVENT_WRITERS["csv"]([grown, second], table)
    assert "Reported: 340 cases" in table.getvalue().decode()


def test_news_raises_events_only_while_it_is_watched(study):
    story = [(0, "one.example", FIRST), (0, "two.example", FIRST + "!")]
    news(study, *story, watch=True)
    assert not outbreaks()  # One syndicated text is one voice.
    own = (1, "three.example", "Cholera cases fill wards in Mozambique")
    news(study, own)
    assert not outbreaks()
    watched = news(study, own, watch=True, trusted=True)
    assert [report.title for report in outbreaks()] == ["Cholera in Mozambique"]
    undoing.undo(watched, person="", now=NOW)
    assert not outbreaks()
    assert not TrustedSource.objects.exists()


def test_a_trusted_account_is_enough_and_is_named(study, signed_in):
    study.add(post(0, FIRST, author="healthdesk"))
    study.detect()
    assert not outbreaks()
    client, entry = signed_in("admin"), {"address": "@HealthDesk", "kind": "news"}
    assert client.post("/settings/trusted/", entry | {"link": "javascript:x"}).status_code == 400
    client.post("/settings/trusted/", entry | {"name": "Health Desk"})
    study.detect()
    assert [report.outbreak.first.name for report in outbreaks()] == ["Health Desk"]


def test_a_quoted_post_goes_when_it_is_erased_or_purged(study):
    others = ["Cholera patients fill Mozambique wards", "More cholera cases in Mozambique today"]
    study.add(post(0, FIRST, id="41") + post(0, others[0]) + post(1, others[1]))
    study.detect()
    erasure.erase_post("41")
    assert outbreaks()[0].outbreak.deaths is None
    study.detect()
    assert outbreaks()[0].outbreak.first.text == others[0]

    authors = set(DiseaseMention.objects.values_list("source", flat=True))
    retention.purge(30, now=NOW)
    study.detect()
    (kept,) = outbreaks()
    assert (kept.outbreak.first, kept.top_posts, kept.event.post_count) == (None, [], 2)
    assert not DiseaseMention.objects.filter(post_id__isnull=False).exists()
    assert not DiseaseMention.objects.filter(source__in=authors).exists()


def test_shipped_health_feeds_are_watched(db):
    polling.follow_shipped(on=True)
    health = {feed.url for feed in polling.shipped_feeds() if feed.subject == "health"}
    assert set(Feed.objects.filter(is_watched=True).values_list("url", flat=True)) == health
    assert TrustedSource.objects.get(address="afro.who.int").kind == "official"


def test_a_feed_that_only_gives_old_headlines_new_dates_is_a_problem(db, monkeypatch):
    Feed.objects.create(url="https://example.org/feed")

    def stale_after(days, title):
        now = NOW + timedelta(days)
        item = f"<title>{title}</title><link>https://example.org/{days}</link>"
        item += f"<pubDate>{now:%a, %d %b %Y} 00:00:00 GMT</pubDate>"
        xml = f'<rss version="2.0"><channel><item>{item}</item></channel></rss>'
        download = SimpleNamespace(data=xml.encode(), headers={}, conditions={})
        monkeypatch.setattr(articles, "fetch", lambda *_, **__: download)
        articles.poll_feeds(now=now, on_rejection=print)
        return any("nothing new since 2022-01-01" in p.message for p in problems.current(now))

    assert [stale_after(*poll) for poll in [(0, "Old"), (22, "Old"), (23, "New")]] == [0, 1, 0]


def test_the_demos_outbreak_spreads_to_a_second_country(study):
    file = study.file(simulator.Study(NOW).outbreak_news().write_csv())
    articles.import_file(file, now=NOW, on_rejection=print, use=articles.Use(watch=True))
    study.detect()
    first, second = outbreaks()
    assert (first.title, second.title) == ("Cholera in Mozambique", "Cholera in Malawi")
    assert (first.outbreak.cases.count, first.outbreak.deaths.count) == (260, 9)


def test_days_that_were_not_collected_are_no_fading(study):
    def trend(number):
        (report,) = reports(with_explanations(Event.objects.outbreaks()), day(number))
        return report.outbreak.trend

    openings = ["Cholera cases rise in Mozambique", "More patients ill with cholera in Mozambique"]
    study.add([r for n in range(6) for text in openings for r in post(n, f"{text} {WORDS[n]}")])
    study.detect()
    assert [trend(n) for n in (5, 7, 8, 30)] == ["steady", "steady", "unknown", "unknown"]
    study.add(post(6, "lunch") + post(7, "lunch"))
    study.detect()
    assert trend(7) == "fading"
