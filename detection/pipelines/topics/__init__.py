"""From stored posts to clusters, and from clusters to topics."""
