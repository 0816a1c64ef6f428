import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("eventsite", "0008_submissions"),
    ]

    operations = [
        migrations.CreateModel(
            name="ThresholdTrial",
            fields=[
                ("false_events_per_month", models.FloatField(primary_key=True, serialize=False)),
                (
                    "basis",
                    models.TextField(
                        help_text="A digest of the settings and alarms that it started from."
                    ),
                ),
                ("event_count", models.IntegerField(help_text="Keyword events, stored or not.")),
                (
                    "listed_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        help_text="Stored alarms that were events, or merged into one.",
                        size=None,
                    ),
                ),
                (
                    "raised_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        help_text="Those, and the others that did more than repeat one.",
                        size=None,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="subscription",
            name="wants_nationwide",
            field=models.BooleanField(
                db_default=True,
                default=True,
                help_text="Whether a rise everywhere reaches its `areas`.",
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.TextField(
                choices=[
                    ("posts", "Import posts"),
                    ("news", "Import news"),
                    ("read_feeds", "Read news feeds"),
                    ("undo_import", "Undo an import"),
                    ("counts", "Import official counts"),
                    ("keyword_file", "Import keyword groups"),
                    ("keyword_group", "Change a keyword group"),
                    ("shipped_groups", "Add the shipped groups"),
                    ("stop_group", "Stop watching"),
                    ("area_file", "Import areas"),
                    ("build_areas", "Build areas"),
                    ("retrain_filter", "Retrain a filter"),
                    ("adopt_filter", "Adopt a version of a filter"),
                    ("roll_back_filter", "Roll a filter back"),
                    ("place_again", "Place stored posts again"),
                    ("detect", "Find events again"),
                    ("try_thresholds", "Try each threshold"),
                ]
            ),
        ),
    ]
