"""Installing the servers' programs from conda-forge, once for each user."""

import asyncio
import hashlib
import os
import shutil
import sys
from pathlib import Path

from filelock import FileLock

from detection.core.errors import UserError
from eventsite.embedded import layout

# Stored data depends on PostgreSQL's major version. Later patch releases are welcome.
PACKAGES = ("postgresql 18.*", "postgis 3.6.*", "valkey-server 9.*")


def program(name: str) -> Path:
    """Return the path of one of the servers' programs, installing them if need be."""
    version = hashlib.sha256(" ".join(PACKAGES).encode()).hexdigest()[:8]
    prefix = layout.cache_folder() / f"runtime-{version}"
    ready = prefix / "ready"
    if not ready.exists():
        # As root, the programs are run by another user, who must be able to read them.
        umask = os.umask(0o022)
        try:
            prefix.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(prefix.with_suffix(".lock")):
                if not ready.exists():
                    _install(prefix)
                    ready.touch()
        finally:
            os.umask(umask)
    return prefix / "bin" / name


def _install(prefix: Path) -> None:
    import rattler

    async def solve_and_install() -> None:
        records = await rattler.solve(
            ["conda-forge"],
            PACKAGES,
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)

    print(f"Installing PostgreSQL, PostGIS and Valkey into {prefix} ...", file=sys.stderr)
    downloads = prefix.with_suffix(".downloads")
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        asyncio.run(solve_and_install())
    except Exception as error:  # Rattler's errors have no base class of their own.
        raise UserError(
            f"could not install the servers from conda-forge ({' '.join(str(error).split())}). "
            "To use your own, set DATABASE_URL and CELERY_BROKER_URL"
        ) from error
    finally:
        shutil.rmtree(downloads, ignore_errors=True)
