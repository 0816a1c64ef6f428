"""Slow work that someone starts from a page, done by a worker."""
