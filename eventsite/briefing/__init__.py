"""The briefing for the morning meeting, as a page, a file, an e-mail and an API resource."""
