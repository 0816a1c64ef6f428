"""Keyword groups, and the posts that match them."""
