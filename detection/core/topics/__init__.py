"""Keyword-free events: online clustering and its features (Alsaedi, Burnap and Rana 2016)."""
