import pytest

from detection.core.errors import UserError
from detection.sources.tables import reading
from tests.detection.sources.samples import ISO, read

LEEDS, CARDIFF, GLASGOW = (-1.55, 53.8), (-3.18, 51.48), (-4.25, 55.86)
TOKYO, SYDNEY = (139.69, 35.69), (151.21, -33.87)
# Either way round, these are on land and among towns.
MILAN, CAIRO = (9.19, 45.46), (31.24, 30.04)


def table(*rows):
    lines = (f"{ISO},flu,{x},{y},{''.join(name)}\n" for (x, y), *name in rows)
    return "created_at,text,lon,lat,place\n" + "".join(lines)


def points(file):
    posts, rejections = read(file)
    return posts.select("lon", "lat").rows(), len(rejections)


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param([(LEEDS, "Leeds"), (CARDIFF, "Nowhere"), (GLASGOW,)], id="by a name"),
        pytest.param([(MILAN, "Milano")], id="by a name, on land"),
        pytest.param([(TOKYO,), (SYDNEY,), (LEEDS,)], id="by impossible latitudes"),
    ],
)
def test_swapped_axes_are_mended_and_right_ones_left(write, rows):
    right = ([point for point, *_ in rows], 0)
    swapped = write(table(*((point[::-1], *name) for point, *name in rows)), "swapped.csv")
    assert (points(swapped), swapped.findings.has_swapped_axes) == (right, True)
    assert points(write(table(*rows))) == right


def test_points_at_sea_with_no_other_sign_need_the_option(write):
    content = table((LEEDS[::-1],), (CARDIFF[::-1],))
    with pytest.raises(UserError, match=r"lon 53\.8, lat -1\.6 .* --axes swapped"):
        read(write(content))
    assert points(write(content, axes="swapped")) == ([LEEDS, CARDIFF], 0)
    assert points(write(content, axes="as-named")) == ([LEEDS[::-1], CARDIFF[::-1]], 0)


@pytest.mark.parametrize("point", [(-30.0, 40.0), CAIRO, MILAN[::-1]])
def test_a_point_that_proves_nothing_stays(write, point):
    assert points(write(table((point,)))) == ([point], 0)


def test_one_impossible_latitude_turns_no_other_row(write):
    assert points(write(table((CAIRO,), (TOKYO[::-1],)))) == ([CAIRO], 1)


@pytest.mark.parametrize("batch_characters", [10, 1_000])
def test_a_swapped_row_among_right_ones_is_rejected(write, monkeypatch, batch_characters):
    monkeypatch.setattr(reading, "BATCH_CHARACTERS", batch_characters)
    content = table((LEEDS, "Leeds"), (LEEDS, "Leeds"), (CARDIFF[::-1], "Cardiff"))
    assert points(write(content)) == ([LEEDS, LEEDS], 1)


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("lng,latitude", "1.55° W,53.8N"),
        ("coordinates", '"[-1.55, 53.8]"'),
        ("coordinates", "POINT (-1.55 53.8)"),
    ],
)
def test_spellings_of_a_point(write, header, cells):
    assert points(write(f"date,text,{header}\n{ISO},flu,{cells}\n")) == ([LEEDS], 0)
