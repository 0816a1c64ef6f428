"""`eventsite`, cutting its work so finely that a small study is shared among workers."""

import os

import django

from eventsite import cli

os.environ["DJANGO_SETTINGS_MODULE"] = "eventsite.settings"
django.setup()


def shrink():
    from detection.pipelines.posts import importing
    from detection.pipelines.topics import unread_posts
    from detection.sources.tables import reading
    from summaries.pipelines import event_work

    reading.BATCH_CHARACTERS, importing._FEW_POSTS = 5_000, 1
    unread_posts.BATCH_POSTS, event_work._PIECE_POSTS = 50, 400


shrink()
cli.main()
