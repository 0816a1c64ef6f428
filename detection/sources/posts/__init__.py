"""Text columns to a typed batch of posts."""
