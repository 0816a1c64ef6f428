from django.db import migrations, models

# A purge takes all the top posts, after which only the title shows that it has terms.
FILL = """
    UPDATE summaries_summary SET is_telling = true
    FROM detection_event event JOIN detection_area area ON area.id = area_id
    WHERE event.id = event_id AND (
        summary_top <> '[]' OR strpos(title, ': ') > 0
        OR kind = 'topic' AND title NOT IN (area.name, 'Topic everywhere')
    )
"""


class Migration(migrations.Migration):
    dependencies = [("summaries", "0006_topics")]

    operations = [
        migrations.AddField(
            model_name="summary",
            name="is_telling",
            field=models.BooleanField(default=False, help_text="Whether the title has terms."),
        ),
        migrations.AddField(
            model_name="summary",
            name="basis",
            field=models.TextField(
                default="", help_text="A digest of its posts, names and method."
            ),
        ),
        migrations.RunSQL(FILL, migrations.RunSQL.noop),
    ]
