import pytest
from django.db.models import F

from detection.models import Event
from eventsite.accounts.roles import Role, set_role
from summaries.models import Story, Summary
from summaries.pipelines.stories import grouping
from summaries.pipelines.stories.grouping import update_stories
from tests.study import day
from tests.summaries.events import event_about, reword, story_of

pytestmark = pytest.mark.django_db


def change(event, **fields):
    Event.objects.filter(id=event.id).update(revision=F("revision") + 1, **fields)
    update_stories()


def merge(client, one, other):
    form = {"version": one.version, "other": f"{other.id}:{other.version}"}
    return client.post(f"/stories/{one.id}/merge/", form, follow=True)


def split(client, story, *events):
    form = {"version": story.version, "event": [event.id for event in events]}
    return client.post(f"/stories/{story.id}/split/", form, follow=True)


def test_a_story_keeps_its_id_as_it_grows_and_takes_its_strongest_events_title():
    first = story_of(event_about("smog"))
    stronger = event_about("smog dust", on=1, severity=30)
    grown = story_of(stronger)
    assert (grown.id, grown.title, grown.lead, grown.event_count) == (
        first.id,
        "smog dust",
        stronger,
        2,
    )
    assert (grown.start, grown.end, grown.severity) == (day(0), day(1), 30)


def test_a_story_keeps_its_title_once_its_posts_are_purged():
    event = event_about("smog")
    Summary.objects.update(gist_top=[], summary_top=[])
    change(event, severity=20)
    assert (story_of(event).title, story_of(event).severity) == ("smog", 20)


def test_stories_that_turn_out_to_be_one_point_at_the_oldest():
    a, b, c = (event_about(word) for word in ("smog", "haze", "fumes"))
    oldest, *others = (story_of(event).id for event in (a, b, c))
    reword(c, "haze")
    reword(a, "smog haze")
    assert [story.id for story in Story.objects.current()] == [oldest]
    assert {story.merged_into_id for story in Story.objects.filter(id__in=others)} == {oldest}


def test_an_event_that_no_longer_fits_leaves_and_the_rest_keep_the_id():
    a, b, _ = (event_about("smog") for _ in range(3))
    before = story_of(a).id
    reword(a, "recall")
    assert story_of(a).id != story_of(b).id == before


def test_a_running_story_grows_without_its_early_events_being_read(monkeypatch):
    first, *_ = (event_about("smog", on=on) for on in range(0, 40, 2))
    read, sketch = [], grouping._sketch
    monkeypatch.setattr(grouping, "_sketch", lambda e, at: read.append(e.start) or sketch(e, at))
    story = story_of(event_about("smog", on=40))
    assert (story, story.start, story.event_count) == (story_of(first), day(0), 21)
    assert min(read) == day(10)


def test_a_withdrawn_event_has_its_story_again_if_it_returns():
    event = event_about("smog")
    before = story_of(event).id
    change(event, standing="withdrawn")
    assert not Story.objects.current().exists()
    change(event, standing="event")
    assert Story.objects.current().get().id == before


def test_a_story_follows_its_last_event_into_another():
    part, whole = event_about("smog"), event_about("recall")
    before = story_of(part).id
    change(part, standing="withdrawn", merged_into=whole)
    assert Story.objects.get(id=before).merged_into == story_of(whole)


def test_a_persons_merge_lasts_and_is_recorded(client, annotator):
    a, b = event_about("smog"), event_about("recall", on=9)
    kept, gone = story_of(a), story_of(b)
    assert merge(client, gone, kept).redirect_chain[-1][0] == f"/stories/{kept.id}/"
    reword(b, "something else")
    assert story_of(b) == story_of(a) == kept
    assert b.actions.get().after == f"merged story {gone.id} into story {kept.id}"


def test_a_persons_split_lasts(client, annotator):
    a, b = event_about("smog"), event_about("smog")
    before = story_of(a)
    split(client, before, a)
    reword(a, "smog")
    reword(b, "smog")
    event_about("smog")
    assert story_of(a) != story_of(b) == before


def test_an_edit_from_a_stale_page_changes_nothing(client, annotator):
    a, _, other = event_about("smog"), event_about("smog"), event_about("recall")
    seen = story_of(a)
    event_about("smog")
    for response in split(client, seen, a), merge(client, story_of(other), seen):
        assert "nothing was saved" in response.text
    assert story_of(a).event_count == 3
    assert not a.actions.exists()


def test_senseless_edits_are_refused(client, annotator):
    story = story_of(event := event_about("smog"))
    assert "but not all" in split(client, story, event).text
    assert "with itself" in merge(client, story, story).text
    assert client.post(f"/stories/{story.id}/merge/", {"version": "9" * 30}).status_code == 400
    assert client.get(f"/stories/{'9' * 30}/").status_code == 404


def test_a_viewer_reads_a_story_but_cannot_edit_it(client, annotator):
    set_role(annotator, Role.VIEWER)
    a, _ = event_about("<b>smog"), event_about("<b>smog")
    page = client.get(f"/stories/{story_of(a).id}/").text
    assert "&lt;b&gt;smog" in page
    assert "/split/" not in page
    assert split(client, story_of(a), a).status_code == 403
