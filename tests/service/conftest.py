"""Real processes, on a PostgreSQL and a Valkey that are started apart from them."""

import pytest

from tests.service.rig import Rig


@pytest.fixture(scope="session")
def servers(tmp_path_factory):
    with Rig(tmp_path_factory.mktemp("service")) as rig:
        yield rig


@pytest.fixture
def rig(servers):
    yield servers
    servers.end_processes()
