"""Each catalogue is whole, and agrees with the source. No gettext program is needed."""

import ast
import re
from pathlib import Path

import polib
import pytest
from django.conf import settings
from django.template import Context, Template
from django.utils import translation
from django.utils.translation.template import templatize

ROOT = Path(__file__).parents[2]
TRANSLATED = [code for code, _ in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
# Arabic's forms for none, one and two, which may say the number in words.
WORDED_FORMS = 3
PLACEHOLDER = re.compile(r"%%|%(?:\(\w+\))?[\d.]*[sdf]|\{\w*\}")
TAG = re.compile(r"</?\w+[^>]*>")
MARKER = re.compile(r"_|(?P<plural>n)?(?P<context>p)?gettext(_lazy|_noop)?")
STRING = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
CALL = re.compile(rf"\b(?:_|n?p?gettext)\({STRING}(?:, {STRING})*")


@pytest.fixture(scope="module", params=TRANSLATED)
def code(request):
    return request.param


@pytest.fixture(scope="module")
def entries(code):
    return polib.pofile(ROOT / f"eventsite/locale/{code}/LC_MESSAGES/django.po")


def key_of(entry):
    return entry.msgctxt or "", entry.msgid, entry.msgid_plural


def forms_of(entry):
    return list(entry.msgstr_plural.values()) or [entry.msgstr]


def marked_in_python(source):
    """Yield the context, singular and plural of each marked string."""
    for node in ast.walk(ast.parse(source)):
        if not isinstance(node, ast.Call):
            continue
        if marker := MARKER.fullmatch(getattr(node.func, "id", getattr(node.func, "attr", ""))):
            texts = [getattr(argument, "value", None) for argument in node.args]
            context = texts.pop(0) if marker["context"] else ""
            if isinstance(texts[0], str):
                yield context, texts[0], texts[1] if marker["plural"] else ""


def marked_in_template(source):
    """`templatize` leaves gettext calls amid filler that is not Python."""
    for call in CALL.findall(templatize(source)):
        yield from marked_in_python(f"{call})")


@pytest.fixture(scope="module")
def marked():
    return set(marked_strings())


def marked_strings():
    for path in (ROOT / "templates").rglob("*.*"):
        yield from marked_in_template(path.read_text(encoding="utf-8"))
    for package in ("detection", "summaries", "eventsite"):
        for path in (ROOT / package).rglob("*.py"):
            if "gettext" in (source := path.read_text(encoding="utf-8")):
                yield from marked_in_python(source)


def test_the_catalogue_holds_the_marked_strings_and_no_others(entries, marked):
    assert {key_of(entry) for entry in entries} == marked


def test_every_entry_is_translated_in_every_form(code, entries):
    plural_forms = int(re.search(r"nplurals=(\d)", entries.metadata["Plural-Forms"])[1])
    for entry in entries:
        assert entry.translated(), entry.msgid
        assert len(forms_of(entry)) == (plural_forms if entry.msgid_plural else 1), entry.msgid
        for form in forms_of(entry):
            assert form != entry.msgid or len(form.split()) <= 2, entry.msgid
            assert code != "ar" or re.search("[\u0600-\u06ff]", form), entry.msgid


def test_placeholders_and_markup_are_kept(code, entries):
    for entry in entries:
        english = entry.msgid_plural or entry.msgid
        wanted = set(PLACEHOLDER.findall(english))
        for index, form in enumerate(forms_of(entry)):
            found = set(PLACEHOLDER.findall(form))
            may_lack = 1 if code == "ar" and entry.msgid_plural and index < WORDED_FORMS else 0
            assert found <= wanted, english
            assert len(wanted - found) <= may_lack, english
            assert "%" not in PLACEHOLDER.sub("", form), english
            assert sorted(TAG.findall(form)) == sorted(TAG.findall(english)), english


def test_the_compiled_catalogue_is_up_to_date(entries):
    compiled = polib.mofile(str(Path(entries.fpath).with_suffix(".mo")))
    assert {key_of(entry): forms_of(entry) for entry in compiled} == {
        key_of(entry): forms_of(entry) for entry in entries
    }


@pytest.mark.parametrize(
    ("language", "counts", "words"),
    [
        ("ar", [0, 1, 2, 3], ["لا أحداث", "حدث واحد", "حدثان", "3 أحداث"]),
        ("ar", [11, 100, 103], ["11 حدثًا", "100 حدث", "103 أحداث"]),
        ("fr", [0, 1, 2], ["0 événement", "1 événement", "2 événements"]),
        ("es", [0, 1, 10**6], ["0 eventos", "1 evento", "1000000 eventos"]),
    ],
)
def test_a_noun_agrees_with_its_number(language, counts, words):
    with translation.override(language):
        said = [
            translation.ngettext("%(count)s event", "%(count)s events", count) % {"count": count}
            for count in counts
        ]
    assert said == words


@pytest.mark.parametrize(
    ("language", "expected"),
    [("ar", "1234.5 1,234.50"), ("fr", "1234,5 1\xa0234,50"), ("es", "1234,5 1\xa0234,50")],
)
def test_numbers_are_written_as_the_language_writes_them(language, expected):
    with translation.override(language):
        shown = Template('{{ n }} {{ n|floatformat:"2g" }}').render(Context({"n": 1234.5}))
    assert shown == expected


def test_a_language_chosen_in_the_menu_reaches_pages_and_leaves_drawings_whole(admin_client, event):
    admin_client.post("/language/", {"language": "fr", "next": "/"})
    series = "/counts/series/?keyword_group=flood&area=Leeds"
    for path in (
        "/?since=2021-03-01",
        f"/events/{event.id}/",
        f"/stories/{event.in_story.story_id}/",
        series,
        "/briefing/",
    ):
        page = admin_client.get(path, follow=True).text
        assert 'lang="fr" aria-current="true">Français<' in page, path
        assert "Se déconnecter" in page, path
        assert 'lang="en-gb">English<' in page, path
        assert not re.search(r'="-?\d+,\d+%?"', page), path
        assert path in (series, "/briefing/") or " à Leeds" in page, path
