"""What a briefing says of which story, and its page, file and API resource."""

import re
from datetime import UTC, datetime, time

import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from detection.core.errors import UserError
from detection.models import Action, DailyCount, Day, Event, Triage
from detection.pipelines.official.storing import store_counts
from detection.pipelines.review import triage
from detection.sources.counts import read_counts
from eventsite.briefing import document, maps
from eventsite.briefing.contents import brief
from eventsite.briefing.period import Period
from tests.clients import client_as
from tests.made_events import make_event
from tests.study import NOW, background, burst, day, news_on, posts_on


def noon(number):
    return datetime.combine(day(number), time(12), UTC)


def briefing(first, last=None):
    return brief(Period.of_days(day(first), day(last or first)), now=NOW)


def changes(first, last=None):
    return [(e.lead.event.group.name, e.changes) for e in briefing(first, last).entries]


def counted(group, first, counts, **fields):
    """Return an event with so many posts on each of its days."""
    event = make_event(group, day=day(first), post_count=sum(counts), **fields)
    Event.objects.filter(id=event.id).update(end=day(first + len(counts) - 1))
    for number, count in enumerate(counts, start=first):
        DailyCount.objects.create(
            group=event.group, area=event.area, day=day(number), post_count=count
        )
    return event


@pytest.fixture
def ann(db):
    Day.objects.bulk_create(Day(day(n), post_count=100, is_stale=False) for n in range(30))
    return User.objects.create(username="ann")


def move(event, user, state, number):
    version = Triage.objects.get_or_create(event=event)[0].version
    triage.set_triage(event, user.id, state, None, seen_version=version, now=noon(number))


def test_stories_are_told_by_what_changed_with_the_strongest_first_and_the_closed_last(ann):
    counted("flood", 10, [9], severity=12)
    counted("flu", 8, [10, 10, 15], severity=20)
    counted("smog", 8, [10, 10, 14], severity=5)
    counted("over", 5, [50])
    counted("later", 11, [50])
    move(counted("fire", 2, [9], severity=15), ann, "escalated", 10)
    move(counted("storm", 9, [9, 9], severity=90), ann, "closed", 10)
    move(counted("joke", 9, [9, 90]), ann, "dismissed", 9)
    assert changes(10) == [
        ("flu", ["growing"]),
        ("fire", ["escalated"]),
        ("flood", ["new"]),
        ("smog", []),
        ("storm", ["closed"]),
    ]


def test_a_story_that_spreads_is_not_new_and_a_missing_day_makes_no_growth(ann):
    counted("storm", 10, [30], beside=counted("flood", 8, [9], severity=50))
    assert changes(10) == [("storm", ["growing"])]
    Day.objects.filter(day=day(9)).delete()
    assert changes(10) == [("storm", [])]


def test_a_past_briefing_knows_nothing_later(ann):
    flood = counted("flood", 10, [10, 20, 100, 70], severity=40, expected_count=8)
    counted("flu", 10, [12], severity=10)
    triage.add_comment(flood, ann.id, "Rang the council", now=noon(11))
    triage.add_comment(flood, ann.id, "Confirmed", now=noon(12))
    move(flood, ann, "escalated", 11)
    move(flood, ann, "closed", 12)
    flu, then = briefing(10, 11).entries  # The flood's severity was 40 * 20 / 100.
    assert (flu.lead.event.severity, then.lead.event.severity) == (10, 8)
    assert then.summary == "30 posts over 2 days, where 4 would be usual."
    assert (then.changes, then.team.state) == (["new", "escalated"], "escalated")
    assert [note.after for note in then.notes] == ["Rang the council"]
    assert list(then.counts.values())[-3:] == [0, 10, 20]
    assert Event.objects.get(id=flood.id).post_count == 200


def test_a_headline_waits_for_the_day_that_it_was_published(study):
    study.add_news(news_on(21))
    study.analyse(background(range(24)) + burst(20) + burst(21))
    assert "(news)" in briefing(21).entries[0].summary
    before = briefing(20).entries[0]
    assert (before.articles, "(news)" in before.summary) == ([], False)


def test_a_wave_in_official_counts_does_not_know_its_peak_yet(study, write):
    year = [100] * 20 + [200, 300, 500, 400, 300, 200] + [100] * 26
    rows = (f"{day(7 * (n - 124))},{count}" for n, count in enumerate(year * 3))
    counts = read_counts(write("\n".join(["date,calls", *rows]), "counts.csv"))
    store_counts(counts, "counts.csv", person="", now=NOW)
    study.detect()
    (entry,) = briefing(7, 13).entries
    assert entry.changes == ["growing"]
    assert entry.summary.endswith("so far is 300 in the week from 8 Mar 2021.")
    assert "Official counts: <bdi>calls</bdi>" in document.as_file(briefing(7, 13))


def test_an_outbreak_has_the_figures_and_words_of_its_days_and_no_gap_makes_it_fade(study):
    study.watch("type,group,alias\ndisease,cholera,cholera\n")
    texts = [
        (0, "Cholera outbreak in Mozambique kills 12"),
        (0, "So many cholera cases in Mozambique now"),
        (4, "Mozambique confirms 340 cholera cases"),
        (9, "Officials count 900 cholera cases across Mozambique"),
    ]
    study.add([row for number, text in texts for row in posts_on(number, 1, text)])
    study.detect()
    (entry,) = briefing(4, 8).entries
    assert entry.summary.startswith("“Mozambique confirms 340 cholera cases”")
    assert (entry.lead.outbreak.cases.count, entry.lead.outbreak.trend) == (340, "unknown")
    assert "kills 12" in document.as_file(briefing(4, 8))
    mailed = document.as_file(brief(Period.of_days(day(4), day(8)), now=NOW, quotes_people=False))
    assert "Deaths: 12" in mailed
    assert not re.search("kills|confirms|So many", mailed)


def test_it_says_what_was_not_collected(ann):
    Day.objects.filter(day__in=[day(26), day(27)]).delete()
    Day.objects.filter(day=day(28)).update(coverage="partial")
    assert briefing(25, 30).not_collected == [
        "No posts were collected: 27 to 28 Mar 2021, 31 Mar 2021.",
        "Only some posts were collected: 29 Mar 2021.",
        "No news articles were collected.",
    ]


def test_more_stories_take_no_more_queries(ann):
    def queries(more):
        for name in more:
            triage.add_comment(counted(name, 10, [5, 9]), ann.id, "Seen", now=noon(10))
        with CaptureQueriesContext(connection) as captured:
            assert document.as_file(briefing(10)).count("Seen") == Event.objects.count()
        return len(captured)

    assert queries("a") == queries("bcdefghij")


def test_marks_at_one_place_stand_side_by_side():
    leeds = maps.Spot(maps.shapely.Point(-1.55, 53.8))
    drawn = maps.drawn({1: leeds, 2: leeds}, 200, 100)
    assert drawn.marks == [(1, 100, 50), (2, 119, 50)]
    assert drawn.land


def test_the_page_the_file_and_the_api_agree_and_keep_text_as_text(event, signed_in, capfd):
    client, days = signed_in("viewer"), {"since": day(17), "until": day(23)}
    triage.add_comment(event, client.user.id, "<script>x</script>", now=noon(21))
    Action.objects.create(
        event=event, user=client.user, at=noon(21), kind="label", after={"verdict": "secret"}
    )
    call_command("briefing", since=str(day(17)))
    printed = capfd.readouterr().out
    pages = [client.get(path, days).text for path in ("/briefing/", "/briefing/file/")]
    told = client_as("client").get("/api/v1/briefing/", days)
    (story,) = told.json()["stories"]
    assert (story["changes"], story["place"]["name"]) == (["new"], "Leeds")
    assert [note["text"] for note in story["notes"]] == ["<script>x</script>"]
    for html in (printed, *pages):
        for words in ("18 to 24 Mar 2021", story["title"], story["news"][0]["title"], "<svg"):
            assert words in html
        assert "&lt;script&gt;x" in html
        assert "secret" not in html + told.text
    assert not re.search(r"<script|<link|src=|url\(|href=\"/", printed)


def test_the_default_is_the_last_stored_day_and_bad_days_are_refused(ann, signed_in):
    client, api = signed_in("viewer"), client_as("client")
    answer = api.get("/api/v1/briefing/").json()
    assert (answer["since"], answer["until"]) == ("2021-03-30", "2021-03-30")
    backwards = {"since": "2021-03-02", "until": "2021-03-01"}
    for days in (backwards, {"since": "0001-01-01"}, {"until": "soon"}):
        assert api.get("/api/v1/briefing/", days).status_code == 400
        assert client.get("/briefing/file/", days).status_code == 400
        with pytest.raises(UserError, match="Days are written as"):
            call_command("briefing", **days)
