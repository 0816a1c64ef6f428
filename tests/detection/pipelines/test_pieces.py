"""Work that is shared with a real second process, which may fail or die."""

import os
import signal
import time
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import polars as pl
import pytest
from django.core.management import call_command
from django.db import connection
from polars.testing import assert_frame_equal
from scipy.sparse import csr_array

from detection.models import Event, Match, Piece
from detection.pipelines.alarms import post_checks
from detection.pipelines.db import packing, pieces
from detection.pipelines.db.pieces import Work, shared_out
from detection.pipelines.posts import importing, post_store
from detection.pipelines.topics import topic_findings, unread_posts
from detection.sources.tables import reading
from eventsite.server import child, spare_cores
from summaries.models import Summary
from summaries.pipelines import event_work
from tests.service.rig import wait_for
from tests.study import background, burst
from tests.topic_posts import CRASH, FIRE, topic_posts

pytestmark = pytest.mark.django_db(transaction=True)


@dataclass(frozen=True)
class Squaring(Work[int, tuple[int, int]]):
    owner: int
    elsewhere: str = "works"

    def __call__(self, item: int) -> tuple[int, int]:
        time.sleep(0.05)
        if os.getpid() != self.owner and self.elsewhere == "dies":
            os.kill(os.getpid(), signal.SIGKILL)
        if self.elsewhere == "fails" and os.getpid() != self.owner:
            raise ValueError
        return 36 // item, os.getpid()


@dataclass(frozen=True)
class Marking(Work[int, bool]):
    """The first item is done only when the sixth has left its mark."""

    folder: str

    def __call__(self, item: int) -> bool:
        Path(self.folder, str(item)).touch()
        return bool(item or wait_for(Path(self.folder, "5").exists))


@dataclass(frozen=True)
class Weighing(Work[bytes, int]):
    def __call__(self, item: bytes) -> int:
        return len(item)


@pytest.fixture
def same_database(monkeypatch):
    given = connection.get_connection_params()
    address = urlencode({name: given[name] for name in ("host", "port", "user") if given.get(name)})
    monkeypatch.setenv("DATABASE_URL", f"postgres:///{given['dbname']}?{address}")


@pytest.fixture
def worker(settings, same_database):
    process = child.start("serve", "--only", "pieces", home=settings.HOME)
    wait_for(lambda: pieces.other_workers() or process.poll())
    yield process
    process.communicate()
    wait_for(lambda: not pieces.other_workers())


def test_results_come_in_order_whoever_does_them_and_whatever_becomes_of_the_worker(worker):
    numbers, expected = [1, 2, 3, 4, 6, 9, 12, 18] * 3, [36, 18, 12, 9, 6, 4, 3, 2] * 3
    for fate, doers in (("works", {worker.pid}), ("fails", set()), ("dies", set())):
        results, pids = zip(*shared_out(Squaring(os.getpid(), fate), numbers), strict=True)
        assert (list(results), set(pids)) == (expected, {os.getpid(), *doers})
        assert not Piece.objects.exists()
    assert worker.wait() == -signal.SIGKILL


def test_a_slow_piece_leaves_no_worker_without_work(worker, tmp_path):
    assert list(shared_out(Marking(str(tmp_path)), range(8))) == [True] * 8


def test_a_command_puts_spare_cores_to_work_and_ends_them(study, same_database, monkeypatch):
    monkeypatch.setattr(spare_cores, "_WORTH_POSTS", 1)
    monkeypatch.setattr(pl, "thread_pool_size", lambda: 2)
    study.add(background(range(2)))
    with spare_cores.standing_by():
        wait_for(pieces.other_workers)
        results = shared_out(Squaring(os.getpid()), [1, 2, 3, 4, 6, 9])
        assert len({pid for _, pid in results}) == 2
    wait_for(lambda: not pieces.other_workers())


def test_used_pieces_leave_their_room_to_later_ones(worker):
    for _ in range(20):
        assert list(shared_out(Weighing(), [bytes(10**6)] * 3)) == [10**6] * 3
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_total_relation_size('detection_piece')")
        assert cursor.fetchone()[0] < 20 * 10**6  # Twice that was offered.


def test_a_fault_in_a_piece_reaches_its_owner_and_leaves_no_piece_behind(worker):
    with pytest.raises(ZeroDivisionError):
        list(shared_out(Squaring(os.getpid()), [1, 0, 2, 3, 4, 6]))
    assert not Piece.objects.exists()


def test_the_pieces_of_a_killed_process_are_cleared():
    Piece.objects.create(offered_by=0, kind="", work=b"", item=b"a post's text")
    awaited = Piece.objects.create(offered_by=connection.connection.info.backend_pid, work=b"")
    pieces.clear_abandoned()
    assert list(Piece.objects.all()) == [awaited]


def test_a_study_shared_with_a_worker_comes_out_as_it_does_alone(
    study, request, monkeypatch, capfd
):
    for module, name, size in (
        *((reading, "BATCH_CHARACTERS", 10_000), (importing, "_FEW_POSTS", 1)),
        *((post_store, "BATCH_POSTS", 60), (unread_posts, "BATCH_POSTS", 100)),
        *((topic_findings, "_PIECE_POSTS", 1), (event_work, "_PIECE_POSTS", 400)),
        (post_checks, "_READ_TOGETHER", 1),
    ):
        monkeypatch.setattr(module, name, size)
    rows = background(range(30)) + burst(20) + burst(27)
    rows += topic_posts(22, FIRE, 40) + topic_posts(25, CRASH, 40) + topic_posts(28, FIRE, 40)
    study.finds_topics, offered, offer = True, set(), pieces._Sharing._offer
    monkeypatch.setattr(
        pieces._Sharing, "_offer", lambda s, i: offered.add(type(s._work).__name__) or offer(s, i)
    )

    def outcome():
        study.watch()
        study.add(rows)
        study.watch("type,group,alias\nweather,fire,fire\n")
        study.build_areas()
        study.detect()
        told = "event__start", "event__severity", "title", "terms", "event__timeline__frames"
        assert Event.objects.events().topics().exists()
        return (
            set(Match.objects.values_list("group__name", "post_id", "kept")),
            sorted(map(repr, Summary.objects.values_list(*told))),
        )

    alone = outcome()
    call_command("flush", interactive=False)
    request.getfixturevalue("worker")
    assert outcome() == alone
    kinds = "_Annotating Matching _Checking _Sifting _Measuring _Summarising _Telling"
    assert offered == set(kinds.split())
    assert "failed" not in capfd.readouterr().err


def test_frames_and_arrays_come_back_as_they_were_packed():
    frame, matrix = pl.DataFrame({"text": ["a", None, "عندي"]}), csr_array(np.eye(2))
    kind = tuple[pl.DataFrame, np.ndarray, csr_array]
    back = packing.unpack(packing.pack((frame, np.arange(3), matrix)), kind)
    assert_frame_equal(back[0], frame)
    assert (back[1].tolist(), back[2].toarray().tolist()) == ([0, 1, 2], [[1, 0], [0, 1]])
