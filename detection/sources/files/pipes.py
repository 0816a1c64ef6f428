"""Standard input and other pipes."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from detection.core.errors import UserError


@contextmanager
def copied(pipe: IO[bytes], name: str) -> Iterator[Path]:
    """Yield a private file of what the pipe holds.

    Zip, Parquet and XLSX are read from their ends, and an import must not hold its lock while it
    waits for another program.
    """
    with tempfile.NamedTemporaryFile(prefix="eventsite-") as copy:
        room_bytes = shutil.disk_usage(copy.name).free // 2
        while data := pipe.read(1 << 20):
            if copy.tell() + len(data) > room_bytes:
                raise UserError(f"{name}: over half the free space in TMPDIR; name the file itself")
            copy.write(data)
        copy.flush()
        yield Path(copy.name)
