"""Twitter's API v1.1, whose tweets account archives hold too, and X's API v2."""

import msgspec
from msgspec import Raw

from detection.sources.networks.row import JsonPart, Row

# All that Twitter escapes. The ampersand is last, so that `&amp;lt;` is undone only once.
ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}

_Id = int | float | str | None


class _Point(JsonPart):
    coordinates: list[float | str | None] | None = None


class _Box(JsonPart):
    coordinates: Raw = Raw()
    bbox: Raw = Raw()


class _Place(JsonPart):
    id: str | None = None
    full_name: str | None = None
    place_type: str | None = None
    bounding_box: _Box | None = None  # v1.1
    geo: _Box | None = None  # v2


class _User(JsonPart):
    id: _Id = None
    id_str: str | None = None
    screen_name: str | None = None
    location: str | None = None


class _LongText(JsonPart):
    full_text: str | None = None
    text: str | None = None


class _TweetV1(JsonPart):
    id: _Id = None
    id_str: str | None = None
    created_at: str | int | None = None
    text: str | None = None
    full_text: str | None = None
    extended_tweet: _LongText | None = None
    user: _User | None = None
    coordinates: _Point | None = None  # Longitude first.
    geo: _Point | None = None  # Latitude first.
    place: _Place | None = None
    lang: str | None = None
    retweeted_status: JsonPart | None = None


class _Archived(JsonPart):
    tweet: _TweetV1


class _Deletion(JsonPart):
    status: _TweetV1 | None = None


class _Notice(JsonPart):
    delete: _Deletion | None = None


class _Geo(_Place):
    """twarc2's flattened posts have their place's fields here."""

    place_id: str | None = None
    coordinates: _Point | None = None


class _Reference(JsonPart):
    type: str = ""


class _PostV2(JsonPart):
    id: _Id = None
    created_at: str | None = None
    text: str | None = None
    note_tweet: _LongText | None = None
    author_id: _Id = None
    author: _User | None = None
    geo: _Geo | None = None
    lang: str | None = None
    edit_history_tweet_ids: list[str] | None = None  # Oldest first.
    referenced_tweets: list[_Reference] | None = None
    # X's newer names for three of those.
    note_post: _LongText | None = None
    edit_history_post_ids: list[str] | None = None
    referenced_posts: list[_Reference] | None = None


class _Includes(JsonPart):
    users: list[_User] = []
    places: list[_Place] = []


class _Page(JsonPart):
    data: list[_PostV2] | _PostV2 | None = None  # A stream sends one at a time.
    includes: _Includes | None = None


_decode_tweet = msgspec.json.Decoder(_TweetV1).decode
_decode_archived = msgspec.json.Decoder(_Archived).decode
_decode_notice = msgspec.json.Decoder(_Notice).decode
_decode_post = msgspec.json.Decoder(_PostV2).decode
_decode_page = msgspec.json.Decoder(_Page).decode


def tweet(record: bytes | Raw) -> list[Row]:
    return [_from_v1(_decode_tweet(record))]


def archived(record: bytes | Raw) -> list[Row]:
    return [_from_v1(_decode_archived(record).tweet)]


def notice(record: bytes | Raw) -> list[Row]:
    """A stream's messages about limits, errors and deletes are no posts."""
    deletion = _decode_notice(record).delete
    gone = deletion and deletion.status and _from_v1(deletion.status).id
    return [Row(withdraws=gone)] if gone else []


def post(record: bytes | Raw) -> list[Row]:
    return [_from_v2(_decode_post(record), {}, {})]


def page(record: bytes | Raw) -> list[Row]:
    """The posts under `includes` are only quoted or replied to, and were not collected."""
    found = _decode_page(record)
    includes = found.includes or _Includes()
    users = {user.id: user for user in includes.users}
    places = {place.id: place for place in includes.places}
    posts = [found.data] if isinstance(found.data, _PostV2) else found.data or []
    return [_from_v2(one, users, places) for one in posts]


def included(record: bytes | Raw) -> list[Row]:
    """Return a row for each profile and each place of an `includes` that was saved by itself."""
    found = msgspec.json.decode(record, type=_Includes)
    return [
        *(Row(author=_text(user.id), profile_location=user.location) for user in found.users),
        *(_tagged(Row(place_id=place.id), place) for place in found.places),
    ]


def _from_v1(found: _TweetV1) -> Row:
    user, long = found.user or _User(), found.extended_tweet
    point = found.coordinates and found.coordinates.coordinates
    if not point and found.geo and found.geo.coordinates:
        point = found.geo.coordinates[::-1]
    row = Row(
        id=found.id_str or _text(found.id),
        created_at=_text(found.created_at),
        text=_unescaped((long and long.full_text) or found.full_text or found.text),
        author=user.id_str or _text(user.id) or user.screen_name,
        lang=found.lang,
        is_retweet="1" if found.retweeted_status else None,
        coordinates=str(point) if point else None,
        profile_location=user.location,
    )
    return _tagged(row, found.place)


def _from_v2(found: _PostV2, users: dict[_Id, _User], places: dict[str | None, _Place]) -> Row:
    user, geo = found.author or users.get(found.author_id) or _User(), found.geo
    point = geo and geo.coordinates and geo.coordinates.coordinates
    references = found.referenced_tweets or found.referenced_posts or ()
    is_retweet = any(one.type in ("retweeted", "reposted") for one in references)
    versions = found.edit_history_tweet_ids or found.edit_history_post_ids or []
    note = found.note_tweet or found.note_post
    earlier = versions[: versions.index(str(found.id))] if found.id in versions else []
    row = Row(
        id=_text(found.id),
        withdraws=" ".join(earlier) or None,
        created_at=found.created_at,
        text=_unescaped((note and note.text) or found.text),
        author=_text(found.author_id or user.id),
        place_id=geo.place_id if geo else None,
        lang=found.lang,
        is_retweet="1" if is_retweet else None,
        coordinates=str(point) if point else None,
        profile_location=user.location,
    )
    return _tagged(row, places.get(geo.place_id, geo) if geo else None)


def _tagged(row: Row, place: _Place | None) -> Row:
    if place:
        row.place, row.place_type = place.full_name, place.place_type
        if box := place.bounding_box or place.geo:
            row.box = str(box.coordinates or box.bbox, "utf-8")
    return row


def _text(value: _Id) -> str | None:
    return None if value is None else str(value)


def _unescaped(text: str | None) -> str | None:
    if text and "&" in text:
        for entity, character in ENTITIES.items():
            text = text.replace(entity, character)
    return text
