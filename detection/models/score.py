"""What the detector made of each day, and what it had learned by then."""

from datetime import date

from django.db import models

BLOCK_DAYS = 28


def block_of(day: date) -> int:
    return day.toordinal() // BLOCK_DAYS


class ScoreBlock(models.Model):
    """Four weeks of one series. With no row, nothing is known of them."""

    pk = models.CompositePrimaryKey("group", "area", "block")
    group = models.ForeignKey(
        "KeywordGroup", models.DO_NOTHING, db_constraint=False, db_index=False
    )
    area = models.ForeignKey("Area", models.DO_NOTHING, db_constraint=False, db_index=False)
    block = models.IntegerField(db_index=True, help_text="Its days' ordinals, divided by 28.")
    figures = models.BinaryField(
        help_text="Each of the figures of `SeriesDays`, for every day: little-endian float32."
    )


class Checkpoint(models.Model):
    """Part of the calibrated detector's memory as a block began, so that history is not scored
    again. With thousands of areas, the whole is more than one row can hold.
    """

    pk = models.CompositePrimaryKey("block", "name")
    block = models.IntegerField()
    name = models.TextField()
    array = models.BinaryField()


class CheckedAlarm(models.Model):
    """What an alarm's posts were found to show, so that scoring a day again need not read them."""

    digest = models.TextField(primary_key=True, help_text="Of all that the finding depends on.")
    source = models.TextField()
    end = models.DateField(db_index=True)
    set_aside = models.TextField()
