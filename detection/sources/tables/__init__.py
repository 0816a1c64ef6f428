"""A table in any format, as batches of text columns."""
