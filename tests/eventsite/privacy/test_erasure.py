import polars as pl
import pytest
from django.apps import apps
from django.core.management import call_command

from detection.core.errors import UserError
from detection.models import Erasure, Event, Post, Stage
from detection.models.post import post_keys
from detection.pipelines.filters import classifiers, corrections
from detection.pipelines.posts import removal
from eventsite import cycle
from eventsite.privacy import erasure
from summaries.models import Story, Summary
from summaries.pipelines.stories import story_edits
from tests.study import NOW, background, burst, day, posts_on, write_posts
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
    post = Post.objects.by_key(post_keys(event.summary.summary_top[:1])).popitem()[1]
    assert {"Post", "Match", "Summary"} <= set(holding(post.id))

    call_command("erase", post=post.external_id)
    assert holding(post.id) == ["Erasure"]
    assert study.counts()[day(14)] == 41
    assert Event.objects.get(id=event.id).post_count == 41
    report = study.add(rows)
    assert (report.stored, report.erased) == (0, 1)


def test_an_erased_authors_words_leave_the_summaries_and_their_new_posts_are_refused(study):
    theirs = [posts_on(14, 1, f"flooded by zanzibar quay{n}", author="ann")[0] for n in range(30)]
    study.analyse(background(range(15)) + burst(14) + theirs)
    assert Summary.objects.exists()
    call_command("erase", author_of=str(theirs[0]["id"]))
    assert holding("zanzibar") == []
    assert study.add(posts_on(15, 2, author="ann") + posts_on(15, 1)).stored == 1


def test_a_networks_delete_reaches_the_summaries_with_the_next_run(study):
    rows = background(range(15)) + burst(14)
    study.analyse([row | {"id": f"at://did:plc:a/app.bsky.feed.post/{row['id']}"} for row in rows])
    post = Post.objects.by_key(post_keys(Summary.objects.first().summary_top[:1])).popitem()[1]
    assert len(removal.withdraw([post.external_id])) == 1
    study.detect()
    assert holding(post.id) == ["Erasure"]


def test_events_whose_posts_are_all_erased_keep_none_of_their_words(study, monkeypatch):
    monkeypatch.setattr(classifiers, "event_filter", lambda method: LunchFilter())
    rows = topic_posts(5, f"{FIRE} zanzibar", 40) + burst(20)
    study.finds_topics = True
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
    assert len(erasure.erase_post(f"https://x.com/ann/status/{TWEET}?s=20")) == 2
    assert study.add(posts_on(0, 1, "the cellar…", id=TWEET) + retweet).erased == 2


def test_a_post_can_be_barred_before_it_comes(study):
    study.watch()
    assert erasure.erase_post("https://bsky.app/profile/did:plc:a/post/3k").is_empty()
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
    theirs = [posts_on(30, 1, f"flooded by zanzibar, quay{n}")[0] for n in range(90)]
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
    study.finds_topics = True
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
    assert len(erasure.erase_author(erasure.author_named("Zoe\u0308"))) == 1


SECRET = "Home with shingles & out of tablets, could anyone on Kirkstall Lane pop to the chemist?"
ROUNDED = "1400000000000456000"


def texts():
    return sorted(Post.objects.values_list("text", flat=True))


@pytest.mark.parametrize("name", [TWEET, ROUNDED, "7", ""])
def test_an_erased_post_is_known_in_any_other_export(study, name):
    study.watch()
    (post,) = posts_on(0, 1, SECRET, id=name, author="ann", created_at="2021-03-01T12:00:31Z")
    study.add([post])
    erasure.erase_post(Post.objects.get().external_id)
    exports = [
        {"text": SECRET.replace("&", "&amp;")},
        {"text": SECRET[:80] + "… https://t.co/x"},
        {"created_at": "2021-03-01 12:00"},
        {"id": "1.4E+18", "created_at": "2021-03-01 12:00"},
        {"id": 9, "author": "bob", "text": f"RT @Ann: {SECRET[:80]}…"},
        {"id": 9, "author": "bob", "text": f"Poor thing RT @ann_in_leeds: {SECRET}"},
    ]
    if name:
        exports += [{"author": "4711", "text": SECRET.upper()}, {"text": "Home with…"}]
    for export in exports:
        assert study.add([post | export]).erased == 1, export
    others = [{"id": 8, "author": "bob"}, {"id": 8, "text": "lunch"}]
    assert study.add([post | other for other in others]).stored == 2


def test_an_erased_author_is_refused_in_any_spelling_and_in_retweets_of_unseen_posts(study):
    study.watch()
    study.add(posts_on(0, 1, "RT @ann: ill again") + posts_on(0, 1, "mine", author="@ann"))
    assert len(erasure.erase_author(erasure.author_named("Ann"))) == 2
    rows = posts_on(1, 1, author="ANN") + posts_on(1, 1, "RT @bob: RT @Ann: still ill")
    study.add(rows + posts_on(1, 1, "get well @ann") + posts_on(1, 1, "RT @anne: hello"))
    assert texts() == ["RT @anne: hello", "get well @ann"]


@pytest.mark.parametrize("words", ["Good morning", SECRET])
def test_someone_elses_same_words_and_their_retweets_stay(study, words):
    study.watch()
    theirs = posts_on(0, 1, words, author="dee") + posts_on(1, 1, f"RT @dee: {words}")
    study.add(theirs + posts_on(0, 1, words, author="cy") + posts_on(1, 1, f"RT @cy: {words}"))
    call_command("erase", author="cy", dry_run=True)
    assert (len(texts()), Erasure.objects.count()) == (4, 0)
    call_command("erase", author="cy")
    assert texts() == [words, f"RT @dee: {words}"]
    assert study.add(posts_on(2, 1, f"RT @dee: {words}")).stored == 1


def test_erasures_without_fingerprints_hold_and_erasing_again_finds_what_came_back(study):
    study.watch()
    rows = posts_on(0, 1, SECRET, id=ROUNDED)
    study.add(rows)
    erasure.erase_post(ROUNDED)
    Erasure.objects.filter(kind="fingerprint").delete()
    assert study.add(rows).erased == 1
    wordings = [rows[0] | {"text": text} for text in (SECRET[:85], SECRET[:80])]
    assert study.add(wordings + posts_on(1, 1, f"RT @ann: {SECRET}")).stored == 2
    assert [len(erasure.erase_post(ROUNDED)) for _ in range(2)] == [2, 0]


def test_a_networks_delete_takes_retweets_examples_and_rejected_rows(
    study, rejected_folder, tmp_path
):
    study.watch()
    uri, retweet = "at://did:plc:a/app.bsky.feed.post/3k", f"RT @ann: {SECRET}"
    redraft = posts_on(0, 1, SECRET + " Thanks", id=uri + "2", author="did:plc:a")
    bad = [posts_on(0, 1, text, created_at="soon")[0] for text in (retweet, "lunch")]
    rows = posts_on(0, 1, SECRET, id=uri, author="did:plc:a") + posts_on(1, 1, retweet) + bad
    call_command("import_posts", str(write_posts(tmp_path / "posts.csv", rows)))
    corrections.store_examples("illness", pl.DataFrame({"text": [SECRET], "keep": [True]}))
    assert len(removal.withdraw([uri])) == 2
    assert holding("shingles") == []
    (left,) = (path.read_text() for path in rejected_folder.iterdir())
    assert ("shingles" in left, "lunch" in left) == (False, True)
    assert study.add(redraft).stored == 1
