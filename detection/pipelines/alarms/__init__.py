"""From matches to daily counts, and from counts to alarms."""
