"""What an alarm's posts show that its daily counts could not."""

from dataclasses import dataclass

import polars as pl

from detection.core.alarms import subject
from detection.core.text.greetings import only_mark_holiday
from detection.core.text.remembering import remembering
from detection.core.text.voices import Voices

_SURELY_MANY = 10  # Posts with no author must show that they are not mostly one person's.
_MOST = 0.5


@dataclass(frozen=True)
class Case:
    """Both frames are samples, with `created_at`, `id`, `author` and `text`."""

    posts: pl.DataFrame
    # Every group's posts up to the alarm's last day. `of_group` marks those of its own group, and
    # `is_usual` those from well before it.
    context: pl.DataFrame
    counted_voices: float  # What the daily counts make of the sample.
    excess: float  # The share of those that was not expected.
    is_strong: bool
    is_illness: bool
    has_authors: bool
    keywords: list[str]
    holidays: set[str]  # The names of those near it.


def reasons_to_set_aside(cases: list[Case]) -> list[str]:
    """Return an `Event.SetAside` for each alarm, or nothing if it stands."""
    with remembering():
        frames = (frame for case in cases for frame in (case.posts, case.context))
        subject.read_together(pl.concat(frame["text"] for frame in frames))
        return [_reason(case) for case in cases]


def _reason(case: Case) -> str:
    posts, voices = case.posts, Voices.of(case.posts)
    fewest = voices.at_fewest(posts)
    if fewest.count < subject.MIN_PEOPLE:
        cause = "unsigned" if voices.count >= subject.MIN_PEOPLE else voices.main_cause
        return "unsigned" if cause == "few_people" and not case.has_authors else cause

    if case.holidays and only_mark_holiday(posts["text"], case.holidays):
        return "holiday"

    others = case.context.join(posts, on="id", how="anti", maintain_order="left")
    copied, campaigning = subject.echoes(posts, voices.weights, others)
    if copied + campaigning > _MOST * max(case.excess, _MOST):
        return "copies" if copied > campaigning else "campaign"

    if case.is_illness or (case.is_strong and fewest.count >= min(voices.count, _SURELY_MANY)):
        return ""
    rise = subject.Rise(case.excess, max(case.counted_voices / voices.count, 1))
    usual = case.context.filter("is_usual")
    words = subject.shared_words(posts["text"], fewest, usual, case.keywords, rise)
    return "" if words else "no_subject"
