from django.db import migrations, models

# Clients now see an event's owner, by name, so the changes feed must report it.
TOUCH_ON_OWNER = """
    CREATE OR REPLACE TRIGGER touch_events AFTER INSERT OR UPDATE OR DELETE ON detection_triage
    FOR EACH ROW EXECUTE FUNCTION
        touch_events('SELECT $1.event_id', 'version', 'given_by_id', 'is_owner_told');

    CREATE TRIGGER touch_events AFTER UPDATE ON auth_user
    FOR EACH ROW WHEN (OLD.username <> NEW.username) EXECUTE FUNCTION
        touch_events('SELECT event_id FROM detection_triage WHERE owner_id = $1.id');

    INSERT INTO eventsite_touch (event_id) SELECT id FROM detection_event
"""


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("eventsite", "0006_official_counts"),
    ]

    operations = [
        migrations.RunSQL(TOUCH_ON_OWNER),
        migrations.AddField(
            model_name="notice",
            name="event_id",
            field=models.BigIntegerField(help_text="The event that was handed over.", null=True),
        ),
        migrations.AddField(
            model_name="notice",
            name="given_by",
            field=models.TextField(db_default="", default="", help_text="Who handed it over."),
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
                ]
            ),
        ),
        migrations.AlterField(
            model_name="notice",
            name="kind",
            field=models.TextField(
                choices=[
                    ("story", "Story"),
                    ("digest", "Digest"),
                    ("warning", "Warning"),
                    ("handover", "An event given to you"),
                    ("test", "Test"),
                ]
            ),
        ),
    ]
