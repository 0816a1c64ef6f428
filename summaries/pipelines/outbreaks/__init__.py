"""Outbreaks, from posts and watched news alike. Articles belong to this app, so this does."""
