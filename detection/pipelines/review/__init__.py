"""What people decide about events: labels, overrules and triage."""
