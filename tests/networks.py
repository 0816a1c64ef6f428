"""Local servers that follow the documented protocols of Jetstream, Mastodon and X.

Each has `faults`, a list from which every connection or request takes the next.
"""

import json
import threading
import time
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs, urlsplit

from websockets import ConnectionClosed
from websockets.sync.server import serve

from tests.local_server import serving

TOKEN = "sesame-token"
LEXICON = "network.bsky.jetstream.subscribeEvents"
POSTS = "app.bsky.feed.post"


def ago(**how_long):
    return datetime.now(UTC).replace(microsecond=0) - timedelta(**how_long)


def iso(instant):
    return instant.isoformat().replace("+00:00", "Z")


class Jetstream:
    """A fault is a status, or "drop" or "stall" with the number of frames to send first."""

    def __init__(self, start):
        self.events, self.faults, self.queries = [], [], []
        self.time = start
        self.floor = 0  # How many events are too old to replay.
        self.tip = 0  # Where a client with no cursor starts.
        self.drops_at_end = True

    def _add(self, kind, did, body):
        self.time += timedelta(milliseconds=100)
        self.events.append((len(self.events) + 1, self.time, kind, did, body))

    def post(self, text, did="did:plc:ann", *, created_at=None, lang="en"):
        rkey = f"r{len(self.events)}"
        record = {"$type": POSTS, "text": text, "langs": [lang]}
        record["createdAt"] = iso(created_at or self.time)
        self._commit(did, "create", rkey, record=record)
        return rkey

    def delete(self, rkey, did="did:plc:ann"):
        self._commit(did, "delete", rkey)

    def _commit(self, did, operation, rkey, **more):
        body = {"rev": "3k", "operation": operation, "collection": POSTS, "rkey": rkey}
        self._add("commit", did, body | more)

    def account(self, did, status):
        self._add("account", did, {"did": did, "active": False, "status": status, "seq": 1})

    def sync(self, did="did:plc:ann"):
        self._add("sync", did, {"did": did, "rev": "3l", "seq": 1})

    def resend(self, position):
        self._add(*self.events[position][2:])

    def frame(self, event, is_v1):
        seq, seen, kind, did, body = event
        if is_v1:
            return {"did": did, "time_us": _micros(seen), "kind": kind, kind: body}
        payload = {"$type": f"{LEXICON}#{kind}", "seq": seq, "did": did, "time": iso(seen)}
        return {
            "$type": "message",
            "payload": payload | (body if kind == "commit" else {kind: body}),
        }

    def admit(self, connection, request):
        url = urlsplit(request.path)
        query, connection.is_v1 = parse_qs(url.query), url.path == "/subscribe"
        self.queries.append(query)
        connection.fault = self.faults.pop(0) if self.faults else None
        cursor = int(query.get("cursor", [0])[0])
        if isinstance(connection.fault, int):
            return connection.respond(connection.fault, "")
        if not connection.is_v1 and (
            url.path != f"/xrpc/{LEXICON}" or "wantedCollections" in query
        ):
            return connection.respond(400, '{"error": "InvalidRequest"}')
        if 0 < cursor <= self.floor:
            return connection.respond(400, '{"error": "CursorTooOld", "message": "floor"}')
        wanted = cursor - 1 if cursor else self.tip
        if cursor >= 10**15:
            wanted = sum(_micros(event[1]) < cursor for event in self.events)
        connection.position, connection.is_outdated = max(wanted, self.floor), wanted < self.floor
        return None

    def stream(self, connection):
        fault, limit = connection.fault or (None, None)
        with suppress(ConnectionClosed):
            if connection.is_outdated and not connection.is_v1:
                info = {"$type": f"{LEXICON}#info", "name": "OutdatedCursor"}
                connection.send(json.dumps({"$type": "message", "payload": info}))
            for event in self.events[connection.position :][:limit]:
                connection.send(json.dumps(self.frame(event, connection.is_v1)))
            if fault == "slow":
                connection.send('{"$type": "error", "error": "ConsumerTooSlow"}')
            if fault == "stall" or not (fault or self.drops_at_end):
                connection.recv()


def _micros(instant):
    return round(instant.timestamp() * 1e6)


@contextmanager
def jetstream(start):
    network = Jetstream(start)
    options = {"process_request": network.admit, "compression": None, "close_timeout": 1}
    options["select_subprotocol"] = lambda _, offered: next(iter(offered), None)
    with serve(network.stream, "127.0.0.1", 0, **options) as server:
        network.url = f"http://127.0.0.1:{server.socket.getsockname()[1]}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield network


class _Polled:
    """A fault is None, a status, "drop" or "stall"."""

    def __init__(self):
        self.faults, self.posts = [], []
        self.stall_seconds = 1

    def respond(self, request):
        fault = self.faults.pop(0) if self.faults else None
        if fault in ("drop", "stall"):
            return time.sleep(self.stall_seconds if fault == "stall" else 0)
        if fault:
            return fault, self.limits(), {"error": f"no to {request.headers['Authorization']}"}
        return self.answer(request)


class Mastodon(_Polled):
    def __init__(self):
        super().__init__()
        self.last_id = 90  # Ids soon grow a digit.
        self.access = "public"
        self.reset_seconds = 0

    def post(self, text, *, created_at=None, **account):
        self.last_id += 2
        status = {
            "id": str(self.last_id),
            "uri": f"https://example.org/users/ann/statuses/{self.last_id}",
            "created_at": iso(created_at or ago()),
            "content": f"<p>{text}</p>",
            "visibility": "public",
            "language": "en",
            "reblog": None,
            "account": {"acct": "ann", "url": "https://example.org/@ann", "indexable": True}
            | account,
        }
        self.posts.append(status)
        return status

    def limits(self):
        return {"X-RateLimit-Reset": iso(ago(seconds=-self.reset_seconds))}

    def answer(self, request):
        if request.path == "/api/v2/instance":
            feeds = {"local": self.access, "remote": self.access}
            return 200, {}, {"configuration": {"timelines_access": {"hashtag_feeds": feeds}}}
        if request.path == "/api/v1/statuses":
            ids = request.query["id[]"]
            return (
                (422, {}, {}) if ids[20:] else (200, {}, [s for s in self.posts if s["id"] in ids])
            )
        _, is_tag, tag = request.path.partition("/tag/")
        found = [s for s in self.posts if not is_tag or f"#{tag}" in s["content"]]
        if is_tag and not found:
            return 404, {}, {"error": "Record not found"}
        found = sorted(found, key=lambda s: int(s["id"])) if self.access == "public" else []
        limit = min(int(request.one("limit", 20)), 40)
        if after := request.one("min_id"):
            return 200, {}, [s for s in found if int(s["id"]) > int(after)][:limit][::-1]
        return 200, {}, found[::-1][:limit]


class X(_Polled):
    def __init__(self):
        super().__init__()
        self.gone, self.uploaded = [], []
        self.reset_seconds = self.billed = 0
        self.job_status = "complete"

    def post(self, text, created_at, *, replacing=None):
        name = str(1_800_000_000_000_000_001 + 2 * len(self.posts))
        history = [*(replacing["edit_history_tweet_ids"] if replacing else []), name]
        tweet = {"id": name, "text": text, "created_at": iso(created_at), "author_id": "7"}
        self.posts.append(tweet | {"lang": "en", "edit_history_tweet_ids": history})
        return self.posts[-1]

    def limits(self):
        return {"x-rate-limit-reset": str(int(time.time()) + self.reset_seconds)}

    def answer(self, request):
        if request.path == "/upload":
            self.uploaded = request.body.decode().split()
            return 200, {}, b""
        if request.path == "/download":
            lines = ({"id": name, "action": "delete", "reason": "deleted"} for name in self.gone)
            return 200, {}, "\r\n".join(map(json.dumps, lines)).encode()
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {}, {"title": "Unauthorized", "detail": "Unauthorized"}
        if request.path.startswith("/2/compliance/jobs"):
            urls = {f"{step}_url": f"{self.url}/{step}" for step in ("upload", "download")}
            status = "created" if request.method == "POST" else self.job_status
            return 200, {}, {"data": {"id": "1", "status": status, **urls}}
        return self._search(request)

    def _search(self, request):
        start, stop, size = map(request.one, ("start_time", "end_time", "max_results"))
        is_in_reach = iso(ago(days=7)) <= start < stop <= iso(ago(seconds=10))
        if not is_in_reach or not 10 <= int(size) <= 100 or len(request.one("query")) > 512:
            return 400, {}, {"errors": [{"message": "Invalid parameter"}]}
        found = [tweet for tweet in self.posts[::-1] if start <= tweet["created_at"] < stop]
        first = int(request.one("next_token", 0))
        page = found[first : first + int(size)]
        self.billed += len(page)
        meta = {"result_count": len(page)}
        meta |= {"next_token": str(first + len(page))} if found[first + len(page) :] else {}
        errors = [{"title": "Not Found Error", "resource_type": "place"}]
        return 200, {}, {"data": page, "errors": errors, "meta": meta} if page else {"meta": meta}


@contextmanager
def polled(network):
    with serving(network.respond) as server:
        network.url, network.requests = server.url, server.requests
        yield network
