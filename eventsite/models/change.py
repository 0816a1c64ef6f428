"""The order in which events changed."""
