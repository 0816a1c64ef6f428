from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("summaries", "0003_recorded_imports")]

    operations = [
        migrations.AddField(
            "summary",
            "common_words",
            models.JSONField(default=list, help_text="Its commonest stems, in order."),
        ),
    ]
