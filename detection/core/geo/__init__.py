"""Places: the gazetteer, and finding its names in text."""
