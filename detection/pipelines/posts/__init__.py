"""Storing, reading back and removing posts."""
