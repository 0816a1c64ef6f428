"""Outside formats to batches: Polars frames whose rows carry `row`, `line` and `problem`."""
