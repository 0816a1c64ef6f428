import pytest

from detection.models import Day, Installation, Match, Post
from detection.pipelines.posts import known_posts

TEXT = "The cellar is flooded again,\nand the canal & the river are both still rising tonight"
POST = {"id": "1362345678901234567", "created_at": "2021-03-01T23:10:42Z", "text": TEXT}
EXPORTS = {
    "cut text": {"text": TEXT[:40] + "… https://t.co/x"},
    "cut in a link": {"text": "The cellar is flooded again, htt…"},
    "flattened lines": {"text": TEXT.replace("\n", " ")},
    "dropped seconds": {"created_at": "2021-03-01T23:10:00Z"},
    "shifted into the next day": {"created_at": "2021-03-02T04:40:42Z"},
    "all at once": {"created_at": "2021-03-01T15:10:00Z", "text": TEXT[:45]},
}


@pytest.fixture(autouse=True)
def watching(study):
    study.watch()


@pytest.mark.parametrize("name", [POST["id"], "t3_k9x2f"])
@pytest.mark.parametrize("changes", EXPORTS.values(), ids=EXPORTS)
def test_another_export_of_a_post_adds_nothing(study, name, changes):
    study.add([POST | {"id": name}])
    again = study.add([POST | {"id": name} | changes])
    assert (again.stored, again.repeated, Match.objects.count()) == (0, 1, 1)
    assert Post.objects.get().text == TEXT


def test_of_two_exports_in_one_file_the_whole_text_stays(study):
    study.add([POST | EXPORTS["cut text"], POST, POST | EXPORTS["all at once"]])
    assert Post.objects.get().text == TEXT


def test_a_few_posts_are_found_in_a_large_history(study, monkeypatch):
    study.add([POST])
    Day.objects.update(post_count=500_000)
    monkeypatch.setattr(known_posts, "_HOURS_A_READ", 0)  # Reading all those hours would fail.
    assert study.add([POST | EXPORTS["all at once"]]).stored == 0


@pytest.mark.parametrize(
    ("first", "second"),
    [
        pytest.param({"id": 1}, {"id": 1, "text": "Another flood"}, id="a row's number"),
        pytest.param({"id": 1}, {"id": 1, "created_at": "2021-03-02T23:10:42Z"}, id="a daily bot"),
        pytest.param(
            {"id": 1, "author": "a"}, {"id": 1, "author": "b", "text": TEXT[:50]}, id="two authors"
        ),
        pytest.param(
            {"id": "1362345678901230000"},
            {"id": "1362345678901230000", "text": "Lunch"},
            id="a rounded id",
        ),
        pytest.param(
            {"author": "a"}, {"author": "b", "text": "Lunch"}, id="an id that was a float"
        ),
        pytest.param({"id": ""}, {"id": "", "created_at": "2021-03-01T22:10:42Z"}, id="no id"),
    ],
)
def test_posts_that_only_look_alike_are_both_stored(study, first, second):
    study.add([POST | first])
    assert study.add([POST | second]).stored == 1


def stored_by_the_last_release(study, rows):
    study.add(rows)
    Post.objects.update(import_id=None)
    times = sorted(Post.objects.values_list("created_at", flat=True))
    Installation.objects.update(unrecorded_span=[times[0], times[-1]])


@pytest.mark.parametrize(
    ("then", "now"),
    [
        pytest.param({"text": "rain &amp; flood"}, {"text": "rain & flood"}, id="an entity"),
        pytest.param({"text": r"b'flood \xe2\x80\xa6'"}, {"text": "flood …"}, id="bytes"),
        pytest.param({"text": "<U+0633><U+064A><U+0644>"}, {"text": "سيل"}, id="R's escapes"),
        pytest.param({}, {"text": f"Help\n\n{TEXT}"}, id="a title"),
        pytest.param({"text": "Help"}, {"text": f"Help\n\n{TEXT}"}, id="a body"),
        pytest.param({}, {"created_at": "2021-03-01T20:10:42Z", "author": "ann"}, id="a zone"),
        pytest.param({"created_at": "2021-03-01"}, {}, id="a time of day"),
        pytest.param({}, {"lon": -1.5, "lat": 53.8, "id": "k9"}, id="a place and an id"),
    ],
)
def test_a_file_that_is_now_read_better_adds_nothing(study, then, now):
    stored_by_the_last_release(study, [POST | {"id": ""} | then])
    assert study.add([POST | {"id": ""} | now]).stored == 0


def test_a_new_file_keeps_a_post_that_is_worded_like_an_old_one(study):
    def file(hour):
        texts = ["The hourly flood report", *(f"post {n} at {hour}" for n in range(3))]
        return [{"created_at": f"2021-03-01T{hour}:00:00Z", "text": text} for text in texts]

    stored_by_the_last_release(study, file(10))
    assert study.add(file(11)).stored == 4
