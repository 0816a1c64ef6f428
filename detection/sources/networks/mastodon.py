"""Mastodon's statuses."""

import html
import re

import msgspec
from msgspec import Raw

from detection.sources.networks.row import JsonPart, Row

_BREAKS = re.compile(r"(?i)<br\s*/?>|</li>")
_BLOCK_ENDS = re.compile(r"(?i)</(?:p|blockquote|pre|h[1-6])>")
# The link that stands for a quoted post, for clients that cannot show one.
_QUOTE_LINK = re.compile(r'class="quote-inline">.{0,80}?R[ET]:.{0,2000}?</a>', re.DOTALL)
_TAGS = re.compile(r"<[^<>]*>")
# People label a profile's fields as they like.
_LOCATION_LABEL = re.compile(
    r"(?i)\b(?:location|city|lives in|based in|الموقع الجغرافي|المدينة)\b|📍"
)


class _Field(JsonPart):
    name: str = ""
    value: str = ""


class _Account(JsonPart):
    url: str | None = None
    acct: str | None = None
    fields: list[_Field] | None = None


class _Words(JsonPart):
    content: str | None = None
    spoiler_text: str | None = None
    language: str | None = None


class _Status(_Words):
    uri: str | None = None
    created_at: str | None = None
    visibility: str | None = None
    account: _Account | None = None
    reblog: _Words | None = None


_decode = msgspec.json.Decoder(_Status).decode


def status(record: bytes | Raw) -> list[Row]:
    """A content warning, which often names the illness, leads the text."""
    found = _decode(record)
    if found.visibility in ("private", "direct"):
        return [Row(id=found.uri, problem="not a public post")]
    words, account = found.reblog or found, found.account or _Account()
    places = (one.value for one in account.fields or () if _LOCATION_LABEL.search(one.name))
    row = Row(
        id=found.uri,
        created_at=found.created_at,
        text=f"{words.spoiler_text or ''}\n\n{as_text(words.content or '')}",
        author=account.url or account.acct,  # `acct` differs from one instance to the next.
        lang=words.language,
        is_retweet="1" if found.reblog else None,
        profile_location=as_text(next(places, "")),
    )
    return [row]


def as_text(markup: str) -> str:
    """Servers reduce a status to a few tags, in which `<` and `>` are always escaped."""
    markup = _QUOTE_LINK.sub(">", markup, count=1)
    return html.unescape(_TAGS.sub("", _BLOCK_ENDS.sub("\n\n", _BREAKS.sub("\n", markup))))
