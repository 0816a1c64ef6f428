from django.db import migrations

FUNCTION = """
    CREATE OR REPLACE FUNCTION touch_events_quoting() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        WITH days AS (SELECT DISTINCT created_at::date AS day FROM deleted),
        near AS MATERIALIZED (
            SELECT DISTINCT id FROM days
            JOIN detection_event ON "end" >= day - 1 AND start <= day + 1
        ),
        quoted AS MATERIALIZED (
            SELECT event_id, (key ->> 1)::bigint AS id
            FROM near JOIN summaries_summary ON event_id = near.id,
                jsonb_array_elements(gist_top || summary_top) AS key
        )
        -- INTERSECT reads a purge's millions of rows once, where a join may do so for each key.
        INSERT INTO eventsite_touch (event_id)
        SELECT DISTINCT event_id FROM quoted
        WHERE id = ANY(ARRAY(SELECT id FROM quoted INTERSECT SELECT id FROM deleted));
        RETURN NULL;
    END $$
"""

SUMMARIES = """
    CREATE OR REPLACE TRIGGER touch_events AFTER INSERT OR UPDATE OR DELETE ON summaries_summary
    FOR EACH ROW EXECUTE FUNCTION touch_events(
        'SELECT $1.event_id', 'event_revision', 'is_stale', 'profile', 'basis', 'is_telling'
    )
"""


class Migration(migrations.Migration):
    """Look for a deleted post in the summaries of its own day, not of every later one too.

    A summary's `basis` and `is_telling`, which are added next, are no news to a client.
    """

    dependencies = [("eventsite", "0005_jobs_and_visits")]
    run_before = [("summaries", "0007_basis_and_telling_titles")]

    operations = [migrations.RunSQL([FUNCTION, SUMMARIES], migrations.RunSQL.noop)]
