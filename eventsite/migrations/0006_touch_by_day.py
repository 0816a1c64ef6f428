from django.db import migrations

FUNCTION = """
    CREATE OR REPLACE FUNCTION touch_events_quoting() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        WITH days AS (SELECT DISTINCT created_at::date AS day FROM deleted),
        near AS MATERIALIZED (
            SELECT DISTINCT id FROM days
            JOIN detection_event ON "end" >= day - 1 AND start <= day + 1
        )
        INSERT INTO eventsite_touch (event_id)
        SELECT DISTINCT event_id
        FROM near JOIN summaries_summary ON event_id = near.id,
            jsonb_array_elements(gist_top || summary_top) AS key
        WHERE (key ->> 1)::bigint IN (SELECT id FROM deleted);
        RETURN NULL;
    END $$
"""


class Migration(migrations.Migration):
    """Look for a deleted post in the summaries of its own day, not of every later one too."""

    dependencies = [("eventsite", "0005_jobs_and_visits")]

    operations = [migrations.RunSQL(FUNCTION, migrations.RunSQL.noop)]
