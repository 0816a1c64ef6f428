from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from detection.core.errors import UserError
from eventsite.management.base import DatabaseCommand
from eventsite.models import Token
from eventsite.models.token import MAX_NAME_CHARACTERS


class Command(DatabaseCommand):
    help = "Print a new API token for the user, who is created as a viewer if new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", metavar="USER")
        parser.add_argument("--name", default="", help="what the token is for")

    def handle(self, **options: Any) -> None:
        if len(options["name"]) > MAX_NAME_CHARACTERS:
            raise UserError(f"--name: at most {MAX_NAME_CHARACTERS} characters")
        name = options["user"]
        if not (user := User.objects.filter(username=name).first()):
            if twin := User.objects.filter(username__iexact=name).first():
                raise UserError(f"nobody is called {name!r}; did you mean {twin.username!r}?")
            user = User(username=name)
            user.set_unusable_password()
            try:
                user.full_clean()
            except ValidationError as error:
                raise UserError(f"{name!r}: {' '.join(error.messages)}") from error
            user.save()
        if not user.is_active:
            raise UserError(f"{name!r} is deactivated, so a token would not work")
        self.stdout.write(Token.issue(user, options["name"]))
