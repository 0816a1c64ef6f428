"""Explaining every topic event that has changed."""

from detection.core.method import Method


def summarise_topics(method: Method) -> None:
    """Give each changed topic its summary and timeline."""
