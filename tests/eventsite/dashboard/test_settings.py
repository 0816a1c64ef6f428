import json
import re

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from detection.models import Area, Event, KeywordGroup, Post
from eventsite.accounts.roles import Role, role_of
from eventsite.jobs import runner, work
from eventsite.models import Job, JobChunk
from tests.pages import form_on
from tests.study import KEYWORDS, background, burst, news_on, write_posts


@pytest.fixture
def done(admin_client):
    """Post a form, be the worker, and return the job's page."""

    def done(path, file=None, **fields):
        upload = {"upload": SimpleUploadedFile(*file)} if file else {}
        started = admin_client.post(path, fields | upload)
        assert started.status_code in (302, 303), started.context["form"].errors
        if started["Location"].endswith("/preview/"):
            started = admin_client.post(started["Location"], {"store": ""})
        runner.run_jobs()
        return admin_client.get(started["Location"])

    return done


def test_from_an_empty_installation_to_an_event(admin_client, done, tmp_path):
    assert "Set up eventsite" in admin_client.get("/").text
    rows = background(range(21)) + burst(20)
    rows[0] |= {"created_at": "soon", "author": "someone_known"}
    done("/settings/keywords/upload/", ("groups.csv", KEYWORDS.encode()))
    done("/settings/posts/news/", ("news.csv", news_on(20).encode()))
    page = done(
        "/settings/posts/", ("../my posts.csv", write_posts(tmp_path / "p", rows).read_bytes())
    )

    job = page.context["job"]
    assert (job.state, job.report["stored"], job.report["rejected"]) == ("done", 144, 1)
    assert "my posts.csv, row 2: created_at" in page.text
    reasons = admin_client.get(f"/settings/jobs/{job.id}/rejected.csv").getvalue().decode()
    assert reasons.startswith("\ufefffile,row,line,reason\nmy posts.csv,2,2,")
    assert "someone_known" not in reasons
    assert not JobChunk.objects.filter(role="upload").exists()
    assert "Canal bank collapses" in admin_client.get("/?area=Leeds").text
    assert admin_client.get("/settings/").text.count('class="done"') == 4


def test_a_bad_file_fails_by_its_own_name_and_blocks_no_later_job(done):
    failed = done("/settings/keywords/upload/", ("notes.csv", b"a,b\nc,1\n")).context["job"]
    assert (failed.state, failed.error.split(":")[0]) == ("failed", "notes.csv")
    assert not KeywordGroup.objects.exists()
    assert done("/settings/keywords/shipped/").context["job"].state == "done"
    assert KeywordGroup.objects.filter(name="asthma").exists()


def test_a_job_is_run_again_after_its_worker_dies_but_not_for_ever(admin_client, monkeypatch):
    def die(task):
        raise SystemExit

    monkeypatch.setitem(work.WORK, Job.Kind.DETECT, die)
    admin_client.post("/settings/thresholds/apply/", {"reset": 1})
    for _ in range(runner.MAX_ATTEMPTS):
        with pytest.raises(SystemExit):
            runner.run_jobs()
    runner.run_jobs()
    assert "interrupted 3 times" in Job.objects.get(state="failed").error


def test_the_demo_takes_no_files(admin_client, settings):
    settings.DEMO = True
    upload = {"upload": SimpleUploadedFile("posts.csv", b"created_at,text\n")}
    assert admin_client.post("/settings/posts/", upload).status_code == 400


def test_a_group_is_previewed_saved_with_its_past_and_stopped(admin_client, done, event, study):
    # A type taken by default would put the illness filter on words that are not about illness.
    assert not admin_client.get("/settings/keywords/new/").context["form"]["event_type"].value()
    group = {"name": "Canal", "event_type": "weather", "aliases": "Canal bank\r\n\r\nweir"}
    preview = admin_client.post("/settings/keywords/new/", group, headers={"HX-Request": "true"})
    assert preview.context["preview"].by_alias == [("canal bank", 20), ("weir", 0)]
    assert not Job.objects.exists()

    done("/settings/keywords/new/", **group)
    assert list(study.counts("canal").values()) == [20]
    here = f"/settings/keywords/{KeywordGroup.objects.get(name='canal').id}/"
    page = done(here, event_type="weather", aliases="canal bank\nlock")
    change = admin_client.get(here).context["changes"][0]
    assert (page.context["job"].state, change.added, change.removed) == ("done", ["lock"], ["weir"])

    assert admin_client.post(here, group | {"aliases": "a*"}).status_code == 400
    assert admin_client.post("/settings/keywords/new/", group).status_code == 400
    done(f"{here}stop/")
    assert not Event.objects.alarms().filter(group__name="canal").exists()


@pytest.mark.parametrize("worker_has_run", [True, False])
def test_a_refused_edit_of_a_group_is_saved_with_the_other_persons(
    admin_client, study, worker_has_run
):
    study.watch()
    here = f"/settings/keywords/{KeywordGroup.objects.get().id}/"
    opened = form_on(admin_client.get(here), here)
    admin_client.post(here, opened | {"aliases": "flood\ndeluge"})
    if worker_has_run:
        runner.run_jobs()
    refused = admin_client.post(here, opened | {"aliases": "flood\nflooded\nspate"})
    assert (refused.status_code, "+ deluge, − flooded" in refused.text) == (409, True)
    assert admin_client.post(here, form_on(refused, here)).status_code == 302
    runner.run_jobs()
    assert set(KeywordGroup.objects.get().aliases) == {"flood", "spate", "deluge"}


def test_a_new_group_cannot_take_the_name_of_one_that_awaits_a_worker(admin_client):
    group = {"name": "canal", "event_type": "weather", "aliases": "weir"}
    sent = [admin_client.post("/settings/keywords/new/", group).status_code for _ in "ab"]
    assert sent == [302, 400]


def test_adding_the_shipped_groups_keeps_ones_own_aliases(done, study):
    study.watch("type,group,alias\nsymptom,asthma,puffer\n")
    done("/settings/keywords/shipped/")
    own, *shipped = KeywordGroup.objects.get(name="asthma").aliases
    assert (own, bool(shipped)) == ("puffer", True)


def test_areas_are_uploaded_and_built_again(done, event):
    ring = [[-2, 53], [-1, 53], [-1, 54], [-2, 54], [-2, 53]]
    shape = {"type": "Polygon", "coordinates": [ring]}
    features = [{"type": "Feature", "properties": {"name": "Aire"}, "geometry": shape}]
    boundaries = json.dumps({"type": "FeatureCollection", "features": features}).encode()
    done("/settings/areas/upload/", ("districts.geojson", boundaries))
    assert Event.objects.events().of_keywords().filter(area__name="Aire").count() == 1

    none = done("/settings/areas/", eps_km=7, percent=1, min_posts=10_000).context["job"]
    assert (none.state, Area.objects.on_map().get().name) == ("failed", "Aire")
    done("/settings/areas/", eps_km=7, percent=1, min_posts=30)
    assert {area.name for area in Area.objects.on_map()} == {"Leeds", "Cardiff"}


def test_people_get_roles_and_the_last_admin_stays(admin_client, admin_user):
    new = {"username": "duty", "role": Role.ANNOTATOR.value, "new_password": "a long phrase 7"}
    assert admin_client.post("/settings/people/", new | {"new_password": "123"}).status_code == 400
    admin_client.post("/settings/people/", new)
    assert admin_client.post("/settings/people/", new | {"username": "DUTY"}).status_code == 400
    duty = User.objects.get(username="duty")
    assert (role_of(duty), duty.is_active) == (Role.ANNOTATOR, True)

    step_down = {"username": "admin", "role": Role.VIEWER.value, "is_active": "on"}
    assert admin_client.post(f"/settings/people/{admin_user.id}/", step_down).status_code == 400
    promote = {"username": "duty", "role": Role.ADMIN.value, "is_active": "on"}
    admin_client.post(f"/settings/people/{duty.id}/", promote)
    assert User.objects.get(username="duty").check_password("a long phrase 7")
    admin_client.post(f"/settings/people/{admin_user.id}/", step_down)
    assert admin_client.get("/settings/").status_code == 403


def test_a_token_is_shown_once_and_can_be_revoked(admin_client, admin_user, client):
    page = admin_client.post("/settings/tokens/", {"user": admin_user.id, "name": "mirror"})
    token = page.context["issued"]
    listed = admin_client.get("/settings/tokens/").text
    headers = {"Authorization": f"Token {token}"}
    assert token not in listed
    assert client.get("/api/v1/events/", headers=headers).status_code == 200
    admin_client.post(re.search(r"/settings/tokens/\d+/revoke/", listed)[0])
    assert client.get("/api/v1/events/", headers=headers).status_code == 401


@pytest.mark.parametrize(
    "step", ["eventsite.cycle.summarise_events", "detection.pipelines.places.areas.build_areas"]
)
def test_a_stored_upload_is_done_though_a_later_step_fails(done, tmp_path, monkeypatch, step):
    monkeypatch.setattr(step, lambda *args, **kwargs: 1 / 0)
    posts = write_posts(tmp_path / "posts.csv", background(range(2))).read_bytes()
    page = done("/settings/posts/", ("posts.csv", posts))
    assert (page.context["job"].state, Post.objects.count()) == ("done", 10)
    assert "events may be out of date" in page.text
