import pytest
from django.db import DatabaseError, transaction

from detection.models import Action, Label, Triage
from detection.pipelines.review import labels
from tests.study import background, burst


def give(client, event, choice, **more):
    version = labels.version(event, client.user.id)
    return client.post(f"/events/{event.id}/label/", {"version": version, "choice": choice} | more)


def test_a_label_holds_every_answer_and_replaces_the_persons_earlier_one(signed_in, event):
    first = signed_in("annotator")
    give(first, event, "not_event:campaign")
    more = {"explanation": "A breach", "posts_fit": "partly", "better_posts": "gtt", "source": "GP"}
    assert give(first, event, "event:minor", **more).url == f"/events/{event.id}/"
    stored = Label.objects.values(*labels.ANSWERS).get()
    assert stored == {"verdict": "event", "size": "minor", "reason": ""} | more
    assert give(first, event, "event:campaign").status_code == 400


def test_others_labels_are_hidden_until_yours_is_in(signed_in, event):
    first, second = signed_in("annotator", "first"), signed_in("admin", "second")
    give(first, event, "not_event:chance", explanation="Only drizzle")
    before = second.get(f"/events/{event.id}/").text
    assert "1 other label is hidden" in before
    assert "Only drizzle" not in before
    assert "labelled it:" not in before
    give(second, event, "event:major")
    for client in (second, signed_in("viewer")):
        after = client.get(f"/events/{event.id}/").text
        assert "Only drizzle" in after
        assert "labelled it: Not an event" in after


def test_past_verdicts_here_are_hidden_in_the_same_way(signed_in, study):
    study.analyse(background(range(41)) + burst(20) + burst(40, 60))
    (earlier, later), first, second = study.alarms(), *(signed_in("annotator", n) for n in "ab")
    give(first, earlier, "event:major")
    assert first.get(f"/events/{later.id}/").context["past"] == [(earlier, {"An event": 1})]
    assert second.get(f"/events/{later.id}/").context["past"] == [(earlier, {})]


def test_the_queue_moves_on_skips_and_undoes(signed_in, study):
    study.analyse(background(range(41)) + burst(20, 80) + burst(40, 30))
    client, here = signed_in("annotator"), "/label/?area=Leeds"
    stronger, weaker = study.alarms()
    assert client.get(here).context["event"] == stronger
    assert client.get(f"{here}&skip=1").context["event"] == weaker

    label = {"queue": 1, "version": 0, "choice": "event:major"}
    page = client.post(f"/events/{stronger.id}/label/?area=Leeds", label, follow=True).context
    assert (page["event"], page["waiting"], page["done"].event) == (weaker, 1, stronger)

    undo = {"queue": 1, "version": page["done_version"]}
    page = client.post(f"/events/{stronger.id}/label/undo/?area=Leeds", undo, follow=True).context
    assert (page["event"], page["waiting"], Label.objects.count()) == (stronger, 2, 0)


def test_undo_brings_back_the_label_before(signed_in, event):
    client = signed_in("annotator")
    give(client, event, "event:major", explanation="A breach")
    give(client, event, "unsure:")
    undo = {"version": labels.version(event, client.user.id)}
    client.post(f"/events/{event.id}/label/undo/", undo)
    assert Label.objects.values_list("size", "explanation").get() == ("major", "A breach")
    assert client.post(f"/events/{event.id}/label/undo/", undo).status_code == 409


def test_an_edit_from_a_stale_page_is_refused(signed_in, event):
    first, second = signed_in("annotator", "first"), signed_in("annotator", "second")
    triage = f"/events/{event.id}/triage/"
    first.post(triage, {"version": 0, "state": "escalated", "owner": first.user.id})
    refused = second.post(triage, {"version": 0, "state": "dismissed"})
    assert (refused.status_code, "Not saved" in refused.text) == (409, True)
    assert f'name="next" value="{triage}"' not in refused.text  # It cannot be opened.
    assert Triage.objects.values_list("state", "owner").get() == ("escalated", first.user.id)

    give(first, event, "event:major")
    assert give(first, event, "unsure:", version=0).status_code == 409
    assert Label.objects.get().verdict == "event"


def test_a_viewer_cannot_be_made_the_owner(signed_in, event):
    change = {"version": 0, "state": "new", "owner": signed_in("viewer").user.id}
    assert signed_in("admin").post(f"/events/{event.id}/triage/", change).status_code == 400


def test_the_history_says_who_did_what_and_can_only_grow(signed_in, event):
    client, here = signed_in("annotator", "duty"), f"/events/{event.id}/"
    client.post(f"{here}triage/", {"version": 0, "state": "monitoring", "owner": client.user.id})
    client.post(f"{here}comment/", {"text": "Rang the council"})
    assert [
        (line.who, line.what, line.comment) for line in client.get(here).context["history"]
    ] == [
        ("duty", "commented", "Rang the council"),
        ("duty", "made duty the owner", ""),
        ("duty", "set the state: Monitoring", ""),
    ]
    for change in (Action.objects.all().delete, lambda: Action.objects.update(after="")):
        with pytest.raises(DatabaseError, match="can only be added to"), transaction.atomic():
            change()
