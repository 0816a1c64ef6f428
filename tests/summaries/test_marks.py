import csv
import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.template import RequestContext, Template

from detection.core.errors import UserError
from detection.models import Event
from eventsite.events.reports import reports, with_explanations
from summaries.models import Article, NewsLink, Summary, SummaryMark
from tests.study import background, burst, day, news_on


@pytest.fixture
def event(study):
    study.add_news(news_on(20))
    study.analyse(background(range(22)) + burst(20))
    return study.alarms()[0]


def report(event):
    return next(reports(with_explanations(Event.objects.filter(id=event.id))))


def shown(event):
    return sorted(link.article.url[-1] for link in report(event).news)


def mark(client, event, number, verdict):
    article = Article.objects.get(url__endswith=number)
    return client.post(
        f"/events/{event.id}/mark-link/", {"article": article.id, "verdict": verdict}
    )


def parts(rf, user, event):
    request = rf.get("/")
    request.user = user
    tags = Template("{% load stories %}{% event_terms r %}{% event_news r %}{% event_story r %}")
    return " ".join(tags.render(RequestContext(request, {"r": report(event)})).split())


def evaluate(*args):
    call_command("evaluate_links", *args, stdout=(out := io.StringIO()))
    return {row["method"]: row for row in csv.DictReader(out.getvalue().splitlines())}


def test_marks_outlast_the_summary(study, client, rf, annotator, event):
    assert report(event).posts_lead == timedelta(hours=3)
    assert "The posts came first: about 3 hours before" in parts(rf, annotator, event)
    mark(client, event, "1", "wrong")
    mark(client, event, "2", "right")
    form = {"seen": report(event).explanation.digest, "verdict": "wrong", "next": "//example.org"}
    assert client.post(f"/events/{event.id}/mark-summary/", form).url == f"/events/{event.id}/"
    Article.objects.filter(url__endswith="2").update(title="No longer alike")
    Summary.objects.update(is_stale=True)
    study.detect()
    assert shown(event) == ["2"]
    page = parts(rf, annotator, event)
    assert "Marked wrong" in page
    assert "Your team has marked this summary as wrong." in page
    assert event.actions.count() == 3

    Summary.objects.update(title="Another")
    client.post(f"/events/{event.id}/mark-summary/", form | {"verdict": "right"})
    assert not SummaryMark.objects.get().is_right
    assert "You marked an earlier version as wrong." in parts(rf, annotator, event)


def test_a_link_marked_right_returns_with_a_summary_that_was_cleared(
    study, client, annotator, event
):
    mark(client, event, "2", "right")
    Article.objects.update(title="No longer alike")
    Summary.objects.all().delete()
    study.detect()
    assert shown(event) == ["2"]


def test_links_are_evaluated_on_marks_or_on_a_file(client, annotator, event, write):
    with pytest.raises(UserError, match="no link has been marked"):
        evaluate()
    for number in "12":
        mark(client, event, number, "right")
    scores = evaluate()
    assert list(scores) == ["best", "paper", "lda"]
    assert scores["best"]["f0.5"] == scores["paper"]["f0.5"] == "1.000"

    best = evaluate(write(f"day,headline\n{day(20)},bakery|prize\n").path)["best"]
    assert (best["false_positives"], best["false_negatives"], best["f0.5"]) == ("1", "1", "0.000")
    with pytest.raises(UserError, match="no regular expression"):
        evaluate(write(f"day,headline\n{day(20)},(canal\n").path)

    NewsLink.objects.all().delete()
    evaluate("--offer", "5")
    assert set(NewsLink.objects.values_list("is_found", flat=True)) == {False}
