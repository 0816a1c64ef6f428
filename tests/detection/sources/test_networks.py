import csv
import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from detection.core.errors import UserError
from detection.sources.posts.batch import SCHEMA, read_objects, read_records
from detection.sources.tables import bad_rows, reading
from tests.detection.sources.samples import (
    DID,
    ESCAPED,
    ID,
    ISO,
    NOW,
    TEXT,
    TIME,
    URI,
    V1_PLACE,
    V2_PLACE,
    commit,
    jetstream,
    json_lines,
    read,
    status,
    tweet,
    x_page,
    x_post,
)

TWARC_CSV = {
    "id": ID,
    "referenced_tweets.retweeted.id": "",
    "author_id": "77",
    "created_at": ISO,
    "text": ESCAPED.replace("\n", r"\n"),
    "lang": "en",
    "author.id": "77",
    "author.created_at": "2009-01-01T00:00:00.000Z",
    "author.location": "Otley",
    "geo.coordinates.coordinates": "",
    "geo.full_name": "Leeds, England",
    "geo.geo.bbox": "[-1.8, 53.7, -1.3, 53.9]",
    "geo.place_type": "city",
    "__twarc.version": "2.13.0",
}
VIEW = {"uri": URI, "author": {"did": DID}, "record": commit()["record"]}


def as_csv(row):
    out = io.StringIO()
    csv.writer(out).writerows([row, row.values()])
    return out.getvalue()


def only(file):
    posts, rejections = read(file)
    assert (len(posts), rejections) == (1, [])
    return posts.row(0, named=True)


def from_records(*records):
    return read_records([json.dumps(record).encode() for record in records], now=NOW)


TWITTER = {
    "v1.1 lines": json_lines({"limit": {"track": 3}}, tweet()),
    "v1.1 stream, long": json_lines(tweet(text="Fever…", extended_tweet={"full_text": ESCAPED})),
    "v1.1 extended": json_lines(tweet(text=None, full_text=ESCAPED)),
    "v1.1 search": json.dumps({"statuses": [tweet()], "search_metadata": {}}, indent=2),
    "v1.1 search, a tweet a line": f'{{"statuses": [\r\n{json_lines(tweet())}]}}',
    "v1.1 array": json.dumps([tweet()]),
    "v2 pages": json_lines({"meta": {"result_count": 0}}, x_page(x_post())),
    "v2 long": json_lines(x_page(x_post(text="Fever…", note_tweet={"text": ESCAPED}))),
    "v2 stream": json_lines(x_page() | {"data": x_post()}),
    "v2 flattened": json_lines(x_post(author={"id": "77", "location": "Otley"}, geo=V2_PLACE)),
    "twarc-csv": as_csv(TWARC_CSV),
}
BLUESKY = {
    "jetstream v1": json_lines(jetstream(collection="app.bsky.feed.like"), jetstream()),
    "jetstream v2": json_lines({"$type": "message", "payload": commit(did=DID, seq=4)}),
    "v2 payloads": json_lines(commit(did=DID, seq=4), commit(did=DID, seq=5, operation="update")),
    "search": json.dumps({"posts": [VIEW], "cursor": "1"}, indent=1),
    "feed": json_lines({"feed": [{"post": VIEW}]}),
}


@pytest.mark.parametrize("form", TWITTER)
def test_every_export_of_a_tweet_gives_the_same_post(write, form):
    post = only(write(TWITTER[form], "upload"))
    assert (post["external_id"], post["created_at"], post["text"]) == (ID, TIME, TEXT)
    assert (post["author"], post["profile_location"], post["lang"]) == ("77", "Otley", "en")
    # The box has four corners, and is not a closed ring.
    assert (post["lon"], post["lat"]) == pytest.approx((-1.55, 53.8))
    assert (post["place"], post["placed_by"], post["is_retweet"]) == (
        "Leeds, England",
        "tag",
        False,
    )


@pytest.mark.parametrize("form", BLUESKY)
def test_every_form_of_a_bluesky_post_gives_the_same_post(write, form):
    post = only(write(BLUESKY[form], "upload"))
    assert (post["external_id"], post["created_at"], post["text"]) == (URI, TIME, TEXT)
    assert (post["author"], post["lang"]) == (DID, "en")


def test_a_hydrator_row(write):
    row = {"coordinates": "-1.5,53.8", "created_at": tweet()["created_at"], "id": ID}
    row |= {"retweet_count": "0", "retweet_id": "", "text": ESCAPED, "user_id": "77"}
    post = only(write(as_csv(row | {"user_location": "Otley"})))
    assert (post["external_id"], post["created_at"], post["text"]) == (ID, TIME, TEXT)
    assert (post["lon"], post["lat"], post["profile_location"]) == (-1.5, 53.8, "Otley")


def test_a_plain_table_keeps_its_apostrophes_and_backslashes(write):
    text = r"'@a & C:\new"
    assert only(write(as_csv({"created_at": ISO, "text": text})))["text"] == text


def test_an_archive_has_one_author_and_numbers_in_quotes(write):
    point = {"coordinates": ["-1.5", "53.8"]}
    tweets = [{"tweet": tweet(user=None, id_str=n, coordinates=point)} for n in "12"]
    posts, _ = read(write("window.YTD.tweets.part0 = " + json.dumps(tweets, indent=2), "tweets.js"))
    assert posts.select("external_id", "lon").rows() == [("1", -1.5), ("2", -1.5)]
    assert (posts["author"].count(), posts["author"].n_unique()) == (2, 1)


def test_a_status_is_read_as_people_see_it(write):
    account = status()["account"] | {"fields": [{"name": "Location", "value": "<b>Otley</b>"}]}
    post = only(write(json.dumps([status(spoiler_text="CW: flu", account=account)])))
    assert (post["external_id"], post["text"]) == (status()["uri"], f"CW: flu\n\n{TEXT}")
    assert (post["author"], post["profile_location"]) == (account["url"], "Otley")


@pytest.mark.parametrize(
    "record",
    [
        tweet(coordinates={"coordinates": [-1.5, 53.75]}),
        tweet(geo={"coordinates": [53.75, -1.5]}),
        x_page(x_post(geo={"place_id": "p1", "coordinates": {"coordinates": [-1.5, 53.75]}})),
    ],
)
def test_a_point_beats_its_box_and_keeps_its_axes(record):
    rows = from_records(record).select("lon", "lat", "placed_by", "precision").rows()
    assert rows == [(-1.5, 53.75, "gps", "point")]


@pytest.mark.parametrize(("kind", "precision"), [("admin", "region"), ("country", "country")])
def test_a_wide_box_keeps_its_precision(kind, precision):
    assert from_records(tweet(place=V1_PLACE | {"place_type": kind}))["precision"][0] == precision


def test_a_box_across_the_date_line_is_not_centred_on_france():
    box = {"coordinates": [[[-179.2, 13.2], [-179.2, 71.4], [179.9, 71.4], [179.9, 13.2]]]}
    place = {"full_name": "United States", "place_type": "country", "bounding_box": box}
    assert from_records(tweet(place=place)).select("lon", "place").row(0) == (None, "United States")


def test_retweets_and_boosts_are_marked_but_quotes_are_not(write):
    rows = from_records(
        tweet(retweeted_status=tweet()),
        x_page(*(x_post(referenced_tweets=[{"type": kind}]) for kind in ("retweeted", "quoted"))),
        status(content="", reblog=status()),
    )
    assert rows.select("row", "is_retweet").rows() == [(1, True), (2, True), (2, False), (3, True)]
    # twarc-csv gives a retweet the original's text, with no "RT".
    assert only(write(as_csv(TWARC_CSV | {"referenced_tweets.retweeted.id": "5"})))["is_retweet"]


def test_posts_that_the_file_deletes_or_edits_are_left_out(write, monkeypatch):
    monkeypatch.setattr(reading, "BATCH_CHARACTERS", 150)
    file = write(
        json_lines(
            jetstream(rkey="old", operation="delete", record=None),
            *(jetstream(), jetstream(rkey="kept"), jetstream("did:plc:gone"), tweet()),
            x_page(x_post(id="1", edit_history_tweet_ids=["1"])),
            x_page(x_post(id="2", edit_history_tweet_ids=["1", "2", "3"])),
            jetstream(operation="delete", record=None),
            {"did": "did:plc:gone", "time_us": 2, "account": {"status": "deleted"}},
            {"delete": {"status": {"id_str": ID}}},
        )
    )
    assert read(file)[0]["external_id"].to_list() == [URI.replace("3k", "kept"), "2"]
    assert (file.findings.withdrawn_posts, file.findings.other_records) == (4, 4)


def test_a_bad_record_is_reported_and_costs_no_other(write):
    records = json_lines(
        status(visibility="direct"),
        {"a": 1},
        tweet(text=5),
        tweet(text=" "),
        tweet(text="a\0\ud83d"),
    )
    posts, rejections = read(write('{"cut\n' + records + '{"a":' * 9_999 + "1" + "}" * 9_999))
    assert posts["text"].to_list() == ["a?"]
    causes = ["not a sound JSON", "not a public", "not a post of", "$.text", "no text", "nested"]
    assert [cause in line for cause, line in zip(causes, rejections, strict=True)] == [True] * 6


def test_a_plain_object_is_not_taken_for_a_tweet(write):
    plain = {"id_str": ID, "created_at": ISO, "text": "a", "user": {"id": 7}, "lon": -1, "lat": 53}
    post = only(write(json.dumps({"posts": [plain]}, indent=1)))
    assert (post["external_id"], post["author"], post["lon"]) == (ID, "7", -1)


def test_objects_and_records_give_one_kind_of_batch():
    objects = read_objects(
        [{"created_at": ISO, "text": "a\0", "id": 7, "photo_lon": 1}, 5], now=NOW
    )
    assert objects.select("row", "external_id", "text", "photo_lon", "problem").rows() == [
        (1, "7", "a", None, None),
        (2, None, None, None, "not a JSON object"),
    ]
    for batch in (objects, from_records(status()), from_records(), read_objects([], now=NOW)):
        assert bad_rows.good_rows(batch).schema == SCHEMA


@pytest.mark.parametrize("cut", [1, 2, 40])
def test_an_array_that_is_cut_short_is_refused(write, cut):
    with pytest.raises(UserError, match="cut short"):
        read(write(json.dumps([tweet(), tweet()], indent=1)[:-cut]))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(
    st.lists(st.text('a[]{},"\\\n😷', max_size=9).map("<{}>".format), min_size=1, max_size=4),
    st.sampled_from([None, 1]),
    st.integers(1, 200),
)
def test_an_array_splits_alike_at_any_batch_size(write, monkeypatch, texts, indent, size):
    monkeypatch.setattr(reading, "BATCH_CHARACTERS", size)
    posts, _ = read(write(json.dumps([tweet(text=text) for text in texts], indent=indent)))
    assert posts["text"].to_list() == texts
