import pytest
from django.apps import apps
from django.core.management import call_command

from detection.core.errors import UserError
from detection.models import Event, Post, Stage
from detection.pipelines.filters import classifiers
from detection.pipelines.posts import removal
from eventsite import cycle
from eventsite.privacy import erasure
from summaries.models import Story, Summary
from summaries.pipelines.stories import story_edits
from tests.study import NOW, background, burst, day, posts_on
from tests.topic_posts import FIRE, LunchFilter, quiet_days, topic_posts

TWEET = "1400000000000000123"


def everything_stored():
    ours = (
        m for m in apps.get_models() if m._meta.app_label in ("detection", "summaries", "eventsite")
    )
    return {model.__name__: repr(list(model.objects.values_list())) for model in ours}


def holding(text):
    return [name for name, rows in everything_stored().items() if str(text) in rows]


def test_an_erased_post_leaves_no_trace_and_does_not_come_back(study):
    rows = background(range(15)) + burst(14)
    study.analyse(rows)
    event = Event.objects.events().get(area__name="Leeds")
    post = Post.objects.by_key(event.summary.summary_top_keys[:1]).popitem()[1]
    assert {"Post", "Match", "Summary"} <= set(holding(post.id))

    call_command("erase", post=post.external_id)
    assert holding(post.id) == ["Erasure"]
    assert study.counts()[day(14)] == 41
    assert Event.objects.get(id=event.id).post_count == 41
    report = study.add(rows)
    assert (report.stored, report.erased) == (0, 1)


def test_an_erased_authors_words_leave_the_summaries_and_their_new_posts_are_refused(study):
    theirs = [posts_on(14, 1, f"flooded by zanzibar quay{n}", author="ann")[0] for n in range(30)]
    study.analyse(background(range(15)) + theirs)
    assert Summary.objects.exists()
    call_command("erase", author_of=str(theirs[0]["id"]))
    assert holding("zanzibar") == []
    assert study.add(posts_on(15, 2, author="ann") + posts_on(15, 1)).stored == 1


def test_a_networks_delete_reaches_the_summaries_with_the_next_run(study):
    rows = background(range(15)) + burst(14)
    study.analyse([row | {"id": f"at://did:plc:a/app.bsky.feed.post/{row['id']}"} for row in rows])
    post = Post.objects.by_key(Summary.objects.first().summary_top_keys[:1]).popitem()[1]
    assert len(removal.withdraw([post.external_id])) == 1
    study.detect()
    assert holding(post.id) == ["Erasure"]


def test_events_whose_posts_are_all_erased_keep_none_of_their_words(study, monkeypatch):
    monkeypatch.setattr(classifiers, "event_filter", lambda method: LunchFilter())
    rows = topic_posts(5, f"{FIRE} zanzibar", 40) + burst(20)
    study.analyse(background(range(21)) + quiet_days(range(21)) + rows)
    assert set(Event.objects.alarms().values_list("kind", flat=True)) == {"alarm", "topic"}
    assert {"Summary", "Timeline"} <= set(holding("zanzibar") + holding("canal"))
    named = Post.objects.filter(external_id__in=[row["id"] for row in rows])
    removal.erase(removal.found(named))
    study.detect()
    assert holding("zanzibar") + holding("canal") == []


def test_a_tweet_goes_with_its_retweets_and_is_refused_in_another_wording(study):
    study.watch()
    words = "the cellar is flooded and " * 6
    retweet = posts_on(1, 1, f"RT @ann: {words}"[:139] + "…")
    study.add(posts_on(0, 1, words, id=TWEET) + retweet + posts_on(1, 1, "RT @bob: lunch"))
    assert erasure.erase_post(f"https://x.com/ann/status/{TWEET}?s=20") == 2
    assert study.add(posts_on(0, 1, "the cellar…", id=TWEET) + retweet).erased == 2


def test_a_post_can_be_barred_before_it_comes(study):
    study.watch()
    assert erasure.erase_post("https://bsky.app/profile/did:plc:a/post/3k") == 0
    assert study.add(posts_on(0, 1, id="at://did:plc:a/app.bsky.feed.post/3k")).erased == 1


def test_a_row_number_erases_one_post_only(study, capsys):
    study.watch()
    study.add(posts_on(0, 1, "first", id=7) + posts_on(1, 1, "second", id=7))
    with pytest.raises(UserError, match="2 posts have the id 7"):
        call_command("erase", post="7")
    with pytest.raises(UserError, match="no such post"):
        call_command("erase", post="8")
    call_command("erase", "--post=7", "--at=2021-03-02T12:00:00Z", "--dry-run")
    assert capsys.readouterr().out == "2021-03-02T12:00:00Z\t7\tsecond\n"
    call_command("erase", post="7", containing="fir")
    study.add(posts_on(2, 1, "third", id=7))
    assert sorted(Post.objects.values_list("text", flat=True)) == ["second", "third"]


def test_a_story_that_was_merged_into_another_keeps_no_erased_words(study, admin_user):
    theirs = [posts_on(30, 1, f"flooded by zanzibar quay{n}")[0] for n in range(90)]
    study.analyse(background(range(20)) + burst(19))
    study.add(background(range(20, 31)) + theirs)
    study.detect()
    story_edits.merge(*Story.objects.current(), admin_user.id, now=NOW)
    assert "zanzibar" in Story.objects.exclude(merged_into=None).get().title
    removal.erase(removal.found(Post.objects.filter(text__contains="zanzibar")))
    study.detect()
    assert holding("zanzibar") == []


def test_summaries_drop_erased_words_even_while_earlier_stages_fail(study, monkeypatch):
    monkeypatch.setattr(classifiers, "event_filter", lambda method: LunchFilter())
    rows = topic_posts(5, f"{FIRE} zanzibar", 40) + burst(20)
    study.analyse(background(range(21)) + quiet_days(range(21)) + rows)
    removal.erase(removal.found(Post.objects.all()))
    with monkeypatch.context() as patch:
        for name in ("detect_events", "detect_topics"):
            patch.setattr(cycle, name, lambda *args, **kwargs: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            study.detect()
    assert dict(Stage.objects.filter(name="summaries").values_list("name", "error")) == {
        "summaries": ""
    }
    assert holding("zanzibar") + holding("canal") == []


def test_an_author_is_found_however_their_accents_are_typed(study):
    study.watch()
    study.add(posts_on(0, 1, author="Zo\u00eb"))
    assert erasure.erase_author(erasure.author_named("Zoe\u0308")) == 1
