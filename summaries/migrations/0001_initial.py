import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("detection", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="DayWords",
            fields=[
                ("day", models.DateField(primary_key=True, serialize=False)),
                (
                    "post_count",
                    models.IntegerField(help_text="The day's size when its words were counted."),
                ),
                ("counts", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Feed",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.TextField(unique=True)),
                ("polled_at", models.DateTimeField()),
                (
                    "error",
                    models.TextField(
                        default="", help_text="Why the latest poll failed, if it did."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Summary",
            fields=[
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="detection.event",
                    ),
                ),
                ("event_revision", models.IntegerField()),
                (
                    "last_article_id",
                    models.BigIntegerField(help_text="The newest article when it was made."),
                ),
                (
                    "earlier_posts",
                    models.BigIntegerField(help_text="All posts of its baseline's days, then."),
                ),
                ("title", models.TextField()),
                ("gist_size", models.IntegerField()),
                (
                    "baseline",
                    models.TextField(
                        choices=[
                            ("series", "this group's posts in this area"),
                            ("group", "this group's posts in all areas"),
                            ("all", "a sample of all posts"),
                        ],
                        default="",
                        help_text="Empty if too few posts.",
                    ),
                ),
                ("baseline_size", models.IntegerField(default=0)),
                ("terms", models.JSONField(help_text="`Term`s, each with `found_news`.")),
                ("gist_top", models.JSONField()),
                ("summary_top", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Article",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "fingerprint",
                    models.BigIntegerField(help_text="Of title, summary and day.", unique=True),
                ),
                ("published_at", models.DateTimeField(db_index=True)),
                ("title", models.TextField()),
                ("url", models.TextField()),
                ("summary", models.TextField()),
                ("text", models.TextField()),
                (
                    "words",
                    models.GeneratedField(
                        db_persist=True,
                        expression=django.contrib.postgres.search.CombinedSearchVector(
                            django.contrib.postgres.search.CombinedSearchVector(
                                django.contrib.postgres.search.SearchVector(
                                    "title", config="english", weight="A"
                                ),
                                "||",
                                django.contrib.postgres.search.SearchVector(
                                    "summary", config="english", weight="B"
                                ),
                                django.contrib.postgres.search.SearchConfig("english"),
                            ),
                            "||",
                            django.contrib.postgres.search.SearchVector(
                                "text", config="english", weight="C"
                            ),
                            django.contrib.postgres.search.SearchConfig("english"),
                        ),
                        output_field=django.contrib.postgres.search.SearchVectorField(),
                    ),
                ),
            ],
            options={
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(fields=["words"], name="article_words")
                ],
            },
        ),
        migrations.CreateModel(
            name="NewsLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rank", models.SmallIntegerField()),
                ("term", models.TextField(help_text="The search term that found it.")),
                (
                    "article",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="summaries.article"
                    ),
                ),
                (
                    "summary",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="news",
                        to="summaries.summary",
                    ),
                ),
            ],
            options={
                "ordering": ["rank"],
            },
        ),
    ]
