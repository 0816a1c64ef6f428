"""What a network deletes in an old day costs the frequent runs nothing, and is not lost."""

from datetime import timedelta

import pytest
from django.core.management import call_command

from detection.models import DailyCount, Day, Event, Post
from detection.models.day import span
from detection.models.score import Checkpoint, ScoreBlock
from detection.models.topic import ClusteredDay
from detection.pipelines.alarms import post_checks
from detection.pipelines.events.posts import PostSet
from detection.pipelines.filters import classifiers
from detection.pipelines.live import receiving, setup
from detection.pipelines.posts import removal
from detection.sources.posts.batch import read_objects
from eventsite import cycle
from eventsite.events.reports import reports, with_explanations
from eventsite.privacy import retention
from eventsite.privacy.erasure import erase_author
from summaries.models import Summary
from tests.eventsite.privacy.test_erasure import holding
from tests.study import NOW, background, burst, day
from tests.topic_posts import FIRE, LunchFilter, quiet_days, topic_posts

LATER, TOMORROW = NOW + timedelta(minutes=5), NOW + timedelta(days=1)


@pytest.fixture
def event(study):
    study.analyse(background(range(150)) + burst(20))
    return Event.objects.events().get(area__name="Leeds")


def delete(post):
    removal.erase(removal.found(Post.objects.filter(pk=post.pk)))


def a_flood_on(number):
    return Post.objects.filter(created_at__date=day(number), text__contains="flood").first()


def top_posts(event):
    (report,) = reports(with_explanations(Event.objects.filter(id=event.id)))
    return report.top_posts


def results():
    summaries = Summary.objects.filter(event__in=Event.objects.of_keywords())
    scores = ScoreBlock.objects.values_list("group", "area", "block", "figures")
    return (
        {(*key, bytes(figures)) for *key, figures in scores},
        set(DailyCount.objects.values_list()),
        set(Event.objects.of_keywords().values_list("id", "post_count", "post_digest", "severity")),
        sorted(map(repr, summaries.values_list("pk", "title", "terms", "summary_top"))),
    )


def test_an_old_delete_hides_the_post_at_once_and_the_rest_waits_for_midnight(study, event, capsys):
    post, before = top_posts(event)[0], results()
    delete(post)
    assert post not in top_posts(event)
    cycle.run_routine(now=LATER)
    assert results() == before
    assert not ClusteredDay.objects.filter(post_count=None).exists()
    call_command("status")
    assert "1 old days have changed" in capsys.readouterr().out

    cycle.run_routine(now=TOMORROW)
    assert holding(post.id) == ["Erasure"]
    assert study.counts()[day(20)] == 41
    caught_up = results()
    for model in (Checkpoint, ScoreBlock, DailyCount, Summary):
        model.objects.all().delete()
    Day.objects.update(is_stale=True)
    study.detect()
    assert results() == caught_up != before


def test_an_old_delete_has_posts_read_again_only_for_the_alarms_near_it(study, monkeypatch):
    study.analyse(background(range(150)) + burst(20) + burst(80) + burst(140))
    read, case = set(), post_checks._case
    monkeypatch.setattr(post_checks, "_case", lambda a, around: read.add(a.end) or case(a, around))
    delete(a_flood_on(20))
    study.detect()
    assert read == {day(20)}
    assert {event.end for event in Event.objects.events()} == {day(20), day(80), day(140)}


def test_alarms_in_a_dense_stream_share_each_days_sample(study, monkeypatch):
    monkeypatch.setattr(post_checks, "_CONTEXT_POSTS", 20)
    monkeypatch.setattr(post_checks, "_THIN_SAMPLE", 2)
    drawn, draw = [], post_checks._sample_of_all
    monkeypatch.setattr(post_checks, "_sample_of_all", lambda *a: drawn.append(a) or draw(*a))
    study.analyse(background(range(50)) + burst(40) + burst(45))
    assert {event.end for event in Event.objects.events()} == {day(40), day(45)}
    assert len(drawn) == len(set(drawn))
    assert {first for _, first, last, _ in drawn if first == last} == set(map(day, range(12, 46)))


def test_a_recent_delete_does_not_wait_and_detect_leaves_nothing_waiting(study, event):
    for number in (145, 146):
        delete(a_flood_on(number))
    cycle.run_routine(now=LATER)
    assert [study.counts()[day(number)] for number in (145, 146)] == [2, 1]
    call_command("detect")
    assert study.counts()[day(145)] == 1


def test_new_posts_on_old_days_never_wait(study, event):
    late = [{"created_at": f"{day(n)}T12:00:00Z", "text": "flood"} for n in (-1, 10)]
    source = setup.add("ours", "api", now=NOW, keywords=["flood"])
    receiving.receive_batch(source, read_objects(late, now=NOW, time_zone="UTC"), now=NOW)
    study.add(background([20]))
    cycle.run_routine(now=LATER)
    assert [study.counts(area="Everywhere")[day(n)] for n in (-1, 10, 20)] == [1, 3, 44]


def test_a_deleted_post_leaves_its_topics_list_at_once(study, monkeypatch):
    monkeypatch.setattr(classifiers, "event_filter", lambda method: LunchFilter())
    study.finds_topics = True
    study.analyse(quiet_days(range(12)) + topic_posts(5, FIRE, 40))
    topic = Event.objects.events().get(kind="topic")
    first, *others = PostSet.of_event(topic).rows()
    delete(Post.objects.get(id=first["post_id"]))
    assert list(PostSet.of_event(topic).rows()) == others


def test_a_purge_scores_again_for_a_delete_that_came_during_its_run(study, event, monkeypatch):
    run_daily, doomed = cycle.run_daily, [a_flood_on(20)]

    def run_then_delete(now):
        results = run_daily(now=now)
        while doomed:
            delete(doomed.pop())
        return results

    monkeypatch.setattr(cycle, "run_daily", run_then_delete)
    retention.purge(100, now=span(day(149), day(149))[0])
    event.refresh_from_db()
    assert (a_flood_on(20), event.post_count, event.summary.gist_size) == (None, 41, 41)


def test_a_purge_ends_though_deletes_never_stop(study, event, monkeypatch):
    monkeypatch.setattr(cycle, "run_daily", lambda now: {"detection": delete(a_flood_on(20))})
    retention.purge(100, now=span(day(149), day(149))[0])
    assert (a_flood_on(20), study.counts()[day(20)]) == (None, 39)


def test_an_erasure_by_hand_does_not_wait(study, event):
    erase_author([a_flood_on(20).author])
    cycle.run_routine(now=LATER)
    assert study.counts()[day(20)] == 41
