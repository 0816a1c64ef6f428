import pytest
from django.contrib.auth.models import User

from eventsite.accounts.roles import Role, set_role


@pytest.fixture
def annotator(db, client):
    """Signed in on `client`."""
    user = User.objects.create(username="ann")
    set_role(user, Role.ANNOTATOR)
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return user
