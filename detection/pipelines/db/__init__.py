"""What every pipeline needs of the database: COPY, locks and overlapping steps."""
