"""The site's advisory locks."""

SCHEMA = "schema"
FIRST_ADMIN = "first admin"
NOTICES = "notices"
CYCLE = "cycle"
FORM = "form"  # Followed by the address or the hash of the request.
JOBS = "jobs"
PURGE = "purge"
