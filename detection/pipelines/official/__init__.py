"""Storing and watching an agency's own counts."""
