"""Choosing the private hosts that feeds, collectors and webhooks may reach."""

from detection.core.errors import UserError
from detection.models.source import AllowedHost
from detection.sources.http import guard


def allow(host: str) -> None:
    AllowedHost.objects.get_or_create(name=guard.host_entry(host))


def refuse(host: str) -> None:
    if not AllowedHost.objects.filter(name=guard.host_entry(host)).delete()[0]:
        raise UserError(f"{host}: not an allowed host")
