"""Real commands in homes of their own, on the embedded servers."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.study import KEYWORDS, background, burst, news_on, write_posts

ROOT = Path(__file__).parents[2]


class Installation:
    def __init__(self, home):
        self.home = home
        inherited = {
            k: v for k, v in os.environ.items() if not k.endswith(("DATABASE_URL", "BROKER_URL"))
        }
        self.env = inherited | {"EVENTSITE_HOME": str(home), "EVENTSITE_TILE_URL": ""}

    def start(self, *arguments, **env):
        return subprocess.Popen(
            [sys.executable, ROOT / "manage.py", *map(str, arguments)],
            env=self.env | env,
            cwd=self.home.parent,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, *arguments, **env):
        """Return standard output."""
        process = self.start(*arguments, **env)
        out, errors = process.communicate(timeout=180)
        assert process.returncode == 0, errors
        return out

    def fail(self, *arguments, **env):
        """Return the one line of an expected failure."""
        process = self.start(*arguments, **env)
        out, errors = process.communicate(timeout=180)
        assert (process.returncode, out, errors.count("\n")) == (1, "", 1), errors
        return errors

    @contextmanager
    def serving(self, command="serve", **env):
        """Yield the process, with the address that it printed as `link`."""
        process = self.start(command, "--port", "0", **env)
        try:
            line = next((line for line in process.stdout if "http://" in line), None)
            assert line, process.stderr.read()
            process.link = line[line.index("http://") :].strip()
            process.site = "/".join(process.link.split("/")[:3])
            yield process
        finally:
            process.terminate()
            process.communicate(timeout=60)

    @staticmethod
    def wait_for(condition):
        deadline = time.monotonic() + 120
        while not (result := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.2)
        return result


@pytest.fixture
def installation(tmp_path):
    # A private folder, with a name that would upset a socket path or a shell.
    (tmp_path / "private").mkdir(mode=0o700)
    installation = Installation(tmp_path / "private" / ("my home, " + "long " * 20 + "é"))
    yield installation
    installation.run("stop")


@pytest.fixture
def files(tmp_path):
    """A flood in Leeds on 21 March 2021."""
    write_posts(tmp_path / "posts.csv", background(range(24)) + burst(20))
    (tmp_path / "keywords.csv").write_text(KEYWORDS)
    (tmp_path / "news.csv").write_text(news_on(20))
    return {name: tmp_path / f"{name}.csv" for name in ("posts", "keywords", "news")}
