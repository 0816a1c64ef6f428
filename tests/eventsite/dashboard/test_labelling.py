import pytest
from django.db import DatabaseError, transaction

from detection.models import Action, Label, Triage
from detection.pipelines.review import labels
from tests.pages import form_on
from tests.study import background, burst


def give(client, event, choice, **more):
    return client.post(f"/events/{event.id}/label/", {"choice": choice} | more)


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

    label = {"queue": 1, "choice": "event:major"}
    page = client.post(f"/events/{stronger.id}/label/?area=Leeds", label, follow=True).context
    assert (page["event"], page["waiting"], page["done"].event) == (weaker, 1, stronger)

    undo = {"queue": 1, "version": page["done_version"]}
    page = client.post(f"/events/{stronger.id}/label/undo/?area=Leeds", undo, follow=True).context
    assert (page["event"], page["waiting"], Label.objects.count()) == (stronger, 2, 0)


def test_each_undo_goes_one_change_further_back(signed_in, event):
    client, here = signed_in("annotator"), f"/events/{event.id}/"

    def undo(**stale):
        sent = {"version": labels.version(event, client.user.id)} | stale
        return client.post(f"{here}label/undo/", sent, follow=True).text

    give(client, event, "event:major", explanation="A breach")
    give(client, event, "unsure:")
    assert "is undone" in undo()
    assert "nothing was saved" in undo(version=0)
    assert Label.objects.values_list("size", "explanation").get() == ("major", "A breach")
    assert "Undo your last change" not in undo()
    assert "nothing was saved" in undo()
    assert not Label.objects.exists()


def test_a_stale_state_is_refused_and_a_second_save_keeps_both_changes(signed_in, event):
    first, second = signed_in("annotator", "first"), signed_in("annotator", "second")
    here, triage = f"/events/{event.id}/", f"/events/{event.id}/triage/"
    stale = form_on(second.get(here), triage)
    first.post(triage, form_on(first.get(here), triage) | {"owner": first.user.id})
    refused = second.post(triage, stale | {"state": "dismissed"})
    assert (refused.status_code, "Owner: Saved meanwhile: first" in refused.text) == (409, True)
    assert Triage.objects.values_list("state", "owner").get() == ("new", first.user.id)
    second.post(triage, form_on(refused, triage))
    assert Triage.objects.values_list("state", "owner").get() == ("dismissed", first.user.id)


def test_a_stale_label_stays_in_the_queue_with_its_words(signed_in, event):
    client, label = signed_in("annotator"), f"/events/{event.id}/label/"
    stale = form_on(client.get("/label/"), label)
    give(client, event, "event:major")
    assert client.post(label, stale | {"choice": "event:major"}).url == f"/label/?done={event.id}"
    refused = client.post(label, stale | {"choice": "unsure:", "explanation": "Only drizzle"})
    assert (refused.status_code, refused.templates[0].name) == (409, "label/queue.html")
    assert form_on(refused, label)["explanation"] == "Only drizzle"
    assert Label.objects.get().verdict == "event"


def test_a_viewer_cannot_be_made_the_owner(signed_in, event):
    change = {"state": "new", "owner": signed_in("viewer").user.id}
    assert signed_in("admin").post(f"/events/{event.id}/triage/", change).status_code == 400


def test_the_history_says_who_did_what_and_can_only_grow(signed_in, event):
    client, here = signed_in("annotator", "duty"), f"/events/{event.id}/"
    client.post(f"{here}triage/", {"state": "monitoring", "owner": client.user.id})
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
