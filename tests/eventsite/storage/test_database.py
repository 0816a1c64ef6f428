import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from detection.core.errors import UserError
from eventsite.storage import database


def test_a_later_versions_database_is_refused(db):
    MigrationRecorder(connection).record_applied("detection", "9999_from_the_future")
    with pytest.raises(UserError, match="later version"):
        database.prepare()
