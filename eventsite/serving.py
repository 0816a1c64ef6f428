"""The web server, the Celery worker and beat, together in the foreground."""

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from waitress.server import create_server

from detection.core.errors import UserError
from eventsite import site_lock
from eventsite.embedded import postgres, valkey

logger = logging.getLogger(__name__)

WEB_THREADS = 8
MAX_UPLOAD_BYTES = 2 * 1024**3
WATCH_SECONDS = 3
CELERY_COMMANDS = (("worker", "--without-gossip", "--without-mingle"), ("beat",))


class Site(ExitStack):
    """Entering takes the port, so that a clash shows before any slow work."""

    def __init__(self, host: str, port: int) -> None:
        super().__init__()
        self._address = host, port
        self._children: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}

    def __enter__(self) -> Self:
        site_lock.refuse_if_held(settings.HOME, demo=settings.DEMO)
        host, port = self._address
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = socket.create_server((host, port), family=family)
        except (OSError, OverflowError) as error:
            raise UserError(f"cannot listen on port {port} ({error}); try --port") from error
        shown = "127.0.0.1" if host == "0.0.0.0" else f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS.append(shown)
        self.url = f"http://{shown}:{self._socket.getsockname()[1]}"
        self.enter_context(site_lock.holding(settings.HOME, self.url, demo=settings.DEMO))
        self.callback(self._end_children)
        for ending in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            signal.signal(ending, lambda *_: sys.exit())
        return self

    def run(self) -> None:
        """Serve until a signal comes, restarting any part that ends."""
        server = create_server(
            get_wsgi_application(),
            sockets=[self._socket],
            threads=WEB_THREADS,
            ident="eventsite",
            max_request_body_size=MAX_UPLOAD_BYTES,
        )
        threading.Thread(target=server.run, daemon=True).start()
        while True:
            if settings.EMBEDDED_DATABASE and not postgres.is_running(settings.HOME):
                postgres.start(settings.HOME)
            if settings.EMBEDDED_BROKER and not valkey.is_running(settings.HOME):
                valkey.start(settings.HOME)
            for command in CELERY_COMMANDS:
                self._keep_running(command)
            time.sleep(WATCH_SECONDS)

    def _keep_running(self, command: tuple[str, ...]) -> None:
        if child := self._children.get(command):
            if child.poll() is None:
                return
            logger.warning("Celery %s ended with %s; restarting", command[0], child.returncode)
        self._children[command] = subprocess.Popen(
            [sys.executable, "-m", "eventsite.celery_child", *command],
            cwd=Path(__file__).parent.parent,
            env=os.environ | {"EVENTSITE_HOME": str(settings.HOME)},
            stdin=subprocess.PIPE,
            stdout=sys.stderr,
            process_group=0,  # Ctrl-C reaches only this process, which ends them in order.
        )

    def _end_children(self) -> None:
        for child in self._children.values():
            child.communicate()
