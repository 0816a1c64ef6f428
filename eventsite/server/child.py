"""An `eventsite` command that ends when its parent does, even if the parent is killed."""

import os
import subprocess
import sys
import threading
from pathlib import Path

from eventsite import cli


def start(*command: str, home: Path, **environment: str) -> subprocess.Popen[bytes]:
    """Start the command. `communicate` ends it."""
    return subprocess.Popen(
        [sys.executable, "-m", __name__, *command],
        cwd=Path(__file__).parents[2],
        env=os.environ | {"EVENTSITE_HOME": str(home), **environment},
        stdin=subprocess.PIPE,
        stdout=sys.__stderr__,
        process_group=0,  # Ctrl-C reaches only the parent, which ends its children in order.
    )


def _end_with_parent() -> None:
    """The parent holds the other end of standard input. All work is transactions, safe to cut."""
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    cli.main()
