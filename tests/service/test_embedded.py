import os
import signal

from eventsite.embedded import postgres


def test_a_server_whose_shutdown_hangs_is_still_stopped_and_loses_nothing(rig, monkeypatch):
    monkeypatch.setattr(postgres, "FAST_SHUTDOWN_SECONDS", 0.2)
    rig.reset()
    rig.sql("CREATE TABLE kept AS SELECT 7")
    ((pid,),) = rig.sql("SELECT pid FROM pg_stat_activity WHERE backend_type = 'checkpointer'")
    os.kill(pid, signal.SIGSTOP)
    postgres.stop(rig.home)
    assert not postgres.is_running(rig.home)
    rig.start_servers()
    assert rig.sql("SELECT * FROM kept") == [(7,)]
