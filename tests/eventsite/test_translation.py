"""The Arabic catalogue is whole, and agrees with the source. No gettext program is needed."""

import ast
import re
from pathlib import Path

import polib
import pytest
from django.template import Context, Template
from django.utils import translation
from django.utils.translation.template import templatize

ROOT = Path(__file__).parents[2]
CATALOGUE = ROOT / "eventsite/locale/ar/LC_MESSAGES/django.po"
PLURAL_FORMS = 6
# The forms for none, one and two, which may say the number in words.
WORDED_FORMS = 3
PLACEHOLDER = re.compile(r"%%|%(?:\(\w+\))?[\d.]*[sdf]|\{\w*\}")
TAG = re.compile(r"</?\w+[^>]*>")
MARKER = re.compile(r"_|(?P<plural>n)?(?P<context>p)?gettext(_lazy|_noop)?")
STRING = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
CALL = re.compile(rf"\b(?:_|n?p?gettext)\({STRING}(?:, {STRING})*")


@pytest.fixture(scope="module")
def entries():
    return polib.pofile(CATALOGUE)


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


def marked_strings():
    for path in (ROOT / "templates").rglob("*.*"):
        yield from marked_in_template(path.read_text(encoding="utf-8"))
    for package in ("detection", "summaries", "eventsite"):
        for path in (ROOT / package).rglob("*.py"):
            if "gettext" in (source := path.read_text(encoding="utf-8")):
                yield from marked_in_python(source)


def test_the_catalogue_holds_the_marked_strings_and_no_others(entries):
    assert {key_of(entry) for entry in entries} == set(marked_strings())


def test_every_entry_is_in_arabic_in_every_form(entries):
    for entry in entries:
        assert entry.translated(), entry.msgid
        assert len(forms_of(entry)) == (PLURAL_FORMS if entry.msgid_plural else 1), entry.msgid
        for form in forms_of(entry):
            assert re.search("[\u0600-\u06ff]", form), entry.msgid


def test_placeholders_and_markup_are_kept(entries):
    for entry in entries:
        english = entry.msgid_plural or entry.msgid
        wanted = set(PLACEHOLDER.findall(english))
        for index, form in enumerate(forms_of(entry)):
            found = set(PLACEHOLDER.findall(form))
            may_lack = 1 if entry.msgid_plural and index < WORDED_FORMS else 0
            assert found <= wanted, english
            assert len(wanted - found) <= may_lack, english
            assert "%" not in PLACEHOLDER.sub("", form), english
            assert sorted(TAG.findall(form)) == sorted(TAG.findall(english)), english


def test_the_compiled_catalogue_is_up_to_date(entries):
    compiled = polib.mofile(str(CATALOGUE.with_suffix(".mo")))
    assert {key_of(entry): forms_of(entry) for entry in compiled} == {
        key_of(entry): forms_of(entry) for entry in entries
    }


@pytest.mark.parametrize(
    ("count", "words"),
    [
        (0, "لا أحداث"),
        (1, "حدث واحد"),
        (2, "حدثان"),
        (3, "3 أحداث"),
        (11, "11 حدثًا"),
        (100, "100 حدث"),
        (103, "103 أحداث"),
    ],
)
def test_a_noun_agrees_with_its_number(count, words):
    with translation.override("ar"):
        pattern = translation.ngettext("%(count)s event", "%(count)s events", count)
    assert pattern % {"count": count} == words


def test_arabic_numbers_have_a_decimal_point():
    with translation.override("ar"):
        shown = Template('{{ n }} {{ n|floatformat:"2g" }}').render(Context({"n": 1234.5}))
    assert shown == "1234.5 1,234.50"
