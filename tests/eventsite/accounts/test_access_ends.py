"""Locking a person out, setting their password, and their own tokens."""

import pytest
from django.contrib.auth.models import User
from django.test import Client

from eventsite.accounts import entry_links
from eventsite.models import Subscription, Token
from tests.pages import form_on

pytestmark = pytest.mark.django_db


def edit(admin_client, user, **changes):
    here = f"/settings/people/{user.id}/"
    assert (
        admin_client.post(here, form_on(admin_client.get(here), here) | changes).status_code == 302
    )


@pytest.mark.parametrize("is_locked_on_the_page", [True, False])
def test_unlocking_brings_back_no_session_token_or_feed(
    admin_client, signed_in, is_locked_on_the_page
):
    duty, colleague = signed_in("viewer", "duty"), signed_in("viewer")
    feed = Subscription(user=duty.user, channel="atom")
    address, token = f"/atom/{feed.make_secret()}/", Token.issue(duty.user)
    feed.save()

    def answers():
        api = Client().get("/api/v1/events/", headers={"Authorization": f"Token {token}"})
        return [page.status_code for page in (duty.get("/tokens/"), Client().get(address), api)]

    assert answers() == [200, 200, 200]
    if is_locked_on_the_page:
        edit(admin_client, duty.user, is_active=[])
    else:
        User.objects.filter(id=duty.user.id).update(is_active=False)
    edit(admin_client, duty.user, is_active="on")
    assert answers() == [302, 404, 401]
    assert colleague.get("/tokens/").status_code == 200


def test_a_new_password_from_an_admin_lifts_that_persons_pause(admin_client):
    def sign_in(name, password):
        return Client().post("/sign-in/", {"username": name, "password": password}).status_code

    duty, _other = (User.objects.create_user(name, password="right") for name in ("duty", "other"))
    for name in ("duty", "other") * 5:
        sign_in(name, "a guess")
    edit(admin_client, duty, email="duty@example.org")
    assert sign_in("duty", "right") == 429
    edit(admin_client, duty, new_password="a long phrase 7")
    assert (sign_in("duty", "a long phrase 7"), sign_in("other", "right")) == (302, 429)


def test_a_viewer_makes_and_revokes_a_token_with_a_viewers_rights(signed_in, admin_user):
    viewer = signed_in("viewer")
    Token.issue(admin_user, "the admin's own")
    page = viewer.post("/tokens/", {"name": "mirror", "user": admin_user.id})
    api = Client(headers={"Authorization": f"Token {page.context['issued']}"})
    (own,), others = page.context["tokens"], Token.objects.get(user=admin_user)
    assert own.user == viewer.user
    assert [api.get("/api/v1/events/").status_code, api.post("/api/v1/posts/").status_code] == [
        200,
        403,
    ]
    assert viewer.post(f"/tokens/{others.id}/revoke/").status_code == 404
    viewer.post(f"/tokens/{own.id}/revoke/")
    assert api.get("/api/v1/events/").status_code == 401


@pytest.mark.parametrize(("host", "promises"), [("", False), ("mail.example.org", True)])
def test_the_first_admin_is_promised_mail_only_with_a_mail_server(client, settings, host, promises):
    settings.EMAIL_HOST = host
    page = client.get(entry_links.signed_path(entry_links.FIRST_ADMIN)).text
    assert ("You are told here" in page, "No mail server" in page) == (promises, not promises)
