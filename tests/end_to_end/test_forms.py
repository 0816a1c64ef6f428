"""What only a browser can show of forms: drafts, double clicks, and the API's page."""

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import connection
from playwright.sync_api import expect

from detection.models import Action, KeywordGroup, Label
from eventsite.models import Job, Token
from tests.end_to_end.browser import PASSWORD, opening_pages
from tests.study import NOW, background, burst

TYPED = "Two children in hospital, ring the ward"


@pytest.fixture
def site(live_server, transactional_db, settings, monkeypatch):
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")  # Playwright runs an event loop.
    monkeypatch.setattr("eventsite.jobs.queue._wake_a_worker", lambda: None)  # None is running.
    settings.TILE_URL = ""
    for name in ("first", "second"):
        User.objects.create_superuser(name, password=PASSWORD)
    return live_server.url.replace("localhost", "127.0.0.1")


@pytest.fixture
def open_as(site):
    with opening_pages(expected_statuses=[401, 409]) as new_page:

        def open_as(name, path):
            page = new_page()
            page.goto(site + path)
            sign_in_here(page, name)
            return page

        yield open_as
        connection.close()  # Inside Playwright's event loop, Django opens another.


def sign_in_here(page, name):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")


def press(page, name, clicks=1):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click(click_count=clicks)


def test_a_comment_outlasts_everything_but_its_saving_and_is_its_authors_alone(study, open_as):
    study.analyse(background(range(22)) + burst(20))
    page = open_as("first", f"/events/{study.alarms()[0].id}/")
    comment, here = page.get_by_label("Comment", exact=True), page.url
    page.get_by_role("heading", name="Comments and history").click()
    comment.fill(TYPED)
    page.get_by_role("combobox", name="State").select_option("Escalated")
    press(page, "Save")
    expect(comment).to_have_value(TYPED)
    expect(page.get_by_text("It is not saved yet.")).to_have_count(1)

    Session.objects.all().delete()
    press(page, "Add the comment")
    expect(page.get_by_text("you were signed out")).to_be_visible()
    assert "hospital" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")
    sign_in_here(page, "second")
    assert page.url == here
    expect(comment).to_have_value("")
    for _ in "ab":
        page.go_back()
    expect(comment).to_have_value("")

    page.context.clear_cookies()
    press(page, "Save")
    sign_in_here(page, "first")
    expect(comment).to_have_value(TYPED)
    press(page, "Add the comment", clicks=2)
    page.reload()
    expect(comment).to_have_value("")
    assert "draft" not in page.evaluate("Object.keys(sessionStorage).join()")
    assert [each.after for each in Action.objects.filter(kind="comment")] == [TYPED]


def test_a_draft_from_before_anothers_edit_is_merged_with_it(study, open_as):
    study.watch()
    path = f"/settings/keywords/{KeywordGroup.objects.get().id}/"
    first, second = open_as("first", path), open_as("second", path)
    words = second.get_by_label("Words and phrases")
    words.fill("flood\nflooded\nspate")
    first.get_by_label("Words and phrases").fill("flood\nflooded\ndeluge")
    press(first, "Save and watch")
    second.reload()
    expect(words).to_have_value("flood\nflooded\nspate")
    press(second, "Save and watch")
    expect(second.get_by_text("Saved meanwhile: + deluge")).to_be_visible()
    expect(words).to_have_value("flood\nflooded\nspate\ndeluge")
    press(second, "Save and watch")
    assert {"spate", "deluge"} <= set(Job.objects.latest("id").options["aliases"])


def test_a_double_click_labels_one_alarm_though_the_next_has_come(study, open_as):
    study.analyse(background(range(41)) + burst(20, 80) + burst(40, 30))
    page = open_as("first", "/label/")
    press(page, "Major event")
    page.get_by_role("button", name="Major event").hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    press(page, "Undo")
    expect(page.get_by_text("Waiting: 2. You have labelled: 0.")).to_be_visible()
    assert not Label.objects.exists()


def test_the_apis_page_answers_by_the_token_and_not_the_session(open_as):
    page = open_as("first", "/tokens/")
    page.get_by_label("What it is for").fill("mirror")
    press(page, "Create", clicks=2)
    token = page.locator("#issued").inner_text()
    page.reload()
    assert (page.locator("#issued").inner_text(), Token.objects.count()) == (token, 1)

    def status():
        with page.expect_response("**/api/v1/status/") as answer:
            page.get_by_role("button", name="Execute").click()
        return answer.value.status

    page.get_by_role("main").get_by_role("link", name="The API’s documentation").click()
    page.locator(".opblock-summary-path[data-path='/api/v1/status/']").click()
    page.get_by_role("button", name="Try it out").click()
    assert status() == 401
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".modal-ux input").fill(token)
    page.locator(".modal-ux button.authorize").click()
    page.locator(".modal-ux button.btn-done").click()
    assert status() == 200
    Token.objects.revoke(now=NOW)
    assert status() == 401
