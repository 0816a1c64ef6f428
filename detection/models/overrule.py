"""People's decisions on alarms that were set aside."""

from django.db import models


class Overrule(models.Model):
    """This alarm is an event, whatever reason there is to set it aside. Its history says who."""

    event = models.OneToOneField("Event", models.PROTECT, primary_key=True)
