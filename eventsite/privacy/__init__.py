"""Erasing and purging posts, and all that was made from them."""
