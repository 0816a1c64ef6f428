"""Load, call core, save. Transactions and locks live here."""
