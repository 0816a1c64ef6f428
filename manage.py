#!/usr/bin/env python3
"""The `eventsite` command, for use inside a checkout."""

from eventsite.cli import main

if __name__ == "__main__":
    main()
