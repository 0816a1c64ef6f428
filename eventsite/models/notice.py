"""Subscriptions and their notices."""
