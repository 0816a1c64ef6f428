import uuid

import django.contrib.postgres.fields
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import eventsite.models.change

# These note every write to what a client sees of an event, for the changes feed. A trigger's first
# argument selects the events that a row, $1, bears on. The rest name columns that no client sees.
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
    END $$;

    CREATE TRIGGER touch_events AFTER DELETE ON detection_post REFERENCING OLD TABLE AS deleted
    FOR EACH STATEMENT EXECUTE FUNCTION touch_events_quoting()
"""

OWN_ROWS = {
    "detection_event": ("SELECT $1.id", "revision", "updated_at", "settings", "post_digest"),
    "detection_triage": ("SELECT $1.event_id", "version", "owner_id"),
    "summaries_summary": (
        "SELECT $1.event_id",
        *("event_revision", "is_stale", "profile", "basis", "is_telling"),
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


def triggers(writes: str, tables: dict[str, tuple[str, ...]]) -> str:
    return ";".join(
        f"CREATE TRIGGER touch_events AFTER {writes} ON {table} "
        f"FOR EACH ROW EXECUTE FUNCTION touch_events({', '.join(map(repr, arguments))})"
        for table, arguments in tables.items()
    )


class Migration(migrations.Migration):
    initial = True

    # A database of version 0.1.0 records these, and already has this schema.
    replaces = [
        ("eventsite", "0001_initial"),
        ("eventsite", "0002_token_name_use_revocation"),
        ("eventsite", "0003_changes_and_notices"),
        ("eventsite", "0004_touch_triggers"),
        ("eventsite", "0005_jobs_and_visits"),
        ("eventsite", "0006_touch_by_day"),
    ]

    dependencies = [
        ("summaries", "0001_first_release"),
        ("auth", "0012_alter_user_first_name_max_length"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Alert",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("first_seen_at", models.DateTimeField()),
                ("is_told", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Change",
            fields=[
                ("event_id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField(unique=True)),
            ],
        ),
        migrations.CreateModel(
            name="ChangeLog",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.TextField(
                        default=eventsite.models.change.new_log_name,
                        help_text="In every cursor; new after a restore.",
                    ),
                ),
                ("last_position", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Touch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("event_id", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Visit",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("seen_at", models.DateTimeField()),
                (
                    "seen_up_to",
                    models.DateTimeField(help_text="The latest finished run, then.", null=True),
                ),
                (
                    "new_after",
                    models.DateTimeField(help_text="The same, of the visit before.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("posts", "Import posts"),
                            ("news", "Import news"),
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
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("waiting", "Waiting for a worker"),
                            ("working", "Working"),
                            ("detecting", "Finding events"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                        ],
                        default="waiting",
                    ),
                ),
                ("created_at", models.DateTimeField()),
                (
                    "subject",
                    models.TextField(default="", help_text="The file's name, or the group's."),
                ),
                ("options", models.JSONField(default=dict)),
                ("attempts", models.SmallIntegerField(default=0)),
                (
                    "progress",
                    models.FloatField(
                        help_text="The share of its file that has been read.", null=True
                    ),
                ),
                ("report", models.JSONField(default=dict)),
                ("error", models.TextField(default="")),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="JobChunk",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.TextField(choices=[("upload", "Upload"), ("rejected", "Rejected")]),
                ),
                ("data", models.BinaryField()),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chunks",
                        to="eventsite.job",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.UUIDField(
                        default=uuid.uuid4,
                        help_text="The same on every try.",
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("story", "Story"),
                            ("digest", "Digest"),
                            ("warning", "Warning"),
                            ("test", "Test"),
                        ]
                    ),
                ),
                (
                    "warnings",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("created_at", models.DateTimeField()),
                (
                    "due_at",
                    models.DateTimeField(help_text="Null once it is sent or given up.", null=True),
                ),
                ("sent_at", models.DateTimeField(null=True)),
                ("failures", models.IntegerField(default=0)),
                (
                    "error",
                    models.TextField(default="", help_text="Why the latest try failed, if it did."),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mention",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "notice",
                        "event_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("event_id", models.BigIntegerField(db_index=True)),
                (
                    "notice",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mentions",
                        to="eventsite.notice",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Subscription",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "channel",
                    models.TextField(
                        choices=[("email", "E-mail"), ("webhook", "Webhook"), ("atom", "Atom feed")]
                    ),
                ),
                (
                    "address",
                    models.TextField(default="", help_text="Where e-mail or a webhook goes."),
                ),
                (
                    "secret",
                    models.TextField(
                        default="", help_text="A webhook's key, or the hash of a feed's."
                    ),
                ),
                (
                    "areas",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        default=list,
                        help_text="None means all.",
                        size=None,
                    ),
                ),
                (
                    "groups",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        default=list,
                        help_text="None means all.",
                        size=None,
                    ),
                ),
                ("wants_topics", models.BooleanField(default=True)),
                ("min_severity", models.FloatField(default=0)),
                ("is_digest", models.BooleanField(default=False)),
                ("language", models.TextField(default="en-gb")),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="notice",
            name="subscription",
            field=models.ForeignKey(
                help_text="Null sends it to the user's e-mail.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                to="eventsite.subscription",
            ),
        ),
        migrations.CreateModel(
            name="Token",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        blank=True, default="", help_text="What it is for.", max_length=100
                    ),
                ),
                ("digest", models.TextField(unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("last_used_at", models.DateTimeField(help_text="To within a minute.", null=True)),
                ("revoked_at", models.DateTimeField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="notice",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="notices_due"
            ),
        ),
        migrations.RunSQL(FUNCTIONS),
        migrations.RunSQL(triggers("INSERT OR UPDATE OR DELETE", OWN_ROWS)),
        migrations.RunSQL(triggers("UPDATE", SHARED_ROWS)),
    ]
