"""Working out from a table's cells what its columns are, to offer to the user."""
