from django.db import migrations, models


class Migration(migrations.Migration):
    """Checkpoints only save time: the next detection scores from the start and makes new ones."""

    dependencies = [("detection", "0015_late_changes")]

    operations = [
        migrations.DeleteModel("Checkpoint"),
        migrations.CreateModel(
            "Checkpoint",
            [
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "block",
                        "name",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("block", models.IntegerField()),
                ("name", models.TextField()),
                ("array", models.BinaryField()),
            ],
        ),
    ]
