"""Backup, restore and a full disk."""

import os
import shutil
import subprocess
from contextlib import suppress

import pytest

from eventsite.embedded import layout, postgres
from tests.service import scenario


@pytest.fixture(scope="module")
def disk(tmp_path_factory):
    """A small disk of its own, where mounting one is allowed."""
    folder = tmp_path_factory.mktemp("disk")
    subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", folder], capture_output=True
    )
    yield folder
    postgres.stop(folder / "home")
    shutil.rmtree(layout.socket_folder(folder / "home"), ignore_errors=True)
    if os.path.ismount(folder):
        subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture(scope="module")
def restored(servers, disk):
    """The environment of a new home, with embedded servers, filled from a backup."""
    servers.reset(servers.history)
    servers.run("backup", servers.folder / "backup")
    env = {"EVENTSITE_HOME": str(disk / "home"), "DATABASE_URL": ""}
    servers.run("restore", servers.folder / "backup", **env)
    return env


def test_a_restored_home_gives_identical_exports_and_is_not_restored_over(rig, restored):
    backup = rig.folder / "backup"
    assert backup.stat().st_mode & 0o077 == 0
    assert "already holds" in rig.fail("restore", backup, **restored)
    exports = rig.call(scenario.print_exports)
    assert "canal" in exports
    assert rig.call(scenario.print_exports, **restored) == exports


def test_a_full_disk_is_named_and_loses_nothing(rig, restored, disk):
    if not os.path.ismount(disk):
        pytest.skip("mounting a small disk needs root")
    before = rig.run("export_posts", **restored)
    with suppress(OSError), (disk / "ballast").open("wb", buffering=0) as ballast:
        while ballast.write(bytes(1 << 20)):
            pass
    assert "the disk is full" in rig.fail("import_posts", rig.news, **restored)
    (disk / "ballast").unlink()
    rig.run("import_posts", rig.news, **restored)
    after = rig.run("export_posts", **restored).splitlines()
    assert set(before.splitlines()) < set(after)
    assert len(after) == before.count("\n") + rig.news.read_text().count("\n") - 1
