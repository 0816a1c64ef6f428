"""An `eventsite` command that ends when `serve` does, even if `serve` is killed."""

import os
import threading

from eventsite import cli


def _end_with_parent() -> None:
    """The parent holds the other end of standard input. All work is transactions, safe to cut."""
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    cli.main()
