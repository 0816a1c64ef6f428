"""Where posts are from: the region, the gazetteer and the areas."""
