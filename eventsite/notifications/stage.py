"""The two rounds of work: after each cycle, and every minute."""

from datetime import datetime

from eventsite.events import changes
from eventsite.notifications.admins import queue_warnings
from eventsite.notifications.delivery import deliver_due
from eventsite.notifications.handovers import queue_handovers
from eventsite.notifications.queueing import queue_stories


def announce(*, now: datetime) -> None:
    """Tell API clients and subscribers what the cycle has found."""
    changes.number_touches()
    queue_stories(now=now)
    deliver_due(now=now)


def watch(*, now: datetime) -> None:
    """Warn of trouble, tell new owners, and send the digests and retries that have come due."""
    queue_warnings(now=now)
    queue_handovers(now=now)
    deliver_due(now=now)
