"""The tests run in a home of their own, on a real PostGIS and a real broker."""

import os
import shutil
import socket
import tempfile

import django
import pytest
from django.utils import translation
from hypothesis import settings as hypothesis_settings

for name in [name for name in os.environ if name.startswith("EVENTSITE_")]:
    del os.environ[name]
HOME = tempfile.mkdtemp(prefix="eventsite-tests-")
os.environ.update(EVENTSITE_HOME=HOME, DJANGO_SETTINGS_MODULE="eventsite.settings")
django.setup()

hypothesis_settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, max_examples=40
)
hypothesis_settings.load_profile("quick")


def pytest_configure():
    """No test cuts the power or guesses at a password's hash."""
    from django.conf import settings

    from eventsite.embedded import postgres

    postgres.SETTINGS["fsync"] = "off"
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def pytest_xdist_setupnodes():
    """With this inherited, each process would load settings before it has a home of its own."""
    del os.environ["DJANGO_SETTINGS_MODULE"]


def pytest_unconfigure():
    from django.conf import settings

    from eventsite.embedded import layout, postgres

    postgres.stop(settings.HOME)
    for folder in (layout.socket_folder(settings.HOME), HOME):
        shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    from eventsite.storage import database

    database.start()


@pytest.fixture
def rejected_folder(settings):
    """Where commands save rejected rows, with nothing left from another test."""
    folder = settings.HOME / "rejected"
    shutil.rmtree(folder, ignore_errors=True)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture(autouse=True)
def stay_on_this_machine(monkeypatch):
    connect = socket.socket.connect

    def guarded(self, address):
        assert self.family == socket.AF_UNIX or address[0] in ("127.0.0.1", "::1"), address
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", guarded)


@pytest.fixture(autouse=True)
def forget_the_last_requests_language():
    translation.deactivate()


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a file, and return it as an InputFile."""
    from detection.sources.files.input_file import InputFile

    def write(content, name="posts.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return InputFile(path, **options)

    return write


@pytest.fixture
def study(db, tmp_path):
    from tests.study import Study

    return Study(tmp_path)


@pytest.fixture
def signed_in(db):
    """Return a client signed in as a new person with this role."""
    from django.contrib.auth.models import User
    from django.test import Client

    from eventsite.accounts.roles import Role, set_role

    def signed_in(role, name=None):
        client = Client()
        client.user = User(username=name or role)
        set_role(client.user, Role[role.upper()])
        client.force_login(client.user)
        return client

    return signed_in


@pytest.fixture
def feed_server():
    from tests.feed_server import serving_feeds

    with serving_feeds() as server:
        yield server
