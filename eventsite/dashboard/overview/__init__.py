"""The parts of the first page: the list, the map and the state of the data."""
