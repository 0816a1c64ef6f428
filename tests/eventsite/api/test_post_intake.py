import pytest

from detection.models import Post
from detection.pipelines.live import receiving, setup
from eventsite.accounts.roles import Role, set_role
from eventsite.api import posts
from tests.study import NOW

POST = {"created_at": "2021-03-01T12:00:00Z", "text": "flood", "lang": "en-GB", "lon": None}


@pytest.fixture
def send(study, client, django_user_model):
    study.watch()

    def send(body, role=Role.ANNOTATOR):
        user = django_user_model.objects.get_or_create(username="sender")[0]
        set_role(user, role)
        client.force_login(user)
        answer = client.post("/api/v1/posts/", body, content_type="application/json")
        receiving.store_waiting()
        return answer

    return send


@pytest.fixture
def source(db):
    return setup.add("ours", "api", now=NOW, languages=["en"])


def test_every_post_of_a_batch_is_accounted_for_and_a_retry_changes_nothing(send, source):
    batch = [POST, POST | {"lang": "de"}, POST | {"created_at": "soon"}, POST | {"text": "a\0b"}]
    receipt = send({"posts": batch}).json()
    assert (receipt["stored"], receipt["out_of_scope"]) == (2, 1)
    assert [(each["index"], "soon" in each["reason"]) for each in receipt["rejected"]] == [
        (2, True)
    ]
    assert send({"posts": batch, "collector": "ours"}).json()["repeated"] == 2
    assert sorted(Post.objects.values_list("text", "source")) == [
        ("ab", source.id),
        ("flood", source.id),
    ]
    assert send({"posts": []}).json()["stored"] == 0


def test_a_viewer_cannot_add_posts(send, source):
    assert send({"posts": [POST]}, Role.VIEWER).status_code == 403


@pytest.mark.parametrize("body", ["", "[]", "{", {"posts": [{}]}, {"posts": [POST | {"id": 1e18}]}])
def test_a_body_of_the_wrong_shape_is_refused(send, source, body):
    assert send(body).status_code == 400


def test_a_body_past_the_limit_is_refused(send, source, monkeypatch):
    monkeypatch.setattr(posts, "MAX_BYTES", 50)
    assert send({"posts": [POST]}).status_code == 413


def test_it_takes_a_collector_that_is_running_and_has_room(send):
    assert send({"posts": [POST]}).status_code == 404
    source = setup.add("ours", "api", now=NOW, keywords=["flood"], disk_cap_mb=1)
    send({"posts": [POST]})
    source.days.update(stored_bytes=1_000_000)
    assert "disk cap" in send({"posts": [POST]}).json()["detail"]
    setup.change(source, now=NOW, is_enabled=False)
    assert send({"posts": [POST]}).status_code == 409
