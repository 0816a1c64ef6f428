import pytest
from django.core.cache import cache

from tests.clients import client_as


@pytest.fixture
def api(db):
    cache.clear()
    return client_as("client")
