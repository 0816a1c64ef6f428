from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("summaries", "0005_outbreaks"),
    ]

    operations = [
        # The next poll then fetches each feed whole, and finds its latest headlines.
        migrations.RunSQL("UPDATE summaries_feed SET conditions = '{}'", migrations.RunSQL.noop),
        migrations.AddField(
            model_name="feed",
            name="latest",
            field=models.JSONField(default=list, help_text="Its newest titles, links and times."),
        ),
    ]
