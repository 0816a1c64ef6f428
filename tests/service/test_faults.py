"""`kill -9` at a random moment. FAULT_RUNS sets how many runs there are, and FAULT_SEED which."""

import math
import os
import random
import signal
import time
from collections import Counter
from contextlib import suppress

import psycopg
import redis

from eventsite.embedded import layout, postgres, valkey
from tests.service.rig import wait_for

RUNS = int(os.environ.get("FAULT_RUNS", 4))
SEED = int(os.environ.get("FAULT_SEED", 0))
# Delivery is the end of the cycle, and too brief to be hit often by chance.
PHASES = {
    "importer": ["import"],
    "postgres": ["import", "cycle", "delivery"],
    "valkey": ["import", "cycle"],
    "worker": ["import", "cycle", "cycle", "delivery"],
}

# A transaction that is cut short uses up ids, so new events and imports are compared without.
EVENT = "to_jsonb(e) - '{id,merged_into_id,revision,created_at,updated_at}'::text[]"
STATE = {
    "posts": "SELECT (to_jsonb(p) - 'import_id')::text, import_id IS NULL FROM detection_post p",
    "matches": "SELECT m::text FROM detection_match m",
    "days": "SELECT d::text FROM detection_day d",
    "counts": "SELECT c::text FROM detection_dailycount c",
    "events": f"""SELECT ({EVENT})::text, title, terms::text, summary_top::text
        FROM detection_event e LEFT JOIN summaries_summary ON event_id = e.id""",
    "topics": f"""SELECT ({EVENT})::text, t.features::text, t.hours::text, frames::text,
            (SELECT bit_xor(post_id) FROM detection_topicpost WHERE topic_id = t.id)
        FROM detection_topic t JOIN detection_event e ON e.id = t.event_id
        LEFT JOIN summaries_timeline USING (event_id)""",
    "clusters": "SELECT count(*), bit_xor(post_id) FROM detection_clusterpost GROUP BY cluster",
    "stories": """SELECT s.title, s.start, s.end,
            string_agg(post_digest || ' ' || area_id, ' ' ORDER BY post_digest, area_id)
        FROM summaries_story s JOIN summaries_storyevent m ON m.story_id = s.id
        JOIN detection_event e ON e.id = m.event_id GROUP BY s.id""",
    "labels": f"""SELECT l::text, ({EVENT})::text
        FROM detection_label l JOIN detection_event e ON e.id = event_id""",
    "notices": """SELECT subscription_id, sent_at IS NOT NULL,
            string_agg(post_digest || ' ' || area_id, ' ' ORDER BY post_digest, area_id)
        FROM eventsite_notice n JOIN eventsite_mention m ON m.notice_id = n.id
        JOIN detection_event e ON e.id = m.event_id GROUP BY n.id""",
}
IN_SMALL_PIECES = "tests.service.small_pieces"
WRITER = "SELECT pid FROM pg_stat_activity WHERE backend_type = 'walwriter'"


class Trial:
    """Imports the latest posts, and has two workers find their events and send the notices."""

    def __init__(self, rig):
        self.rig, self.seconds = rig, {"delivery": 0.1}
        rig.reset(rig.history)
        self.workers = [self._start_worker(), self._start_worker()]

    def _start_worker(self):
        return self.rig.start("serve", "--only", "worker", module=IN_SMALL_PIECES)

    def begin_import(self):
        """Return a function that says whether it has ended, once it holds its lock."""
        self.importer = self.rig.start(
            "import_posts", self.rig.news, module=IN_SMALL_PIECES, PGAPPNAME="importer"
        )
        holding = """SELECT 1 FROM pg_locks JOIN pg_stat_activity USING (pid)
            WHERE locktype = 'advisory' AND application_name = 'importer'"""

        def has_ended():
            return self.importer.poll() is not None

        wait_for(lambda: self.rig.sql(holding) or has_ended())
        return has_ended

    def begin_cycle(self):
        ((now,),) = self.rig.sql("SELECT now()")
        self.rig.ask_for("run_daily_cycle")
        done = f"SELECT 1 FROM detection_stage WHERE name = 'details' AND succeeded_at > '{now}'"
        return lambda: bool(self.rig.sql(done))

    def begin_delivery(self):
        has_ended = self.begin_cycle()
        wait_for(self.rig.delivered, *self.workers)
        return has_ended

    def finish(self, phase, *, timed=False):
        has_ended, began = getattr(self, f"begin_{phase}")(), time.monotonic()
        wait_for(has_ended, *self.workers)
        assert self.importer.returncode == 0, self.importer.errors.read_text()
        if timed:
            self.seconds[phase] = min(time.monotonic() - began, self.seconds.get(phase, math.inf))

    def disturb(self, victim, chance):
        """Kill the victim somewhere in the least time a phase has taken. Return where that was."""
        phase = chance.choice(PHASES[victim])
        if phase != "import":
            self.finish("import", timed=True)
        pids = self._pids(victim, chance)
        has_ended = getattr(self, f"begin_{phase}")()
        time.sleep(chance.uniform(0, self.seconds[phase]))
        moment = f"{'after' if has_ended() else 'during'} the {phase}"
        if process := {"importer": self.importer, "worker": chance.choice(self.workers)}.get(
            victim
        ):
            process.kill()
            process.wait()
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        if victim == "postgres":
            wait_for(lambda: self._is_down(pids))
        if victim == "valkey":
            # Until it has died, it still takes connections, and would not be started again.
            wait_for(lambda: not valkey.is_running(self.rig.home))
        self.importer.wait(180)
        assert "Traceback" not in self.importer.errors.read_text()
        return moment

    def _pids(self, victim, chance):
        if victim == "valkey":
            with redis.Redis(unix_socket_path=str(layout.valkey_socket(self.rig.home))) as broker:
                return [broker.info()["process_id"]]
        if victim != "postgres":
            return []
        # Losing the server's writer of logs makes it end every connection at once, and recover.
        ((writer,),) = self.rig.sql(WRITER)
        self.server = int((self.rig.home / "postgres" / "postmaster.pid").read_text().split()[0])
        return chance.choice([[self.server], [writer], [writer, self.server]])

    def _is_down(self, pids):
        """A server seems well until it has died, or has noticed that its writer has."""
        if self.server in pids:
            return not postgres.is_running(self.rig.home)
        with suppress(psycopg.OperationalError):
            return self.rig.sql(WRITER) != [(pids[0],)]
        return True

    def restart(self):
        """A worker that was not killed must find its way back to the servers by itself."""
        self.rig.start_servers()
        self.workers = [
            self._start_worker() if worker.returncode == -signal.SIGKILL else worker
            for worker in self.workers
        ]

    def state(self):
        return {name: Counter(self.rig.sql(query)) for name, query in STATE.items()}


def test_a_restart_and_a_rerun_leave_no_trace_of_a_kill(rig):
    trial = Trial(rig)
    trial.finish("import", timed=True)
    trial.finish("cycle", timed=True)
    undisturbed = trial.state()
    assert all(undisturbed.values())
    assert len(rig.delivered()) == len(undisturbed["notices"]) == 4
    assert rig.sql("SELECT is_called FROM detection_piece_id_seq") == [(True,)]
    moments, repeats = Counter(), 0
    for run in range(RUNS):
        victim = list(PHASES)[run % len(PHASES)]
        rig.reset(rig.history)
        moment = trial.disturb(victim, random.Random(f"{SEED} {run}"))
        trial.restart()
        trial.finish("import")
        trial.finish("cycle", timed=victim == "importer")
        logs = "\n".join(worker.errors.read_text()[-3000:] for worker in trial.workers)
        story = f"run {run}, {victim} {moment}\n{logs}"
        assert rig.sql("SELECT * FROM detection_stage WHERE error <> ''") == [], story
        assert trial.state() == undisturbed, story
        queued = {str(id) for (id,) in rig.sql("SELECT id FROM eventsite_notice")}
        assert set(rig.delivered()) == queued, story
        moments[f"{victim} {moment}"] += 1
        repeats += len(rig.delivered()) - len(queued)
    assert rig.sql("SELECT * FROM detection_piece") == []
    print(f"\nKilled: {dict(sorted(moments.items()))}. Notices that came twice: {repeats}.")
