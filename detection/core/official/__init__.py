"""An agency's own counts: their rises, and how posts move beside them."""
