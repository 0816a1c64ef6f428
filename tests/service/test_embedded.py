import os
import shutil
import signal
import socket

import pytest

from eventsite.embedded import layout, postgres, valkey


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


@pytest.mark.parametrize("action", [valkey.stop, valkey.start])
def test_a_valkey_whose_socket_was_cleaned_away_is_ended(tmp_path, action):
    valkey.start(tmp_path)
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(str(layout.valkey_socket(tmp_path)))
        client.sendall(b"PING\r\n")
        assert client.recv(9) == b"+PONG\r\n"
        shutil.rmtree(layout.valkey_socket(tmp_path).parent)
        action(tmp_path)
        assert client.recv(1, socket.MSG_DONTWAIT) == b""
    assert valkey.is_running(tmp_path) == (action is valkey.start)
    valkey.stop(tmp_path)
    shutil.rmtree(layout.valkey_socket(tmp_path).parent, ignore_errors=True)
