import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    # A database of version 0.1.0 records these, and already has this schema.
    replaces = [
        ("summaries", "0001_initial"),
        ("summaries", "0002_kinds_labels_stories"),
        ("summaries", "0003_conditional_feeds"),
        ("summaries", "0004_stories_and_marks"),
        ("summaries", "0005_shared_posts"),
        ("summaries", "0006_topics"),
        ("summaries", "0007_basis_and_telling_titles"),
    ]

    dependencies = [
        ("detection", "0001_first_release"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="DayWords",
            fields=[
                ("day", models.DateField(primary_key=True, serialize=False)),
                (
                    "post_count",
                    models.IntegerField(help_text="The day's size when it was last seen."),
                ),
                ("counts", models.JSONField(help_text="Null until `paper` needs them.", null=True)),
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
                ("polled_at", models.DateTimeField(null=True)),
                (
                    "error",
                    models.TextField(
                        default="", help_text="Why the latest poll failed, if it did."
                    ),
                ),
                (
                    "conditions",
                    models.JSONField(
                        default=dict, help_text="Headers that ask only for a new copy."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="NewsSeen",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("last_article_id", models.BigIntegerField(default=0)),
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
                    "basis",
                    models.TextField(
                        default="", help_text="A digest of its posts, names and method."
                    ),
                ),
                (
                    "is_stale",
                    models.BooleanField(
                        default=False, help_text="Its news or baseline has changed."
                    ),
                ),
                ("title", models.TextField()),
                (
                    "is_telling",
                    models.BooleanField(default=False, help_text="Whether the title has terms."),
                ),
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
                (
                    "profile",
                    models.JSONField(
                        default=dict, help_text="The stems that rose, with their weights."
                    ),
                ),
                (
                    "lowest_ids",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        default=list,
                        help_text="Of its posts.",
                        size=None,
                    ),
                ),
                (
                    "copied_posts",
                    models.IntegerField(default=0, help_text="Copies of one text, if many."),
                ),
                ("posts_began_at", models.DateTimeField(null=True)),
                (
                    "had_articles",
                    models.BooleanField(default=False, help_text="Whether its days have any news."),
                ),
                ("gist_top", models.JSONField()),
                ("summary_top", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Timeline",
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
                ("frames", models.JSONField()),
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
                                    models.Func(
                                        models.F("title"),
                                        models.Value("أإآٱىیئؤةۃہھکگڤپچـًٌٍَُِّْٰ"),
                                        models.Value("اااايييوههههكقفبج"),
                                        function="translate",
                                        output_field=models.TextField(),
                                    ),
                                    config="english",
                                    weight="A",
                                ),
                                "||",
                                django.contrib.postgres.search.SearchVector(
                                    models.Func(
                                        models.F("summary"),
                                        models.Value("أإآٱىیئؤةۃہھکگڤپچـًٌٍَُِّْٰ"),
                                        models.Value("اااايييوههههكقفبج"),
                                        function="translate",
                                        output_field=models.TextField(),
                                    ),
                                    config="english",
                                    weight="B",
                                ),
                                django.contrib.postgres.search.SearchConfig("english"),
                            ),
                            "||",
                            django.contrib.postgres.search.SearchVector(
                                models.Func(
                                    models.F("text"),
                                    models.Value("أإآٱىیئؤةۃہھکگڤپچـًٌٍَُِّْٰ"),
                                    models.Value("اااايييوههههكقفبج"),
                                    function="translate",
                                    output_field=models.TextField(),
                                ),
                                config="english",
                                weight="C",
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
            name="Story",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.TextField()),
                ("start", models.DateField(null=True)),
                ("end", models.DateField(db_index=True, null=True)),
                ("severity", models.FloatField(default=0)),
                ("event_count", models.IntegerField(default=0)),
                (
                    "version",
                    models.IntegerField(
                        default=0, help_text="Rises when an event joins or leaves."
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "lead",
                    models.ForeignKey(
                        help_text="The strongest.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="detection.event",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        help_text="Its last successor.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="merged",
                        to="summaries.story",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoryEvent",
            fields=[
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="in_story",
                        serialize=False,
                        to="detection.event",
                    ),
                ),
                (
                    "is_pinned",
                    models.BooleanField(default=False, help_text="Only a person can move it."),
                ),
                (
                    "event_revision",
                    models.IntegerField(help_text="Null if its summary is newer.", null=True),
                ),
                (
                    "story",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="summaries.story",
                    ),
                ),
            ],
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
                (
                    "is_found",
                    models.BooleanField(
                        default=True,
                        help_text="False if it is only kept for its marks, or offered for marking.",
                    ),
                ),
                (
                    "shared_words",
                    models.JSONField(
                        default=list, help_text="What it has in common with the posts."
                    ),
                ),
                (
                    "share_of_posts",
                    models.FloatField(help_text="Those that hold two of those words.", null=True),
                ),
                ("names_area", models.BooleanField(default=False)),
                (
                    "copies",
                    models.IntegerField(default=0, help_text="Later articles with the same text."),
                ),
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
                "ordering": ["rank", "id"],
            },
        ),
        migrations.CreateModel(
            name="LinkMark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_right", models.BooleanField()),
                ("marked_at", models.DateTimeField()),
                (
                    "article",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="summaries.article"
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="detection.event"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("event", "article", "user"), name="one_mark_a_link"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SummaryMark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_right", models.BooleanField()),
                ("marked_at", models.DateTimeField()),
                ("seen", models.TextField(help_text="The `Summary.digest` of what was judged.")),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to="detection.event"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("event", "user"), name="one_mark_a_summary")
                ],
            },
        ),
    ]
