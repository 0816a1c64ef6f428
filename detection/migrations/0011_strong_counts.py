from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("detection", "0010_undone_labels"),
    ]

    operations = [
        migrations.AlterField(
            model_name="scoreblock",
            name="figures",
            field=models.BinaryField(
                help_text="Each of the figures of `SeriesDays`, for every day: little-endian float32."
            ),
        ),
        # The new figure is NaN on each of the 28 days, until the next detection scores them again.
        migrations.RunSQL(
            "UPDATE detection_scoreblock SET figures = figures || decode(repeat('0000c07f', 28), 'hex')",
            "UPDATE detection_scoreblock SET figures = substring(figures FOR 448)",
        ),
    ]
