"""Tables that belong to the site as a whole, one concept a file."""

from eventsite.models import job, visit  # noqa: F401
from eventsite.models.change import Change, ChangeLog, Touch
from eventsite.models.notice import Alert, Mention, Notice, Subscription
from eventsite.models.token import Token, digest

__all__ = [
    "Alert",
    "Change",
    "ChangeLog",
    "Mention",
    "Notice",
    "Subscription",
    "Token",
    "Touch",
    "digest",
]
