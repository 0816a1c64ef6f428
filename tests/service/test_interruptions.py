"""However a process ends, it leaves no copy of anyone's data."""

import os
import signal
from contextlib import contextmanager

import psycopg
import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile

from eventsite.jobs import queue, runner
from eventsite.models.job import Job
from tests.service.rig import wait_for

POSTS = b"id,created_at,author,text,lon,lat\n1,2021-03-01T12:00:00Z,ann,a sore throat,-1.55,53.8\n"


def upload_and_work():
    upload = SimpleUploadedFile("posts.csv", POSTS)
    queue.start(Job.Kind.POSTS, User.objects.create(username="boss"), upload=upload)
    runner.run_jobs()


@pytest.fixture(scope="module")
def migrated(servers):
    servers.reset()
    servers.run("migrate")


@contextmanager
def held_up(rig, *command, **env):
    """Yield a command that has got as far as the table of posts."""
    with psycopg.connect(rig.env["DATABASE_URL"]) as connection:
        connection.execute("LOCK TABLE detection_post")
        process = rig.start(*command, **env)
        wait_for(lambda: rig.sql("SELECT 1 FROM pg_locks WHERE NOT granted"), process)
        yield process
    wait_for(lambda: not rig.sql("SELECT 1 FROM pg_locks WHERE NOT granted"))


def test_a_killed_upload_job_leaves_no_file(rig, migrated, tmp_path):
    code = f"import {__name__} as module; module.upload_and_work()"
    with held_up(rig, "shell", "--command", code, TMPDIR=str(tmp_path)) as process:
        assert rig.sql("SELECT state FROM eventsite_job") == [("working",)]
        process.kill()
        process.wait()
    assert list(tmp_path.iterdir()) == []


def test_a_killed_import_from_a_pipe_leaves_no_file(rig, migrated, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    process = rig.start("import_posts", pipe, TMPDIR=str(tmp_path))
    with pipe.open("wb") as writing:
        writing.write(POSTS * 50_000)  # More than a pipe holds, so copying has begun.
        process.kill()
        process.wait()
    assert list(tmp_path.iterdir()) == [pipe]


@pytest.fixture
def hangups_heard():
    """Under `nohup`, commands would inherit an ignored SIGHUP. A handler is not inherited."""
    before = signal.signal(signal.SIGHUP, lambda *_: None)
    yield
    signal.signal(signal.SIGHUP, before)


@pytest.mark.usefixtures("hangups_heard")
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_an_interrupted_backup_leaves_no_draft(rig, migrated, tmp_path, ending):
    if ending == signal.SIGKILL and not hasattr(os, "O_TMPFILE"):
        pytest.skip("only Linux can write a file first and name it afterwards")
    with held_up(rig, "backup", tmp_path / "backup") as process:
        process.send_signal(ending)
        assert process.wait(60) == (-ending if ending == signal.SIGKILL else 128 + ending)
    assert list(tmp_path.iterdir()) == []
