from datetime import timedelta

from django.contrib.auth.models import User

from detection.models import Stage
from detection.models.source import Source
from eventsite.notifications.stage import watch
from tests.study import NOW


def watch_at(*minutes):
    for minute in minutes:
        watch(now=NOW + timedelta(minutes=minute))


def test_admins_alone_hear_once_of_each_stall(subscribe, receiver, inbox):
    User.objects.create(username="boss", is_superuser=True, email="boss@example.org")
    subscribe("email")
    Stage.objects.create(name="detection", succeeded_at=NOW)
    watch_at(59, 61, 65)
    assert inbox.messages == []
    watch_at(66, 67, 200)
    (mail,) = inbox.messages
    assert mail["To"] == "boss@example.org"
    assert "detection stage has not finished since 2022-01-01 00:00 UTC" in mail["Subject"]
    Stage.objects.update(succeeded_at=NOW + timedelta(minutes=201))
    watch_at(202, 300, 305)
    assert len(inbox.messages) == 2


def test_a_restart_after_a_night_off_warns_nobody(admin_user, inbox):
    Stage.objects.create(name="detection", succeeded_at=NOW - timedelta(1))
    watch_at(0)
    Stage.objects.update(succeeded_at=NOW)
    watch_at(1, 10)
    assert inbox.messages == []


def test_a_silent_source_reaches_an_admins_webhook_even_if_it_is_a_digest(subscribe, receiver):
    subscribe(user=User.objects.create(username="boss", is_superuser=True), is_digest=True)
    Source.objects.create(name="town", kind="bluesky", configured_at=NOW, heard_at=NOW)
    watch_at(10, 20, 25, 30)
    (notice,) = receiver.notices()
    assert notice["data"]["warnings"] == [
        "The source town has sent nothing since 2022-01-01 00:00 UTC."
    ]


def test_a_worker_that_never_started_is_reported(admin_user, inbox):
    watch_at(0, 60)
    assert "has never finished" in inbox.messages[0]["Subject"]


def test_a_warning_does_not_quote_a_stages_error(admin_user, inbox):
    error = "IntegrityError('Failing row contains (-1.55, 53.8, my cellar)')"
    Stage.objects.create(name="detection", succeeded_at=NOW, error=error)
    watch_at(61, 70)
    assert "`eventsite status` says why" in inbox.messages[0]["Subject"]
    assert "cellar" not in str(inbox.messages[0])
