from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from detection.core.errors import UserError
from eventsite.management.base import DatabaseCommand, say
from eventsite.models import Token


class Command(DatabaseCommand):
    help = "End all of a user's API tokens, or those with one name."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", metavar="USER")
        parser.add_argument("--name", help="only tokens created with this name")

    def handle(self, **options: Any) -> None:
        user, name = options["user"], options["name"]
        tokens = Token.objects.filter(user__username=user)
        if name is not None:
            tokens = tokens.filter(name=name)
        if not (ended := tokens.revoke(now=timezone.now())):
            raise UserError(f"{user!r} has no live token" + (f" named {name!r}" if name else ""))
        say(f"Tokens revoked: {ended}.")
