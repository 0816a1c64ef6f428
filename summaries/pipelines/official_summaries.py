"""The title and place of an event in an agency's own counts, which has no posts to explain it."""

from dataclasses import asdict

from detection.core.geo.place import Place, full_names_around
from detection.core.official.waves import Kind
from detection.models import Event
from detection.pipelines.official import whereabouts
from detection.sources.gazetteer import world
from summaries.models import Summary

_WHAT = {
    Kind.RISE: "Rise in {}",
    Kind.SEASON: "Season of {}",
    Kind.EARLY_SEASON: "Early season of {}",
    Kind.HIGH_SEASON: "High season of {}",
    Kind.EPIDEMIC: "Wave of {}",
}
_NAME_WORDS, _TITLE_WORDS = 6, 12


def official_summary(event: Event) -> Summary:
    series = event.official_series
    name = " ".join(series.name.replace("_", " ").split()[:_NAME_WORDS]).rstrip(" /")
    what = title = _WHAT[Kind(event.rise["kind"])].format(name)
    if not event.area.is_everywhere and event.area.name.casefold() not in name.casefold():
        title = " ".join(f"{what} in {event.area.name}".split()[:_TITLE_WORDS])
    summary = Summary(event=event, event_revision=event.revision, title=title, what=what)
    summary.gist_size, summary.terms, summary.gist_top, summary.summary_top = 0, [], [], []
    if (place_id := whereabouts.place_id(series.place)) is not None:
        summary.place = asdict(Place.of(place_id, world()))
        summary.lies_in = full_names_around(place_id, world())
    return summary
