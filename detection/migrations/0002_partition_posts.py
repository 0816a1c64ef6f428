from django.db import migrations


class Migration(migrations.Migration):
    """Django cannot declare a partitioned table. Imports add the monthly partitions."""

    dependencies = [("detection", "0001_initial")]

    operations = [
        migrations.RunSQL(
            """
            ALTER TABLE detection_post RENAME TO plain_post;
            ALTER INDEX detection_post_pkey RENAME TO plain_post_pkey;
            CREATE TABLE detection_post (LIKE plain_post INCLUDING ALL)
                PARTITION BY RANGE (created_at);
            DROP TABLE plain_post;
            """,
            reverse_sql=migrations.RunSQL.noop,
        )
    ]
