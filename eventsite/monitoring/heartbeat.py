"""Files whose age tells a container's health check that a process is still going round."""

from contextlib import suppress

from django.conf import settings

from eventsite.embedded import layout


def touch(name: str) -> None:
    """On a full disk the file grows old, which is the right report."""
    with suppress(OSError):
        layout.make_home(settings.HOME)
        (settings.HOME / f"{name}.alive").touch()
