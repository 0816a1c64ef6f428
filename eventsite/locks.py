"""The site's advisory locks."""

SCHEMA = "schema"
FIRST_ADMIN = "first admin"
NOTICES = "notices"
CYCLE = "cycle"
JOBS = "jobs"
PURGE = "purge"
