import django.contrib.gis.db.models.fields
import django.contrib.postgres.fields
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import detection.models.installation


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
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
            name="Classifier",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("weights", models.JSONField()),
                ("intercept", models.FloatField()),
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
                    "is_stale",
                    models.BooleanField(default=True, help_text="Whether it needs counting again."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ImportedFile",
            fields=[
                (
                    "digest",
                    models.TextField(help_text="Of its bytes.", primary_key=True, serialize=False),
                ),
                (
                    "reading",
                    models.TextField(
                        help_text="The time zone and date order that it was read with."
                    ),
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
            ],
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
                            ("place", "place"),
                            ("region", "region"),
                            ("country", "country"),
                        ],
                        null=True,
                    ),
                ),
                ("external_id", models.TextField()),
                ("place", models.TextField(null=True)),
                ("lang", models.TextField(null=True)),
                ("text", models.TextField()),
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
                    "shape",
                    django.contrib.gis.db.models.fields.MultiPolygonField(null=True, srid=4326),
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
                    "classifier",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="detection.classifier",
                    ),
                ),
            ],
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
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.TextField(choices=[("alarm", "Alarm")], default="alarm")),
                (
                    "standing",
                    models.TextField(
                        choices=[("event", "Event"), ("alarm", "Alarm"), ("withdrawn", "Withdrawn")]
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
                ("c2", models.FloatField()),
                ("c3", models.FloatField(null=True)),
                ("mu_max", models.FloatField()),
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
                (
                    "area",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="detection.area"
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="merged",
                        to="detection.event",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="detection.keywordgroup"
                    ),
                ),
            ],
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
                        choices=[("event", "An event"), ("not_event", "Not an event")]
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
        migrations.AddConstraint(
            model_name="area",
            constraint=models.UniqueConstraint(
                fields=("area_set", "name"), name="one_area_a_name", nulls_distinct=False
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
    ]
