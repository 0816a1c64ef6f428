"""Logs, metrics, health checks and what has stopped working."""
