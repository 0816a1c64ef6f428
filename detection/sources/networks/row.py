"""What is taken from a network's post."""

import msgspec


class JsonPart(msgspec.Struct, gc=False):
    """Part of a network's JSON. Fields that it does not name are skipped unread."""


class Row(msgspec.Struct, gc=False):
    """The cells that a table of posts would have for it."""

    id: str | None = None
    created_at: str | None = None
    text: str | None = None
    author: str | None = None
    lang: str | None = None
    is_retweet: str | None = None
    coordinates: str | None = None
    box: str | None = None
    place: str | None = None
    place_type: str | None = None
    place_id: str | None = None
    profile_location: str | None = None
    withdraws: str | None = None  # Ids, of posts or an author. A row may have nothing else.
    problem: str | None = None
    unread: str | None = None
