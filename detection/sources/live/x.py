"""Polling X's recent search, and asking which stored posts are gone.

Results come newest first, so the search takes a window of time and finishes it before the next.
"""

import re
from collections.abc import Callable, Generator, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from itertools import zip_longest
from typing import Annotated

import msgspec
import polars as pl

from detection.core.errors import UserError
from detection.core.text import arabic_forms
from detection.sources.http.guard import WebError
from detection.sources.live.delivery import Cursor, Delivery, Missed, Service, decode, read_posts

DEFAULT_URL = "https://api.x.com"
MAX_QUERY_CHARACTERS = 512
SMALLEST_PAGE, PAGE = 10, 100
WINDOW = timedelta(hours=1)
OVERLAP = timedelta(seconds=5)
# A window must end 10 s ago or earlier, and a new post takes a moment to be indexed.
LAG = timedelta(seconds=60)
# Search reaches back 7 days; a window must stay inside them while it is read.
REACH = timedelta(days=7) - timedelta(minutes=10)
# Authors' profiles are left out: each costs more than its post.
_FIELDS = {
    "tweet.fields": "created_at,author_id,lang,geo,note_tweet,referenced_tweets,"
    "edit_history_tweet_ids",
    "expansions": "geo.place_id",
    "place.fields": "full_name,geo,place_type,country_code",
}
_JOBS = "/2/compliance/jobs"


class _Tweet(msgspec.Struct):
    id: str
    edit_history_tweet_ids: list[str] = []


class _Meta(msgspec.Struct):
    next_token: str | None = None


class _Page(msgspec.Struct):
    """`errors` beside `data` are about expansions. An answer with no `meta` is a failure."""

    meta: _Meta
    data: list[_Tweet] = []


class Job(msgspec.Struct):
    id: Annotated[str, msgspec.Meta(pattern=r"^\w+$")]
    status: str
    upload_url: str = ""
    download_url: str = ""


class _JobAnswer(msgspec.Struct):
    data: Job


def make_query(keywords: Sequence[str], places: Sequence[str], languages: Sequence[str]) -> str:
    """Return the search for posts that have one of each. Retweets cost, and are not counted."""
    if not keywords and not places:
        raise UserError("X cannot search by language alone; give keywords, places or a query")
    choices = (_phrases(keywords), _phrases(places), [f"lang:{code}" for code in languages])
    return " ".join([*(f"({' OR '.join(each)})" for each in choices if each), "-is:retweet"])


def other_forms(words: Sequence[str]) -> list[str]:
    """Return what our matcher finds and X, which matches whole tokens, would not: likeliest first.

    X splits at punctuation, so a word finds its hashtag, but a phrase does not find #sorethroat.
    """
    each = []
    for first, *rest in filter(None, (re.findall(r"[^\s'’_-]+", word) for word in words)):
        joined = ["".join([first, *rest])] if rest and first.isascii() else []
        each.append(joined + [" ".join([form, *rest]) for form in arabic_forms.commonest(first)])
    forms = dict.fromkeys(form for tier in zip_longest(*each) for form in tier if form)
    return [form for form in forms if form not in words]


def _phrases(words: Iterable[str]) -> list[str]:
    return ['"' + word.replace('"', " ").replace("\\", " ") + '"' for word in words]


def poll(
    service: Service,
    query: str,
    cursor: Cursor,
    complete_to: datetime | None,
    *,
    now: datetime,
    affordable: Callable[[], int],
) -> Generator[Delivery]:
    """Yield every page from `complete_to` until just before now."""
    last = now.replace(microsecond=0) - LAG
    start = complete_to or last - LAG
    window_end, token = cursor.get("window_end"), cursor.get("next_token")
    if start < now - REACH:
        reachable = last - REACH + WINDOW
        missed = Missed(start, reachable, "X's search reaches back only 7 days")
        yield Delivery({"next_token": None}, complete_to=reachable, missed=missed)
        start, token = reachable, None
    while start < last:
        stop = (
            datetime.fromisoformat(window_end)
            if window_end and token
            else min(start + WINDOW, last)
        )
        params = _FIELDS | {"start_time": _time(start - OVERLAP), "end_time": _time(stop)}
        params |= {"query": query, "max_results": str(min(affordable(), PAGE))}
        params |= {"next_token": token} if token else {}
        raw = bytes(service.ask("/2/tweets/search/recent", msgspec.Raw, **params))
        page = decode(raw, _Page)
        window_end, token = _time(stop), page.meta.next_token
        yield Delivery(
            {"window_end": window_end, "next_token": token},
            _posts(raw, start, now) if page.data else None,
            first_time=start,
            complete_to=start if token else stop,
            deleted=[old for tweet in page.data for old in tweet.edit_history_tweet_ids[:-1]],
            billed=len(page.data),
        )
        start = start if token else stop


def _posts(page: bytes, start: datetime, now: datetime) -> pl.DataFrame:
    """X sets a post's time itself."""
    seen_at = pl.coalesce("created_at", "seen_at")
    posts = read_posts([page], [now], [False], now=now)
    return posts.with_columns(seen_at=seen_at, is_replay=seen_at < start)


def _time(instant: datetime) -> str:
    return f"{instant.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def start_check(service: Service, ids: bytes) -> str:
    """Start a batch compliance job on these ids, one a line, and return its id."""
    job = service.ask(_JOBS, _JobAnswer, post={"type": "tweets"}).data
    service.send("PUT", job.upload_url, _job_headers(service, job.upload_url), ids)
    return job.id


def finish_check(service: Service, job_id: str) -> list[str] | None:
    """Return the posts that are deleted, hidden, edited or stripped of their place, once known."""
    job = service.ask(f"{_JOBS}/{job_id}", _JobAnswer).data
    if job.status in ("created", "in_progress"):
        return None
    if job.status != "complete":
        raise WebError(f"the compliance job ended as {job.status[:20]!r}")
    results = service.send("GET", job.download_url, _job_headers(service, job.download_url))
    return [decode(line, _Tweet).id for line in results.splitlines() if line.strip()]


def _job_headers(service: Service, address: str) -> dict[str, str]:
    """A job's addresses are signed, and may be another company's, which gets no token."""
    is_own = address.startswith(f"{service.url}/")
    token = {"Authorization": f"Bearer {service.token}"} if is_own else {}
    return {"Content-Type": "text/plain", **token}
