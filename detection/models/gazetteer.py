"""The places that an installation follows and knows."""
