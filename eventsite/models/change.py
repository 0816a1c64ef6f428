"""The order in which events changed. No foreign key here can make a writer wait."""

import secrets

from django.db import models


def new_log_name() -> str:
    return secrets.token_hex(4)


class Touch(models.Model):
    """Added by a trigger when something that a client sees of an event is written."""

    event_id = models.BigIntegerField()


class Change(models.Model):
    """An event's latest change."""

    event_id = models.BigIntegerField(primary_key=True)
    position = models.BigIntegerField(unique=True)


class ChangeLog(models.Model):
    """The only row. Whoever numbers changes locks it."""

    name = models.TextField(default=new_log_name, help_text="In every cursor; new after a restore.")
    last_position = models.BigIntegerField(default=0)

    @classmethod
    def load(cls) -> "ChangeLog":
        return cls.objects.get_or_create(pk=1)[0]
