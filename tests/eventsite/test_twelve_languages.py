"""From posts to titled, placed stories in every language, with the shipped words and filters."""

import random
import tomllib
from itertools import count
from pathlib import Path

from django.utils import translation

from detection.core.languages import folders
from detection.models import Event
from eventsite.events.reports import reports, with_explanations
from tests.study import day, posts_on

PLANTED = tomllib.loads((Path(__file__).parents[1] / "planted_posts.toml").read_text("utf-8"))
QUIET_DAYS = 16
FIRES = {
    "en": "fire", "ar": "حريق", "fr": "incendie", "es": "incendio", "pt": "incêndio", "de": "brand",
    "it": "incendio", "ru": "пожар", "tr": "yangın", "id": "kebakaran", "zh": "火灾", "ja": "火災",
}  # fmt: skip


def posts(code, kind, number, how_many):
    """Reports of fire have no coordinates, so only their text can place them."""
    planted, rng = PLANTED[code], random.Random(f"{code} {kind} {number}")
    where = {} if kind == "fire" else {axis: planted["town"][axis] for axis in ("lon", "lat")}
    rows = []
    for _ in range(how_many):
        clauses = [
            rng.choice(planted[kind].split("|")),
            *rng.sample(planted["asides"].split("|"), 2),
        ]
        rows += posts_on(number, 1, ", ".join(clauses), where)
    return rows


def fever_keywords():
    rows = (
        f"symptom,fever,{alias},{code}"
        for code, language in folders.supported().items()
        for alias in language.groups["fever"].aliases
    )
    return "\n".join(["type,group,alias,lang", *rows])


def test_an_outbreak_and_a_fire_in_each_language_become_titled_and_placed_stories(study):
    assert PLANTED.keys() == folders.supported().keys()
    days = dict(zip(PLANTED, count(QUIET_DAYS), strict=False))
    fire_days = dict(zip(reversed(PLANTED), days.values(), strict=True))
    rows = []
    for code, planted_on in days.items():
        for number in range(QUIET_DAYS + len(days) + 1):
            rows += posts(code, "ill", number, 1) + posts(code, "asides", number, 3)
        rows += posts(code, "ill", planted_on, 30) + posts(code, "fire", fire_days[code], 40)
    study.finds_topics = True
    study.watch(fever_keywords())
    study.add(rows)
    study.add_news(
        "published_at,title,url\n"
        f"{day(days['de'])}T15:00:00Z,Une vague de fièvre frappe Munich,https://example.org/1\n"
        f"{day(days['de'])}T15:00:00Z,Une vague de fièvre frappe Toulouse,https://example.org/2\n"
        f"{day(days['de'])}T15:00:00Z,Le nouveau maire de Munich est élu,https://example.org/3\n"
        f"{day(days['fr'])}T15:00:00Z,リヨンで発熱の患者が急増,https://example.org/4\n"
    )
    study.build_areas()
    study.detect()

    every = list(reports(with_explanations(Event.objects.events())))
    leads = [report for report in every if report.story.lead_id == report.event.id]
    found = {}
    for code, planted in PLANTED.items():
        here = [lead for lead in leads if lead.place and lead.place.name == planted["town"]["name"]]
        found[code] = [
            sum(word in lead.title.lower() and day(on) in lead.event.risen_days for lead in here)
            for word, on in (("fever", days[code]), (FIRES[code], fire_days[code]))
        ]
    assert found == {code: [1, 1] for code in PLANTED}

    in_munich = next(r for r in every if r.event.group and r.event.area.name == "Munich")
    assert [link.article.url for link in in_munich.news] == ["https://example.org/1"]
    with translation.override("es"):
        assert in_munich.title == "Fiebre en Múnich"
