import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("detection", "0011_strong_counts"),
    ]

    operations = [
        migrations.CreateModel(
            name="Piece",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "offered_by",
                    models.IntegerField(
                        help_text="The database process that waits for the result."
                    ),
                ),
                ("time_zone", models.TextField()),
                ("kind", models.TextField(help_text="The dotted name of a `Work` class.")),
                ("work", models.BinaryField()),
                (
                    "item",
                    models.BinaryField(help_text="Null once a worker has tried it.", null=True),
                ),
                ("result", models.BinaryField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="WaitingDelivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("contents", models.BinaryField(help_text="A packed `inbox.Received`.")),
                (
                    "post_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), size=None
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="waiting",
                        to="detection.source",
                    ),
                ),
            ],
            options={
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(
                        fastupdate=False, fields=["post_ids"], name="waiting_posts"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="CheckedAlarm",
            fields=[
                (
                    "digest",
                    models.TextField(
                        help_text="Of all that the finding depends on.",
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("source", models.TextField()),
                ("end", models.DateField(db_index=True)),
                ("set_aside", models.TextField()),
            ],
        ),
        # Compressing a batch of posts would take longer than sending it.
        migrations.RunSQL(
            """
            ALTER TABLE detection_piece SET UNLOGGED, ALTER work SET STORAGE EXTERNAL,
                ALTER item SET STORAGE EXTERNAL, ALTER result SET STORAGE EXTERNAL
            """,
            migrations.RunSQL.noop,
        ),
    ]
