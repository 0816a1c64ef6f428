"""Voices beside each count of posts. The next detection counts the kept days again."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("detection", "0004_sources_apart"),
    ]

    operations = [
        migrations.AddField(
            model_name="dailycount",
            name="voice_count",
            field=models.IntegerField(
                help_text="Each author, copied text and campaign once. If null, the posts.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="day",
            name="voice_count",
            field=models.IntegerField(
                help_text="The main source's posts less repeats. If null, all of them.",
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="event",
            name="set_aside",
            field=models.TextField(
                choices=[
                    ("few_people", "A few accounts wrote most of the rise"),
                    ("copies", "Most of the rise is copied text"),
                    ("campaign", "Most of the rise is a coordinated campaign"),
                    ("unsigned", "One or two people may have written these unsigned posts"),
                    ("no_subject", "The rise is weak, and its posts share only the keyword"),
                    ("local", "Local events account for the rise"),
                    ("nationwide", "It is part of a rise everywhere"),
                ],
                default="",
                help_text="Why the alarm is no event however strong, if so.",
            ),
        ),
        migrations.RunSQL(
            """
            UPDATE detection_day SET is_stale = true
            WHERE NOT EXISTS (SELECT FROM detection_retention WHERE day < first_kept_day)
            """,
            migrations.RunSQL.noop,
        ),
    ]
