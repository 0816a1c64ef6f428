from django.db import migrations

# A summary's quoted post is seen by clients, as its top posts are.
TOUCH_EVENTS_QUOTING = """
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
                jsonb_array_elements(gist_top || summary_top || quotes) AS key
        )
        -- INTERSECT reads a purge's millions of rows once, where a join may do so for each key.
        INSERT INTO eventsite_touch (event_id)
        SELECT DISTINCT event_id FROM quoted
        WHERE id = ANY(ARRAY(SELECT id FROM quoted INTERSECT SELECT id FROM deleted));
        RETURN NULL;
    END $$
"""
# Every event has gained fields, which clients that keep a copy must fetch.
TOUCH_ALL = "INSERT INTO eventsite_touch (event_id) SELECT id FROM detection_event"


class Migration(migrations.Migration):
    dependencies = [("eventsite", "0001_first_release"), ("summaries", "0002_what_and_where")]

    operations = [migrations.RunSQL(TOUCH_EVENTS_QUOTING), migrations.RunSQL(TOUCH_ALL)]
