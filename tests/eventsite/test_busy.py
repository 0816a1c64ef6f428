"""No request waits for a lock that stays held. Were one to, its test would never end."""

from contextlib import contextmanager

import psycopg
import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection

from detection.models import Post
from detection.pipelines.db.locks import Lock, held
from detection.pipelines.live import setup
from eventsite.accounts.roles import Role
from eventsite.locks import FIRST_ADMIN
from eventsite.server import busy
from tests.clients import client_as
from tests.study import NOW

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def short_wait(monkeypatch):
    monkeypatch.setattr(busy, "WAIT_SECONDS", 0.05)


@contextmanager
def another_transaction(statement):
    with psycopg.connect(**connection.get_connection_params()) as other:
        other.execute(statement)
        yield


def is_busy(response):
    return (response.status_code, response.get("Retry-After")) == (503, "5")


def test_posts_sent_during_an_import_are_taken_at_once_and_stored_after_it(study, capfd):
    study.watch()
    setup.add("ours", "api", now=NOW, languages=["en"])
    api = client_as("sender", Role.ANNOTATOR)
    batch = {"posts": [{"created_at": "2021-03-01T12:00:00Z", "text": "flood", "lang": "en"}]}
    with held(Lock.POSTS):
        first, again = (
            api.post("/api/v1/posts/", batch, content_type="application/json").json() for _ in "12"
        )
    assert first["stored"] == 1
    assert (again["stored"], again["repeated"], Post.objects.count()) == (0, 1, 0)
    call_command("export_posts")
    assert "flood" in capfd.readouterr().out


def test_a_form_behind_a_locked_row_can_be_sent_again(admin_client):
    user = User.objects.create(username="before")
    page, form = f"/settings/people/{user.id}/", {"username": "after", "role": Role.VIEWER.value}
    with another_transaction(f"SELECT FROM auth_user WHERE id = {user.id} FOR UPDATE"):
        refusal = admin_client.post(page, form)
    assert is_busy(refusal)
    assert "Reload this page to send it again" in refusal.text
    assert User.objects.get(id=user.id).username == "before"
    assert admin_client.post(page, form).status_code == 302
    assert User.objects.get(id=user.id).username == "after"


@pytest.mark.parametrize(
    ("table", "path"),
    [
        ("detection_event", "/"),
        ("detection_event", "/api/v1/events/"),
        ("django_session", "/"),
        ("auth_user", "/api/v1/events/"),
        ("detection_stage", "/healthz"),
    ],
)
def test_no_request_waits_for_a_locked_table(admin_client, study, table, path):
    study.watch()
    admin_client.raise_request_exception = False
    with another_transaction(f"LOCK TABLE {table}"):
        assert is_busy(admin_client.get(path))
    assert admin_client.get(path).status_code == 200


def test_a_session_that_cannot_be_saved_is_no_bad_request(admin_client, settings):
    settings.SESSION_SAVE_EVERY_REQUEST = True
    with another_transaction("SELECT FROM django_session FOR UPDATE"):
        assert is_busy(admin_client.get("/password/"))


def test_the_page_is_in_the_readers_language(client):
    with held(FIRST_ADMIN):
        refusal = client.get("/first-admin/x/", headers={"Accept-Language": "ar"})
    assert is_busy(refusal)
    assert "الموقع مشغول" in refusal.text


def test_outside_a_request_there_is_no_limit(client):
    client.get("/healthz")
    with connection.cursor() as cursor:
        cursor.execute("SHOW lock_timeout")
        assert cursor.fetchone() == ("0",)


def test_the_schema_tells_clients_of_retry_after(admin_client):
    schema = admin_client.get("/api/v1/schema/", {"format": "json"}).json()
    assert "Retry-After" in schema["paths"]["/api/v1/posts/"]["post"]["responses"]["503"]["headers"]
