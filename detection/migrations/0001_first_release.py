import django.contrib.gis.db.models.fields
import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
import django.db.models.functions.datetime
from django.conf import settings
from django.db import migrations, models

import detection.models.installation

# Django cannot declare a partitioned table. Imports add the monthly partitions.
PARTITION_POSTS = """
    ALTER TABLE detection_post RENAME TO plain_post;
    ALTER INDEX detection_post_pkey RENAME TO plain_post_pkey;
    CREATE TABLE detection_post (LIKE plain_post INCLUDING ALL) PARTITION BY RANGE (created_at);
    DROP TABLE plain_post
"""
APPEND_ONLY_HISTORY = """
    CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN RAISE 'the history of events can only be added to'; END $$;
    CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON detection_action
    FOR EACH ROW EXECUTE FUNCTION refuse_change()
"""


class Migration(migrations.Migration):
    initial = True

    # A database of version 0.1.0 records these, and already has this schema.
    replaces = [
        ("detection", "0001_initial"),
        ("detection", "0002_partition_posts"),
        ("detection", "0003_kinds_labels_stories"),
        ("detection", "0004_sources_and_erasures"),
        ("detection", "0005_event_evidence"),
        ("detection", "0006_imported_file_outcome"),
        ("detection", "0007_filters_that_learn"),
        ("detection", "0008_rechecks"),
        ("detection", "0009_scores_and_overrules"),
        ("detection", "0010_places"),
        ("detection", "0011_a_third_language"),
        ("detection", "0012_topics"),
        ("detection", "0013_parts_of_towns"),
        ("detection", "0014_removed_post_days"),
        ("detection", "0015_late_changes"),
        ("detection", "0016_checkpoints_in_parts"),
    ]

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="AllowedHost",
            fields=[
                (
                    "name",
                    models.TextField(
                        help_text="`host`, for any port, or `host:port`.",
                        primary_key=True,
                        serialize=False,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AreaSet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField()),
                ("settings", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Checkpoint",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "block",
                        "name",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("block", models.IntegerField()),
                ("name", models.TextField()),
                ("array", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Cluster",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("size", models.IntegerField()),
                (
                    "signature",
                    models.BinaryField(
                        help_text="`TermCounts` of its commonest terms, in `size` posts."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ClusteredDay",
            fields=[
                ("day", models.DateField(primary_key=True, serialize=False)),
                (
                    "post_count",
                    models.IntegerField(help_text="The `Day`'s, when it was last read.", null=True),
                ),
                (
                    "terms",
                    models.BinaryField(
                        default=b"", help_text="`TermCounts` of its clustered posts."
                    ),
                ),
                ("is_judged", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="ClusteredHour",
            fields=[
                ("start", models.DateTimeField(primary_key=True, serialize=False)),
                ("posts", models.IntegerField()),
                ("digest", models.BigIntegerField()),
                ("post_ids", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Clustering",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("state", models.BinaryField(null=True)),
                (
                    "clustered_with",
                    models.JSONField(default=dict, help_text="A change clusters all again."),
                ),
                (
                    "judged_with",
                    models.JSONField(default=dict, help_text="A change judges all again."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ClusterRise",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "day",
                        "cluster",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("day", models.DateField()),
                ("cluster", models.BigIntegerField()),
                (
                    "voices",
                    models.IntegerField(help_text="Its posts that day, with copies counted once."),
                ),
                ("usual_share", models.FloatField()),
                ("baseline_days", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Day",
            fields=[
                ("day", models.DateField(primary_key=True, serialize=False)),
                (
                    "post_count",
                    models.IntegerField(
                        help_text="Without retweets; null until counted.", null=True
                    ),
                ),
                (
                    "coverage",
                    models.TextField(
                        choices=[
                            ("collected", "Collected"),
                            ("partial", "Partial"),
                            ("unfinished", "Unfinished"),
                        ],
                        db_default="collected",
                        default="collected",
                    ),
                ),
                (
                    "is_stale",
                    models.BooleanField(default=True, help_text="Whether it needs counting again."),
                ),
                (
                    "has_late_changes",
                    models.BooleanField(
                        db_default=False,
                        default=False,
                        help_text="Whether the next thorough run makes it stale.",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Erasure",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "kind",
                        "digest",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "kind",
                    models.TextField(
                        choices=[("post", "Post"), ("name", "Name"), ("author", "Author")]
                    ),
                ),
                ("digest", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Event",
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
                        choices=[("alarm", "Alarm"), ("topic", "Topic")], default="alarm"
                    ),
                ),
                (
                    "standing",
                    models.TextField(
                        choices=[("event", "Event"), ("alarm", "Alarm"), ("withdrawn", "Withdrawn")]
                    ),
                ),
                (
                    "scope",
                    models.TextField(
                        choices=[
                            ("local", "One area"),
                            ("cluster", "Neighbouring areas"),
                            ("nationwide", "Everywhere"),
                        ],
                        default="local",
                    ),
                ),
                (
                    "neighbour_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        default=list,
                        help_text="A cluster's other areas.",
                        size=None,
                    ),
                ),
                ("start", models.DateField()),
                ("end", models.DateField(db_index=True)),
                (
                    "risen_days",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.DateField(),
                        help_text="The days that the summary draws on.",
                        size=None,
                    ),
                ),
                ("post_count", models.IntegerField()),
                ("author_count", models.IntegerField(null=True)),
                ("posts_per_author", models.FloatField(null=True)),
                ("expected_count", models.FloatField()),
                (
                    "severity",
                    models.FloatField(
                        default=0,
                        help_text="Ranks events of both kinds: about how many deviations above usual.",
                    ),
                ),
                (
                    "is_provisional",
                    models.BooleanField(default=False, help_text="Its last day is unfinished."),
                ),
                (
                    "set_aside",
                    models.TextField(
                        choices=[
                            ("few_people", "A few accounts wrote most of the rise"),
                            ("copies", "Most of the rise is copied text"),
                            ("campaign", "Most of the rise is a coordinated campaign"),
                            ("local", "Local events account for the rise"),
                            ("nationwide", "It is part of a rise everywhere"),
                        ],
                        default="",
                        help_text="Why the alarm is no event however strong, if so.",
                    ),
                ),
                (
                    "voice_count",
                    models.IntegerField(
                        help_text="Posts, counting each author, copied text and campaign once.",
                        null=True,
                    ),
                ),
                (
                    "probability",
                    models.FloatField(
                        help_text="That an ordinary day of this series looks so unusual.", null=True
                    ),
                ),
                (
                    "false_events_per_month",
                    models.FloatField(
                        help_text="How often chance gives an alarm this strong, in any series.",
                        null=True,
                    ),
                ),
                ("c2", models.FloatField(null=True)),
                ("c3", models.FloatField(null=True)),
                ("mu_max", models.FloatField(null=True)),
                (
                    "post_digest",
                    models.BigIntegerField(help_text="Changes when the set of posts does."),
                ),
                (
                    "settings",
                    models.JSONField(help_text="The method and thresholds that produced it."),
                ),
                (
                    "revision",
                    models.IntegerField(default=0, help_text="Rises with every change to the row."),
                ),
                ("created_at", models.DateTimeField()),
                ("updated_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="EventType",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField(unique=True)),
                (
                    "filter_name",
                    models.TextField(
                        default="",
                        help_text="`illness`, or its own, which keeps every post until it is trained.",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FollowedPlace",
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
                        help_text="In full: Leeds, England, United Kingdom.", unique=True
                    ),
                ),
                (
                    "keywords",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        default=list,
                        help_text="Further words and hashtags that mean it.",
                        size=None,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ImportedFile",
            fields=[
                (
                    "digest",
                    models.TextField(
                        help_text="Of its first rows, as written.",
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "reading",
                    models.TextField(
                        help_text="The time zone, date order and axes it was read with."
                    ),
                ),
                (
                    "outcome",
                    models.TextField(default="", help_text="A digest of those rows, as read."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Installation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "author_key",
                    models.BinaryField(default=detection.models.installation.new_author_key),
                ),
                (
                    "time_zone",
                    models.TextField(default="", help_text="The zone that days were counted in."),
                ),
                (
                    "method",
                    models.JSONField(
                        default=dict, help_text="The settings that events were found with."
                    ),
                ),
                (
                    "definitions",
                    models.JSONField(
                        default=dict,
                        help_text="Each group's and area's form, and the first day counted in it.",
                    ),
                ),
                (
                    "thresholds",
                    models.JSONField(
                        default=dict, help_text="Fields of `Method` that an admin set."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Recheck",
            fields=[
                ("external_id", models.TextField(primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField()),
                ("instance", models.TextField()),
                ("local_id", models.TextField(help_text="Its id on that instance.")),
                ("due_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="RemovedPost",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("created_at", models.DateTimeField()),
                (
                    "post_id",
                    models.BigIntegerField(help_text="Null once only its day matters.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Retention",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("days", models.IntegerField(help_text="Null keeps every post.", null=True)),
                (
                    "first_kept_day",
                    models.DateField(help_text="Earlier days have been purged.", null=True),
                ),
                ("kept_from", models.DateTimeField(help_text="When that day began.", null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Stage",
            fields=[
                ("name", models.TextField(primary_key=True, serialize=False)),
                ("succeeded_at", models.DateTimeField(null=True)),
                (
                    "error",
                    models.TextField(default="", help_text="Why the latest run failed, if it did."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Area",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                (
                    "place",
                    models.TextField(
                        db_default="", default="", help_text="Its full name in the gazetteer."
                    ),
                ),
                (
                    "shape",
                    django.contrib.gis.db.models.fields.MultiPolygonField(null=True, srid=4326),
                ),
                (
                    "is_part_of_town",
                    models.BooleanField(
                        db_default=False,
                        default=False,
                        help_text="Too small for posts placed only in a city.",
                    ),
                ),
                (
                    "area_set",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="detection.areaset",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Classifier",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField(help_text="The filter's.")),
                (
                    "recipe",
                    models.TextField(
                        default="", help_text="The event filter has one for each method."
                    ),
                ),
                ("weights", models.BinaryField()),
                (
                    "lessons",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        default=list,
                        help_text="A hash of each label that it learned.",
                        size=None,
                    ),
                ),
                ("trained_at", models.DateTimeField(help_text="Null for a default.", null=True)),
                ("trial", models.JSONField(help_text="A `Trial` against its rival.", null=True)),
                ("is_in_use", models.BooleanField(default=False)),
                ("adopted_at", models.DateTimeField(null=True)),
                (
                    "adopted_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "replaced",
                    models.ForeignKey(
                        help_text="What a rollback restores.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="detection.classifier",
                    ),
                ),
                (
                    "rival",
                    models.ForeignKey(
                        help_text="In use when it was trained.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="detection.classifier",
                    ),
                ),
                (
                    "trained_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ClusterPost",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "created_at",
                        "post_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("created_at", models.DateTimeField()),
                ("post_id", models.BigIntegerField()),
                ("cluster", models.BigIntegerField()),
                (
                    "wording",
                    models.BigIntegerField(
                        help_text="Shared by copies. Null for a retweet.", null=True
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("cluster__gt", 0)),
                        fields=["cluster", "created_at"],
                        name="posts_of_a_cluster",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("filter_name", models.TextField()),
                ("created_at", models.DateTimeField(help_text="The post's.")),
                ("post_id", models.BigIntegerField()),
                ("keep", models.BooleanField(help_text="Null once it is taken back.", null=True)),
                ("corrected_at", models.DateTimeField()),
                (
                    "is_applied",
                    models.BooleanField(
                        default=False, help_text="Whether the counts follow it yet."
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Overrule",
            fields=[
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        serialize=False,
                        to="detection.event",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Triage",
            fields=[
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        serialize=False,
                        to="detection.event",
                    ),
                ),
                (
                    "state",
                    models.TextField(
                        choices=[
                            ("new", "New"),
                            ("monitoring", "Monitoring"),
                            ("escalated", "Escalated"),
                            ("dismissed", "Dismissed"),
                            ("closed", "Closed"),
                        ],
                        default="new",
                    ),
                ),
                (
                    "version",
                    models.IntegerField(
                        default=0, help_text="An edit must name the one that it saw."
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="event",
            name="area",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to="detection.area"
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="merged_into",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="merged",
                to="detection.event",
            ),
        ),
        migrations.CreateModel(
            name="Action",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("label", "Label"),
                            ("state", "State"),
                            ("owner", "Owner"),
                            ("comment", "Comment"),
                            ("note", "Note"),
                        ]
                    ),
                ),
                ("before", models.JSONField(null=True)),
                ("after", models.JSONField(null=True)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="actions",
                        to="detection.event",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Example",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("filter_name", models.TextField()),
                ("digest", models.BigIntegerField(help_text="Of the text's tokens.")),
                ("text", models.TextField()),
                ("keep", models.BooleanField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("filter_name", "digest"), name="one_example_a_text"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="KeywordGroup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField(unique=True)),
                (
                    "aliases",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), size=None
                    ),
                ),
                (
                    "is_watched",
                    models.BooleanField(
                        default=True, help_text="A dropped group keeps its labels."
                    ),
                ),
                (
                    "event_type",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="detection.eventtype"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="GroupChange",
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
                            ("added", "Added"),
                            ("edited", "Edited"),
                            ("stopped", "Stopped"),
                            ("resumed", "Resumed"),
                        ]
                    ),
                ),
                ("at", models.DateTimeField(db_default=django.db.models.functions.datetime.Now())),
                (
                    "added",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, help_text="Aliases.", size=None
                    ),
                ),
                (
                    "removed",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                (
                    "new_type",
                    models.TextField(
                        default="", help_text="The type that it was put under, if any."
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        help_text="Null for a file's import.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="changes",
                        to="detection.keywordgroup",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AddField(
            model_name="event",
            name="group",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, to="detection.keywordgroup"
            ),
        ),
        migrations.CreateModel(
            name="DailyCount",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "group",
                        "area",
                        "day",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("day", models.DateField(db_index=True)),
                ("post_count", models.IntegerField()),
                (
                    "area",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="detection.area",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="detection.keywordgroup",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "verdict",
                    models.TextField(
                        choices=[
                            ("event", "An event"),
                            ("not_event", "Not an event"),
                            ("unsure", "Unsure"),
                        ]
                    ),
                ),
                (
                    "size",
                    models.TextField(
                        blank=True,
                        choices=[("major", "Major"), ("minor", "Minor")],
                        default="",
                        help_text="Of an event.",
                    ),
                ),
                (
                    "reason",
                    models.TextField(
                        blank=True,
                        choices=[
                            ("chance", "A chance rise"),
                            ("off_topic", "The words mean something else"),
                            ("campaign", "Spam or a campaign"),
                            ("elsewhere", "Talk about somewhere else"),
                            ("data_fault", "A fault in collection"),
                        ],
                        default="",
                        help_text="Why it is none.",
                    ),
                ),
                ("explanation", models.CharField(blank=True, default="", max_length=500)),
                (
                    "posts_fit",
                    models.TextField(
                        blank=True,
                        choices=[("fully", "Fully"), ("partly", "Partly"), ("not", "Not at all")],
                        default="",
                    ),
                ),
                (
                    "better_posts",
                    models.TextField(
                        blank=True,
                        choices=[
                            ("stt", "Those with a term (STT)"),
                            ("gtt", "Those from all posts (GTT)"),
                            ("same", "Neither"),
                        ],
                        default="",
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        blank=True, default="", help_text="What verifies it.", max_length=500
                    ),
                ),
                ("labelled_at", models.DateTimeField()),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="labels",
                        to="detection.event",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Match",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "group",
                        "area",
                        "created_at",
                        "post_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("created_at", models.DateTimeField()),
                ("post_id", models.BigIntegerField()),
                ("author", models.BigIntegerField(null=True)),
                (
                    "kept",
                    models.BooleanField(help_text="False if the event type's filter dropped it."),
                ),
                (
                    "area",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="detection.area",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="detection.keywordgroup",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OwnPlace",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                (
                    "other_names",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("lon", models.FloatField()),
                ("lat", models.FloatField()),
                ("precision", models.TextField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("name", "lon", "lat"), name="one_own_place_a_spot"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ScoreBlock",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "group",
                        "area",
                        "block",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "block",
                    models.IntegerField(
                        db_index=True, help_text="Its days' ordinals, divided by 28."
                    ),
                ),
                (
                    "figures",
                    models.BinaryField(
                        help_text="Count, expected, threshold and score, each for every day: little-endian float32."
                    ),
                ),
                (
                    "area",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="detection.area",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="detection.keywordgroup",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.SmallAutoField(primary_key=True, serialize=False)),
                ("name", models.TextField()),
                (
                    "kind",
                    models.TextField(
                        choices=[
                            ("bluesky", "Bluesky"),
                            ("mastodon", "Mastodon"),
                            ("x", "X"),
                            ("api", "API"),
                        ]
                    ),
                ),
                ("url", models.TextField(default="")),
                ("token", models.TextField(default="", help_text="Never shown or logged.")),
                (
                    "keywords",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                (
                    "places",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                (
                    "languages",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                (
                    "hashtags",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        default=list,
                        help_text="Mastodon's timelines.",
                        size=None,
                    ),
                ),
                (
                    "query",
                    models.TextField(
                        default="", help_text="X's search, if not made from the scope."
                    ),
                ),
                ("disk_cap_mb", models.IntegerField(default=10000)),
                ("monthly_cap_usd", models.FloatField(default=0)),
                ("usd_per_post", models.FloatField(default=0.005)),
                ("is_enabled", models.BooleanField(default=True)),
                (
                    "configured_at",
                    models.DateTimeField(help_text="When its settings last changed."),
                ),
                ("removed_at", models.DateTimeField(null=True)),
                (
                    "cursor",
                    models.JSONField(
                        default=dict, help_text="Stored in one transaction with the posts."
                    ),
                ),
                (
                    "started_at",
                    models.DateTimeField(help_text="Null until heard, and for the API.", null=True),
                ),
                ("complete_to", models.DateTimeField(null=True)),
                ("heard_at", models.DateTimeField(null=True)),
                (
                    "error",
                    models.TextField(
                        default="", help_text="Why it is not collecting, if it knows."
                    ),
                ),
                ("is_capped", models.BooleanField(default=False)),
                (
                    "deletes_error",
                    models.TextField(default="", help_text="Why deletes could not be asked for."),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("removed_at", None)),
                        fields=("name",),
                        name="one_source_a_name",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "created_at",
                        "id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("created_at", models.DateTimeField()),
                (
                    "id",
                    models.BigIntegerField(
                        help_text="A hash of the source's id, the time and the text."
                    ),
                ),
                ("author", models.BigIntegerField(help_text="A keyed hash.", null=True)),
                ("lon", models.FloatField(null=True)),
                ("lat", models.FloatField(null=True)),
                ("is_retweet", models.BooleanField()),
                (
                    "precision",
                    models.TextField(
                        choices=[
                            ("point", "point"),
                            ("neighbourhood", "neighbourhood"),
                            ("city", "city"),
                            ("region", "region"),
                            ("country", "country"),
                        ],
                        null=True,
                    ),
                ),
                (
                    "placed_by",
                    models.TextField(
                        choices=[
                            ("gps", "gps"),
                            ("photo", "photo"),
                            ("tag", "tag"),
                            ("text", "text"),
                            ("profile", "profile"),
                        ],
                        null=True,
                    ),
                ),
                ("external_id", models.TextField()),
                ("place", models.TextField(null=True)),
                ("lang", models.TextField(null=True)),
                ("text", models.TextField()),
                (
                    "source",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        help_text="Null for a post from a file.",
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="detection.source",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Gap",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("stop", models.DateTimeField()),
                ("reason", models.TextField()),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="gaps",
                        to="detection.source",
                    ),
                ),
            ],
            options={
                "ordering": ["start"],
            },
        ),
        migrations.CreateModel(
            name="SourceDay",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "source",
                        "day",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("day", models.DateField()),
                ("stored", models.BigIntegerField(default=0)),
                ("out_of_scope", models.BigIntegerField(default=0)),
                ("backdated", models.BigIntegerField(default=0)),
                (
                    "rejected",
                    models.BigIntegerField(default=0, help_text="Empty, malformed or opted out."),
                ),
                (
                    "deleted",
                    models.BigIntegerField(
                        default=0, help_text="Stored posts that were withdrawn."
                    ),
                ),
                (
                    "billed",
                    models.BigIntegerField(default=0, help_text="Posts paid for on this UTC day."),
                ),
                (
                    "stored_bytes",
                    models.BigIntegerField(default=0, help_text="An estimate; 0 once purged."),
                ),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="days",
                        to="detection.source",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Topic",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("features", models.JSONField(default=dict, help_text="The fields of `Features`.")),
                (
                    "hours",
                    models.JSONField(
                        default=list, help_text="`[Unix time, posts]` of each hour with any."
                    ),
                ),
                (
                    "baseline_days",
                    models.IntegerField(default=0, help_text="How many it was compared with."),
                ),
                (
                    "event",
                    models.OneToOneField(
                        null=True, on_delete=django.db.models.deletion.PROTECT, to="detection.event"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TopicPost",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "topic",
                        "created_at",
                        "post_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("created_at", models.DateTimeField()),
                ("post_id", models.BigIntegerField()),
                ("author", models.BigIntegerField(null=True)),
                (
                    "topic",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to="detection.topic",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="area",
            constraint=models.UniqueConstraint(
                fields=("area_set", "name", "place"), name="one_area_a_name", nulls_distinct=False
            ),
        ),
        migrations.AddConstraint(
            model_name="classifier",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_in_use", True)),
                fields=("name", "recipe"),
                name="one_version_in_use",
            ),
        ),
        migrations.AddConstraint(
            model_name="correction",
            constraint=models.UniqueConstraint(
                fields=("created_at", "post_id", "filter_name"), name="one_correction_a_post"
            ),
        ),
        migrations.AddField(
            model_name="triage",
            name="owner",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="event",
            constraint=models.CheckConstraint(
                condition=models.Q(("start__lte", models.F("end"))), name="ends_last"
            ),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.UniqueConstraint(fields=("event", "user"), name="one_label_a_person"),
        ),
        migrations.RunSQL(PARTITION_POSTS),
        migrations.AddIndex(
            model_name="post",
            index=django.contrib.postgres.indexes.HashIndex(
                condition=models.Q(
                    ("source__isnull", False), ("external_id__startswith", "at-"), _connector="OR"
                ),
                fields=["external_id"],
                name="followed_post",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(
                    ("source__isnull", False), ("external_id__startswith", "at-"), _connector="OR"
                ),
                fields=["author"],
                name="followed_author",
            ),
        ),
        migrations.RunSQL(APPEND_ONLY_HISTORY),
    ]
