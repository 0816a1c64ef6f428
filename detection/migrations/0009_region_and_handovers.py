import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("detection", "0008_outbreaks"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="installation",
            name="areas_sought_at_posts",
            field=models.BigIntegerField(
                db_default=0,
                default=0,
                help_text="Collected posts, when areas were last sought in them.",
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="region",
            field=models.JSONField(
                default=dict, help_text="If it follows the region, a copy of that."
            ),
        ),
        migrations.AddField(
            model_name="triage",
            name="given_by",
            field=models.ForeignKey(
                help_text="The colleague who gave it to its owner, until the owner has opened it.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="triage",
            name="is_owner_told",
            field=models.BooleanField(
                db_default=False, default=False, help_text="Notices of that have been queued."
            ),
        ),
    ]
