import django.contrib.postgres.fields
import django.contrib.postgres.indexes
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("summaries", "0001_first_release")]

    operations = [
        migrations.RemoveField("summary", "is_telling"),
        migrations.AddField(
            "summary",
            "what",
            models.TextField(default="", help_text="The title without its place."),
        ),
        migrations.AddField(
            "summary",
            "place",
            models.JSONField(null=True, help_text="A `Place`: where it happened, if anywhere."),
        ),
        migrations.AddField(
            "summary",
            "lies_in",
            django.contrib.postgres.fields.ArrayField(
                models.TextField(),
                default=list,
                help_text="The full names of the place and all round it.",
            ),
        ),
        migrations.AddField(
            "summary",
            "quotes",
            models.JSONField(default=list, help_text="Posts fit to stand for it, best first."),
        ),
        migrations.AddIndex(
            "summary",
            django.contrib.postgres.indexes.GinIndex(fields=["lies_in"], name="summary_lies_in"),
        ),
        # The next cycle makes them again. Those of purged days keep their titles and terms.
        migrations.RunSQL("UPDATE summaries_summary SET is_stale = true", migrations.RunSQL.noop),
    ]
