"""Tables that belong to the site as a whole, one concept a file."""

from eventsite.models import change, job, notice, visit  # noqa: F401
from eventsite.models.token import Token, digest

__all__ = ["Token", "digest"]
