"""Print the plain loop's posts a second on a file. Nothing that it stores is kept."""

import sys
import time
from pathlib import Path

import django

MOST_POSTS = 50_000


def main(path: Path, posts: int) -> None:
    django.setup()
    from django.db import transaction

    from benchmarks.plain_loop import import_plainly

    with transaction.atomic():
        started = time.perf_counter()
        import_plainly(path, posts)
        print(posts / (time.perf_counter() - started))
        transaction.set_rollback(True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), min(int(sys.argv[2]), MOST_POSTS))
