"""Whole processes, against the tests' own database."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack
from urllib.parse import quote

import pytest
from django.db import connection, transaction

from detection.models import Match, Post
from tests.collecting import QUICK, add, floods, rewind, texts
from tests.networks import TOKEN, Mastodon, X, ago, jetstream, polled
from tests.study import Study

COLLECT = f"""
import django, threading
django.setup()
from detection.pipelines.live import collector, running
from detection.sources.live import bluesky
bluesky.BATCH_FRAMES = 100
running.run_collectors(threading.Event(), collector.Pace(**{QUICK}), on_tick=lambda: None)
"""


def wait_for(condition):
    for _ in range(6_000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("it never happened")


@pytest.mark.django_db(transaction=True)
def test_with_two_processes_and_one_killed_every_post_is_stored_once(tmp_path):
    Study(tmp_path).watch()
    at = connection.settings_dict
    url = f"postgres://{at['USER']}@{quote(at['HOST'], safe='')}:{at['PORT']}/{at['NAME']}"
    with ExitStack() as stack:

        def start():
            process = subprocess.Popen(
                [sys.executable, "-c", COLLECT], env=os.environ | {"DATABASE_URL": url}
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        sky = stack.enter_context(jetstream(ago(minutes=5)))
        instance, x = stack.enter_context(polled(Mastodon())), stack.enter_context(polled(X()))
        sky.drops_at_end = False
        instance.post("lunch")
        first, sources = start(), [add("mastodon", instance)]
        wait_for(lambda: sources[0].totals()["out_of_scope"])
        start()

        for n in range(300):
            sky.post(f"flood b {n:04}")
            instance.post(f"flood m {n:04}")
            x.post(f"flood x {n:04}", ago(minutes=50, seconds=-n))
        with transaction.atomic():
            sources += [add("bluesky", sky), add("x", x, token=TOKEN, monthly_cap_usd=9)]
            rewind(sources[2], ago(minutes=55))
        wait_for(lambda: Post.objects.count() > 150)
        first.kill()
        wait_for(lambda: Post.objects.count() >= 900)

    assert texts() == [text for network in "bmx" for text in floods(300, f"flood {network}")]
    assert Match.objects.count() == 900
    assert [(each.totals()["stored"], each.gaps.count()) for each in sources] == [(300, 0)] * 3
