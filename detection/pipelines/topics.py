"""From stored posts to topics, and from topics to events."""

from datetime import datetime

from detection.core.method import Method


def detect_topics(method: Method, *, now: datetime) -> None:
    """Cluster the posts that have not been clustered."""
