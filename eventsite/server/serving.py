"""The web server, with the processes that work beside it, in the foreground."""

import logging
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from typing import Any, Self

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connection
from django.utils import timezone
from waitress.server import create_server

from detection.core.errors import UserError
from eventsite.embedded import postgres, valkey
from eventsite.server import site_lock
from eventsite.server.child import start as start_child
from eventsite.settings import environment

logger = logging.getLogger(__name__)

Arguments = tuple[str, ...]

WEB_THREADS = 8
MAX_UPLOAD_BYTES = 2 * 1024**3
RESTART_SECONDS = 3
WATCH_SECONDS = 60
CELERY: tuple[Arguments, ...] = (("serve", "--only", "worker"), ("serve", "--only", "beat"))
COLLECTOR: Arguments = ("collect",)


class Site(ExitStack):
    """Entering takes the port, so that a clash shows before any slow work."""

    def __init__(self, host: str, port: int) -> None:
        super().__init__()
        self._address = host, port
        self._children: dict[Arguments, subprocess.Popen[bytes]] = {}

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
        if settings.DEMO or not environment.site_url():
            settings.SITE_URL = f"http://{shown}:{self._socket.getsockname()[1]}"
        self.url = settings.SITE_URL
        self.enter_context(site_lock.holding(settings.HOME, self.url, demo=settings.DEMO))
        self.callback(self._end_children)
        for ending in (signal.SIGTERM, signal.SIGINT):
            signal.signal(ending, lambda *_: sys.exit())
        return self

    def run(self, *, alone: bool = False) -> None:
        """Serve until a signal comes, restarting any embedded server or command that ends."""
        server = create_server(
            get_wsgi_application(),
            sockets=[self._socket],
            threads=WEB_THREADS,
            ident="eventsite",
            max_request_body_size=MAX_UPLOAD_BYTES,
            **proxy_options(),
        )
        threading.Thread(target=server.run, daemon=True).start()
        threading.Thread(target=_keep_watch, daemon=True).start()
        beside = () if alone else CELERY if settings.DEMO else (*CELERY, COLLECTOR)
        start_embedded()
        while True:
            for command in beside:
                self._keep_running(command)
            time.sleep(RESTART_SECONDS)
            try:
                start_embedded()
            except (UserError, OSError) as error:  # A full disk, say, which someone may yet clear.
                logger.error("%s", error)

    def _keep_running(self, command: Arguments) -> None:
        if child := self._children.get(command):
            if child.poll() is None:
                return
            logger.warning("`%s` ended with %s; restarting", " ".join(command), child.returncode)
        self._children[command] = start_child(*command, home=settings.HOME, EVENTSITE_URL=self.url)

    def _end_children(self) -> None:
        for child in self._children.values():
            child.communicate()


def start_embedded() -> None:
    if settings.EMBEDDED_DATABASE and not postgres.is_running(settings.HOME):
        postgres.start(settings.HOME)
    if settings.EMBEDDED_BROKER and not valkey.is_running(settings.HOME):
        valkey.start(settings.HOME)


def proxy_options() -> dict[str, Any]:
    """In production a request came over TLS unless the proxy says not, so no redirect can loop."""
    if not settings.HTTPS:
        return {}
    return {
        "url_scheme": "https",
        "trusted_proxy": settings.TRUSTED_PROXY,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }


def _keep_watch() -> None:
    """This runs beside the web server, since the trouble may be that no worker is left."""
    while True:
        time.sleep(WATCH_SECONDS)
        try:
            from eventsite.notifications.stage import watch

            watch(now=timezone.now())
        except Exception:
            logger.exception("could not look for trouble")
        finally:
            connection.close()
