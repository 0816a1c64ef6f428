"""Run a command, and write its seconds and peak memory to a file.

A child's peak counts its parent's memory at the start, so the parent must be this small.
"""

import os
import sys
import time

if __name__ == "__main__":
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
    seconds = time.perf_counter() - started
    megabytes = usage.ru_maxrss / (2**10 if sys.platform == "linux" else 2**20)
    with open(sys.argv[1], "w") as figures:  # noqa: PTH123
        print(seconds, megabytes, file=figures)
    sys.exit(bool(status))
