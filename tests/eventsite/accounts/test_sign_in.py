from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.db.models import F
from django.test import Client

from eventsite.accounts import entry_links

ADMIN = {"username": "boss", "password1": "a long phrase 7", "password2": "a long phrase 7"}
HERE = {"Host": "127.0.0.1:8001"}

pytestmark = pytest.mark.django_db


def test_the_link_creates_the_first_admin_once(client):
    link = entry_links.signed_path(entry_links.FIRST_ADMIN)
    assert client.get(link).status_code == 200
    assert client.post(link, ADMIN | {"password1": "123", "password2": "123"}).status_code == 200
    assert not User.objects.exists()
    assert client.post(link, ADMIN).url == "/"
    assert client.get("/subscriptions/").status_code == 200
    assert Client().post(link, ADMIN | {"username": "second"}).status_code == 403
    assert list(User.objects.values_list("username", "is_superuser")) == [("boss", True)]


def test_the_first_visitor_cannot_become_admin_without_the_link(client):
    demo_token = entry_links.signed_path(entry_links.DEMO_SIGN_IN).split("/")[2]
    for token in ("guess", demo_token):
        assert client.post(f"/first-admin/{token}/", ADMIN).status_code == 403
    assert not User.objects.exists()


def test_the_demos_link_works_only_in_the_demo_and_on_this_machine(client, settings):
    link = entry_links.signed_path(entry_links.DEMO_SIGN_IN)
    assert client.get(link, headers=HERE).status_code == 404
    settings.DEMO = True
    assert client.get(link, headers=HERE, REMOTE_ADDR="192.0.2.1").status_code == 404
    assert client.get(link, headers={"Host": "testserver"}).status_code == 404
    assert client.get("/demo/guess/", headers=HERE).status_code == 403
    assert not User.objects.exists()
    assert "Simulated data" in client.get(link, headers=HERE, follow=True).text


def test_five_wrong_passwords_pause_that_name_at_that_address():
    def sign_in(name, password, address="192.0.2.1"):
        given = {"username": name, "password": password}
        return Client().post("/sign-in/", given, REMOTE_ADDR=address).status_code

    for name in ("first", "second"):
        User.objects.create_user(name, password="right")
    assert [sign_in("first", "a guess") for _ in range(5)] == [200] * 4 + [429]
    assert sign_in("first", "right") == 429
    assert sign_in("second", "right") == sign_in("first", "right", "192.0.2.2") == 302
    assert "guess" not in str(AccessAttempt.objects.values().get())
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=16))
    assert sign_in("first", "right") == 302
