"""Filters become named lines of versions, with hashed weights, that people can correct."""

import io
from typing import Any

import django.contrib.postgres.fields
import django.db.models.deletion
import django.db.models.functions.datetime
import numpy as np
from django.conf import settings
from django.db import migrations, models
from xxhash import xxh3_64_intdigest

ODD, WRAP = 0x9E3779B97F4A7C15, 2**64


def column(feature: str) -> int:
    first, *rest = (xxh3_64_intdigest(word.encode()) for word in feature.split(" "))
    joined = (first ^ first >> 29) * ODD + rest[0] if rest else first
    return joined * ODD % WRAP >> 42 << 1


def packed(old: Any, recipe: str) -> bytes:
    """The old weights of words and pairs, for both languages."""
    weights = {column(name) | bit: value for name, value in old.named.items() for bit in (0, 1)}
    columns, file = sorted(weights), io.BytesIO()
    np.savez_compressed(
        file,
        recipe=recipe,
        steps=np.diff(columns, prepend=0).astype(np.int32),
        weights=np.array([weights[each] for each in columns], np.float16),
        intercepts=np.full(2, old.intercept),
    )
    return file.getvalue()


def name_filters(apps: Any, schema_editor: Any) -> None:
    classifiers = apps.get_model("detection", "Classifier").objects
    for old in classifiers.all():
        is_illness = old.name == "illness_examples.csv"
        old.name, old.recipe = ("illness", "illness") if is_illness else (old.name, "general")
        old.weights = packed(old, old.recipe)
        old.save()
    for event_type in apps.get_model("detection", "EventType").objects.all():
        version = event_type.classifier
        is_illness = version is not None and version.name == "illness"
        event_type.filter_name = "illness" if is_illness else f"own-{event_type.name}"
        event_type.save()
        if version and not classifiers.filter(name=event_type.filter_name, is_in_use=True):
            if not is_illness:
                version.pk, version.name = None, event_type.filter_name
            version.is_in_use = True
            version.save()
    schema_editor.execute("SET CONSTRAINTS ALL IMMEDIATE")


class Migration(migrations.Migration):
    dependencies = [
        ("detection", "0006_imported_file_outcome"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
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
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AddField(
            model_name="classifier",
            name="adopted_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="classifier",
            name="adopted_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="classifier",
            name="is_in_use",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="classifier",
            name="lessons",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.BigIntegerField(),
                default=list,
                help_text="A hash of each label that it learned.",
                size=None,
            ),
        ),
        migrations.AddField(
            model_name="classifier",
            name="recipe",
            field=models.TextField(
                default="", help_text="The event filter has one for each method."
            ),
        ),
        migrations.AddField(
            model_name="classifier",
            name="replaced",
            field=models.ForeignKey(
                help_text="What a rollback restores.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="detection.classifier",
            ),
        ),
        migrations.AddField(
            model_name="classifier",
            name="rival",
            field=models.ForeignKey(
                help_text="In use when it was trained.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="detection.classifier",
            ),
        ),
        migrations.AddField(
            model_name="classifier",
            name="trained_at",
            field=models.DateTimeField(help_text="Null for a default.", null=True),
        ),
        migrations.AddField(
            model_name="classifier",
            name="trained_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="classifier",
            name="trial",
            field=models.JSONField(help_text="A `Trial` against its rival.", null=True),
        ),
        migrations.AddField(
            model_name="eventtype",
            name="filter_name",
            field=models.TextField(
                default="",
                help_text="`illness`, or its own, which keeps every post until it is trained.",
            ),
        ),
        migrations.AlterField(
            model_name="classifier",
            name="name",
            field=models.TextField(help_text="The filter's."),
        ),
        migrations.RenameField("classifier", "weights", "named"),
        migrations.AddField("classifier", "weights", models.BinaryField(default=b""), False),
        migrations.RunPython(name_filters),
        migrations.RemoveField("classifier", "named"),
        migrations.RemoveField(
            model_name="classifier",
            name="intercept",
        ),
        migrations.RemoveField(
            model_name="eventtype",
            name="classifier",
        ),
        migrations.AddConstraint(
            model_name="classifier",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_in_use", True)),
                fields=("name", "recipe"),
                name="one_version_in_use",
            ),
        ),
        migrations.AddField(
            model_name="correction",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddConstraint(
            model_name="example",
            constraint=models.UniqueConstraint(
                fields=("filter_name", "digest"), name="one_example_a_text"
            ),
        ),
        migrations.AddField(
            model_name="groupchange",
            name="group",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="changes",
                to="detection.keywordgroup",
            ),
        ),
        migrations.AddField(
            model_name="groupchange",
            name="user",
            field=models.ForeignKey(
                help_text="Null for a file's import.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddConstraint(
            model_name="correction",
            constraint=models.UniqueConstraint(
                fields=("created_at", "post_id", "filter_name"), name="one_correction_a_post"
            ),
        ),
    ]
