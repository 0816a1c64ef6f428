import os

import pytest

from detection.core.errors import UserError
from eventsite.storage import backups


def test_where_a_draft_needs_a_name_it_becomes_the_backup_or_goes(db, tmp_path, monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    backups.write(tmp_path / "whole")
    monkeypatch.setattr(backups, "_program", lambda name: "false")
    with pytest.raises(UserError, match="not written"):
        backups.write(tmp_path / "failed")
    assert list(tmp_path.iterdir()) == [tmp_path / "whole"]
    assert (tmp_path / "whole").read_bytes().startswith(b"PGDMP")
    assert (tmp_path / "whole").stat().st_mode & 0o077 == 0
