from django.db import migrations

# A trigger's first argument selects the events that a row, $1, bears on. The rest name columns
# that no client sees.
FUNCTIONS = """
    CREATE FUNCTION touch_events() RETURNS trigger LANGUAGE plpgsql AS $$
    DECLARE
        touch text := 'INSERT INTO eventsite_touch (event_id) ' || TG_ARGV[0];
    BEGIN
        IF TG_OP = 'UPDATE' AND to_jsonb(OLD) - TG_ARGV[1:] = to_jsonb(NEW) - TG_ARGV[1:] THEN
            RETURN NULL;
        END IF;
        IF TG_OP <> 'INSERT' THEN EXECUTE touch USING OLD; END IF;
        IF TG_OP <> 'DELETE' THEN EXECUTE touch USING NEW; END IF;
        RETURN NULL;
    END $$;

    CREATE FUNCTION touch_events_quoting() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        INSERT INTO eventsite_touch (event_id)
        SELECT DISTINCT event.id
        FROM detection_event event JOIN summaries_summary ON event_id = event.id,
            jsonb_array_elements(gist_top || summary_top) AS key
        WHERE event."end" >= (SELECT min(created_at)::date - 1 FROM deleted)
            AND (key ->> 1)::bigint IN (SELECT id FROM deleted);
        RETURN NULL;
    END $$;

    CREATE TRIGGER touch_events AFTER DELETE ON detection_post REFERENCING OLD TABLE AS deleted
    FOR EACH STATEMENT EXECUTE FUNCTION touch_events_quoting();

    INSERT INTO eventsite_touch (event_id) SELECT id FROM detection_event
"""

OWN_ROWS = {
    "detection_event": ("SELECT $1.id", "revision", "updated_at", "settings", "post_digest"),
    "detection_triage": ("SELECT $1.event_id", "version", "owner_id"),
    "summaries_summary": (
        "SELECT $1.event_id",
        *("event_revision", "is_stale", "profile"),
    ),
    "summaries_newslink": ("SELECT $1.summary_id",),
    "summaries_linkmark": ("SELECT $1.event_id",),
    "summaries_storyevent": ("SELECT $1.event_id", "event_revision", "is_pinned"),
}
SHARED_ROWS = {
    "detection_area": ("SELECT id FROM detection_event WHERE area_id = $1.id", "shape"),
    "detection_keywordgroup": (
        "SELECT id FROM detection_event WHERE group_id = $1.id",
        *("aliases", "is_watched"),
    ),
    "detection_eventtype": (
        "SELECT event.id FROM detection_event event JOIN detection_keywordgroup g "
        "ON g.id = group_id WHERE event_type_id = $1.id",
        "classifier_id",
    ),
    "summaries_article": ("SELECT summary_id FROM summaries_newslink WHERE article_id = $1.id",),
}


def triggers(writes: str, tables: dict[str, tuple[str, ...]]) -> list[str]:
    return [
        f"CREATE TRIGGER touch_events AFTER {writes} ON {table} "
        f"FOR EACH ROW EXECUTE FUNCTION touch_events({', '.join(map(repr, arguments))})"
        for table, arguments in tables.items()
    ]


class Migration(migrations.Migration):
    """Note every write to what a client sees of an event, for the changes feed."""

    dependencies = [
        ("detection", "0005_event_evidence"),
        ("summaries", "0004_stories_and_marks"),
        ("eventsite", "0003_changes_and_notices"),
    ]

    operations = [
        migrations.RunSQL(
            [
                FUNCTIONS,
                *triggers("INSERT OR UPDATE OR DELETE", OWN_ROWS),
                *triggers("UPDATE", SHARED_ROWS),
            ],
            "DROP FUNCTION touch_events, touch_events_quoting CASCADE",
        )
    ]
