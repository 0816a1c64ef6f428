from django.db import migrations, models

import detection.models.installation

_HELP = "The version of the matcher that made the matches."


class Migration(migrations.Migration):
    """A database that exists gets version 0, so its next detection matches its posts again."""

    dependencies = [("detection", "0005_voices")]

    operations = [
        migrations.AddField("installation", "matcher_version", models.IntegerField(default=0)),
        migrations.AlterField(
            "installation",
            "matcher_version",
            models.IntegerField(
                default=detection.models.installation.matcher_version, help_text=_HELP
            ),
        ),
    ]
