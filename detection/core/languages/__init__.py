"""The supported languages, and what differs from one to another."""
