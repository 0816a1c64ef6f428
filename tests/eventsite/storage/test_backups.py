import pytest

from detection.core.errors import UserError
from eventsite.events import changes
from eventsite.notifications.stage import watch
from eventsite.privacy import retention
from eventsite.storage import backups
from tests.study import NOW


def test_an_installation_that_has_only_run_is_empty(study):
    study.detect()
    retention.purge_due(now=NOW)
    watch(now=NOW)
    changes.since(None, limit=1)
    assert backups.held() == []
    study.watch()
    assert "keyword groups" in backups.held()


def test_no_file_is_replaced_and_none_but_a_backup_restored(db, tmp_path):
    posts = tmp_path / "posts.csv"
    posts.write_text("created_at,text\n")
    with pytest.raises(UserError, match="already exists"):
        backups.write(posts)
    with pytest.raises(UserError, match="not a backup"):
        backups.restore(posts)
    assert posts.read_text() == "created_at,text\n"
