from datetime import timedelta

import polars as pl
import pytest
from django.db.models import Value

from detection.core.method import Method
from detection.core.text import arabic
from detection.models import Area, Day, Event, Post, Topic, TopicPost
from detection.models.erasure import Retention
from detection.pipelines.posts import removal
from eventsite.events import changes
from eventsite.events.reports import reports, with_explanations
from summaries.models import Summary
from summaries.models.article import folded
from summaries.pipelines import evidence, outdated
from summaries.pipelines.event_work import UnexplainedError
from summaries.pipelines.explainer import Explainer
from summaries.pipelines.summarise import summarise_events, summarise_other_alarms
from tests.study import CARDIFF, background, burst, day, news_on, posts_on
from tests.summaries.events import bare_event
from tests.summaries.posts import saying


def report():
    return next(reports(with_explanations(Event.objects.filter(area__name="Leeds"))))


@pytest.mark.parametrize(
    ("method", "title", "terms"),
    [
        (
            "paper",
            "Flood in Leeds: bank gave",
            ["bank", "bank gave", "canal", "canal bank", "flood"],
        ),
        ("best", "Flood in Leeds", ["canal bank gave way", "flood"]),
    ],
)
def test_an_event_is_explained_by_terms_posts_and_news(study, settings, method, title, terms):
    settings.METHOD = Method(method)
    study.add_news(news_on(20))
    study.analyse(background(range(24)) + burst(20))
    explained = report()
    assert explained.title == title
    assert explained.terms == terms
    assert {"canal" in post.text for post in explained.top_posts} == {True}
    assert sorted(link.article.url[-1] for link in explained.news) == ["1", "2"]


def test_news_that_arrives_later_is_linked_but_not_from_other_days(study):
    study.analyse(background(range(24)) + burst(20))
    study.add_news(news_on(17))
    study.detect()
    assert report().news == []
    study.add_news(news_on(21))
    study.detect()
    assert len(report().news) == 2


def test_a_summary_is_made_again_only_when_its_event_changes(study):
    study.analyse(background(range(24)) + burst(20))
    Summary.objects.update(title="as it was")
    study.add(background([24]))
    study.detect()
    assert report().title == "as it was"
    study.add(burst(20, 10))
    study.detect()
    assert report().explanation.gist_size == 52


def test_a_late_post_long_before_remakes_no_summary(study):
    study.analyse(background(range(44)) + burst(40))
    before = report().event.revision
    Summary.objects.update(title="as it was")
    study.add(posts_on(5, 1, "one more flooded cellar"))
    study.detect()
    assert report().event.revision > before
    assert report().title == "as it was"
    assert not outdated.outdated().exists()


@pytest.mark.parametrize(("erased", "is_remade"), [("canal", True), ("lunch", False)])
def test_an_erasure_remakes_only_the_summaries_that_read_the_post(study, erased, is_remade):
    study.analyse(background(range(22)) + burst(20) + posts_on(20, 1, "lunch time"))
    Summary.objects.update(title="as it was")
    removal.erase(removal.found(Post.objects.filter(text__contains=erased))[:1])
    outdated.mark_stale([day(20)])
    summarise_events(Method())
    assert (report().title != "as it was") == is_remade


def test_news_that_changes_nothing_is_not_in_the_changes_feed(study):
    study.add_news(news_on(20))
    study.analyse(background(range(22)) + burst(20))
    cursor = changes.since(None, limit=100).cursor
    study.add_news(f"published_at,title,url\n{day(20)},Tram fares frozen,https://example.org/9\n")
    study.detect()
    assert len(report().news) == 2
    assert changes.since(cursor, limit=100).event_ids == []


def test_a_sampled_event_has_the_size_and_the_hashes_of_all_its_posts(study, monkeypatch):
    study.analyse(background(range(21), matches=0) + burst(20, 149))
    whole = report().explanation.lowest_ids
    monkeypatch.setattr(evidence, "GIST_POSTS", 50)
    Summary.objects.update(is_stale=True)
    study.detect()
    assert (report().explanation.gist_size, report().explanation.lowest_ids) == (149, whole)
    assert len(whole) == 74 + 1  # The other 75 posts have one time and one text.


def test_an_event_that_cannot_be_explained_holds_up_no_later_one(study, monkeypatch):
    explain = Explainer.explain
    monkeypatch.setattr(
        Explainer,
        "explain",
        lambda self, m: explain(self, m) if m.summary.event.start > day(20) else 1 / 0,
    )
    with pytest.raises(UnexplainedError, match="ZeroDivisionError"):
        study.analyse(background(range(41)) + burst(20) + burst(40, 90))
    assert set(Summary.objects.values_list("event__start", flat=True)) == {day(40)}


def test_posts_that_arrive_late_in_the_baseline_are_taken_in(study, settings):
    settings.METHOD = Method("paper")
    study.analyse(background(range(31)) + burst(30))
    study.add(posts_on(5, 200))
    study.detect()
    assert report().explanation.baseline_size == 256


@pytest.mark.parametrize(("change", "is_remade"), [(-1, False), (1, False), (-5, True), (5, True)])
def test_a_stray_change_in_the_baseline_remakes_no_summary(study, change, is_remade):
    study.analyse(background(range(21)) + burst(20) + posts_on(5, 200, "lunch time"))
    Day.objects.filter(day=day(5)).update(post_count=205 + change)
    outdated.note_changes()
    assert outdated.outdated().filter(start=day(20)).exists() == is_remade


def test_an_event_gets_its_story_though_its_summary_fails(study, monkeypatch):
    monkeypatch.setattr(Explainer, "explain", lambda *_: 1 / 0)
    with pytest.raises(UnexplainedError, match="ZeroDivisionError"):
        study.analyse(background(range(21)) + burst(20))
    assert study.alarms()[0].in_story.story.title == "Flood in Leeds"


def test_the_gist_leaves_out_quiet_days_and_the_baseline_is_28_days(study, settings):
    settings.METHOD = Method("paper")
    study.analyse(background(range(44)) + burst(40))
    explained = report()
    assert explained.event.post_count == 46
    assert (explained.explanation.gist_size, explained.explanation.baseline_size) == (42, 56)


def test_under_thirty_posts_give_top_posts_and_say_that_evidence_is_thin(study, settings):
    settings.METHOD = Method("paper")
    study.analyse(background(range(21)) + burst(20, 27))
    explained = report()
    assert explained.explanation.is_thin
    assert explained.terms == ["flood"]
    assert explained.top_posts == explained.gist_top != []


@pytest.mark.parametrize(
    ("method", "baseline", "has_terms"), [("paper", "series", False), ("best", "all", True)]
)
def test_only_best_finds_terms_for_a_keyword_never_seen_before(
    study, settings, method, baseline, has_terms
):
    settings.METHOD = Method(method)
    study.analyse(background(range(21), matches=0) + burst(20))
    assert (report().explanation.baseline, "canal" in " ".join(report().terms)) == (
        baseline,
        has_terms,
    )


@pytest.mark.parametrize(("chatter_day", "is_a_term"), [(5, False), (22, True)])
def test_the_commonest_words_come_from_all_earlier_posts(study, settings, chatter_day, is_a_term):
    settings.METHOD = Method("paper")
    chatter = posts_on(chatter_day, 5, "a walk by the canal", CARDIFF)
    study.analyse(background(range(24)) + burst(20) + chatter)
    assert ("canal" in report().terms) == is_a_term


def test_news_of_a_far_town_is_no_match_which_differs_from_no_news(study):
    study.analyse(background(range(21)) + burst(20))
    assert report().news_state == "none_collected"
    far_away = "Amsterdam flood: canal bank gave way"
    study.add_news(f"published_at,title,url\n{day(20)},{far_away},https://example.org/3\n")
    study.detect()
    assert report().news_state == "no_match"


def test_the_name_of_the_areas_country_is_no_term(study):
    rows = [row for text in saying(30, "flood", "England", "weir") for row in posts_on(20, 1, text)]
    study.analyse(background(range(21)) + rows)
    assert report().terms == ["weir", "flood"]


def test_a_summary_of_purged_days_stays_as_it_is(study):
    study.analyse(background(range(21)) + burst(20))
    Summary.objects.update(title="as it was")
    Retention(pk=1, first_kept_day=day(21)).save()
    study.add_news(news_on(20))
    summarise_events(Method())
    assert report().title == "as it was"


@pytest.mark.parametrize("standing", ["event", "alarm"])
def test_an_arabic_topic_finds_news_that_spells_its_words_otherwise(study, standing):
    texts = saying(20, "الأمطار", "انهيار", "جسر")
    study.add(background(range(3)) + [row for text in texts for row in posts_on(3, 1, text)])
    study.add_news(
        f"published_at,title,url\n{day(3)},بامطارٍ غزيرة: إنهيار الجسر,https://example.org/1\n"
        f"{day(3)},افتتاح معرض الكتاب قرب الجسر,https://example.org/2\n"
    )
    topic = Topic.objects.create(event=bare_event(3))
    Event.objects.update(standing=standing)
    for post in Post.objects.filter(text__in=texts):
        TopicPost.objects.create(topic=topic, created_at=post.created_at, post_id=post.id)
    (summarise_events if standing == "event" else summarise_other_alarms)(Method())
    (explained,) = reports(with_explanations(Event.objects.all()))
    assert sorted(explained.terms) == sorted(["الأمطار", "انهيار", "جسر"])
    assert explained.title.endswith(" في Leeds")
    assert [link.article.url[-1] for link in explained.news] == ["1"]
    assert (explained.story is not None) == (standing == "event")


def test_the_article_index_spells_arabic_as_posts_do(db):
    text = " ".join([*"أإآٱىیئؤةۃہھکگڤپچ", "مُدَرِّسـةٌ"])
    Area.objects.everywhere()
    expected = pl.select(arabic.normalise(pl.lit(text))).item()
    assert Area.objects.values_list(folded(Value(text)), flat=True).first() == expected


def test_days_in_another_time_zone_are_summarised_and_linked(study, settings):
    settings.TIME_ZONE = "Asia/Beirut"
    study.add_news(news_on(20))
    study.analyse(background(range(21)) + burst(20))
    assert report().posts_lead == timedelta(hours=3)
