"""Guarded connections, for collectors, feeds and webhooks alike."""
