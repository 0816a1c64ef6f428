"""An agency's own counts, from a file or the API to events, stories and pages."""

import io
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from detection.core.errors import UserError
from detection.models import Event, Import, OfficialSeries
from detection.pipelines.official.storing import current_counts, store_counts
from detection.sources.counts import read_counts
from eventsite.events import exports
from eventsite.imports import undoing
from eventsite.jobs import runner
from eventsite.models import Job, Subscription
from eventsite.notifications.matching import events_for
from tests.clients import client_as
from tests.study import background, burst, day


def table(counts, last, days=1):
    rows = (f"{last - timedelta(n * days)},{count}" for n, count in enumerate(reversed(counts)))
    return "\n".join(["date,calls", *rows])


@pytest.fixture
def store(db, write):
    def store(text, **options):
        counts = read_counts(write(text, "counts.csv"))
        return store_counts(counts, "counts.csv", person="", now=timezone.now(), **options)

    return store


def stored():
    return current_counts(OfficialSeries.objects.values_list("id", flat=True))["count"].to_list()


def test_a_later_file_revises_values_and_undoing_it_brings_them_back(store):
    store("date,calls\n2024-01-01,5\n2024-01-02,6\n2024-01-03,7")
    report = store("date,CALLS\n2024-01-01,\n2024-01-02,6\n2024-01-03,9\n2024-01-04,<5")
    assert (report.stored, report.revised, report.repeated) == (1, 1, 1)
    assert stored() == [5, 6, 9, None]
    undoing.undo(Import.objects.latest("id").id, person="", now=timezone.now())
    assert stored() == [5, 6, 7]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("date,calls\n2024-01-03,1", {}, "stored by weeks that start on Monday"),
        ("date,visits\n2924-01-03,1", {}, "not from 1950 to today"),
        ("date,visits\n2024-01-03,1", {"group": "nope"}, "no keyword group is called"),
        ("date,visits\n2024-01-03,1", {"place": "Xqzv"}, "no place is known"),
    ],
)
def test_a_file_that_does_not_fit_stores_nothing(store, text, options, cause):
    store("week,calls\n2024-W01,5")
    with pytest.raises(UserError, match=cause):
        store(text, **options)
    assert (stored(), OfficialSeries.objects.count(), Import.objects.count()) == ([5], 1, 1)


def test_a_rise_is_an_event_that_keeps_its_id_until_a_revision_withdraws_it(store, study):
    usual = [20, 22, 19, 21] * 8
    store(table([*usual, 90], day(32)), place="Leeds")
    study.detect()
    (event,) = client_as("client").get("/api/v1/events/").json()["results"]
    assert (event["title"], event["place"]["name"]) == ("Rise in calls in Leeds", "Leeds")
    assert event["summary"].startswith("Official counts came to 90, where 2")
    assert (event["kind"], event["provisional"], event["official"]["count"]) == ("alarm", True, 90)
    assert len(events_for(Subscription(areas=["Leeds"], min_severity=0))) == 1

    store(table([120, 20], day(33)))
    study.detect()
    assert list(Event.objects.values_list("id", "rise__count")) == [(event["id"], 120)]
    store(table([21, 20], day(33)))
    study.detect()
    assert Event.objects.get().standing == "withdrawn"


def test_a_usual_winter_is_one_event_with_its_onset_peak_and_decline(store, study):
    year = [100] * 20 + [200, 300, 500, 400, 300, 200] + [100] * 26
    store(table(year * 3, day(0), days=7))
    study.detect()
    latest = client_as("client").get(f"/api/v1/events/?since={day(-364)}").json()["results"]
    onset, peak = (f"{(d := day(-7 * n)).day} {d:%b %Y}" for n in (31, 29))
    assert [event["summary"] for event in latest] == [
        f"The season began on {onset}, and is like earlier ones. "
        f"Official counts peaked at 500 in the week from {peak}, and have fallen back."
    ]


def test_counts_and_posts_that_rise_together_are_one_story_on_every_page(store, study, signed_in):
    study.analyse(background(range(32)) + burst(30))
    store(table([20, 22, 19] * 10 + [90, 20], day(31)), place="Leeds", group="flood")
    store(table([5] * 30 + [60, 5], day(31)), name="<b>other</b>")
    study.detect()
    official = Event.objects.get(series__name="calls")
    story, client = official.in_story.story, signed_in("admin")
    assert story.event_count == 1 + Event.objects.events().of_keywords().count() > 1
    page = client.get(f"/stories/{story.id}/").text
    assert "Both the official counts and the posts rose." in page
    assert "too little to compare" in page
    for event in Event.objects.filter(series__isnull=False):
        for path in (
            *("/", "/counts/official/", f"/counts/official/{event.series_id}/"),
            *(f"/events/{event.id}/{part}" for part in ("", "brief/", "posts/", "export/")),
            *(f"/label/?event={event.id}", "/evaluation/", f"/api/v1/counts/{event.series_id}/"),
            *(f"/api/v1/events/{event.id}/{part}/" for part in ("posts", "places")),
        ):
            response = client.get(path)
            assert response.status_code == 200, path
            assert path.startswith("/api") or "export" in path or "<b>other" not in response.text
    exports.write_events(Event.objects.all(), "csv", out := io.BytesIO())
    assert b"Rise in calls in Leeds" in out.getvalue()


def test_the_api_takes_counts_from_annotators_all_or_none(db, signed_in):
    def send(client, *counts):
        rows = [
            {"series": "ili", "day": f"2024-W0{n}", "count": c} for n, c in enumerate(counts, 1)
        ]
        return client.post("/api/v1/counts/", {"counts": rows}, content_type="application/json")

    assert send(signed_in("viewer"), 1).status_code == 403
    annotator = signed_in("annotator")
    assert 'row 2: count "many"' in send(annotator, 1, "many").json()["detail"]
    assert send(annotator).status_code == 400
    assert send(annotator, 4, "<5").json()["stored"] == 2
    assert stored() == [4, None]
    assert annotator.get("/api/v1/counts/").json()["results"][0]["days"] == 7


def test_an_uploaded_table_is_stored(signed_in):
    upload = SimpleUploadedFile("calls.csv", b"date,calls\n01/02/2024,4\n")
    form = {"upload": upload, "encoding": "utf-8", "date_order": "dmy", "place": "France"}
    assert signed_in("admin").post("/settings/counts/", form).status_code == 303
    runner.run_jobs()
    assert (Job.objects.get().state, stored()) == ("done", [4])
