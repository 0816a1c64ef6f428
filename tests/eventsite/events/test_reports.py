import pytest

from detection.models import Event, Post
from detection.pipelines.posts import removal
from eventsite.api.serializers import EventSerializer
from eventsite.api.stories import StorySerializer
from eventsite.events import changes, sentences
from eventsite.events.reports import reports, with_explanations
from summaries.models import Story, Summary
from tests.study import background, burst, day, news_on


def report():
    return next(reports(with_explanations(Event.objects.events().filter(area__name="Leeds"))))


@pytest.mark.parametrize(
    ("people", "days", "expected", "said"),
    [
        (198, 3, 20.2, "1,212 posts from 198 people over 3 days, where 20 would be usual."),
        (None, 1, 0.1, "1,212 posts, where hardly any would be usual."),
    ],
)
def test_a_summary_says_how_big_it_is(people, days, expected, said):
    event = Event(
        post_count=1212, author_count=people, start=day(1), end=day(days), expected_count=expected
    )
    assert sentences.summary(event) == said


def test_a_post_is_quoted_until_there_is_a_headline_but_never_in_a_notice(study):
    study.analyse(background(range(24)) + burst(20))
    quoted = report()
    assert "canal bank gave way" in quoted.quote
    assert quoted.summary == f"“{quoted.quote}” (a post). {quoted.summary_for_notices}"
    assert quoted.summary_for_notices.startswith("42 posts")

    study.add_news(news_on(20))
    study.detect()
    linked = report()
    assert linked.summary.startswith(f"“{linked.news[0].article.title}” (news). 42 posts")
    assert linked.summary_for_notices == linked.summary

    event = EventSerializer(linked).data
    (story,) = StorySerializer(Story.objects.current(), many=True).data
    assert [event["place"][key] for key in ("name", "country", "precision")] == [
        "Leeds",
        "GB",
        "city",
    ]
    assert (story["place"], story["title"]) == (event["place"], event["title"])
    assert Summary.objects.filter(event=linked.event, lies_in__contains=["England, United Kingdom"])


def test_a_quote_goes_at_once_with_its_post_and_clients_hear_of_it(study):
    study.analyse(background(range(24)) + burst(20))
    Summary.objects.update(gist_top=[], summary_top=[])
    before, cursor = report(), changes.since(None, limit=100).cursor
    removal.erase(removal.found(Post.objects.filter(id=before.explanation.quotes[0][1])))
    assert report().quote != before.quote
    assert before.event.id in changes.since(cursor, limit=100).event_ids
